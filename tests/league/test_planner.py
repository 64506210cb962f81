"""Who plays whom: whole plans, and the night as it happens."""

import json
from collections import Counter
from contextlib import closing
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rinkside_core.league.lineup import on_tables, replanned
from rinkside_core.league.model import Fixture, Result
from rinkside_core.league.pairing import Tally, circle, pair, pair_up
from rinkside_core.league.planner import plan
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.results import add_results
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League
from tests.support.evening import Evening, rinks
from tests.support.processes import run


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


def people(games):
    return [p for game in games for p in (game.home, game.away, game.referee) if p is not None]


def planned(present, *words):
    return run("league", "plan", "--present", present, "--json", *words)


def test_thirteen_players_on_four_tables_for_twelve_rounds(tmp_path):
    names = [f"Player {n}" for n in range(13)]
    words = (",".join(names), "--tables", 4, "--rounds", 12, "--data", tmp_path / "none")
    rounds = json.loads(printed := planned(*words).stdout)
    games = [game for each in rounds for game in each]
    assert [[game["table"] for game in each] for each in rounds] == [[1, 2, 3, 4]] * 12
    for each in rounds:
        wanted = {game[role] for game in each for role in ("home", "away", "referee")}
        assert len(wanted & set(names)) == 12
    assert len({frozenset((game["home"], game["away"])) for game in games}) == 48
    assert spread(Counter(game[side] for game in games for side in ("home", "away")), names) <= 1
    assert spread(Counter(game["referee"] for game in games), names) <= 1
    assert planned(*words).stdout == printed
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("players", range(2, 16))
def test_each_pair_meets_once_a_cycle_on_any_number_of_tables(players):
    pairs = list(combinations(range(players), 2))
    for tables in range(1, players // 2 + 1):
        met, games = Counter(), Counter()
        for each in plan(range(players), rinks(tables), -(-2 * len(pairs) // tables), Tally()):
            met.update(pair(game.home, game.away) for game in each)
            games.update(p for game in each for p in game[:2])
            assert spread(met, pairs) <= 1
            assert spread(games, range(players)) <= 1


def history(players, random, most=3):
    return Tally(Counter({two: random.randint(0, most) for two in combinations(range(players), 2)}))


@settings(max_examples=15)
@given(st.integers(2, 30), st.integers(1, 12), st.integers(1, 5), st.integers())
def test_any_history_fills_the_tables_evenly_with_nobody_in_two_places(
    players, tables, rounds, seed
):
    games, used = Counter(), min(tables, players // 2)
    for each in plan(range(players), rinks(tables), rounds, history(players, Random(seed))):
        assert len({game.table for game in each}) == len(each) == used
        assert len(set(people(each))) == len(people(each)) == min(players, 3 * used)
        games.update(p for game in each for p in game[:2])
        assert spread(games, range(players)) <= 1


@given(st.integers(2, 8), st.integers(1, 3), st.integers())
def test_no_other_choice_has_met_less(players, tables, seed):
    tally, here = history(players, Random(seed)), range(players)
    chosen = pair_up(here, tables, tally, circle(here))
    choices = combinations(combinations(here, 2), len(chosen))
    possible = (each for each in choices if len({p for two in each for p in two}) == 2 * len(each))
    least = min(sum(tally.met[two] for two in each) for each in possible)
    assert sum(tally.met[two] for two in chosen) == least


@pytest.mark.parametrize("most", [1, 3, 9, 40])
@pytest.mark.parametrize("players", [24, 31])
def test_sifting_many_pairs_changes_no_choice(monkeypatch, players, most):
    here, order = range(players), circle(range(players))
    tallies = [history(players, Random(seed), most) for seed in range(8)]
    sifted = [pair_up(here, players // 2, tally, order) for tally in tallies]
    monkeypatch.setattr("rinkside_core.league.pairing.FEW_PAIRS", len(order))
    assert [pair_up(here, players // 2, tally, order) for tally in tallies] == sifted


def test_turns_at_the_sensor_table_are_shared():
    rounds = plan(range(13), rinks(4, sensors=1), 12, Tally())
    turns = Counter(p for each in rounds for game in each if game.table == "t0" for p in game[:2])
    assert max(turns.values()) <= 3
    assert len(turns) == 13


def test_a_plan_favours_the_pairs_that_the_season_lacks(tmp_path):
    with closing(League(tmp_path)) as league:
        season, (a, b, c, d) = add_season(league, "S"), (player_called(league, n) for n in "ABCD")
        add_results(league, season, [Result(*two, 1, 0) for two in ((a, d), (c, b), (a, b))])
    [games] = json.loads(planned("a, B,C,D", "--tables=2", "--season=s", "--data", tmp_path).stdout)
    assert {frozenset((g["home"], g["away"])) for g in games} == {frozenset("aC"), frozenset("BD")}
    assert [game["referee"] for game in games] == [None, None]


@pytest.mark.parametrize(
    ("present", "tables", "cause"),
    [("A", 1, "2 to 128 players"), ("A,B, a", 1, "twice"), ("A,B", 0, "1 to 64 tables")],
)
def test_an_impossible_plan_is_refused(present, tables, cause):
    done = run("league", "plan", "--present", present, "--tables", tables)
    assert (bool(done.returncode), done.stdout) == (True, "")
    assert cause in done.stderr


@settings(max_examples=60)
@given(st.integers(2, 16), st.integers(1, 5), st.integers())
def test_whatever_happens_a_game_in_progress_stays_and_nobody_is_in_two_places(
    players, tables, seed
):
    night, random = Evening(players, tables), Random(seed)
    hall = night.hall
    for _ in range(40):
        playing = [game for game in night.due if game.id in hall.begun]
        match random.choice(["begin", "begin", "finish", "finish", "person", "table"]):
            case "begin" if night.due:
                hall.begun.add(random.choice(night.due).id)
            case "finish" if playing:
                night.finish(playing.pop(random.randrange(len(playing))))
            case "person":
                hall.here.symmetric_difference_update({random.randint(1, 18)})
            case "table":
                rink = random.choice(rinks(6, sensors=1))
                (hall.rinks.remove if rink in hall.rinks else hall.rinks.append)(rink)
        night.replan()
        assert {(*f[:2], f.table) for f in playing} <= {(*f[:2], f.table) for f in night.due}
        assert len(set(people(night.due))) == len(people(night.due))
        assert len({game.table for game in night.due}) == len(night.due)
        for game in night.due:
            if game.id not in hall.begun:
                assert set(people([game])) <= hall.here
                assert game.table in {rink.id for rink in hall.rinks}
        assert night.due or len(hall.here) < 2 or not hall.rinks
        assert set(replanned(night.due, hall)) == set(night.due)


@pytest.mark.parametrize(("players", "tables"), [(8, 4), (11, 4), (13, 4), (14, 4), (16, 2)])
def test_tables_that_finish_in_any_order_hold_no_rematch(players, tables):
    night = Evening(players, tables).play(70, Random(players))
    assert max(night.hall.tally.met.values()) == 1
    assert spread(night.hall.tally.games, night.hall.here) <= 2


def test_a_chosen_game_waits_for_its_player_and_then_takes_the_first_table():
    night = Evening(5, 1)
    night.due = [Fixture(1, 9, table="t0", pinned=True, id=99)]
    night.replan()
    assert on_tables(night.due, ())["t0"].id != 99
    night.hall.here.add(9)
    night.finish(on_tables(night.due, ())["t0"])
    night.replan()
    assert on_tables(night.due, ())["t0"].id == 99
