"""Files that would lose a game, double one or invent a player, if taken at their word."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinkside_core.errors import UserError
from rinkside_core.league.model import Result
from rinkside_ingest.league.players import players
from rinkside_ingest.league.sheets.export import as_csv, as_workbook
from rinkside_ingest.league.sheets.matching import Version, matches
from tests.support.sheets import HEADER, Books, games_in, reading, xlsx

UNDATED, DATED = "home,away,score\nAl,Bo,3:2\n", f"{HEADER}2026-10-03,Bo,Al,2,3\n"
NOTED = "home,away,score,note\n"


@pytest.fixture
def books(tmp_path):
    with closing(Books(tmp_path)) as league:
        yield league


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f'{NOTED}A,"B,1:0,\nC,D,2:0,\nE,F",3:0,\n', "row 2: one cell runs over lines 2 to 4"),
        (f'{NOTED}A,B,1:0,"late\rC,D,2:0,tall 6"\r', "row 2: one cell runs over lines 2 to 3"),
        (f'{NOTED}A,B,1:0,"a\nb"\nA,"B,1:0,\nC,D",2:0,\n', "row 3: .* lines 4 to 5"),
        ('home,away,score,"note\nA,B,1:0,6"\nC,D,2:0,\n', "row 1: .* lines 1 to 2"),
        (f'{NOTED}A,"B\nC",1:0,\n', 'row 2, column "away": "B C" is on several lines'),
        ('name,Pts\n"A,4\nB",2\n', "row 2: .* lines 2 to 3"),
        (xlsx(S=[["home", "away", "score"], ["A", "B\nC", "1:0"]]), "row 2, .* several lines"),
    ],
    ids=range(7),
)
def test_stray_quotation_marks_swallow_no_rows(content, cause):
    with pytest.raises(UserError, match=cause):
        reading(content)


@pytest.mark.parametrize(
    "content",
    [
        "Visitor,Goals,Home,Goals\nBo,2,Al,3",
        "Away,Score 1,Home,Score 2\nBo,2,Al,3",
        "Player B,Player A,Goals A,Goals B\nBo,Al,3,2",
        "Away,Score,Home\nBo,2:3,Al",
        "Visitor,Home,Result\nBo,Al,2-3\n,,",
        "away,home,home_goals,away_goals\nBo,Al,3,2",
    ],
)
def test_a_visitor_who_is_written_first_has_the_first_goals(content):
    assert games_in(content) == [(None, "Al", "Bo", 3, 2)]


@pytest.mark.parametrize(
    "content",
    [
        f"{UNDATED}home,away,score,note\nCy,Di,1:0,\n",
        f"{UNDATED}\nplayer,GP,W,L,Pts\nAl,1,1,0,2\n",
        "name,Pts,\nAl,2,\nname,Pts,group B\nBo,4,\n",
    ],
)
def test_fuller_headings_lower_down_hide_no_rows(content):
    with pytest.raises(UserError, match=r"row [34]"):
        reading(content)


def test_rows_above_the_headings_are_reported():
    found = reading(f"Autumn cup\nplayer,GP,W,L,Pts\nAl,1,1,0,2\n\n{UNDATED}")
    assert (len(found.games), found.notes) == (1, ["Rows above the headings, left alone: 2, 3."])


def test_two_columns_are_the_goals_only_if_headed_alike():
    with pytest.raises(UserError, match="no one column is headed home_goals"):
        reading("Home,Away,Result,Goals\nAl,Bo,1,5")


def test_a_final_table_gains_no_ties_from_its_ranks_and_no_player_from_its_averages():
    [line] = reading("R,Player,GP,W,L,Pts\n1,Al,3,1,1,2\n,Average,3,1,1,2").totals.values()
    assert (line.wins, line.ties) == (1, None)


def test_a_short_year_that_comes_first_is_not_read_as_the_day():
    file = HEADER + "26-10-03,Al,Bo,3,2\n26-10-17,Al,Bo,1,1\n"
    with pytest.raises(UserError, match=r"row 2, .*the year first"):
        reading(file)
    assert games_in(file, order="dmy")[0][0] == "2003-10-26"
    assert games_in(file.replace("-03", "-16"))[1][0] == "2017-10-26"


def test_a_note_may_have_two_lines():
    assert len(games_in(f'{NOTED}A,B,1:0,"late, again,\nsorry, bus 12"\nC,D,2:0,\n')) == 2


@pytest.mark.parametrize(("first", "second"), [(UNDATED, DATED), (DATED, UNDATED)])
def test_a_game_with_a_date_in_one_file_only_counts_once(books, first, second):
    books.load(first)
    again = books.load(second)
    assert (again.already, len(books.games())) == (1, 1)
    assert ("have no date: 2. " in "".join(again.notes)) == (second == DATED)
    assert len(books.load(second, all_new=True).games) == 1


def test_an_undated_game_stands_for_one_row_and_not_for_another_round(books):
    books.load("round,home,away,score\n1,Al,Bo,3:2")
    assert len(books.load("date,round,home,away,score\n2026-09-05,2,Al,Bo,3:2").games) == 1
    both = DATED + "2026-10-10,Al,Bo,3,2\n"
    added = books.load(both, rematches=frozenset())
    assert [game.date for game in added.games] == ["2026-10-10"]
    assert not books.load(both).anything


GAMES = st.lists(st.tuples(st.integers(0, 1), st.sampled_from([None, "a", "b"])), max_size=6)


@given(GAMES, GAMES)
def test_each_result_stands_for_one_row_and_a_second_import_adds_nothing(old, rows):
    def stored(games):
        return [Version(n, 1, 2, goals, 0, date, None) for n, (goals, date) in enumerate(games, 1)]

    games = {n: Result(1, 2, goals, 0, date) for n, (goals, date) in enumerate(rows)}
    found = matches(games, stored(old))
    assert len(set(found.values())) == len(found)
    new = [row for n, row in enumerate(rows) if n not in found]
    assert len(matches(games, stored(old + new))) == len(games)


@pytest.mark.parametrize(
    ("row", "resembles"),
    [
        ("2026-10-03,Al,Bo,3,1", True),
        ("2026-03-10,Al,Bo,3,2", True),
        (",Al,Bo,3,1", True),
        ("2026-10-10,Al,Bo,3,1", False),
        ("2026-10-03,Al,Cy,3,2", False),
        ("2026-10-03,Al,Bo,3,1\n2026-10-03,Al,Bo,3,2", False),
    ],
)
def test_a_new_row_like_a_stored_game_that_nothing_matched_is_reported(books, row, resembles):
    books.load(DATED)
    added = books.load(HEADER + row)
    assert len(added.games) == 1
    assert ("row 2 and Bo 2–3 Al, 2026-10-03" in "".join(added.notes)) == resembles


def test_thousands_in_a_final_table_are_read_or_refused():
    assert reading("name;GF;Pts\nAl;1\u00a0234;1'010").totals[0][5:8] == (1234, None, 1010)
    for points in ("1.000", "1,234"):
        with pytest.raises(UserError, match=r"row 2, .*thousands or a fraction"):
            reading(f"name;Pts\nAl;{points}")


def test_a_curled_apostrophe_makes_no_other_player(books):
    books.load(UNDATED.replace("Bo", "O\u2019Neil") + "O'Neil,Al,1:0\n")
    books.load(f"{HEADER}2026-10-03,O'Neil,Al,4,4")
    assert [each.name for each in players(books).values()] == ["Al", "O\u2019Neil"]
    assert books.who("o'neil") == 2


@pytest.mark.parametrize(("rules", "points"), [("nethl", 2), ("sprtec", 9)])
def test_a_bye_is_no_player(books, rules, points):
    file = UNDATED + "Al,BYE,\nvolno,Al,0:5\nVolný los,(bye),\nBo,-,-\n"
    assert "no player: 3, 4, 5, 6." in books.load(file, rules=rules).notes[0]
    assert [game[1:] for game in books.games()[1:]] == [
        ("Al", None, 0, 0),
        ("Al", None, 5, 0),
        ("Bo", None, 0, 0),
    ]
    assert [each.name for each in players(books).values()] == ["Al", "Bo"]
    assert books.table()[0].points == points
    assert not books.load(file).anything
    assert reading("name,Pts\nAl,4\nBYE,0\nVolný,2").names == ["Al", "Volný"]


@pytest.mark.parametrize("export", [as_csv, as_workbook])
def test_a_player_called_bye_reads_back(books, export):
    books.load(UNDATED.replace("Bo", "'Bye"))
    assert games_in(export(books.record())) == [(None, "Al", "Bye", 3, 2)]
