"""What each table game comes to, and the cache that keeps it."""

import sqlite3
from contextlib import closing
from random import Random

import numpy as np
import pytest

from rinkside_core.books.nethl.calls import Bank, BladeInCrease, InAndOut
from rinkside_core.books.sprtec.calls import (
    Interference,
    PenaltyShot,
    Reduce,
    TechnicalGoal,
    Violation,
)
from rinkside_core.calls import Correct, Dismiss, Go, GoalCall, Overrun, PenaltyResult, Tick, Undo
from rinkside_core.events import Called, Fault, Goal, LevelCheck, NoGoal, Review, RodWork, Summary
from rinkside_core.league.model import Result
from rinkside_core.level.state import Reading
from rinkside_core.level.tilt import Tilt
from rinkside_core.stats.digest import DETECTORS, FATES, FAULTS, PENALTIES
from rinkside_core.stats.games import Games
from rinkside_dashboard.stats.game.calls import calls_made
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import digest_file
from rinkside_ingest.history.digesting import digest, table_game
from rinkside_ingest.history.digests import Digests
from tests.support.entries import Written
from tests.support.games import random_game
from tests.support.processes import eventually


@pytest.fixture
def archive(tmp_path):
    with closing(Archive(tmp_path)) as opened:
        yield opened


def sensed_goal(table, t, end, speed_mps=None):
    table.call(t - 1, Go())
    return table.call(t, GoalCall(end=end, sensed=True), Goal(end, t, speed_mps))


def counts(array, *axes):
    return {
        tuple(axis[n] for axis, n in zip(axes, at, strict=True)): array[tuple(at)]
        for at in np.argwhere(array)
    }


def three_one(table):
    table.open()
    for t, end in ((10, "east"), (20, "east"), (30, "west"), (40, "east")):
        sensed_goal(table, t, end, t / 10)
    table.sensed(50, Summary(0, 1, 49, {"west.centre": RodWork(49, 7)}, {"west": 9}))
    return table.game


def results(game, *scores):
    return Games.of(Result(1, 2, *each, game=game, id=n) for n, each in enumerate(scores, 1))


def test_a_nethl_game_comes_to_its_goals_penalties_and_verdicts():
    table = Written().open()
    table.sensed(1, LevelCheck(0, "game", Reading(Tilt(0.25, -0.5, 0.01), False)))
    sensed_goal(table, 11, "east", 4.0)
    table.call(22, Undo(of=sensed_goal(table, 21, "east")))
    sensed_goal(table, 31, "east"), table.call(32, Bank())
    sensed_goal(table, 41, "west"), table.call(42, InAndOut())
    table.sensed(50, Review("west", 50, "masked")), table.call(51, Dismiss(review="50"))
    table.sensed(60, NoGoal("west", 60, "bounce_out")), table.call(63, GoalCall(end="west"))
    table.call(71, Overrun(by="home", review=table.alert(70, "west"))), table.alert(80, "east")
    table.sensed(90, Fault(3, 0, "stuck")), table.call(200, Go())
    table.call(210, BladeInCrease(by="away")), table.call(211, PenaltyResult(scored=True))
    found = digest(table_game(table.entries))
    side, end, period, at_s, speed_mps, penalty = zip(*found.goals.tolist(), strict=True)
    assert (side, end, period, at_s) == ((0, 1, 0), (1, 0, 0), (1, 1, 2), (10, 62, 190))
    np.testing.assert_equal((speed_mps, penalty), ((4, np.nan, np.nan), (False, False, True)))
    assert counts(found.record["penalties"], "HA", PENALTIES) == dict.fromkeys(
        [("H", "overrun"), ("A", "blade_in_crease"), ("A", "penalty_shot")], 1
    )
    assert counts(found.record["calls"], DETECTORS, FATES) == {
        **{("goal", "upheld"): 1, ("goal", "overruled"): 2, ("goal", "ruled_out"): 1},
        **{("goal", "by_referee"): 1, ("no_goal", "overruled"): 1, ("review", "overruled"): 1},
        **{("overrun", "upheld"): 1, ("overrun", "unanswered"): 1},
    }
    assert counts(found.record["faults"], FAULTS) == {("stuck",): 1}
    assert found.record["tilt_deg"].tolist() == [0.25, -0.5]
    assert all(np.isnan(found.record[field]).all() for field in ("possession_s", "turns"))


def test_a_reduced_sprtec_punishment_counts_as_what_it_became():
    table = Written().open(rules="sprtec")
    table.call(30, Violation(by="home", fouls=1)), table.call(31, Reduce(to="offence"))
    table.call(90, TechnicalGoal(to="home"))
    found = digest(table_game(table.entries))
    against = counts(found.record["penalties"], "HA", PENALTIES)
    assert against == {("H", "offence"): 1, ("A", "technical_goal"): 1}
    assert found.goals["penalty"].tolist() == [True]


@pytest.mark.parametrize(
    ("calls", "against"),
    [
        # The shooter's interference fails the shot, and gives no goal.
        ([PenaltyShot(to="home"), Interference(by="home")], {("A", "penalty_shot"): 1}),
        # The technical goal came in a shot that was then waived.
        ([PenaltyShot(to="home"), TechnicalGoal(to="home"), Reduce(of="c2")], {}),
        # In an advantage the own goal counts, and there is no shot.
        (
            [Violation(by="away", offences=1), PenaltyShot(to="home", own_goal=True)],
            {("A", "offence"): 1},
        ),
    ],
)
def test_a_sprtec_punishment_that_never_came_about_is_not_counted(calls, against):
    table = Written().open(rules="sprtec")
    for t, call in enumerate(calls, 30):
        table.call(t, call)
    found = table_game(table.entries)
    assert not found.game.refused
    assert counts(digest(found).record["penalties"], "HA", PENALTIES) == against


@pytest.mark.parametrize(("then", "fate"), [(InAndOut(), "overruled"), (Bank(), "ruled_out")])
def test_a_review_is_not_upheld_once_its_goal_is_taken_back(then, fate):
    table = Written().open()
    table.sensed(50, Review("west", 50, "masked"))
    table.call(50, GoalCall(end="west", review="50")), table.call(55, then)
    calls = digest(table_game(table.entries)).record["calls"]
    assert counts(calls, DETECTORS, FATES) == {("review", fate): 1}


@pytest.mark.parametrize("rules", ["nethl", "sprtec"])
def test_any_game_is_digested_and_told_with_the_goals_that_count(rules):
    for seed in range(25):
        table, chance = Written(), Random(seed)
        table.game, log = "g", random_game(chance, rules, 30)
        log.append(Undo(t=log[-1].t, id="undo", of=chance.choice(log[1:]).id))
        for order, call in enumerate(log):
            table.sensed(call.t, Called(), order=order, call=call)
        found = digest(played := table_game(table.entries))
        assert found.record["scored"].tolist() == np.bincount(found.goals["side"], None, 2).tolist()
        assert (found.goals["at_s"] >= 0).all()
        assert sum(bool(each.score) for each in calls_made(played)) == len(played.game.goals)


def test_details_follow_a_reversed_score_and_drop_one_that_they_contradict(archive):
    game = three_one(table := Written())
    archive.add(table.entries)
    details = Digests(archive).of(results(game, (3, 2), (3, 1), (1, 3)))
    assert details.rows.tolist() == [1, 2]
    assert details.goals.side.tolist() == [0, 0, 1, 0, 1, 1, 0, 1]
    assert details.goals.end.tolist() == [1, 1, 0, 1] * 2
    np.testing.assert_equal(details["possession_s"], [[9, np.nan], [np.nan, 9]])
    assert details.where(np.array([1]))["active_s"][0, 1, 4] == 7


def test_a_change_at_the_table_shows_at_once(archive):
    game, digests = three_one(table := Written()), Digests(archive)
    games = results(game, (3, 1), (3, 2), (2, 3))
    assert not len(digests.of(games))
    archive.add(table.entries)
    before = digests.of(games)
    sensed_goal(table, 60, "west")
    archive.add(table.entries)
    # 2–3 could be one goal given to the wrong player, so it is not taken for a reversal.
    assert (before.rows.tolist(), digests.of(games).rows.tolist()) == ([0], [1])
    assert (len(before.goals.side), len(digests.every("nethl"))) == (4, 1)
    table.call(70, Undo(of=table.log[0].id))
    archive.add(table.entries)
    assert len(digests.of(games)) == len(digests.every("nethl")) == 0


def test_a_tables_own_correction_leaves_its_goals_out(archive):
    game = three_one(table := Written())
    table.call(200, Go()), table.call(400, Go()), table.call(600, Tick())
    table.call(601, Correct(score=(3, 3)))
    archive.add(table.entries)
    assert not len(Digests(archive).of(results(game, (3, 3))))
    assert Digests(archive).every("nethl")["score"].tolist() == [[3, 3]]


def filled(archive, games, table="t"):
    written = Written(table)
    ids = [three_one(written) for _ in range(games)]
    archive.add(written.entries)
    return ids


def folds_at_a_start(archive, games):
    (digests := Digests(archive)).catch_up()
    assert (len(digests.every("nethl")), digests.progress()) == (games, None)
    return digests.edition


def test_a_start_folds_only_what_has_changed(archive):
    filled(archive, 30)
    assert [folds_at_a_start(archive, 30) for _ in range(2)] == [30, 0]
    filled(archive, 2, "u")
    assert folds_at_a_start(archive, 32) == 2


def test_a_cache_that_cannot_be_trusted_is_rebuilt(archive, tmp_path, monkeypatch):
    filled(archive, 3)
    (running := Digests(archive)).catch_up()
    (path := tmp_path / digest_file.FILE).unlink()
    running.catch_up()
    assert folds_at_a_start(archive, 3) == 3
    path.write_bytes(b"not a database" * 999)
    assert folds_at_a_start(archive, 3) == 3
    monkeypatch.setattr(digest_file, "_FORMAT", "a later one")
    assert folds_at_a_start(archive, 3) == 3
    with closing(Archive(tmp_path / "other")) as other:
        filled(other, 5, "u")
        (other.folder / digest_file.FILE).write_bytes(path.read_bytes())
        assert folds_at_a_start(other, 5) == 5


def test_a_backlog_is_read_in_the_background_newest_first(archive):
    ids, digests = filled(archive, 120), Digests(archive)
    found = [label[0] for label in digests.labels(digests.every("nethl"))]
    assert set() < set(found) < set(ids[-30:])
    assert digests.progress() < 0.5
    with digests.kept_up():
        eventually(lambda: digests.progress() is None)
    assert folds_at_a_start(archive, 120) == 0


def test_a_damaged_game_hides_no_other(archive, tmp_path, caplog):
    first, _ = filled(archive, 2)
    with closing(sqlite3.connect(tmp_path / "archive.sqlite")) as database, database:
        database.execute("UPDATE entries SET payload = '{' WHERE id = 3")
    folds_at_a_start(archive, 1)
    assert f"Game {first} is left out" in caplog.text
