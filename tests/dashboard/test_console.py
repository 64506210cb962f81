"""The referee's console, on a phone in Chromium, against a running hub."""

import json
import re
import sqlite3
import sys
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from rinkside_core.calls import Go, Open, Pause
from rinkside_core.fold import fold
from rinkside_dashboard.pushed.card import round_s, waits_for_round
from rinkside_simulator.kits import FIVE_BEAMS, kit
from tests.support.hall import Phone
from tests.support.play import Play
from tests.support.processes import Process, run
from tests.support.servers import Listener

BOXES = """() => [...document.querySelectorAll("main > section > button[id]")].map((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return [x, y, width, height].map(Math.round);
})"""


def test_a_whole_nethl_game(hall):
    hall.start().call("open", "<b>x $a$", "1. HC", "period_s=14")
    phone = hall.phone().says("<b>x $a$", "#name-west").says("1. HC", "#name-east")
    places = phone.page.evaluate(BOXES)
    phone.call("#go").call("#goal-west").shows(1, 0).says("Undo <b>x $a$'s goal", "#undo")
    phone.call("#goal-east").shows(1, 1).call("#no-goal", "Pico").shows(1, 0)
    expect(phone["#spots circle"].first).to_be_visible()
    phone.call("#go").call("#against-east", "Over 4 seconds").says("move the puck")
    phone.says("Break", "#phase").call("#go").says("1. HC", "#name-west").shows(0, 1)
    phone.call("#against-west", "Goaler locked").call("#against-west", "Goaler locked")
    phone.call("Shot scored").shows(0, 2).call("#undo").shows(0, 1)
    phone.call("#more", "Redo").shows(0, 2).call("#undo").call("Shot missed").shows(0, 1)
    phone.call("#go").tap("#against-east", "Timeout").says("NETHL 4.c", "#status")
    phone.says("Break", "#phase").call("#go").call("#pause").call("#go")
    phone.says("Final", "#phase").shows(1, 0)
    assert phone.page.evaluate(BOXES) == places
    phone.tap("#more", "Correct a result", "<b>x", "Swap").call("Correct it").shows(0, 1)
    page = hall.open("/games")
    expect(page.locator("td", has_text="1–0").first).to_be_attached()
    page.get_by_role("link", name="0–1").click()
    expect(page.locator("td", has_text=re.compile("^P$"))).to_be_attached()
    expect(page.locator("td", has_text="<b>x $a$").first).to_be_attached()


def test_a_whole_sprtec_round_on_one_clock(hall):
    hall.start("run", "--bare", 3)
    for table in ("table-1", "table-2"):
        hall.call("open", "Red", "Blue", "rules=sprtec", "period_s=12", "break_s=3", table=table)
    phone, late = hall.organiser(), hall.phone("table-3")
    phone.call("Start all tables")
    hall.call("open", "rules=sprtec", "period_s=12", "break_s=3", table="table-3")
    late.call("Join the round")
    phone.call("#against-west", "Foul").says("1 out", "#note-west").says("2 moves")
    phone.call("#goal-east").shows(0, 1)
    expect(phone["#note-west"]).to_be_empty()
    phone.says("Break", "#timer").says("Blue", "#name-west")
    phone.call("#more", "Goal in the third before", "For Red").shows(1, 1)
    phone.call("#against-west", "Concedes a penalty shot").call("Shot scored").shows(1, 2)
    phone.says("Final", "#phase").shows(2, 1)
    late.says("Final", "#phase")
    hall.phone("table-2").says("Final", "#phase")


def test_a_table_stopped_in_a_break_may_rejoin_and_sudden_death_is_no_round():
    start = [Open(rules="sprtec", playoff=True), Go()]
    assert waits_for_round(fold([*start, Pause(t=370, power_cut=True)]))
    assert round_s(fold(start, 370)) == 370
    assert not waits_for_round(fold(start, 1200))
    assert round_s(fold([*start, Go(t=1200)], 1210)) is None


@pytest.mark.parametrize("size", [(320, 520), (430, 820)])
def test_nothing_scrolls_and_every_button_is_on_the_screen(hall, size):
    phone = hall.start().phone(size=size).new_game("W" * 80, "M" * 80).call("#go")
    assert phone.page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == list(size)
    for x, y, width, height in phone.page.evaluate(BOXES):
        assert (x + width <= size[0], y + height <= size[1], height >= 36) == (True, True, True)


def test_a_double_tap_counts_once_and_a_reload_or_another_phone_picks_up(hall):
    phone = hall.start().phone().new_game("Red", "Blue").call("#go")
    phone.page.wait_for_timeout(700)
    phone["#goal-west"].dblclick(delay=40)
    phone.shows(1, 0).page.reload()
    phone.shows(1, 0).call("#goal-east").page.wait_for_timeout(700)
    phone["#undo"].dblclick(delay=40)
    hall.phone().shows(1, 0).call("#goal-east").shows(1, 1)
    assert "#" not in phone.page.url


def test_a_tap_is_not_shown_as_saved_until_the_journal_has_it(hall):
    phone = hall.start().phone().new_game("Red", "Blue")
    with closing(sqlite3.connect(hall.data / "tables/table-1/journal.sqlite")) as slow_card:
        slow_card.execute("BEGIN IMMEDIATE")
        phone.tap("#goal-west").says("Not saved yet", "#status").page.wait_for_timeout(1500)
        assert phone["#status"].text_content() == "Not saved yet…"
    phone.says("Saved", "#status").shows(1, 0)


def test_a_thumb_times_an_overrun_on_a_table_with_no_sensors(hall, start):
    hall.start().call("open", "Red", "Blue")
    hall.call("go")
    wall, phone = hall.open("/scoreboard"), hall.phone()
    script = start(Listener(int(hall.broker.rpartition(":")[2])))
    expect(phone["#hold-east"]).to_be_enabled()
    box, screen = phone["#hold-east"].bounding_box(), phone.page.context.new_cdp_session(phone.page)
    thumb = {"type": "touchStart", "touchPoints": [{"x": box["x"] + 20, "y": box["y"] + 20}]}
    screen.send("Input.dispatchTouchEvent", thumb)
    expect(wall.locator(".possession:visible")).to_contain_text("certain")
    phone.says("Warning to Blue: move the puck")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(wall.locator(".possession")).to_be_hidden()
    assert {each["end"] for each in script.heard("holding")} == {"east", None}
    phone.says("4 s ×1", "#note-east")


def test_a_review_shows_its_evidence_and_can_be_made_a_goal(hall, start, tmp_path):
    table, trace = Play(kit("t", FIVE_BEAMS)).goal(12).block("H", 12.3, 0.2).files(tmp_path)
    phone = hall.start().phone("t")
    start(Process(tmp_path, sys.executable, "-c", SENSED, table, trace, hall.broker, hall.data))
    phone.new_game("Red", "Blue").call("#go").says("Goal for Blue? A hand")
    expect(phone["#ask rect"]).to_have_count(5)
    expect(phone["#pause"]).to_be_enabled()
    phone.call("#ask button:first-of-type").shows(0, 1)
    expect(phone["#ask"]).to_be_empty()


# A table whose pins play a trace.
SENSED = """
import sys
from pathlib import Path
from rinkside_cli import files, tables, process
from rinkside_edge.panel import Panel
from rinkside_edge.sources import paced, trace
from rinkside_plumbing import address, mqtt
table, data = files.read_table(Path(sys.argv[1])).table, Path(sys.argv[4])
link = mqtt.Link(address.broker_address(sys.argv[3]), "t")
source = paced.PacedSource(table.offsets(), iter(trace.Trace(Path(sys.argv[2]), table)))
source._ended = True
process.run_alone(lambda life: tables.run_table(table, source, "sensor", Panel(), link, data, life))
"""


def test_the_organiser_corrects_an_earlier_game_and_a_referee_cannot(hall):
    hall.start()
    for words in ("open Red Blue", "go", "goal east", "abandon", "open Green Gold"):
        hall.call(*words.split())
    referee = hall.phone().says("Green", "#name-west").tap("#more")
    expect(referee.page.get_by_role("button", name="Correct a result")).to_be_disabled()
    phone = hall.organiser().tap("#more", "Correct a result", "Red 1–0 Blue", "Swap")
    phone.call("Correct it").shows(0, 0).tap("#more", "Correct a result")
    expect(phone.page.get_by_role("button", name="Red 0–1 Blue")).to_be_visible()
    hall.hub.kill()
    hall.start().phone().says("Green", "#name-west")


def exchange(hall, key, table, **tap):
    """What the hub answers to one tap from a script."""
    with connect(f"ws://127.0.0.1:{hall.port}/pushed/referee", proxy=None) as socket:
        socket.send(json.dumps({"table": table, "key": key}))
        while message := json.loads(socket.recv(10)) or {"quiet": True}:
            if {"locked", "reply", "invalid"} & set(message):
                return message
            if "view" in message and tap:
                socket.send(json.dumps({"id": "x", "seen": message["view"]["seen"]} | tap))
                tap = None
    return None


def views_sent(hall, key, table, count):
    with connect(f"ws://127.0.0.1:{hall.port}/pushed/referee", proxy=None) as socket:
        socket.send(json.dumps({"table": table, "key": key}))
        views = (each["view"] for each in map(json.loads, socket) if "view" in each)
        return [next(views) for _ in range(count)]


def test_watchers_change_nothing_and_a_code_opens_one_table(hall):
    hall.start("run", "--bare", 2)
    expect(Phone(hall.browser, f"{hall.site}/referee?table=table-1")["#locked"]).to_be_visible()
    expect(hall.open("/join").locator("#about")).to_contain_text("organiser's")
    with pytest.raises(HTTPError, match="403"):
        urlopen(f"{hall.site}/pushed/codes")
    link = run("join", "table-2", "--data", hall.data).stdout.split()[-1]
    key, opening = link.partition("#")[2], {"call": "open"}
    assert exchange(hall, "", "table-1", call=opening) == {"locked": True}
    assert exchange(hall, key, "table-1", call=opening) == {"locked": True}
    assert exchange(hall, key, "table-1", hold={"end": "west"}) == {"locked": True}
    assert "not valid" in exchange(hall, key, "table-2", hold={"end": "north"})["invalid"]
    assert "organiser" in exchange(hall, key, "table-2", action="start_round")["reply"]["refused"]
    assert "not valid" in exchange(hall, key, "table-2", call={"call": "dance"})["invalid"]
    assert exchange(hall, key, "table-2", call=opening)["reply"]["refused"] is None
    first, second = views_sent(hall, hall.keys.organiser_link("").partition("#")[2], "table-1", 2)
    assert {"buttons", "seen"} & first.keys() - second.keys() == {"buttons"}
    assert not re.search("#[0-9a-f]{24}", hall.hub.output)
    assert (hall.data / "secret").stat().st_mode & 0o077 == 0
