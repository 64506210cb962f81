"""Spellings and namesakes."""

from contextlib import closing

import pytest

from rinkside_core.errors import UserError
from rinkside_core.league.bracket import Seeding
from rinkside_core.league.model import Result
from rinkside_ingest.league.merging import keep_apart, merge, suggestions, undo_merge
from rinkside_ingest.league.namesakes import games_of, split
from rinkside_ingest.league.players import (
    add_player,
    edit_player,
    free_spelling,
    outsiders,
    players,
)
from rinkside_ingest.league.playoffs import draw_bracket, seeding_of
from rinkside_ingest.league.results import add_results
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.spellings import alike
from rinkside_ingest.league.tournament import PAPER, Entrant, Tournament
from tests.support.sheets import HEADER, Books

FILE = f"{HEADER}2026-10-03,John Smith,Al,3,2\n2026-10-10,Bo,Jon Smith,1,0\n2026-10-10,Al,Bo,0,0\n"


@pytest.fixture
def books(tmp_path):
    with closing(Books(tmp_path)) as league:
        league.load(FILE)
        yield league


@pytest.mark.parametrize(
    ("one", "other", "likely"),
    [
        ("Jiří Dvořák", "Dvorak, Jiri", True),
        ("John Smith", "Jonh Smith", True),
        ("John Smith", "J. Smith", True),
        ("John Smith", "Jane Smith", False),
        ("Jan", "Dan", False),
        ("Player 12", "Player 13", False),
        ("Jan Novák (A)", "Jan Novák (B)", False),
    ],
)
def test_likely_misspellings(one, other, likely):
    assert bool(alike([one, other])) == likely


def test_suggestions_leave_out_those_who_met_or_were_kept_apart(books):
    books.load(f"{HEADER},Petr Malý,Petra Malý,1,0")
    assert suggestions(books) == [(books.who("John Smith"), books.who("Jon Smith"))]
    keep_apart(books, books.who("Jon Smith"), books.who("John Smith"))
    assert suggestions(books) == []


def test_a_merge_is_followed_by_imports_and_brackets_and_is_undone_exactly(books):
    jon, john, al = map(books.who, ("Jon Smith", "John Smith", "Al"))
    draw_bracket(books, books.season(), "playoff", Seeding((jon, al)))
    with books.changing(None) as database:
        database.executemany(
            "INSERT INTO check_ins VALUES (1, '2026-10-17', ?, 1)", [(jon,), (john,)]
        )
    before = books.everything()
    merge(books, jon, john)
    assert [(row.played, row.attended) for row in books.table() if "Smith" in row.player] == [
        (2, 3)
    ]
    assert seeding_of(books, books.season(), "playoff").seeds == (john, al)
    assert not books.load(FILE).anything
    with pytest.raises(UserError, match=r"row 2: .* are one player"):
        books.load(f"{HEADER},Jon Smith,John Smith,1,0")
    undo_merge(books, jon)
    before["papers"].add((0, "merges", "[]"))
    assert books.everything() == before


def test_a_merge_strikes_what_a_respelled_file_doubled(books):
    books.load(FILE.replace("Bo", "Robert"))
    assert len(books.games()) == 5
    bo = books.who("Bo")
    assert len(merge(books, bo, books.who("Robert")).struck) == 2
    assert len(books.games()) == 3
    undo_merge(books, bo)
    assert len(books.games()) == 5


def test_a_merge_is_refused_for_opponents_and_in_a_closed_season(books):
    with pytest.raises(UserError, match="have played each other"):
        merge(books, books.who("Al"), books.who("Bo"))
    with books.changing(None) as database:
        database.execute("UPDATE seasons SET closed = 1")
    with pytest.raises(UserError, match="closed"):
        merge(books, books.who("Jon Smith"), books.who("John Smith"))
    with pytest.raises(UserError, match="closed"):
        split(books, books.who("Al"), "Al (2)", {1})
    merge(books, add_player(books, "Alan"), books.who("Al"))
    assert books.who("Alan") == books.who("Al")


def test_a_renamed_player_is_still_found_by_old_files(books):
    al = players(books)[books.who("Al")]
    with pytest.raises(UserError, match="already a player"):
        edit_player(books, al._replace(name="bo"))
    edit_player(books, alan := al._replace(name="Alan", club="Brno"))
    assert players(books)[al.id] == alan
    assert not books.load(FILE).anything
    free_spelling(books, alan, "al")
    assert add_player(books, "Al") != al.id


def test_one_names_games_are_split_between_two_people(books):
    al = books.who("Al")
    split(books, al, "Al (Brno)", {games_of(books, al)[1][1].id})
    assert [game[1:3] for game in books.games()[::2]] == [("John Smith", "Al"), ("Al (Brno)", "Bo")]
    assert not books.load(FILE).anything
    assert not books.load(FILE.replace("Al,Bo", "Al (Brno),Bo")).anything


def test_outsiders_have_only_ever_taken_part_under_another_rule_book(books):
    cup = add_season(books, "Cup", "sprtec")
    coach, referee, _ = (add_player(books, name) for name in ("Coach", "Referee", "New"))
    add_results(books, cup, [Result(coach, books.who("Al"), 1, 0), Result(coach, None, 5, 0)])
    books.file_paper(cup, PAPER, Tournament(entrants=(Entrant(referee, "Referee", plays=False),)))
    assert outsiders(books, "nethl") == {coach, referee}
