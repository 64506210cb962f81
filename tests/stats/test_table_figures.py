"""Fairness, sensors and a player's figures, from games as a table journals them."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinkside_core.calls import Abandon, Dismiss, Go, GoalCall, Overrun, Undo
from rinkside_core.events import Fault, Goal, LevelCheck, RodWork, Summary
from rinkside_core.game import attacked_by
from rinkside_core.level.state import Reading
from rinkside_core.level.tilt import Tilt
from rinkside_core.stats import habits, scoring, sensors
from rinkside_core.stats.details import PLACE, Details, Shelf
from rinkside_core.stats.digest import GAME, GOAL
from rinkside_core.stats.fairness import MIN_GAMES, Nets, east_share
from rinkside_dashboard.stats.table_fairness import words
from rinkside_dashboard.stats.time_axis import MAX_TICKS, time_ticks
from rinkside_ingest.archive import Archive
from rinkside_ingest.history.digests import Digests
from tests.support.entries import Written

HOME, AWAY = "home", "away"


def season(random, games, east, home_edge=1.8, runs=3.0):
    """Goals by game, period and net. Home is stronger, period 1 is quicker, and goals come in
    runs: each player's form is drawn afresh in each period."""
    strengths = random.lognormal(0, 0.4, (games, 1, 2)) * [1, home_edge]
    rates = strengths * random.gamma(runs, 1 / runs, (games, 3, 2)) * [[1.7], [1.2], [1.3]]
    rates[:, 1] = rates[:, 1, ::-1]
    return random.poisson(rates * [2 - 2 * east, 2 * east])


def first_two(goals):
    return goals[:, :2].reshape(-1, 4)


@pytest.mark.parametrize(("games", "east"), [(10, 0.5), (40, 0.5), (40, 0.65), (600, 0.5)])
def test_the_interval_holds_the_truth_19_times_in_20(games, east):
    random = np.random.default_rng(games)
    shares = [east_share(first_two(season(random, games, east))) for _ in range(1500)]
    shares = [each for each in shares if each]
    assert 0.935 < np.mean([each.low < east < each.high for each in shares]) < 0.975
    assert np.mean([each.east for each in shares]) == pytest.approx(east, abs=0.01)


def balance(goals, tilt_deg=np.nan):
    return Nets(np.zeros(len(goals)), first_two(goals), np.full(len(goals), tilt_deg)).balance()


def test_a_strong_home_player_would_fool_a_plain_count_but_the_table_is_fair():
    goals = season(np.random.default_rng(1), 2000, 0.5, home_edge=3)
    assert goals[..., 1].sum() / goals.sum() > 0.58
    assert balance(goals).verdict == "fair"
    assert words(balance(goals)).startswith("Yes. Between equal players")


def test_a_lean_is_blamed_on_the_tilt_only_if_that_end_is_low():
    goals = season(np.random.default_rng(2), 200, 0.38)
    assert balance(goals).verdict == "west"
    assert "The west end measured 0.30° low" in words(balance(goals, 0.3))
    assert "does not explain" in words(balance(goals, -0.3))
    assert "does not explain" in words(balance(goals, 0.02))
    assert "was not measured" in words(balance(goals))


def test_few_games_prove_nothing_either_way():
    goals = season(np.random.default_rng(3), 12, 0.5)
    assert balance(goals).verdict == "unsure"
    assert balance(goals[: MIN_GAMES - 1]).verdict == balance(goals * [1, 0]).verdict == "too_few"
    assert balance(goals[:0]).verdict == "too_few"


def test_a_tilt_at_the_tolerance_is_level_and_an_unmeasured_one_is_not():
    tilts = np.array([-0.5, -0.2, -0.1, 0, 0.1, 0.11, np.nan], "f4")
    bands = Nets(np.zeros(7), np.ones((7, 4), int), tilts).by_tilt()
    assert {band: each.games for band, each in bands.items()} == {0: 1, 1: 1, 2: 3, 3: 1}


def play(table, *periods, speeds=()):
    """Each period is its scorers, as in "hha". The game ends after the last."""
    speeds = iter(speeds)
    for n, scorers in enumerate(periods):
        if n:
            table.call(200 * n, Go())
        for t, letter in enumerate(scorers, 200 * n + 50):
            end = attacked_by(HOME if letter == "h" else AWAY, n + 1)
            seen = (mps := next(speeds, None)) and Goal(end, t, mps)
            table.call(t, GoalCall(end=end, sensed=bool(seen)), seen)
    table.call(200 * len(periods), Dismiss(review="the end"))


def level(table, t, reason, length_deg):
    table.sensed(t, LevelCheck(t, reason, Reading(Tilt(length_deg, 0), False)))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """Four games at t, of which the last is unfinished, and one at u."""
    t, u = Written().open(), Written("u").open()
    level(t, 1, "game", 0.25)
    t.call(11, Overrun(by=HOME, review=t.alert(10, "west")))
    t.call(21, Dismiss(review=t.alert(20, "east")))
    t.call(31, Undo(of=t.call(30, GoalCall(end="west", sensed=True), Goal("west", 0, 9.0))))
    rods = {"west.centre": RodWork(120, 30, 6.0, None, (0,) * 9 + (5,))}
    t.sensed(40, Summary(0, 1, 120, rods, {"west": 30, "east": 10}))
    play(t, "aah", "hh", "", speeds=[1.0, 2.0, 3.0, 12.5])
    level(t.open(), 1, "game", 0.0)
    level(t, 5, "shift", 0.3)
    t.sensed(6, Fault(17, 0, "chattering"))
    t.sensed(7, Fault(18, 0, "chattering"))
    play(t, "hhhh", "hhh")
    play(t.open(), "ha", "a", "")
    t.open().call(5, GoalCall(end="east"))
    play(u, "", "", "a")
    with closing(Archive(tmp_path_factory.mktemp("archive"))) as archive:
        archive.add(t.entries + u.entries)
        every = Digests(archive).every("nethl")
    return sensors.by_table(every.where(np.argsort(every["opened_ns"])))


def test_only_the_first_two_periods_of_finished_games_count(games):
    nets = Nets.of(games["t"])
    assert nets.goals.tolist() == [[2, 1, 2, 0], [0, 4, 3, 0], [1, 1, 0, 1]]
    assert nets.balance() == (3, 8, 7, None, 0.25, 1)
    assert Nets.of(games["u"]).balance() == (1, 0, 0, None, None, 0)


def test_a_game_given_up_before_both_players_had_both_nets_says_nothing_of_them(tmp_path):
    t = Written()
    for periods, ended_t in ((["hhh"], 210), (["hh", "h"], 260), (["h", "a"], 410)):
        play(t.open(), *periods)
        t.call(ended_t, Abandon())
    with closing(Archive(tmp_path)) as archive:
        archive.add(t.entries)
        every = Digests(archive).every("nethl")
    assert every["finished"].all()
    assert Nets.of(every).goals.tolist() == [[0, 1, 0, 1]]


def test_each_detector_has_its_own_record(games):
    records = sensors.detector_records(games["t"])
    assert set(records) == {"goal", "overrun"}
    assert records["overrun"] == (1, 1, 1, 0, 0, 0)
    assert (records["goal"].overruled_share, records["goal"].by_referee) == (1 / 5, 12)
    assert sensors.detector_records(games["u"])["goal"].overruled_share is None


def test_a_game_with_no_sensors_is_not_a_game_with_no_faults(games):
    second_ns = games["t"]["opened_ns"][1]
    assert sensors.sensor_health(games["t"]) == (4, 2, 1, {"chattering": 1}, 2, 1, second_ns)
    assert sensors.sensor_health(games["u"]) == (1, 0, 0, {}, 0, 0, None)


def test_a_season_has_its_nights_games_and_simulated_ones_stay_apart(games):
    t, day_ns = games["t"], 2 * sensors.NIGHT_NS
    assert len(sensors.opened_among(t, t["opened_ns"][1:2])) == 4
    for elsewhere in (t["opened_ns"] + day_ns, t["opened_ns"] - day_ns, t["opened_ns"][:0]):
        assert len(sensors.opened_among(t, elsewhere)) == 0
    mixed = details_of([[], [], []])
    mixed.shelf.records["simulated"][0] = True
    assert [len(sensors.kept_apart(mixed, wanted)) for wanted in (False, True)] == [2, 1]


def test_a_players_figures_follow_the_side_and_leave_out_what_was_not_sensed(games):
    played, side = games["t"].where([0, 1, 2]), np.array([0, 0, 1])
    assert scoring.by_period(played, side, 3) == [(3, 6, 3), (3, 6, 0), (2, 0, 0), (0, 0, 0)]
    assert scoring.comebacks(played, side) == ((1, 0, 0), (2, 0, 0), (3, 0, 0), (2, 0, 0), 2, 0)
    speeds = scoring.speeds(played, side)
    assert (speeds.games, speeds.mps.tolist(), speeds.fastest_row) == (1, [3, 12.5], 0)
    assert speeds.spread(5) == [0, 0, 0, 1, 0, 1]
    assert scoring.speeds(played).median_mps == 2.5
    assert habits.on_the_puck(played, side) == (1, 30, 0.75)
    assert habits.penalties_a_game(played, "nethl", side)["overrun"] == 1 / 3
    assert habits.penalties_a_game(played, "nethl", None)["overrun"] == 1 / 6
    assert habits.rod_styles(played, side) == {"centre": (1, 0.25, 3, None)}
    assert habits.rod_styles(played, None) == habits.rod_styles(played, side)
    assert habits.rod_places(played, side) == {"centre": [0] * 9 + [1]}
    assert habits.rod_styles(played, 1 - side) == habits.rod_places(played, 1 - side) == {}
    assert habits.on_the_puck(games["u"], side[:1]) is None


def details_of(scorers):
    counts = [len(game) for game in scorers]
    places, goals = np.zeros(len(scorers), PLACE), np.zeros(sum(counts), GOAL)
    places["goals"], places["first_goal"] = counts, np.cumsum(counts) - counts
    goals["side"] = [side for game in scorers for side in game]
    rows, shelf = (
        np.arange(len(scorers)),
        Shelf(np.zeros(len(scorers), GAME), places, goals, ("t",)),
    )
    return Details(shelf, rows, rows, np.zeros(len(rows), bool))


@given(st.lists(st.tuples(st.integers(0, 1), st.lists(st.integers(0, 1), max_size=9)), max_size=6))
def test_comebacks_agree_with_counting_each_game_by_itself(played):
    side = np.array([own for own, _ in played], int)
    found = scoring.comebacks(details_of([goals for _, goals in played]), side)
    leads = [np.cumsum([0, *(1 if by == own else -1 for by in goals)]) for own, goals in played]
    trailed = [np.sign(lead[-1]) for lead in leads if lead.min() < 0]
    assert found.trailed == tuple(map(trailed.count, (1, 0, -1)))
    assert found.scored_first.games == sum(lead[:2].sum() > 0 for lead in leads)
    assert found.led.lost == sum(lead.max() > 0 > lead[-1] for lead in leads)
    assert found.deepest == max((-lead.min() for lead in leads if lead[-1] > 0), default=0)


@given(st.integers(0, 4 * 10**9), st.integers(2, 4 * 10**9))
def test_any_span_has_a_few_labels_within_it(start_s, span_s):
    ticks = time_ticks(start_s, start_s + span_s)
    assert (min(ticks), max(ticks)) == (start_s, start_s + span_s)
    assert 1 <= sum(map(bool, ticks.values())) <= MAX_TICKS + 1
