"""A short night in Chromium: the organiser's phone, a referee's console and the wall."""

import re
from contextlib import closing

from playwright.sync_api import expect

from rinkside_core.league.model import Result
from rinkside_ingest.league.paper import enter_result
from rinkside_ingest.league.players import add_player, player_called
from rinkside_ingest.league.results import fixtures, results
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League

ODD = "1. HC *[a](b)* $a$ <b>"
NAMES = (ODD, "Bob", "Cy", "Dee", "Ed")


def press(within, words):
    within.get_by_role("button", name=words).click()


def choose(page, label, name):
    page.get_by_role("combobox", name=label).locator("visible=true").fill(name)
    page.get_by_role("option", name=name).click()


def on_paper(page, home, home_goals, away, away_goals):
    for label, name, goals in (("First", home, home_goals), ("Second", away, away_goals)):
        choose(page, f"{label} player", name)
        page.get_by_role("spinbutton", name=f"{label} player's goals").fill(str(goals))
    page.get_by_role("button", name="Save the result").dblclick()


def test_a_short_night(hall, start):
    league = start(closing(League(hall.data)))
    season = add_season(league, "Autumn")
    for name in NAMES:
        player_called(league, name)
    coaches = (player_called(league, name) for name in ("Ed", "Zoe"))
    enter_result(league, add_season(league, "Cup", "sprtec"), Result(*coaches, 1, 0))
    console, wall = hall.start().organiser(), hall.open("/scoreboard")
    page = hall.browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(hall.keys.organiser_link(hall.site))
    expect(page.locator('a[href$="table=table-1"]')).to_be_visible()
    page.goto(f"{hall.site}/night")
    for name in NAMES[:-1]:
        page.locator("button", has_text=name).click()
    expect(page.locator("button", has_text="Zoe")).to_have_count(0)
    choose(page, "only played Šprtec", "Ed")
    page.keyboard.press("Escape")
    page.get_by_role("spinbutton", name="Tables on paper").fill("1")
    press(page, "Start the night")

    expect(wall.locator("#lineup .next")).to_have_count(2)
    expect(wall.locator("#lineup .games")).to_contain_text(ODD)
    expect(page.get_by_role("tabpanel", name="Tables")).to_contain_text(ODD)
    called = wall.locator("#lineup li", has_text="table-1").locator(".players").inner_text()
    console.call(f"Open {called}").call("#go").call("#goal-west")
    expect(wall.locator("#lineup .playing")).to_contain_text(called)

    page.get_by_role("tab", name="People").click()
    page.get_by_role("textbox", name="Somebody new").fill("Flo")
    press(page, "Add and check in")
    expect(wall.locator("#lineup .games")).to_contain_text("Ref Flo")
    hall.call("abandon")
    expect(wall.locator("#lineup .leader").first).to_have_text(called.split(" v ")[0])
    console.says("Open ", "#ask")

    page.get_by_role("tab", name="Tables").click()
    card = page.locator(".st-key-table-paper-1")
    card.get_by_role("spinbutton").first.fill("7")
    card.get_by_role("spinbutton").last.fill("0")
    card.locator("button", has_text="Mercy").click()
    card.get_by_role("button", name="Save the result").dblclick()
    expect(wall.locator("#lineup .points")).to_have_text(["2", "2", "0", "0", "0"])

    page.get_by_role("tab", name="Paper").click()
    on_paper(page, "Ed", 3, "Flo", 2)
    expect(page.get_by_text("Saved Ed 3–2 Flo")).to_be_visible()
    on_paper(page, "Flo", 2, "Ed", 3)
    expect(page.get_by_text("Ed 3–2 Flo is already in")).to_be_visible()
    press(page, "Same game")

    page.get_by_role("tab", name="Results").click()
    press(page, re.compile("Ed 3–2 Flo"))
    page.get_by_role("button", name="Swap the score").dblclick()
    expect(page.get_by_role("button", name=re.compile("Ed 2–3 Flo"))).to_be_visible()
    stored = [(each.source, *each[2:4], each.ending) for each in results(league, season)]
    assert stored == [
        ("table", 1, 0, "incomplete"),
        ("paper", 7, 0, "mercy"),
        ("paper", 2, 3, "regular"),
    ]

    # A paper result for the game that the console has open.
    called = wall.locator("#lineup li", has_text="table-1").locator(".players").inner_text()
    console.call(f"Open {called}").call("#go").call("#goal-west")
    expect(wall.locator("#lineup .playing")).to_contain_text(called)
    [game] = (each for each in fixtures(league, season) if each.table == "table-1")
    paper = enter_result(league, season, Result(*game[:2], 6, 5, game.date), rematch=True)
    page.get_by_role("tab", name="Tables").click()
    expect(
        page.get_by_text(f"table-1 still has a game open. Its result is {paper}")
    ).to_be_visible()
    hall.call("abandon")
    expect(page.get_by_text("need your word: 1")).to_be_visible()
    press(card, "It has started")
    page.get_by_role("tab", name="Results").click()
    expect(page.get_by_role("button", name=f"Same game: keep {paper}")).to_be_visible()
    press(page, "Same game: replace it")
    expect(page.get_by_role("button", name=f"Restore {paper}")).to_be_visible()
    assert [(each.source, *each[2:4]) for each in results(league, season)[3:]] == [("table", 1, 0)]

    watcher = hall.browser.new_page(viewport={"width": 390, "height": 800})
    watcher.goto(f"{hall.site}/night")
    expect(watcher.get_by_text("Ed 2–3 Flo")).to_be_visible()
    expect(watcher.get_by_role("button", name="Save the result")).to_have_count(0)

    page.get_by_role("tab", name="Night").click()
    expect(page.get_by_text(re.compile("Started, with no result: .* at paper-1"))).to_be_visible()
    press(page, "End the night without them")
    expect(wall.locator("#lineup .games li")).to_have_count(0)
    expect(wall.locator("#lineup .leader").nth(3)).to_be_visible()

    guest = add_player(league, "Bartoloměj Novotný-Svobodová mladší", guest=True)
    enter_result(league, season, Result(guest, game.home, 1, 0))
    watcher.goto(f"{hall.site}/standings")
    name = watcher.get_by_role("cell", name="Svobodová mladší (guest)")
    assert name.evaluate("cell => cell.scrollWidth <= cell.clientWidth && cell.clientWidth < 220")
    expect(watcher.get_by_text("A guest is a visitor")).to_be_visible()
