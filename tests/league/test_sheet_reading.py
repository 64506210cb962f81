"""Files as people save them."""

import datetime as dt
import io
import unicodedata
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from rinkside_core.errors import UserError
from rinkside_core.league.model import Totals
from rinkside_ingest.league.sheets.book import MAX_BYTES
from rinkside_ingest.league.sheets.unpacker import MAX_ROWS, MAX_UNPACKED_BYTES
from tests.support.sheets import HEADER, games_in, ods, reading, xlsx

GAMES = [
    ("2026-10-03", "Jiří Dvořák", "NA", 3, 2),
    ("2026-10-17", "Tomáš Černý", "Jiří Dvořák", 1, 1),
    ("2026-11-07", "NA", "Tomáš Černý", 0, 12),
]
ROWS = [HEADER.strip().split(","), *GAMES]


def written(line="{0},{1},{2},{3},{4}", header=HEADER, date=dt.date.isoformat):
    lines = (line.format(date(dt.date.fromisoformat(day)), *rest) for day, *rest in GAMES)
    return header + "\n".join(lines) + "\n"


CLEAN = written()
SAVED = {
    "clean": CLEAN,
    "semicolons under a title with commas": "Liga, 2026, podzim\n\n" + CLEAN.replace(",", ";"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "empty rows": CLEAN.replace("\n", "\n,,,,\n  \n"),
    "sums and repeated headings": f"{CLEAN}{HEADER}Total,,,4,15\n",
    "loose accents": unicodedata.normalize("NFD", CLEAN),
    "spaces": written(' {0} , "{1}", {2}\u00a0,{3} , {4}.0'),
    "letter case": CLEAN.replace("Tomáš Černý,J", "TOMÁŠ  ČERNÝ,J"),
    "Home Goals": written(header="Date,Home,Away,Home Goals,Away Goals\n"),
    "Score twice": written("{0},{1},{3},{2},{4}", "Date,Home,Score,Visitor,Score\n"),
    "Czech": written(
        "{0};{1};{2};{3}:{4} (1:0, 0:0)",
        "Datum;Domácí;Hosté;Výsledek\n",
        lambda day: f"{day.day}. {day.month}. {day.year}",
    ),
    "US dates": written(date=lambda day: f"{day.month}/{day.day}/{day:%y} 7:30 PM"),
    "dates in words": written(date=lambda day: f'"{day:%a, %B %d, %Y}"'),
    "Excel's day numbers": written(date=lambda day: (day - dt.date(1899, 12, 30)).days),
    "xlsx": xlsx(
        Notes=[["Ask about the hall"]],
        Games=[["League"], [], ROWS[0], *((dt.date.fromisoformat(g[0]), *g[1:]) for g in GAMES)],
    ),
    "scores that Excel took for times": xlsx(
        Games=[["date", "home", "away", "score"], *((*g[:3], dt.time(*g[3:])) for g in GAMES)]
    ),
    "ods": ods(ROWS),
}


def refusal(content, **how):
    with pytest.raises(UserError) as refused:
        reading(content, **how)
    return str(refused.value)


@pytest.mark.parametrize("form", SAVED)
def test_gives_the_clean_files_games(form):
    assert games_in(SAVED[form]) == GAMES


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ("Jiří Dvořák", "Zdeněk Šťastný")),
        ("cp1252", ("René Côté", "François Gagné")),
        ("cp1252", ("Hélène", "Michèle Thériault")),
        ("cp1250", ("Věra Němcová", "Bob")),
    ],
)
def test_reads_a_windows_encoding(encoding, names):
    assert games_in(f"{HEADER},{','.join(names)},1,0".encode(encoding)) == [(None, *names, 1, 0)]


def test_a_file_that_fits_both_windows_encodings_says_how_it_was_read_and_can_be_told():
    content = f"{HEADER},Hélène,Søren,1,0\n".encode("cp1252")
    assert "--encoding" in reading(content).notes[0]
    assert games_in(content, encoding="cp1252") == [(None, "Hélène", "Søren", 1, 0)]


def test_an_ambiguous_date_is_named_once_with_the_option_that_settles_it():
    content = f"{HEADER}01/01/2026,A,B,1,0\n03/04/2026,A,B,1,0\n05/04/2026,A,B,1,0\n"
    [fault, _] = refusal(content).splitlines()
    assert fault.startswith('games.csv, row 3, column "date": "03/04/2026" is ambiguous')
    assert "--dates dmy" in fault
    assert games_in(content, order="mdy")[1][0] == "2026-03-04"
    assert games_in(f"{content}13/04/2026,A,B,1,0")[1][0] == "2026-04-03"
    assert "two orders" in refusal(f"{content}13/04/2026,A,B,1,0\n04/13/2026,A,B,1,0")


def test_every_bad_row_is_named_at_once():
    bad = {
        ",A,B,3-Feb,1": 'column "home_goals": "3-Feb" is a date',
        ",A, a,1,1": 'column "away": "A" cannot play against themselves',
        ",A,B,1,-1": 'column "away_goals": "-1" is negative',
        ",A,B,,1": 'column "home_goals": the score is missing',
        ",A,B,1.5,1": 'column "home_goals": "1.5" is not a whole number',
        ",A,B,46056,1": 'column "home_goals": "46056" is too large',
        "2026-02-30,A,B,1,1": 'column "date": "2026-02-30" is not a date',
        ",,B,1,1": 'column "home": a name is missing',
        ",#REF!,B,1,1": 'column "home": "#REF!" is a spreadsheet\'s error',
    }
    faults = refusal(HEADER + "\n".join(bad)).splitlines()
    for number, (fault, cause) in enumerate(zip(faults[:-1], bad.values(), strict=True), 2):
        assert fault.startswith(f"games.csv, row {number}, {cause}")


def test_a_workbooks_date_in_a_score_cell_is_refused_with_its_sheet():
    book = xlsx(Fall=[[], ["home", "away", "score"], ["A", "B", dt.date(2026, 3, 2)]])
    assert 'sheet "Fall", row 3, column "score": "2026-03-02" is a date' in refusal(book)


def test_a_workbooks_error_is_no_blank():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        (sheet := book.add_worksheet()).write_row(0, 0, ROWS[0])
        sheet.write_row(1, 1, GAMES[0][1:])
        sheet.write_formula(1, 0, "=NA()", None, "#N/A")
    assert 'row 2, column "date": "#N/A" is not a date' in refusal(content.getvalue())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no results under its headings"),
        ("red,blue\nA,B\n", "--column home=HEADING"),
        (f"{HEADER},A,B,1,0,7\n", "row 2: it has more cells"),
        ('home,away,score,note\nA,B,1:0,"late\nC,D,2:0,\n', "row 2: a quotation mark"),
        (xlsx(Games=ROWS)[:900], "cannot be read as a workbook"),
        ("name,GP,W\nA,1,2\n", "row 2"),
        ("name,Pts\nA,1\na,2\n", "has a row already"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_refuses_with_the_cause(content, cause):
    assert cause in refusal(content)


def test_refuses_past_its_limits():
    assert "32 MB" in refusal(b" " * (MAX_BYTES + 1))
    assert "500,000 rows" in refusal(HEADER + "\n" * MAX_ROWS)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as book:
        book.writestr("xl/sharedStrings.xml", "")
        book.filelist[0].file_size = MAX_UNPACKED_BYTES + 1
    assert "when unpacked" in refusal(packed.getvalue())


def test_unknown_columns_are_reported_and_change_nothing():
    found = reading("round,home,away,home_goals,away_goals,stage,overtime\nQF,A,B,9,0,playoff,1\n")
    assert found.notes == ['Unknown columns, left alone: "round", "stage", "overtime".']
    assert (found.games[0].stage, found.games[0].ending) == ("league", "regular")


def test_sheet_and_columns_can_be_chosen():
    book = xlsx(Old=ROWS, New=[["Red", "Blue", "x"], ["A", "B", "2-1"]])
    columns = {"home": "blue", "away": "A", "score": "[C]"}
    assert games_in(book, sheet="new", columns=columns) == [(None, "B", "A", 2, 1)]
    columns = {"home": "A", "away": "B", "score": "C"}
    assert len(games_in("A,B,1:0\nC,D,2:0", header_row=0, columns=columns)) == 2


def test_totals_in_czech_leave_the_unknown_unknown():
    found = reading("Pořadí;Hráč;Z;V;R;P;Skóre;Body\n1.;A;5;3;1;1;125:80;7\n2.;B;5;;;;;3\n")
    assert list(found.totals.values()) == [
        Totals(
            0, played=5, wins=3, losses=1, ties=1, goals_for=125, goals_against=80, points=7, rank=1
        ),
        Totals(1, played=5, points=3, rank=2),
    ]


@given(st.dates(dt.date(1970, 1, 1), dt.date(2068, 1, 1)), st.sampled_from("/-."), st.booleans())
def test_a_date_is_read_right_or_refused(day, mark, day_first):
    pattern = "%d.%m.%Y" if day_first or mark == "." else "%m.%d.%y"
    content = f"{HEADER}{day.strftime(pattern).replace('.', mark)},A,B,1,0"
    if day.day <= 12 and day.day != day.month and mark != ".":
        assert "ambiguous" in refusal(content)
    else:
        assert games_in(content)[0][0] == day.isoformat()


@given(st.lists(st.text('019-:/.,;"e \n\0²٣Aé', max_size=12), min_size=5, max_size=5))
def test_any_row_is_read_soundly_or_refused_in_words(cells):
    with suppress(UserError):
        for _, home, away, *goals in games_in(HEADER + ",".join(cells)):
            assert home != away
            assert 0 <= min(goals) <= max(goals) <= 999


@pytest.mark.parametrize(
    "odd",
    ["", "Total,,,,", "date,round,home,away,score", ",,Cy,BYE,", ",,Cy,Di,1:0,", ",,cy,CY,1:0"],
)
def test_a_file_reads_the_same_by_columns_as_by_rows(monkeypatch, odd):
    rows = [f"{n}.3.2026,{n},{'al' if n < 2 else 'Al'},P{n % 4},{n}:1" for n in range(1, 9)]
    content = "\n".join(["date,round,home,away,score", *rows[:4], odd, *rows[4:]])

    def read(batch):
        monkeypatch.setattr("rinkside_ingest.league.sheets.rows.BATCH", batch)
        try:
            return reading(content)
        except UserError as error:
            return str(error)

    assert read(3) == read(100)
