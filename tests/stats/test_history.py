"""Which games the statistics rest on, in what order, and that they follow every change."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import astuple
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from rinkside_core.calls import Forfeit, GoalCall
from rinkside_core.errors import UserError
from rinkside_core.league.model import Result
from rinkside_core.stats.games import ENDINGS, Games
from rinkside_dashboard.league.reading import reading
from rinkside_dashboard.stats import playoff_odds, race
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import History, played
from rinkside_ingest.history.memo import Memo
from rinkside_ingest.history.one_game import one_game
from rinkside_ingest.history.outcomes import outcome_of
from rinkside_ingest.league.players import add_player, edit_player
from rinkside_ingest.league.results import add_results, correct_result, results, strike_result
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League
from rinkside_ingest.league.upkeep import rename_season
from tests.support.entries import Written
from tests.support.seasons import game, games


@pytest.fixture
def league(start, tmp_path):
    return start(closing(League(tmp_path)))


@pytest.fixture
def history(start, league, tmp_path):
    return History(league, start(closing(Archive(tmp_path))))


def season_of(league, name, text, date=None, rules="nethl"):
    season = add_season(league, name, rules)
    add_results(league, season, games(text, date))
    return season


def goals(found):
    return found.home_goals.tolist()


def test_an_empty_league_has_no_games_and_even_chances(history):
    assert (len(history.games("nethl")), history.seasons(), history.simulated()) == (0, [], False)
    chances = history.ratings("nethl").now.chances(1, 2)
    assert chances.home == pytest.approx(chances.away)


def test_only_games_that_were_played_count(league, history):
    text = "A 1-0 B, A 2-1 B forfeit, A 3-0 bye, A 0-0 B double_forfeit, A 5-4 B incomplete"
    season = season_of(league, "2020", text)
    add_results(league, season, [game("A 6-5 B overtime", stage="playoff"), game("A 7-0 B")])
    strike_result(league, season, results(league, season)[-1].id, "Struck.")
    found = history.games("nethl")
    assert goals(found) == [1, 5, 6]
    assert goals(found[found.in_stage("playoff")]) == [6]
    assert [ENDINGS[each] for each in found.ending] == ["regular", "incomplete", "overtime"]


def test_rule_books_never_mix(league, history):
    season_of(league, "League", "A 1-0 B")
    cup = season_of(league, "Cup", "A 2-9 B", rules="sprtec")
    assert [goals(history.games(rules)) for rules in ("nethl", "sprtec")] == [[1], [2]]
    assert not len(history.games("nethl", cup))
    assert history.ratings("nethl").now.rating(1) > 1500 > history.ratings("sprtec").now.rating(1)


def test_simulated_seasons_are_all_time_only_where_there_is_no_real_one(league, history):
    trial = season_of(league, "Trial (Simulated)", "A 9-0 B")
    assert (goals(history.games("nethl")), history.simulated()) == ([9], True)
    real = add_season(league, "2020")
    assert (goals(history.games("nethl")), history.simulated()) == ([], False)
    add_results(league, real, games("A 0-1 B"))
    assert goals(history.games("nethl", trial)) == [9]
    assert history.ratings("nethl", trial).now.rating(1) > 1500
    assert history.ratings("nethl", real).now.rating(1) < 1500


def test_no_new_name_moves_games_into_or_out_of_the_real_records(league, history):
    real = season_of(league, "Unsimulated ice", "A 1-0 B")
    trial = season_of(league, "Trial (simulated)", "A 9-0 B")
    for season, name in (trial, "2021"), (real, "2020 (Simulated)"):
        with pytest.raises(UserError, match="real records"):
            rename_season(league, season, name)
    rename_season(league, trial, "Old (simulated)")
    rename_season(league, add_season(league, "Empty (simulated)"), "2022")
    assert goals(history.games("nethl")) == [1]


def test_old_seasons_come_first_whenever_they_were_imported(league, history):
    now = season_of(league, "Now", "A 5-0 B", "2024-03-02")
    add_results(league, now, [game("A 6-0 B"), game("A 4-0 B", "2024-03-01")])
    season_of(league, "Winter 2019", "A 3-0 B")
    add_season(league, "Next")
    old = add_season(league, "Long ago")
    add_results(league, old, [game("A 2-0 B", round=2), game("A 1-0 B", round=1)])
    assert goals(history.games("nethl")) == [1, 2, 3, 4, 5, 6]
    assert [each.name for each in history.seasons()] == ["Next", "Now", "Winter 2019", "Long ago"]


def test_it_follows_any_run_of_changes_by_another_process(history, start, tmp_path, monkeypatch):
    monkeypatch.setattr(played, "_ROWS_A_READ", 3)
    league, lot = start(closing(League(tmp_path))), Random(7)
    season = add_season(league, "2020")

    def any_result():
        ending = lot.choice(["regular", "mercy", "forfeit", "double_forfeit"])
        loser = "home" if ending == "forfeit" else None
        home, away = lot.randint(1, 3), lot.choice([4, 5, 6, None])
        return Result(home, away, lot.randrange(5), lot.randrange(5), None, ending, loser)

    for _ in range(60):
        with league.changing(season) as database:
            add_results(league, season, [any_result() for _ in range(lot.randrange(5))])
            [(last,)] = league.read("SELECT coalesce(max(id), 1) FROM results")
            correct_result(league, season, any_result()._replace(id=lot.randint(1, last)), "")
            strike_result(league, season, lot.randint(1, last), "", lot.random() < 0.5)
            database.execute("DELETE FROM results WHERE id = ?", [last + 1 - lot.randrange(4)])
        expected = Games.of(results(league, season), season.id)
        np.testing.assert_equal(astuple(history.games("nethl")), astuple(expected))
    assert len(expected) > 10


def test_a_correction_of_the_first_game_moves_the_rating_but_a_new_name_does_not(league, history):
    player = add_player(league, "A")
    season = season_of(league, "2020", "A 5-0 B, A 1-1 C")
    before = history.ratings("nethl")
    edit_player(league, history.players()[player]._replace(name="Z"))
    assert (history.players()[player].name, history.ratings("nethl")) == ("Z", before)
    correct_result(league, season, game("A 0-5 B", id=1), "Corrected.")
    assert history.ratings("nethl").now.rating(player) < 1500 < before.now.rating(player)


def test_a_result_that_comes_while_a_page_is_being_made_is_in_the_next_one(league, history):
    for name in "AB":
        add_player(league, name)
    season = season_of(league, "2020", "A 1-0 B", "2020-01-01")
    office, begun = SimpleNamespace(league=league, history=history), reading(league, season)
    add_results(league, season, games("A 1-0 B", "2020-01-02"))
    pages = [
        (race._race(office, read).games, playoff_odds._outlook(office, read, None).left.dates)
        for read in (begun, reading(league, season))
    ]
    assert pages == [(1, 6), (2, 5)]


def test_a_forfeit_by_the_leader_gives_their_goals_to_nobody_else(league, history):
    table = Written().open(rules="sprtec")
    for t in range(10, 60, 10):
        table.call(t, GoalCall(end="east"))
    table.call(60, Forfeit(by="home"))
    history.archive.add(table.entries)
    red, blue = (add_player(league, name) for name in ("Red", "Blue"))
    result = Result(red, blue, 0, 5, None, "forfeit", "home", game=table.game)
    add_results(league, add_season(league, "Cup", "sprtec"), [result])
    found = one_game(history, 1, None)
    assert (found.swapped, found.table.game.home) == (False, "Red")
    assert outcome_of(history, table.game, found.table.game) == ("Red", "Blue", (0, 5), "forfeit")


def test_an_answer_is_kept_until_a_change(league, history):
    first = history.cached("key", object)
    assert history.cached("key", object) is first
    add_player(league, "A")
    assert history.cached("key", object) is not first


def test_a_memo_forgets_the_least_used_and_keeps_no_failure():
    memo = Memo(2)
    kept = {key: memo.get(0, key, object) for key in "abac"}
    assert [memo.get(0, key, object) is kept[key] for key in "acb"] == [True, True, False]
    with pytest.raises(ZeroDivisionError):
        memo.get(0, "d", lambda: 1 / 0)
    assert memo.get(0, "d", lambda: 4) == 4


def test_readers_share_one_computation_which_holds_up_no_other():
    memo, begun, release = Memo(4), threading.Event(), threading.Event()

    def slow():
        begun.set()
        assert release.wait(60)
        return object()

    with ThreadPoolExecutor(3) as pool:
        asked = [pool.submit(memo.get, 0, "slow", slow) for _ in range(3)]
        assert begun.wait(60)
        assert memo.get(0, "quick", lambda: 1) == 1
        release.set()
        assert len({each.result() for each in asked}) == 1
