"""A table with a level, from its sensor's registers to a phone, the archive and InfluxDB."""

import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from rinkside_core.table import Level, Table
from rinkside_edge.level import leveller
from rinkside_edge.level.driver import Driver
from rinkside_edge.level.store import Store
from rinkside_edge.loop import TableLoop
from rinkside_edge.panel import Panel
from rinkside_edge.sources.paced import PacedSource
from rinkside_edge.sources.recording import Start
from rinkside_plumbing.address import broker_address
from rinkside_plumbing.mqtt import Link
from rinkside_simulator.level import SimulatedLevel
from tests.support.hall import Phone
from tests.support.level import FakeBus
from tests.support.processes import eventually

TABLE = Table("t", level=Level("adxl355"))


@contextmanager
def running(bus, broker, folder):
    sensor = Driver(TABLE.level, bus, sleep=lambda _: None)
    level = leveller.Leveller(TABLE.level, sensor, Store(folder, "sensor"))
    link, stop = Link(broker_address(broker), "table"), threading.Event()
    loop = TableLoop(
        TABLE, PacedSource({}, iter(())), "sensor", Panel(), folder, link, Start(), level
    )
    (thread := threading.Thread(target=loop.run, args=(stop.is_set,))).start()
    try:
        yield level
    finally:
        stop.set()
        thread.join()


def test_a_table_is_calibrated_levelled_checked_and_watched(
    hall, influx, start, tmp_path, monkeypatch
):
    monkeypatch.setattr(leveller, "RATE_HZ", 500)
    monkeypatch.setattr(leveller, "RETRY_S", 0.05)
    hall.start("run", "--influx", influx.url)
    sensor = SimulatedLevel("adxl355", (0.3, -0.19), 1)
    level = start(running(bus := FakeBus("adxl355", sensor.read), hall.broker, tmp_path / "t"))

    watcher = Phone(hall.browser, f"{hall.site}/level")
    watcher['#tables a:text-is("t")'].tap()
    watcher.says("has not been calibrated", "#detail")
    expect(watcher["#next"]).to_be_hidden()
    watcher.page.close()

    phone = hall.phone("t").says("Level?", "#level").new_game("Ann", "Bob").call("#go")
    phone.tap("#more", "Level the table").tap("#next")
    for number, step in enumerate(("first", "turned", "mounted"), 1):
        phone.says(f"{number} of 3", "h1")
        sensor.where = lambda step=step: step
        phone.tap("#next")
    phone.says("Raise NW 8.5 mm", "h1").says("west end, on that player's left", "#detail")
    expect(phone["#near-left"]).to_have_text("NW↑8.5")
    expect(phone.tap("#turn")["#far-right"]).to_have_text("NW↑8.5")
    phone.says("39.5 inches", "#height")

    bus.plugged = False
    phone.says("Level unknown", "h1").says("Check its wires", "#trouble")
    hall.call("goal", "east", table="t")
    bus.lose_power()
    sensor.slope_deg, bus.plugged = (0.01, 0.0), True
    expect(phone["h1"]).to_have_text("Level")
    eventually(lambda: len(influx.query("SELECT * FROM level")) == 3)
    phone["#back"].tap()
    sensor.slope_deg = (-0.25, 0.0)
    phone.shows(1, 0).says("The table has shifted: the west end is 0.25° high", "#status")

    hall.call("forfeit", "by=away", table="t")
    phone.says("New game", "#go").tap("#go").says("Not level: the west end", "#check")
    phone.call("Open the game").says("Not level", "#level.warn")
    eventually(lambda: not level.state().shifted)
    eventually(lambda: len(influx.query("SELECT * FROM level")) == 5)
    points = influx.query("SELECT * FROM level WHERE \"table\" = 't' AND source = 'sensor'")
    assert [(each["reason"], each["level"], each["unknown"]) for each in points] == [
        ("game", None, "uncalibrated"),
        ("calibrated", False, None),
        ("adjusted", True, None),
        ("shift", False, None),
        ("game", False, None),
    ]
    assert abs(points[-1]["length_deg"] + 0.25) < 0.005

    page = hall.open("/tables?view=level")
    expect(page.locator("td", has_text="it shifted")).to_be_attached()
    expect(page.locator("th").first).to_have_text("Length (°)")
    page.goto(f"{hall.site}/games")
    page.locator("td a").first.click()
    expect(page.get_by_text("Checked as it opened. Not level: the west end")).to_be_visible()


def test_a_hung_bus_reads_unknown_and_holds_nothing_up(tmp_path, monkeypatch):
    sensor, free = SimulatedLevel("adxl355", (0, 0), 1), threading.Event()
    (store := Store(tmp_path, "sensor")).save(sensor.calibration())
    monkeypatch.setattr(leveller, "RATE_HZ", 1000)
    monkeypatch.setattr(leveller, "SILENT_S", 0.3)
    bus = FakeBus("adxl355", lambda: free.wait() and sensor.read())
    level = leveller.Leveller(TABLE.level, Driver(TABLE.level, bus, lambda _: None), store)
    with level.running():
        for _ in range(2):
            free.set()
            eventually(lambda: level.check(0).reading.level)
            free.clear()
            eventually(lambda: level.check(0).reading.unknown == "no_sensor")
        free.set()
