"""Importing twice, taking back, exporting, and the commands."""

import csv
import io
import json
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from rinkside_core.errors import UserError
from rinkside_core.league.model import Result, Settings, checked_name
from rinkside_ingest.league.players import add_player, players
from rinkside_ingest.league.results import add_results, correct_result, strike_result
from rinkside_ingest.league.seasons import add_season, seasons, set_date
from rinkside_ingest.league.sheets import cells
from rinkside_ingest.league.sheets.export import as_csv, as_workbook
from rinkside_ingest.league.sheets.imports import take_back
from rinkside_ingest.league.sheets.matching import Version, matches
from tests.support.processes import run
from tests.support.sheets import HEADER, Books, xlsx

GAME, OTHER = "2026-10-03,Jiří Dvořák,Al,3,2\n", "2026-10-03,Al,Bo,1,1\n"
FILE = HEADER + GAME + OTHER + GAME
TOTALS = "rank,team,GP,W,L,T,GF,GA,Pts\n1,Al,2,2,0,0,9,1,4\n2,Bo,2,0,2,0,,,0\n"
ODD_NAMES = [
    "=1+1",
    "+420",
    "-x",
    "@a",
    "'quoted",
    "'=2",
    "007",
    "1e5",
    "Mar 5",
    "TRUE",
    'a,"b";c',
    "Š",
]


@pytest.fixture
def books(tmp_path):
    with closing(Books(tmp_path)) as league:
        yield league


def test_importing_twice_adds_nothing_and_a_rematch_stays(books):
    assert len(books.load(FILE).games) == 3
    before = books.everything()
    turned = [["3.10.2026", "AL", "Dvorak, Jiri", "2:3"]] * 2 + [["3.10.2026", "bo", "al", "1:1"]]
    for again in (FILE, xlsx(List1=[["Datum", "Domácí", "Hosté", "Skóre"], *turned])):
        assert books.load(again).already == 3
        assert books.everything() == before
    assert len(books.load(FILE + GAME + "2026-10-10,Al,Bo,1,1").games) == 2
    assert len(books.games()) == 5


def test_what_was_corrected_or_struck_is_not_brought_back(books):
    books.load(FILE)
    first, second, _ = books.record().results
    correct_result(books, books.season(), first._replace(home_goals=2, away_goals=3), "")
    strike_result(books, books.season(), second.id, "")
    assert not books.load(FILE).anything
    assert not books.load(FILE.replace("3,2", "2,3", 1)).anything
    assert [game[3:] for game in books.games()] == [(2, 3), (3, 2)]


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=3), max_size=8), st.randoms())
def test_a_file_of_any_versions_of_the_stored_games_adds_nothing(histories, chance):
    stored = [Version(n, 1, 2, g, 0, None, None) for n, each in enumerate(histories) for g in each]
    games = [Result(2, 1, 0, chance.choice(each)) for each in histories]
    for rows in (games, [*games, Result(1, 2, 0, 0)]):
        assert len(matches(dict(enumerate(rows)), stored)) == len(games)


def test_a_refused_import_stores_nothing(books):
    books.load(TOTALS, "Old")
    books.load(FILE)
    before = books.everything()
    for content, how, cause in (
        (FILE + ",New,Al,1,x", {"season": "New"}, "row 5"),
        (FILE, {"season": "Old"}, "has only totals"),
        (TOTALS, {}, "has games"),
        (TOTALS.replace("9", "8"), {"season": "Old"}, "other totals"),
        (FILE, {"rules": "sprtec"}, "nethl rules"),
    ):
        with pytest.raises(UserError, match=cause):
            books.load(content, **how)
    assert not books.load(TOTALS, "Old").anything
    assert books.everything() == before


def test_an_import_is_taken_back_whole_and_can_be_made_again(books):
    empty = books.everything()
    books.load(FILE)
    once = books.everything()
    books.load(FILE + "2026-10-10,Cy,Al,0,1")
    take_back(books, books.season())
    assert books.everything() == once
    with pytest.raises(UserError, match=r"1: games\.csv, 3 results"):
        take_back(books, books.season(), 2)
    take_back(books, books.season(), 1)
    assert books.everything() == empty
    assert len(books.load(FILE).games) == 3


def awkward_season(books, rules):
    season, who = add_season(books, "S", rules), [add_player(books, name) for name in ODD_NAMES]
    games = [
        Result(who[0], who[1], 5, 1, "2026-10-03", "forfeit", "home"),
        Result(who[0], who[2], 0, 0, "2026-10-03", "double_forfeit"),
        Result(who[3], None, 5, 0, "2026-10-03", round=1, slot="A"),
        Result(who[4], who[5], 8, 0, "2026-11-07", "mercy"),
        Result(who[6], who[7], 2, 1, "2027-04-03", "overtime", stage="playoff", slot="Final"),
        Result(who[8], who[9], 2, 2),
        Result(who[10], who[11], 1, 1, "2026-12-05"),
    ]
    add_results(books, season, games)
    for date, kind in (
        ("2026-11-07", "make_up"),
        ("2027-04-03", "playoff"),
        ("2027-05-01", "regular"),
    ):
        set_date(books, season, date, kind)
    books.file_paper(season, "lots", [[who[9], who[8]]])
    with books.changing(season) as database:
        # The second has no game that counts, so only the check-in gives them a line.
        came = (season.id, "2026-10-03", who[7]), (season.id, "2027-04-03", who[6])
        database.executemany("INSERT INTO check_ins VALUES (?, ?, ?, 1)", came)
        terms = '{"win": 4, "dates_needed": 1}'
        database.execute("UPDATE seasons SET settings = ?", (terms,))


@pytest.mark.parametrize("rules", ["nethl", "sprtec"])
@pytest.mark.parametrize("export", [as_csv, as_workbook])
def test_an_export_reads_back_to_the_same_standings(books, tmp_path, export, rules):
    awkward_season(books, rules)
    content = export(books.record())
    assert not books.load(content).anything
    with closing(Books(tmp_path / "other")) as other:
        other.load(content, rules=rules)
        assert other.table() == books.table()
        assert other.games() == books.games()
        assert other.season().settings == Settings(win=4, dates_needed=1)
        assert as_csv(other.record()) == as_csv(books.record())
        take_back(other, other.season())
        assert (seasons(other), players(other)) == ([], {})


def test_exported_names_stay_text(books):
    awkward_season(books, "nethl")
    rows = list(csv.DictReader(io.StringIO(as_csv(books.record()).decode("utf-8-sig"))))
    names = {row[side] for row in rows for side in ("home", "away")}
    assert names >= {f"'{name}" for name in ODD_NAMES[:10]}
    book = CalamineWorkbook.from_filelike(io.BytesIO(as_workbook(books.record())))
    assert book.sheet_names == ["Results", "Attendance", "Standings", "Players", "Dates"]
    listed = book.get_sheet_by_name("Players", load_merged_cells=False).to_python()
    assert {row[0] for row in listed} >= set(ODD_NAMES) - {"'=2"}


@settings(max_examples=300)
@given(st.text("'=+-@#01e.: aN/A!", min_size=1, max_size=6).filter(str.strip))
def test_any_name_reads_back_unchanged(typed):
    written = cells.guarded(name := checked_name(typed))
    assert written[0] not in "=+-@"
    assert cells.name(written) == cells.name(cells.guarded_in_workbook(name)) == name


def test_totals_and_plain_games_export_as_they_came(books):
    books.load(FILE)
    assert as_csv(books.record()).decode("utf-8-sig").splitlines() == FILE.splitlines()
    books.load(TOTALS, "Old")
    books.load(as_csv(books.record("Old")), "Copy")
    assert books.record("Copy").totals == books.record("Old").totals
    add_results(books, books.season("Old"), [Result(books.who("Al"), books.who("Bo"), 0, 1)])
    both = as_csv(books.record("Old"))
    assert not books.load(both, "Old", rematches=frozenset()).anything
    books.load(both, "Both")
    assert books.table("Both") == books.table("Old")


def test_the_commands(tmp_path):
    file, data, site = tmp_path / "games.csv", tmp_path / "data", tmp_path / "site"

    def league(*words):
        return run("league", *words, "--season", "S", "--data", data)

    file.write_text(FILE + ",<b>,Al,1,x")
    assert 'games.csv, row 5, column "away_goals"' in league("import", file).stderr
    file.write_text(FILE + ",<b>,Al,1,0")
    assert "Would add 4 results" in league("import", file, "--dry-run").stdout
    assert "no season" in league("export", tmp_path / "out.csv").stderr
    assert list(tmp_path.iterdir()) == [file]

    assert "Added 4 results" in league("import", file).stdout
    assert json.loads(league("standings", "--json").stdout)[0]["player"] == "Jiří Dvořák"
    league("export", tmp_path / "out.csv")
    assert "Already there: 4" in league("import", tmp_path / "out.csv").stdout
    league("publish", site)
    assert "&lt;b&gt;" in (site / "index.html").read_text()
    (site / "index.html").write_text("Our club")
    assert "did not write this page" in league("publish", site).stderr
    assert [each.read_text() for each in site.iterdir()] == ["Our club"]
    assert "Took back import 1" in league("take-back").stdout
