"""Traps known from similar products and from our libraries, where no other test shows them."""

import io
import signal
import sys
import threading
import time
from contextlib import closing
from datetime import date

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from rinkside_core import messages
from rinkside_core.calls import Go, GoalCall, Open, Undo
from rinkside_core.errors import UserError
from rinkside_core.fold import fold
from rinkside_core.league.columns import shown
from rinkside_core.league.standings import standings
from rinkside_core.table import Level
from rinkside_core.table_file import TableFile
from rinkside_edge.level import leveller
from rinkside_edge.level.driver import Driver
from rinkside_edge.level.store import Store
from rinkside_ingest.archive import Archive
from rinkside_ingest.goals import goals_touched
from rinkside_ingest.league import night
from rinkside_ingest.league.players import players
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.sheets.export import as_workbook
from rinkside_ingest.league.store import League
from rinkside_plumbing.address import broker_address
from rinkside_plumbing.mqtt import Link
from rinkside_simulator.kits import TWO_BEAMS, kit
from rinkside_simulator.level import SimulatedLevel
from tests.ingest.test_pipeline import GOAL, stored
from tests.support.folders import rows
from tests.support.level import FakeBus
from tests.support.play import Play
from tests.support.processes import Process, eventually
from tests.support.seasons import record
from tests.support.servers import Listener


def test_goals_on_one_tick_of_a_clock_that_is_ahead_all_reach_influxdb(
    mosquitto, influx, rinkside, start, tmp_path, monkeypatch
):
    monkeypatch.setenv("TZ", "NZST-12")
    play, tick_ns = Play(kit("t", TWO_BEAMS)), time.time_ns() + 180 * 10**9
    for n in range(4):
        play.goal(1 + 3 * n, mps=2)
    table, trace = play.files(tmp_path)
    ingest = rinkside("ingest", "--broker", mosquitto.url, "--influx", influx.url).says("Storing")
    listener, archive = start(Listener(mosquitto.port)), tmp_path / "data/archive.sqlite"
    code = f"import time; time.time_ns = lambda: {tick_ns}; import rinkside_cli.__main__"
    words = ("edge", "--table", table, "--broker", mosquitto.url, "--data", tmp_path / "table")
    start(Process(tmp_path, sys.executable, "-c", code, *words, "--replay", trace, "--speed", 50))
    eventually(lambda: stored(archive) == 4)
    with closing(Archive(archive.parent)) as opened:
        assert len(goals_touched(opened, opened.latest(("goal",), 9))) == 4

    # Redeliveries, then a whole number and a fraction in one field, then SIGTERM at once.
    for (payload,) in rows(archive, "SELECT payload FROM entries"):
        listener.publish("rinkside/t/events", payload.encode())
    for seq, speed in enumerate((0, 0.4), 1):
        listener.publish(
            "rinkside/t/events", GOAL | {"seq": seq, "wall_ns": seq, "speed_mps": speed}
        )
    eventually(lambda: stored(archive) == 6)
    ingest.popen.send_signal(signal.SIGTERM)
    assert ingest.popen.wait(20) == 0
    points = influx.query("SELECT * FROM goal WHERE time < now() + 1h")
    assert [each["speed_mps"] for each in points] == [0, 0.4, 2, 2, 2, 2]
    assert [each["time"] - tick_ns for each in points[2:]] == [0, 1, 2, 3]


def test_what_a_broker_retained_is_no_command_and_no_state_but_a_goal_counts(broker, start):
    old = {"v": 1, "table": "t", "journal": "j", "source": "sensor", "now_ns": 1}
    reset = old | {"expires_ns": 2**62, "game_id": None, "call": {"call": "open", "id": "a"}}
    listener, heard = start(Listener(broker.port)), []
    for name, payload in (("live", old), ("command", reset), ("events", GOAL)):
        listener.publish(f"rinkside/t/{name}", payload, retain=True)
    link = Link(broker_address(broker.url), "table")
    link.on("t", "live", messages.Live, heard.append)
    link.on("t", "command", messages.Command, heard.append)
    link.on_entry("events", heard.append)

    def present():
        return [each for each in heard if not isinstance(each, messages.Entry)]

    with link:
        eventually(lambda: heard)
        listener.publish("rinkside/t/command", reset | {"journal": "new"})
        listener.publish("rinkside/t/live", old | {"journal": "new"})
        eventually(lambda: len(present()) >= 2)
    assert heard[0].event.end == "west"
    assert [each.journal for each in present()] == ["new", "new"]


def test_two_of_each_part_stay_connected_on_default_settings(broker, start, caplog):
    heard = []
    links = [Link(broker_address(broker.url), part) for part in ("table", "dashboard") * 2]
    for number, link in enumerate(links):
        link.on("+", "reply", messages.Reply, lambda reply, n=number: heard.append((n, reply.id)))
        assert start(link).connected.wait(20)

    def all_hear(name):
        links[0].send("reply", messages.Reply(table="t", id=name))
        return {(n, name) for n in range(4)} <= set(heard)

    eventually(lambda: all_hear("a"))
    assert [each.message for each in caplog.records if each.levelname != "INFO"] == []


@pytest.mark.parametrize("name", ["a\\n", "a\\\\", "a,b", "a=b", "a b", "a/#"])
def test_an_id_that_would_break_a_tag_is_refused_at_entry(name):
    with pytest.raises(UserError, match="line 1"):
        TableFile("t.toml", f'id = "{name}"')
    with pytest.raises(UserError, match=r"\$\.table"):
        messages.decode(f'{{"v": 1, "id": "a", "table": "{name}"}}'.encode(), messages.Reply)


def test_the_level_is_unknown_while_reads_fail_and_then_resumes(tmp_path, monkeypatch):
    sensor, level = SimulatedLevel("adxl355", (0, 0), 1), Level("adxl355")
    (store := Store(tmp_path, "sensor")).save(sensor.calibration())
    for name, value in (("RATE_HZ", 1000), ("SILENT_S", 0.3), ("RETRY_S", 0.01)):
        monkeypatch.setattr(leveller, name, value)
    bus = FakeBus("adxl355", sensor.read)
    gauge = leveller.Leveller(level, Driver(level, bus, lambda _: None), store)
    with gauge.running():
        eventually(lambda: gauge.check(0).reading.level)
        bus.plugged = False
        eventually(lambda: gauge.check(0).reading.unknown == "no_sensor")
        bus.lose_power()
        bus.plugged = True
        eventually(lambda: gauge.check(0).reading.level)


def test_undoing_a_winning_goal_restores_the_game_and_a_failed_undo_changes_nothing():
    def state(log):
        game = fold(log, 900)
        return game.period, game.running, game.clock_s, game.score, game.result

    log = [Open(playoff=True), *(Go(t=t) for t in (0, 280, 560, 840))]
    won = [*log, GoalCall(t=850, end="east", id="g")]
    assert state(won)[-1] == "overtime"
    assert state([*won, Undo(t=860, of="typo")]) == state(won)
    assert state([*won, Undo(t=860, of="typo"), Undo(t=870, of="g")]) == state(log)
    assert state(log) == (4, True, 120, (0, 0), None)


@pytest.mark.parametrize("meetings", ["A 1-0 B, B 1-1 A", "B 1-1 A, A 1-0 B"])
def test_both_meetings_count_head_to_head_on_the_screen_and_in_the_export(meetings):
    season = record(f"{meetings}, B 9-0 C, C 1-0 A")
    table = standings(season)[:2]
    assert [(row.player, row.points) for row in table] == [("A", 3), ("B", 3)]
    assert table[1].decided_by == "head-to-head"
    book = CalamineWorkbook.from_filelike(io.BytesIO(as_workbook(season)))
    header, *lines = book.get_sheet_by_name("Standings", load_merged_cells=False).to_python()
    exported = [line[header.index("player")] for line in lines]
    assert exported == [line["Player"] for line in shown(standings(season))]


def test_twenty_presses_and_a_change_of_page_while_it_refreshes(hall, start):
    league, stop = start(closing(League(hall.data))), threading.Event()
    night.open_night(league, add_season(league, "Autumn"), date.today().isoformat())
    page = hall.start().page
    page.goto(hall.keys.organiser_link(hall.site))
    expect(page.locator("#league")).to_be_visible()
    hall.open("/night").get_by_role("tab", name="People").click()

    def change_the_night():
        while not stop.wait(0.2):
            league.file_paper(None, "stir", time.monotonic())

    def add(name):
        page.get_by_role("textbox", name="Somebody new").fill(name)
        page.get_by_role("button", name="Add and check in").click()

    (other_phone := threading.Thread(target=change_the_night)).start()
    try:
        for number in range(20):
            add(f"Player {number}")
            expect(page.locator(f".st-key-newcomer-{number + 1}-name")).to_have_count(1)
            expect(page.locator(f".st-key-newcomer-{number}-name")).to_have_count(0)
        assert [each.name for each in players(league).values()] == [
            f"Player {n}" for n in range(20)
        ]
        add("1. HC $a$ *x* [a](b)".ljust(81, "x"))
        expect(page.get_by_role("alert").filter(has_text='"1. HC $a$ *x* [a](b)x')).to_be_visible()
        for name, heading in (("Standings", "Standings"), ("Tonight", "Autumn")):
            page.locator("header").get_by_role("link", name=name).click()
            expect(page.get_by_role("tab", name="People")).to_have_count(0)
            expect(page.locator(".stMain")).to_contain_text(heading)
    finally:
        stop.set()
        other_phone.join()
    assert "Traceback" not in hall.hub.output
