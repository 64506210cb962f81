"""The Players, Head-to-head and Records pages of one running hub, in Chromium."""

import csv
import re
from contextlib import closing

from playwright.sync_api import expect

from rinkside_core.league.model import Result
from rinkside_dashboard.stats.kit.files import ABSENT_READERS
from rinkside_ingest.league.players import add_player
from rinkside_ingest.league.results import add_results, correct_result
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League
from tests.support.seasons import game, games, totals
from tests.support.viewer import Viewer

NAME, FORMULA = "1. HC *[a](b)* $a$ <b>", "=1+1"
KINDS = ("players", "streaks", "games", "goals")


def sent(hall, address):
    """The page's HTML, with no browser."""
    with Viewer(hall.site, *address.split("?")) as viewer:
        assert not viewer.elements("exception"), address
        return " ".join(each.body for each in viewer.elements("html"))


def first_file(page):
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download CSV").first.click()
    return list(csv.reader(saving.value.path().read_text("utf-8-sig").splitlines()))


def test_from_an_empty_league_to_a_large_one(hall, start):
    hall.start()
    for address in ("player?player=7", "head-to-head?player=x", "records"):
        assert "No results yet" in sent(hall, address)

    league = start(closing(League(hall.data)))
    for name in (NAME, FORMULA, "C", "D"):
        add_player(league, name)
    old = add_season(league, "2001")
    with league.changing(old) as database:
        lines = [totals("A", wins=30, losses=2, ties=1), totals("D", points=4)]
        insert = f"INSERT INTO totals VALUES ({'?, ' * 9}?)"
        database.executemany(insert, [(*line, old.id) for line in lines])
    assert "30–2–1" in sent(hall, "player?player=1")
    assert "?–?–?" in sent(hall, "player?player=4")
    assert "Most wins in a season" in sent(hall, "records")
    for address in ("head-to-head", "records?of=streaks"):
        assert "Only totals were kept" in sent(hall, address)

    season = add_season(league, NAME)
    add_results(league, season, games("A 5-0 B, B 1-2 A, A 3-3 C, B 2-1 A forfeit"))
    assert "No games here yet" in sent(hall, "player?player=3&season=2001")
    assert "have not met" in sent(hall, "head-to-head?player=2&opponent=3")
    assert "Rests on 3 games" in sent(hall, "head-to-head?player=1&opponent=1")
    found = [sent(hall, f"records?of={kind}") for kind in KINDS]
    for html, words in zip(found, ("shutouts", "unbeaten", "5–0", "No table"), strict=True):
        assert words in html

    page = hall.open("/player")
    expect(page.get_by_role("row").nth(1)).to_contain_text(NAME)
    rows = first_file(page)
    assert rows[1][4:] == ["36", "32", "2", "2", "10", "4", "WWT"]
    assert not any(cell.startswith("=") for row in rows for cell in row)
    page.get_by_role("link", name=NAME).click()
    expect(page.get_by_role("heading", name=NAME, exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="2001 (totals)")).to_be_visible()

    hall.open("/head-to-head").get_by_role("link", name="2–0").click()
    expect(page.get_by_role("heading", name=f"{NAME} v {FORMULA}")).to_be_visible()
    expect(page.get_by_text("Rests on 2 games")).to_be_visible()
    assert all(each.startswith((hall.site, "data:", "blob:")) for each in hall.requests)

    correct_result(league, season, game("A 0-7 B", id=1), "Corrected.")
    assert "7–0" in sent(hall, "records?of=games")
    assert "31–3–2" in sent(hall, "player?player=1")

    with league.changing(season):
        many = [add_player(league, f"Player {n}") for n in range(60)]
        add_results(league, season, [Result(n, n - 1, 1, 0) for n in many])
    assert sent(hall, "player?places=51").count("<tr") == 1 + 14
    assert sent(hall, "head-to-head?rows=49&columns=17").count("<td") == 16 * (2 + 16)

    page = hall.open("/player?sort=ratings.GF")
    page.get_by_role("link", name="GF").click()
    expect(page.locator("[aria-sort=descending]")).to_have_text("GF")
    assert first_file(page)[1][1] == f"'{FORMULA}"

    add_results(league, season, [Result(3, 4, 1, 0)] * 10_000)
    with Viewer(hall.site, "games", "page=202") as viewer:
        html = " ".join(each.body for each in viewer.elements("html"))
        file = page.request.get(link := hall.site + re.search(r'"(/csv/[^"]+)"', html)[1])
    assert html.count("<tr") == 1 + 13
    assert len(file.text().splitlines()) == 1 + 10_063
    for _ in range(ABSENT_READERS + 2):
        sent(hall, "games")
    assert page.request.get(link).status == 404
    assert len(first_file(page)) == 1 + 64
