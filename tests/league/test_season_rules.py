"""The league follows what a book says of its seasons, and never its name."""

from typing import get_args

import pytest
from msgspec.structs import replace

from rinkside_core.books.names import Rules
from rinkside_core.books.season_shelf import SEASON_RULES, played_as
from rinkside_core.books.shelf import BOOKS
from rinkside_core.league.reasons import order_of, why
from rinkside_core.league.standings import places, standings
from rinkside_core.league.tiebreaks import CONCEDED, POINTS, SCORED, WINS
from tests.support.seasons import IDS, record, table, totals


@pytest.fixture
def amended(monkeypatch):
    def amend(**facts):
        monkeypatch.setitem(SEASON_RULES, "nethl", replace(SEASON_RULES["nethl"], **facts))

    return amend


def test_every_book_has_its_seasons_and_every_tournament_its_clock():
    assert set(SEASON_RULES) == set(get_args(Rules))
    assert all(BOOKS[rules].round_clock for rules in played_as("tournament"))


@pytest.mark.parametrize(("step", "first", "second"), [(SCORED, "A", "B"), (CONCEDED, "B", "A")])
def test_ties_are_split_by_the_books_steps(amended, step, first, second):
    amended(tiebreaks=(step,))
    rows = table(played := "A 5-3 C, B 1-0 D")
    assert why(rows["A"], rows["B"])[0] == f"{first} is above {second} on {step}."
    assert order_of(record(played)) == (POINTS, step)


def test_a_tournament_needs_no_order_of_its_own_and_gives_a_bye_the_books_score(amended):
    amended(format="tournament", tiebreaks=(SCORED,), forfeit_goals=(3, 0))
    day = record("A 2-0 B, C 0-0 bye")
    assert [each.player for each in places(day, [IDS["D"]])] == [IDS[name] for name in "CABD"]
    assert standings(day)[0].goals_for == 3


def test_a_tournaments_totals_name_the_steps_that_split_them():
    lines = [totals("A", points=6, wins=1), totals("B", points=6, wins=2)]
    old = record(rules="sprtec", totals=lines)
    assert standings(old)[0].decided_by == WINS
    assert order_of(old)[:2] == (POINTS, WINS)
