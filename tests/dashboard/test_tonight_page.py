"""Tonight, the standings and the season race, in Chromium."""

import re
from contextlib import closing

from playwright.sync_api import expect

from rinkside_core.league.model import Result
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.results import add_results
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League

ODD, SUM = "1. HC *[a](b)* $a$ <b>", "=1+1"


def test_a_reader_follows_a_season(hall, start):
    league = start(closing(League(hall.data)))
    page = hall.start().open("/")
    expect(page.get_by_text("No results yet")).to_be_visible()

    with league.changing(None):
        autumn, old = add_season(league, "Autumn & <i>"), add_season(league, "Old")
        odd, total, cy = (player_called(league, name) for name in (ODD, SUM, "Cy"))
        first = [Result(odd, total, 2, 1, "2026-10-05"), Result(odd, cy, 1, 1, "2026-10-05")]
        add_results(league, autumn, [*first, *[Result(total, cy, 6, 0, "2026-11-02")] * 2])
        add_results(league, old, [Result(cy, odd, 9, 8)])
    expect(page.locator(".rs-title")).to_contain_text("Mon 2 Nov 2026")
    expect(page.locator("tr", has_text=SUM)).to_contain_text("▲ 2")
    page.locator(".rs-recap p").click()
    assert f"2. {ODD}, 3 points" in page.evaluate("getSelection().toString()")
    with page.expect_download() as download:
        page.locator("[href$='/results.csv']").click()
    assert "2026-11-02,'=1+1,Cy,6,0" in download.value.path().read_text()

    page.get_by_role("combobox", name="Night").click()
    page.get_by_role("option", name="Mon 5 Oct 2026").click()
    expect(page).to_have_url(re.compile("date=2026-10-05"))
    expect(page.locator(".rs-scores .won")).to_have_text([f"{ODD}2"])

    page.locator(".rs-scores .won a").click()
    expect(page.locator("h1")).to_have_text(ODD)
    page.go_back()
    expect(page.locator(".rs-title")).to_contain_text("Mon 5 Oct 2026")

    hall.open("/race?season=Old")
    expect(page.get_by_text("No odds for this season yet")).to_be_visible()
    expect(page.locator("figcaption")).to_contain_text(ODD)
    page.get_by_role("combobox", name="Season").click()
    page.get_by_role("option", name="Autumn & <i>").click()
    expect(page.locator("tr", has_text=ODD)).to_contain_text("needs 3 more dates")
    expect(page.get_by_text("simulated 1,000 times")).to_be_visible()
    assert [url for url in hall.requests if not url.startswith((hall.site, "data:", "blob:"))] == []
