"""Alerts, summaries and disputed goals, as the archive gives them back."""

from contextlib import closing
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rinkside_core.calls import Dismiss, Go, GoalCall, Jump, Overrun, Undo
from rinkside_core.events import (
    BeamEdge,
    Goal,
    Hint,
    NoGoal,
    Possession,
    Review,
    RodWork,
    Summary,
    alert_id,
)
from rinkside_dashboard.logs.disputes import KINDS, choices, dispute
from rinkside_dashboard.logs.overrun_rows import overrun_rows
from rinkside_dashboard.logs.timeline import drawing, places, pulses
from rinkside_dashboard.stats.game.sensed import rod_rows
from rinkside_dashboard.stats.kit.cells import cell
from rinkside_ingest.alerts import OVERRUNS, latest_alerts
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import latest_games
from rinkside_ingest.history import History
from rinkside_ingest.league.store import League
from rinkside_ingest.points import entry_points
from rinkside_ingest.summaries import game_summary
from tests.support.entries import Written


@pytest.fixture
def archive(tmp_path):
    with closing(Archive(tmp_path)) as opened:
        yield opened


@pytest.fixture
def history(archive):
    with closing(League(archive.folder)) as league:
        yield History(league, archive)


def night():
    table = Written()
    table.alert(0, "west", 0.81)
    table.open()
    table.call(11, Overrun(by="home", review=table.alert(10, "west")))
    table.call(21, Dismiss(review=table.alert(20, "east")))
    table.call(32, Undo(of=table.call(31, Dismiss(review=table.alert(30, "east")))))
    table.call(42, Undo(of=table.call(41, Overrun(by="away", review=table.alert(40, "east")))))
    table.sensed(50, hint := Hint("east", 50, "jump"))
    table.call(51, Dismiss(review=alert_id(hint)))
    table.call(200, Go())
    table.alert(210, "west")
    table.call(220, Overrun(by="away"))
    table.open(binding_overruns=True)
    table.call(10, Overrun(by="home", sensed=True), Possession("west", 1, 0.95, "gates"))
    bound = table.call(20, Overrun(by="away", sensed=True), Possession("east", 2, 0.85))
    table.call(21, Undo(of=bound))
    table.call(30, Overrun(by="away", sensed=True), Possession("east", 3, 1.0, "button"))
    return table.entries


def test_every_overrun_is_listed_once_with_its_verdict(archive, history):
    archive.add(reversed(night()))
    rows = overrun_rows(history, latest_alerts(archive, OVERRUNS))[::-1]
    columns = ("Player", "End", "Period", "Clock", "Verdict", "Confidence", "From")
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("(free play)", "west", None, None, "unanswered", 0.81, "rods"),
        ("Red", "west", 1, "2:50", "accepted", 0.9, "rods"),
        ("Blue", "east", 1, None, "dismissed", 0.9, "rods"),
        ("Blue", "east", 1, None, "unanswered", 0.9, "rods"),
        ("Blue", "east", 1, None, "taken back", 0.9, "rods"),
        ("Blue", "west", 2, None, "unanswered", 0.9, "rods"),
        ("Blue", "west", 2, "2:40", "applied", None, "referee"),
        ("Red", "west", 1, "2:51", "applied", 0.95, "rods and gates"),
        ("Blue", "east", 1, None, "taken back", 0.85, "rods"),
        ("Blue", "east", 1, "2:31", "applied", 1.0, "button"),
    ]


def test_hints_have_verdicts_too_and_a_list_can_be_one_tables_latest(archive):
    other = Written("u").open()
    other.alert(5, "west")
    other.sensed(6, hint := Hint("east", 6, "jump"))
    other.call(7, Jump(by="away", review=alert_id(hint)))
    archive.add(night() + other.entries)
    records = latest_alerts(archive)
    assert {each.verdict for each in records if isinstance(each.alert, Hint)} == {
        "accepted",
        "dismissed",
    }
    assert len(latest_alerts(archive, OVERRUNS, 3, "t")) == 3


def points_after(folder, batches):
    """The last write to each series and time."""
    points = {}
    with closing(Archive(folder)) as archive:
        for batch in batches:
            archive.add(batch)
            for point in entry_points(archive, batch):
                series, fields, t_ns = point.to_line_protocol().split(" ")
                points[series, t_ns] = fields
    return points


@settings(max_examples=15)
@given(st.permutations(night()))
def test_the_points_are_the_same_in_whatever_order_entries_arrive(tmp_path_factory, entries):
    at_once = points_after(tmp_path_factory.mktemp("a"), [night()])
    assert len(at_once) == 11
    assert points_after(tmp_path_factory.mktemp("b"), [[each] for each in entries]) == at_once


def test_a_summary_follows_the_players_across_ends_and_missing_is_not_zero(archive):
    table = Written().open()
    first = {"west.goaler": RodWork(100, 10, 2, None, (1, 2)), "east.centre": RodWork(50, 0, 0, 0)}
    table.sensed(101, Summary(0, 1, 100, first, {"west": 30, "east": 5}))
    second = {"east.goaler": RodWork(20, 20, 1, None, (3, 4)), "no.such": RodWork(1, 1)}
    table.sensed(300, Summary(0, 2, 80, second, {"west": 15, "east": 30}))
    table.open().sensed(9, Summary(0, 1, 8, {"west.goaler": RodWork(8, 0)}, {"west": 0, "east": 0}))
    archive.add(table.open().entries)
    unsensed, one_sided, played = latest_games(archive, 3)
    assert game_summary(archive.whole_game(unsensed.id)) == (0, {}, {})
    assert game_summary(archive.whole_game(one_sided.id)).possession_s == {"home": 0}
    summary = game_summary(archive.whole_game(played.id))
    assert summary.possession_s == {"home": 60, "away": 20}
    assert summary.rods["home", "goaler"].places_s == (4, 6)
    home, away = (
        [
            [cell(each).value for each in row.values()]
            for row in rod_rows(played.game, summary, side)
        ]
        for side in ("home", "away")
    )
    assert home[0] == ["Red", "goaler", 0.25, 3, None, "2:00"]
    assert away[0] == ["Blue", "goaler", None, None, None, None]
    assert away[4] == ["Blue", "centre", 0, 0, 0, "0:50"]


def test_each_puck_at_a_net_is_told_with_what_came_of_it(archive, history):
    table = Written()
    table.sensed(0, Goal("west", 0))
    table.open().call(11, GoalCall(end="east", sensed=True), Goal("east", 1, 4.0))
    table.call(22, Undo(of=table.call(21, GoalCall(end="east"), Goal("east", 2))))
    table.sensed(30, NoGoal("west", 3, "bounce_out"))
    for t in (40, 50, 60):
        table.sensed(t, Review("west", t, "masked"))
    table.call(61, GoalCall(end="west", review="40"))
    table.call(62, Dismiss(review="50"))
    table.call(71, GoalCall(end="east"))
    archive.add(table.entries)
    told = [dispute(history, each) for each in choices(archive.latest(KINDS, 99)).values()][::-1]
    assert told[1].verdict == "Goal in the east net, 4.0 m/s."
    assert told[1].game == "Red 2–1 Blue"
    assert [each.outcome.partition(". A goal")[0] for each in told] == [
        "Free play: it counts in no game.",
        "It counts for Red: period 1, 2:50 left.",
        "It was taken back, or never counted.",
        "It changed no score.",
        "The referee gave the goal. It counts for Blue: period 1, 2:00 left.",
        "The referee said no goal.",
        "The referee did not answer this review",
        "It counts for Red: period 1, 1:50 left.",
    ]
    assert len(archive.latest(KINDS, 99, before_ns=table.entries[3].stamp.wall_ns)) == 1


def test_a_2_ms_pulse_and_a_500_ms_hold_are_both_wide_enough_to_read():
    edges = [(5, 0, True), (5, 2000, False), ("A", 2500, False), ("N", 3000, True)]
    edges += [("N", 4000, True), ("N", 503_000, False), (5, 600_000, True), (5, 602_000, False)]
    found = pulses([BeamEdge(*edge) for edge in [*edges, ("N", 700_000, True)]])
    assert [(pulse.beam, pulse.length) for pulse in found] == [
        ("line 5", "2.0 ms"),
        ("A", "from before"),
        ("N", "500 ms"),
        ("line 5", "2.0 ms"),
        ("N", "stays"),
    ]
    short, _, hold, late, _ = (bar.stop - bar.start for bar in drawing(found).bars)
    assert 0.05 < short == pytest.approx(late)
    assert 2 * short < hold < 0.5


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(-(10**7), 10**8), st.booleans()), min_size=1)
)
def test_any_evidence_is_drawn_in_order(edges):
    at = places({t_us for _, t_us, _ in edges})
    assert all(0 <= at[early] < at[late] <= 1 for early, late in pairwise(sorted(at)))
    bars = drawing(pulses([BeamEdge(*edge) for edge in edges])).bars
    assert {bar.beam for bar in bars} == {f"line {line}" for line, _, _ in edges}
    assert all(0 <= bar.start <= bar.stop <= 1 for bar in bars)


def test_a_flickers_label_gives_way_to_the_pulse_beside_it():
    times_us = [0, 12_000, 12_200, 12_500, 12_700, 13_000, 400_000, 900_000]
    found = pulses([BeamEdge("A", t_us, n % 2 == 0) for n, t_us in enumerate(times_us)])
    labels = [bar.length for bar in drawing(found).bars]
    assert labels == ["12.0 ms", "", "0.3 ms", "500 ms"]
