"""A sensed Šprtec goal that the referee retells is one puck, and keeps what the beams measured."""

from contextlib import closing

import pytest

from rinkside_core.books.sprtec.calls import PenaltyShot, Pull, Reduce, Violation
from rinkside_core.calls import GoalCall, Undo
from rinkside_core.events import Goal
from rinkside_dashboard.logs.disputes import dispute
from rinkside_dashboard.logs.goal_rows import goal_rows, latest_goals
from rinkside_dashboard.stats.game.calls import calls_made
from rinkside_ingest.archive import Archive
from rinkside_ingest.goals import goals_touched
from rinkside_ingest.history import History
from rinkside_ingest.history.digesting import digest, table_game
from rinkside_ingest.history.fates import fates
from rinkside_ingest.league.store import League
from tests.support.entries import Written

OWN_GOAL = Violation(by="away", fouls=1, goal_end="east")


@pytest.fixture
def history(tmp_path):
    with closing(Archive(tmp_path)) as archive, closing(League(tmp_path)) as league:
        yield History(league, archive)


def sensed(*calls):
    """Blue has the start, and then two moves. The beams give Red a goal, and the calls follow."""
    table = Written().open(rules="sprtec")
    table.call(10, Violation(by="home", offences=1))
    table.call(30, GoalCall(end="east", sensed=True), Goal("east", 1, 4.25))
    for t, call in enumerate(calls, 32):
        table.call(t, call)
    return table


def judged(table):
    found = table_game(table.entries)
    return list(fates(found.game, found.log, found.entries))


@pytest.mark.parametrize(
    "calls",
    [
        [OWN_GOAL],
        [Pull(by="away", goal_end="east")],
        [PenaltyShot(to="away", own_goal=True)],
        [GoalCall(end="east", from_start=True)],
        [Violation(by="home", fouls=1), Reduce(to="move")],
        [OWN_GOAL, Undo(of="c4")],
    ],
)
def test_if_it_still_counts_it_is_the_beams_goal_with_its_speed(history, calls):
    history.archive.add((table := sensed(*calls)).entries)
    found = table_game(table.entries)
    assert found.game.score == (1, 0)
    assert digest(found).goals["speed_mps"].tolist() == [4.25]
    assert judged(table) == [("goal", "upheld")]
    standing = [each for each in goals_touched(history.archive, table.entries) if not each.voided]
    assert [(each.stamp.source, each.speed_mps) for each in standing] == [("sensor", 4.25)]
    rows = goal_rows(latest_goals(history, 9, None))
    assert [(row["Scorer"], row["Speed (m/s)"]) for row in rows] == [("Red", 4.25)]
    made = calls_made(found)
    assert [(each.score, each.speed_mps) for each in made if each.score] == [((1, 0), 4.25)]
    assert "no goal" not in {each.since for each in made}
    assert dispute(history, table.entries[3]).outcome.startswith("It counts for Red")


def test_taken_back_since_it_is_judged_by_why():
    assert judged(sensed(Violation(by="home", fouls=1))) == [("goal", "ruled_out")]
    not_in = Reduce(of="c4", no_goal="not_in")
    assert judged(sensed(GoalCall(end="east", from_start=True), not_in)) == [("goal", "overruled")]


def test_the_referees_account_counts_alone_once_the_sensed_goal_is_undone(history):
    history.archive.add(sensed(GoalCall(end="east", from_start=True), Undo(of="c3")).entries)
    rows = goal_rows(latest_goals(history, 9, None))
    assert [(row["Scorer"], row["Speed (m/s)"]) for row in rows] == [
        ("Red", None),
        ("(taken back)", 4.25),
    ]


def test_a_call_that_scores_only_after_an_undo_is_a_goal_until_that_is_undone(history):
    def goals():
        history.archive.add(table.entries)
        return [(each.end, each.voided) for each in goals_touched(history.archive, table.entries)]

    table = Written().open(rules="sprtec")
    table.call(10, Violation(by="home", offences=1))
    slip = table.call(11, Violation(by="away", offences=1))
    # An own goal counts only in an advantage, which the slip has taken from Blue.
    table.call(20, PenaltyShot(to="away", own_goal=True))
    assert goals() == []
    undo = table.call(25, Undo(of=slip))
    assert goals() == [("east", False)]
    table.call(30, Undo(of=undo))
    assert goals() == [("east", True)]
