"""A game like a stored one: passed over only with proof, and never swallowed."""

from contextlib import closing
from itertools import combinations

import pytest

from rinkside_core.errors import UserError
from rinkside_core.league.model import Result
from rinkside_ingest.league.merging import merge
from rinkside_ingest.league.results import add_results, correct_result, strike_result
from rinkside_ingest.league.sheets.doubts import InDoubt
from rinkside_ingest.league.sheets.export import as_csv
from tests.support.processes import run
from tests.support.sheets import Books

NONE = frozenset()
GAMES = [(*two, f"{n % 5}:{n % 3}") for n, two in enumerate(combinations("ABCDEFGH", 2))]


def listed(games, date=""):
    return "date,home,away,score\n" + "".join(f"{date},{','.join(game)}\n" for game in games)


def sheet(games, date="", round=""):
    """Each letter is a game of its own."""
    rows = (f"{date},{round},Al,Bo,{ord(game) - ord('a')}:0\n" for game in games)
    return "date,round,home,away,score\n" + "".join(rows)


def stored(books):
    return "".join(sorted(chr(ord("a") + game[3]) for game in books.games()))


@pytest.fixture
def books(tmp_path):
    with closing(Books(tmp_path)) as league:
        yield league


@pytest.mark.parametrize(
    ("files", "games"),
    [
        ("abc abc cba", "abc"),
        ("abc abca abcab abcab abc", "aabbc"),
        ("abc abcxyzab", "aabbcxyz"),
        ("abc baabc", "aabbc"),
        ("abc wxyzabc", "abcwxyz"),
        ("ab cd ef abcdefa cd", "aabcdef"),
    ],
)
def test_a_sheet_that_comes_again_or_has_grown_adds_nothing_twice(books, files, games):
    for number, file in enumerate(files.split()):
        books.load(sheet(file), name=f"{number}.csv")
    assert stored(books) == games


@pytest.mark.parametrize("name", ["games.csv", "later.csv"])
@pytest.mark.parametrize(
    ("first", "later", "rows", "cause"),
    [
        (sheet("abc"), sheet("xay"), [3], "that has no date"),
        (sheet("abc"), sheet("abx"), [2, 3], "that has no date"),
        (sheet("a"), sheet("xa"), [3], "that has no date"),
        (sheet("ab"), sheet("xaybz"), [3, 5], "that has no date"),
        (sheet("ab"), sheet("bax"), [3, 2], "that has no date"),
        (sheet("abc", round=1), sheet("ax", round=1), [2], "that has no date"),
        (sheet("abc"), sheet("a", "2026-10-10"), [2], "that has no date"),
        (sheet("abc", "2026-10-03"), sheet("a"), [2], "the row has no date"),
        (sheet("a", "2026-10-03", 1), sheet("a", "2026-10-03", 2), [2], "in round 1"),
        (sheet("abc", "2026-10-03"), sheet("xay", "2026-10-03"), [3], "that day's games differ"),
    ],
    ids=range(10),
)
def test_what_may_be_a_rematch_is_refused_until_settled(books, name, first, later, rows, cause):
    old, new = (file.count("\n") - 1 for file in (first, later))
    for season, answer, added in (("S", "all", new), ("T", NONE, new - len(rows))):
        books.load(first, season)
        before = books.everything()
        with pytest.raises(InDoubt, match=f"{name}, row {rows[0]}: Al 0–0 Bo .*{cause}") as doubt:
            books.load(later, season, name=name)
        assert (doubt.value.rows, books.everything()) == (sorted(rows), before)
        for _ in range(2):
            books.load(later, season, name=name, rematches=answer)
            assert len(books.games(season)) == old + added
        if added:
            assert not books.load(later, season, name=name).anything
        assert not books.load(first, season).anything


def test_a_sheet_of_several_players_may_be_sorted_as_it_grows(books):
    header = "home,away,score\n"
    books.load(f"{header}Cy,Di,1:0\nAl,Bo,3:2")
    assert books.load(f"{header}Al,Bo,3:2\nBo,Cy,0:0\nCy,Di,1:0").already == 2
    books.load(listed(GAMES[1::4]), "T")
    assert books.load(listed(GAMES), "T", name="far longer.csv").already == 7


def test_one_game_is_no_proof_without_the_name_of_its_file(books):
    books.load(sheet("a"))
    for later in ("a", "ab"):
        with pytest.raises(InDoubt):
            books.load(sheet(later), name="later.csv")
    assert books.load(sheet("a")).already == 1


@pytest.mark.parametrize(
    ("first", "later", "name"),
    [("a", "ab", "games.csv"), ("ab", "abx", "later.csv"), ("ab", "xyzab", "later.csv")],
)
def test_a_very_short_file_is_not_taken_to_have_grown(books, first, later, name):
    books.load(sheet(first))
    with pytest.raises(InDoubt):
        books.load(sheet(later), name=name)


def test_the_export_of_one_undated_game_is_that_game(books):
    books.load(sheet("a"))
    assert books.load(as_csv(books.record()), name="out.csv").already == 1


@pytest.mark.parametrize("date", ["", "2026-10-03"])
def test_a_corrected_score_is_asked_about_alone_and_not_doubled(books, date):
    books.load(listed(GAMES[:20], date))
    edited = listed([*GAMES[:3], (*GAMES[3][:2], "9:9"), *GAMES[4:]], date)
    with pytest.raises(InDoubt, match=r"row 5: A 9–9 E .* another score") as doubt:
        books.load(edited)
    assert doubt.value.rows == [5]
    old = books.record().results[3]
    correct_result(books, books.season(), old._replace(home_goals=9, away_goals=9), "")
    assert (books.load(edited).already, len(books.games())) == (20, 28)


def test_a_row_that_was_deleted_from_a_sheet_raises_no_question_later(books):
    books.load(listed(GAMES[:20]))
    assert books.load(listed(GAMES[1:])).already == 19
    assert len(books.load(listed([*GAMES[1:], ("A", "B", "7:7")])).games) == 1


def test_imports_that_noted_no_shared_rows_still_know_their_sheet(books):
    """As those of the first release."""
    for part in (GAMES[:2], GAMES[2:3], GAMES[3:4], GAMES[4:5]):
        books.load(listed(part))
    books.load(listed(GAMES[5:7]), name="other.csv")
    assert books.load(listed([GAMES[n] for n in (4, 2, 8, 0, 3, 1)])).already == 5


def test_a_new_row_of_a_grown_sheet_is_not_taken_for_another_files_game(books):
    books.load(sheet("ab"))
    books.load(sheet("xy"), name="other.csv")
    with pytest.raises(InDoubt, match="row 4"):
        books.load(sheet("abx"))


def test_rounds_and_dates_that_tell_games_apart_need_no_answer(books):
    books.load(sheet("a", round=1))
    books.load(sheet("a", round=2))
    books.load(sheet("bcd", "2026-10-03"))
    books.load(sheet("def", "2026-10-03"))
    books.load(sheet("b", "2026-10-10"))
    assert stored(books) == "aabbcdef"


def test_a_sheet_and_an_export_are_known_after_corrections(books):
    books.load(sheet("abc"))
    first, second, _ = books.record().results
    correct_result(books, books.season(), first._replace(home_goals=3), "")
    strike_result(books, books.season(), second.id, "")
    add_results(books, books.season(), [Result(1, 2, 4, 0)])
    for again in (sheet("abc"), sheet("dc"), as_csv(books.record())):
        assert not books.load(again, name="copy.csv").anything


def test_a_merge_strikes_no_rematch(books):
    books.load(sheet("abc"))
    books.load(sheet("ax").replace("Bo", "Robert"), name="later.csv")
    books.load(sheet("abc").replace("Bo", "Bob"), name="copy.csv")
    assert not merge(books, books.who("Robert"), books.who("Bo")).struck
    assert len(merge(books, books.who("Bob"), books.who("Bo")).struck) == 3
    assert stored(books) == "aabcx"


def test_the_command_names_the_rows_and_takes_an_answer(books, tmp_path):
    books.load(sheet("abc"))
    with pytest.raises(UserError, match=r"row 4: it is not in doubt.* rows 2, 3"):
        books.load(sheet("abx"), rematches=frozenset({4}))
    (file := tmp_path / "later.csv").write_text(sheet("abx"))
    words = ("league", "import", file, "--season", "S", "--data", tmp_path)
    refused = run(*words)
    assert (refused.returncode, stored(books)) == (1, "abc")
    assert "later.csv, row 3: Al 1–0 Bo" in refused.stderr
    assert "--rematches 2,3" in refused.stderr
    run(*words, "--rematches", "3")
    assert stored(books) == "abbcx"
