"""Playoff odds, the points race and a night's recap."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from rinkside_core.errors import UserError
from rinkside_core.league.bracket import Seeding, bracket
from rinkside_core.league.model import Fixture, Result, Settings
from rinkside_core.league.seeds import entrants
from rinkside_core.league.standings import standings
from rinkside_core.league.tally import tally
from rinkside_core.stats.odds import outlook
from rinkside_core.stats.race import moves, race
from rinkside_core.stats.recap import highlights, recap
from rinkside_core.stats.remaining import Remaining
from rinkside_core.stats.runs import Runs
from rinkside_core.stats.strengths import Strengths
from tests.support.seasons import IDS, PLAYERS, games, record, totals

EQUALS = Strengths(np.zeros(1), np.zeros(1), 5.0)
DAYS = [f"2026-0{month}-01" for month in range(1, 8)]


def odds(season, places, strengths=EQUALS, **options):
    found = outlook(season, strengths, places, **options).odds
    return {PLAYERS[each.player].name: each for each in found}


def nights(*texts, dates=7, needed=4, **fields):
    played = [game for text, day in zip(texts, DAYS, strict=False) for game in games(text, day)]
    return record(played, settings=Settings(dates=dates, dates_needed=needed), **fields)


def left(players, **fields):
    nobody = np.zeros(players, int)
    return Remaining(0, nobody, nobody, 0, nobody > 0, 0, np.zeros((2, 0), int))._replace(**fields)


class Known(Runs):
    """Keeps the scores that it drew."""

    def _goals(self, sides, runs):
        self.sides, self.goals = sides, super()._goals(sides, runs)
        return self.goals


@pytest.mark.parametrize("seed", range(8))
def test_every_run_seeds_as_the_standings_would(seed):
    random, ids = Random(seed), list(range(1, 7))
    played = [
        Result(*random.sample(ids, 2), random.randrange(3), random.randrange(3)) for _ in range(6)
    ]
    season = record(played, lots=(tuple(ids),), checked_in={(DAYS[0], each) for each in ids})
    attended = np.array([random.choice((0, 4, 4)) for _ in ids])
    rest = left(6, attended=attended, here=np.ones(6, bool), games_each_tonight=3)
    low_scoring = Strengths(np.zeros(1), np.zeros(1), 1.5)
    runs = Known(season, tally(played, Settings(), ids), rest, low_scoring)
    points, _, through, top = runs.played(40, 3)
    for run in range(40):
        own = runs.sides[0] // 6 == run
        more = np.concatenate([runs.sides[:, own] % 6 + 1, runs.goals[:, own]]).T.tolist()
        rows = standings(season._replace(results=played + [Result(*each) for each in more]))
        rows = [row._replace(eligible=bool(attended[row.player_id - 1])) for row in rows]
        seeds = entrants(rows, "playoff")
        assert {row.player_id: row.points for row in rows} == dict(enumerate(points[run], 1))
        assert set(np.flatnonzero(through[run]) + 1) == set(seeds[:3])
        assert list(np.flatnonzero(top[run]) + 1) == seeds[:1]


@pytest.mark.parametrize("size", range(2, 10))
def test_a_simulated_night_is_a_round_robin_of_those_who_came(size):
    rest = left(10, here=np.arange(10) < size, games_each_tonight=size - 1)
    met = Counter(map(frozenset, rest.draw(1, np.random.default_rng(size))[1].T.tolist()))
    assert met == {frozenset((a, b)): 1 for a in range(size) for b in range(a)}


def test_a_finished_season_is_decided_by_the_tiebreaks_and_then_by_lot():
    found = odds(nights("A 1-0 B, B 9-0 C, D 1-0 A, D 1-0 C", dates=1, needed=1), 2)
    assert {name: each.playoffs for name, each in found.items()} == {"A": 1, "B": 0, "C": 0, "D": 1}
    level = nights("A 1-1 B", dates=1, needed=1)
    assert odds(level, 1)["A"].playoffs == pytest.approx(0.5, abs=0.05)
    assert odds(level._replace(lots=((2, 1),)), 1)["A"].playoffs == 0


def test_only_what_is_certain_is_zero_or_one():
    usual = "A 9-0 B, A 9-0 C, B 9-0 C"
    season = nights(*[usual] * 5, f"{usual}, D 9-0 A")
    found = odds(season, 2)
    assert 0.99 < found["A"].playoffs < 1
    assert 0 < found["C"].playoffs < 0.01
    assert found["A"].eligible == 1
    assert found["D"][1:4] == (0, 0, 0)
    assert odds(season, 3)["C"].playoffs == odds(season, None)["C"].playoffs == 1


def test_a_make_up_date_keeps_the_race_open_only_until_it_has_passed():
    played = games("A 1-0 B", DAYS[1])
    season = record(played, settings=Settings(dates=1, dates_needed=1))
    assert odds(season._replace(dates={DAYS[0]: "make_up"}), 1)["A"].playoffs == 1
    assert odds(season._replace(dates={DAYS[2]: "make_up"}), 1)["A"].playoffs < 1


def test_a_place_is_not_sure_while_a_newcomer_could_take_it():
    assert odds(nights("A 1-0 B", needed=1), 2)["A"].playoffs < 1


def test_one_who_needs_the_open_night_may_yet_arrive():
    season = nights("A 1-0 B, C 1-0 A", "A 1-0 B", dates=2, needed=2)
    assert odds(season, None)["C"].playoffs == 0
    assert 0 < odds(season, None, today=DAYS[1])["C"].playoffs < 0.01


def test_attendance_follows_habit():
    season = nights(*["A 1-0 B, A 1-0 C"] * 3, *["A 1-0 C"] * 3)
    assert odds(season, None)["B"].playoffs == pytest.approx(0.5, abs=0.05)


def test_a_planned_make_up_game_is_played_as_the_ratings_predict():
    season = nights("A 1-1 B", dates=1, needed=1)._replace(dates={DAYS[3]: "make_up"})
    now = Strengths(np.array([0, 0.4, -0.2, 0]), np.full(4, 0.1), 5.0)
    found = odds(season, 1, now, waiting=[Fixture(1, 2, DAYS[3])], runs=3000)
    chances = now.chances(1, 2)
    assert found["A"].playoffs == pytest.approx(chances.home + chances.tie / 2, abs=0.025)


def test_the_odds_repeat_and_add_up_to_the_places():
    season = nights(*["A 1-0 B, C 1-0 D, E 1-1 F"] * 4)
    found = odds(season, 4)
    assert found == odds(season, 4)
    assert sum(each.playoffs for each in found.values()) == pytest.approx(4, abs=0.01)


@pytest.mark.parametrize(
    ("season", "words"),
    [
        (record("A 1-0 B"), "regular date"),
        (record(totals=[totals("A", points=3)]), "totals"),
        (nights(",".join(["A 1-0 B"] * 200), dates=366), "at most 20,000"),
    ],
)
def test_odds_are_refused_with_the_reason(season, words):
    with pytest.raises(UserError, match=words):
        outlook(season, EQUALS, 2)


def test_the_race_goes_by_date_by_round_or_by_entry():
    season = nights("A 1-0 B", "A 1-1 C")
    season.results.extend(games("B 5-0 A", DAYS[2], stage="playoff"))
    found = race(season)
    assert (found.unit, found.steps, found.games) == ("Date", DAYS[:2], 2)
    assert {n: list(each) for n, each in found.points.items()} == {1: [2, 3], 2: [0, 0], 3: [0, 1]}
    rounds = games("A 1-0 B", round=10) + games("B 1-0 A", round=9)
    assert list(race(record(rounds)).points[IDS["A"]]) == [0, 2]
    assert race(record("A 1-0 B, A 1-0 B")).steps == ["1", "2"]


def test_a_recap_tells_of_its_own_night_and_of_no_forfeit():
    season = nights("A 1-0 B, A 1-0 C, B 1-0 C", "C 4-1 A, C 2-1 B, C 7-0 D forfeit", "B 9-0 A")
    table = moves(season, DAYS[1])
    assert [(m.row.player, m.places) for m in table] == [
        ("C", 2),
        ("A", -1),
        ("B", -1),
        ("D", None),
    ]
    best = highlights([game for game in season.results if game.date == DAYS[1]], table)
    assert recap("Autumn", best, table, lambda n: PLAYERS[n].name).splitlines()[:8] == [
        "Autumn",
        "3 players, 2 games, 8 goals.",
        "Most points: C (6).",
        "Biggest climb: C (up 2).",
        "Biggest win: C 4–1 A.",
        "",
        "The table:",
        "1. C, 6 points",
    ]


def test_a_lot_moves_nobody_on_a_night_whose_games_give_no_points():
    season = nights("A 1-1 B", "A 1-0 B", lots=((2, 1),))._replace(dates={DAYS[1]: "playoff"})
    assert [(m.row.player, m.row.rank) for m in moves(season, DAYS[0])] == [("B", 1), ("A", 2)]
    assert [m.places for m in moves(season, DAYS[1])] == [0, 0]


def test_the_champion_is_named_on_the_night_that_decided_the_final():
    played = [games("B 1-0 A", day, stage="playoff") for day in DAYS[:2]]
    [[final]] = bracket(Seeding((1, 2), best_of=3), "playoff", played[0] + played[1])
    assert [highlights(night, [], final).champion for night in played] == [None, IDS["B"]]
