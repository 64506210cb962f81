"""Importing, merging, downloading and printing, in Chromium."""

import re
from contextlib import closing, suppress
from html import unescape
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from rinkside_core.calls import GoalCall
from rinkside_core.league.bracket import Seeding
from rinkside_core.league.model import Result
from rinkside_dashboard.guard.keys import COOKIE, Keys
from rinkside_dashboard.league.documents import season_page
from rinkside_dashboard.league.score_sheets import filled_sheets
from rinkside_ingest.archive import Archive
from rinkside_ingest.league.playoffs import draw_bracket
from rinkside_ingest.league.results import add_results, correct_result
from rinkside_ingest.league.seasons import add_season
from tests.support.entries import Written
from tests.support.processes import eventually, free_port
from tests.support.sheets import HEADER, Books
from tests.support.viewer import Viewer

NAME = "1. HC *[a](b)* $a$ <b>"
FILE = f"Red;Away;Score;Date\n{NAME};Al;3:2;03/04/2026\nAl;{NAME}x;1:0;03/04/2026\n"


def choose(page, box, option):
    """A list that opens while the page is still being drawn closes again."""

    def chosen():
        with suppress(PlaywrightTimeout):
            page.get_by_role("combobox", name=box).click()
            page.get_by_role("option", name=option).click(timeout=2000)
            return True

    eventually(chosen)


def test_a_file_is_previewed_imported_merged_downloaded_and_printed(hall):
    page = hall.start().open("/spreadsheets")
    expect(page.get_by_text("Organiser? Unlock")).to_be_visible()
    key = hall.keys.organiser_link(hall.site).partition("#")[2]
    page.context.add_cookies([{"name": COOKIE, "value": key, "url": hall.site}])
    page.reload()
    upload = {"name": "Fall.csv", "mimeType": "text/csv", "buffer": FILE.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("no one column is headed home")).to_be_visible()
    choose(page, re.compile("Home$"), "A Red")
    expect(page.get_by_text("Choose the order of dates")).to_be_visible()
    choose(page, "Order of dates", "Day first")
    expect(page.get_by_text("Would add 2 results")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(
        page.get_by_text('Added 2 results, 3 new players to the new season "Fall"')
    ).to_be_visible()

    hall.open("/players")
    page.get_by_role("button", name=f"Yes: {NAME}", exact=True).click()
    expect(page.get_by_text(f"Merged {NAME}x.")).to_be_visible()

    hall.open("/spreadsheets").get_by_role("tab", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Results as CSV").click()
    rows = f"2026-04-03,{NAME},Al,3,2\n2026-04-03,Al,{NAME},1,0\n"
    assert download.value.path().read_text() == HEADER + rows

    for path, count in (("standings?", 1), ("sheets?date=2026-04-03&", 2), ("sheets?", 0)):
        hall.open(f"/print/{path}season=fall")
        expect(page.get_by_role("cell", name=NAME, exact=True)).to_have_count(count)
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1
    assert "no season" in hall.open("/print/schedule?season=x").content()


def test_a_row_that_may_be_a_rematch_is_asked_about(hall):
    with closing(Books(hall.start().data)) as books:
        books.load("home,away,score\nAl,Bo,3:2\nAl,Cy,1:0", "Fall")
        key = hall.keys.organiser_link(hall.site).partition("#")[2]
        hall.page.context.add_cookies([{"name": COOKIE, "value": key, "url": hall.site}])
        page, later = hall.open("/spreadsheets"), b"home,away,score\nBo,Cy,0:0\nAl,Bo,3:2"
        upload = {"name": "later.csv", "mimeType": "text/csv", "buffer": later}
        page.locator("input[type=file]").set_input_files(upload)
        page.get_by_role("radiogroup", name="Import into").get_by_text("Fall").click()
        expect(page.get_by_text("later.csv, row 3: Al 3–2 Bo is like")).to_be_visible()
        expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)
        page.get_by_text("Rematches", exact=True).click()
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("Added 2 results")).to_be_visible()
        assert len(books.games("Fall")) == 4


def test_a_filled_sheet_is_the_tables_until_the_result_is_corrected(tmp_path):
    table = Written().open()
    for t, end in enumerate(("east", "west", "east"), 1):
        table.call(10 * t, GoalCall(end=end))
    with closing(Books(tmp_path)) as books, closing(Archive(tmp_path)) as archive:
        archive.add(table.entries)
        books.load(f"{HEADER},Red,Blue,0,0")
        add_results(books, books.season(), [Result(1, 2, 2, 1, "2026-10-03", game=table.game)])
        sheet = filled_sheets(books, archive, books.season(), "2026-10-03")
        assert re.findall(r">(Red|Blue)</td><td>([^<]*)", sheet) == [("Red", "1 3"), ("Blue", "2")]
        correct_result(books, books.season(), books.record().results[1]._replace(home_goals=0), "")
        assert "The table had 2–1" in filled_sheets(books, archive, books.season(), "2026-10-03")


def test_a_published_season_needs_no_other_file_and_keeps_names_as_text(tmp_path):
    with closing(Books(tmp_path)) as books:
        books.load(f"{HEADER}2026-10-03,{NAME},Al,3,2", "<i>")
        draw_bracket(books, books.season("<i>"), "playoff", Seeding((1, 2)))
        page = season_page(books, books.season("<i>"))
    assert page.count("$a$ &lt;b&gt;") == 3
    assert not re.search(r"<b>|<i>|<script|src=|url\(|href=\"(?!#|data:)", page)


def test_last_years_spreadsheet_does_not_become_tonights_season(rinkside, tmp_path):
    def night(query=""):
        with Viewer(site, "night", query, additional_headers=cookie) as viewer:
            assert "Start the night" in [each.label for each in viewer.elements("button")]
            return unescape(" ".join(each.body for each in viewer.elements("alert")))

    rinkside("run", "--port", port := free_port(), "--host", "127.0.0.1").says("Ctrl-C stops")
    site, data = f"http://127.0.0.1:{port}", tmp_path / "data"
    cookie = {"Cookie": f"{COOKIE}={Keys(data).organiser_link(site).partition('#')[2]}"}
    with pytest.raises(HTTPError) as refused:
        urlopen(f"{site}/print/standings")
    with refused.value as answer:
        assert answer.read() == b"There is no season to print yet."
    with closing(Books(data)) as books:
        add_season(books, "This year")
        books.load(HEADER + "2020-04-03,Al,Bo,3,2\n", "Last year")
    with urlopen(f"{site}/print/standings") as answer:
        assert b"This year" in answer.read()
    assert "last met" not in night()
    assert "Last year last met on 3 Apr 2020" in night("season=Last+year")
