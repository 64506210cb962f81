"""The dashboard and the scoreboard, in Chromium."""

import re
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from rinkside_simulator.kits import FIVE_BEAMS, kit
from tests.support.play import Play


def test_the_demo_scores_a_game_and_nothing_leaves_the_machine(hall):
    page = hall.start("demo").open("/")
    board = page.frame_locator("iframe")
    expect(board.locator(".name").first).to_contain_text("(simulated)")
    expect(board.locator(".goals", has_text="1").first).to_be_visible(timeout=120_000)
    expect(page.locator("td", has_text="Goal in the").first).to_be_attached()
    page.goto(f"{hall.site}/goals")
    expect(page.locator("td", has_text="(simulated)").first).to_be_attached()
    assert [url for url in hall.requests if not url.startswith((hall.site, "data:", "blob:"))] == []


def test_names_appear_as_typed_and_the_clock_runs(hall):
    page = hall.start().open("/scoreboard")
    expect(page.locator(".phase")).to_have_text("Free play")
    hall.call("open", "<b>x $a$", "1. HC *[a](b)*")
    hall.call("go")
    hall.call("goal", "west")
    expect(page.locator(".name")).to_have_text(["<b>x $a$", "1. HC *[a](b)*"])
    expect(page.locator(".goals")).to_have_text(["0", "1"])
    expect(page.locator("time")).to_have_text(re.compile("2:5"))
    expect(
        hall.open("/goals").get_by_role("cell", name="1. HC *[a](b)*", exact=True)
    ).to_be_attached()


def test_the_scoreboard_says_when_the_hub_is_gone_and_recovers_by_itself(hall):
    page = hall.start().open("/scoreboard")
    hall.call("open")
    hall.call("goal", "east")
    expect(page.locator(".goals")).to_have_text(["1", "0"])
    hall.hub.kill()
    expect(page.locator("#notice")).to_contain_text("No connection")
    hall.start().call("goal", "west")
    expect(page.locator(".goals")).to_have_text(["1", "1"])
    expect(page.locator("#notice")).to_be_hidden()


def test_a_fault_and_a_silent_table_are_shown(hall, rinkside, tmp_path):
    page = hall.start().open("/scoreboard?table=t")
    expect(page.locator("#notice")).to_have_text("Waiting for t…")
    # A script that a browser kept through an upgrade would not fit the page.
    scripts = [page.request.get(url) for url in hall.requests if url.endswith((".js", ".css"))]
    assert {each.headers["cache-control"] for each in scripts} == {"no-cache"}
    table, trace = Play(kit("t", FIVE_BEAMS)).block("N2", 0).files(tmp_path)
    edge = rinkside("edge", "--table", table, "--broker", hall.broker, "--replay", trace)
    expect(page.locator(".warning")).to_contain_text("Line west.N2: blocked since start-up")
    edge.kill()
    expect(page.locator(".warning")).to_contain_text("No word from this table")


def test_empty_pages_say_what_to_expect(hall):
    expect(hall.start().open("/goals").get_by_text("No goals yet")).to_be_visible()
    expect(hall.open("/").get_by_text("Nothing yet")).to_be_visible()


def test_a_request_from_another_sites_page_is_refused(hall):
    request = Request(f"{hall.start().site}/scoreboard", headers={"Origin": "http://localhost:1"})
    with pytest.raises(HTTPError, match="403"):
        urlopen(request)
