"""The doctor on a phone and in a terminal, with real servers."""

import json
import os
import pty
import subprocess
import sys
import time
from contextlib import ExitStack

from playwright.sync_api import expect

from rinkside_cli.doctor.hub import influx_finding
from rinkside_core.messages import Checkup
from rinkside_core.table_file import TableFile
from rinkside_edge.doctor import machine
from rinkside_edge.level.driver import Driver
from rinkside_edge.level.leveller import Leveller
from rinkside_edge.level.store import Store
from rinkside_plumbing.address import broker_address, influx_address
from rinkside_plumbing.mqtt import Link
from tests.support.builder import Builder, in_thread, mock_pins, rewired, table_loop
from tests.support.hall import Phone
from tests.support.level import FakeBus
from tests.support.processes import RINKSIDE, eventually, free_port, run
from tests.support.servers import InfluxDB, LockedMosquitto

BEAMS = """id = "t"
horn = 20
emitters = 18
[level]
sensor = "adxl355"
[[beam]]
line = 17
end = "west"
depth_mm = 0
[[beam]]
line = 27
end = "west"
depth_mm = 8.5
"""


def test_a_phone_finds_two_swapped_beams(hall, start, tmp_path, monkeypatch):
    hall.start("run")
    mock_pins(monkeypatch, tmp_path)
    file, address = TableFile("t.toml", BEAMS), broker_address(hall.broker)
    wired = rewired(file.table, [(("beam", 0, "line"), 27), (("beam", 1, "line"), 17)])
    builder, heard = Builder(wired, tmp_path, time.monotonic_ns, react_s=0.5), []
    (bus := FakeBus("adxl355", None)).plugged = False
    level = Leveller(wired.level, Driver(wired.level, bus), Store(tmp_path, "sensor"))
    table = table_loop(
        file, builder.chip, Link(address, "table"), tmp_path, start(ExitStack()), level
    )
    (link := Link(address, "builder")).on("t", "checkup", Checkup, heard.append)

    def work(stopping):
        while not stopping():
            builder.work()
            for checkup in heard[-1:]:
                builder.read(checkup)
            time.sleep(0.005)

    for each in (link, in_thread(table.run), in_thread(work)):
        start(each)
    phone = Phone(hall.browser, f"{hall.site}/doctor")
    phone['#tables a:text-is("t")'].tap()
    phone.says("Scan the code first", "h1")
    phone.page.goto(hall.keys.referee_link(hall.site, "t").replace("/referee", "/doctor"))
    phone.says("Test this table", "h1").tap("Start").says("Does the horn beep?", "h1")
    eventually(lambda: builder.told)
    phone.tap("Yes").says("Something to fix", "h1")
    expect(phone["#findings code"]).to_have_text(
        ["t.toml, line 7: set line = 27", "t.toml, line 11: set line = 17"]
    )
    for words in ("Fix: level", "GPIO17 (pin 11)", "Not tested: InfluxDB", "Good: hub's clock"):
        phone.says(words, "#findings")
    assert builder.told == {"horn"}
    hall.call("open", "Ann", "Bob", table="t")
    phone.tap("Test again").says("A game is in progress", "#detail")


def in_terminal(*command, keys):
    """Types each key once its words have been shown."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        list(map(str, command)), stdin=theirs, stdout=-1, stderr=-1, text=True
    ) as process:
        for line in process.stderr:
            assert "Traceback" not in line
            for key in [key for words, key in keys.items() if words in line]:
                os.write(ours, f"{key}\n".encode())
        printed = process.stdout.read()
    os.close(ours)
    os.close(theirs)
    return process.returncode, printed


def test_with_nothing_running_it_starts_the_table_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    (table := tmp_path / "t.toml").write_text('id = "t"\nhorn = 20\nlamp = 21\n')
    code = (
        "from contextlib import nullcontext; from tests.support.chip import Chip;"
        "from rinkside_edge.sources import chip; chip.open_chip = lambda _: nullcontext(Chip());"
        "from rinkside_cli.main import main; main()"
    )
    words = ("doctor", "--table", table, "--data", tmp_path / "data")
    keys = {"Press Enter": "", "Does the horn": "y", "Does the lamp": "n"}
    status, printed = in_terminal(sys.executable, "-c", code, *words, keys=keys)
    assert status == 1
    assert "ok    horn" in printed
    assert "FAIL  lamp, GPIO21 (pin 40): It does not switch." in printed
    assert list(tmp_path.iterdir()) == [table]


def test_the_machine_alone_and_a_running_table(start, rinkside, tmp_path):
    broker = start(LockedMosquitto(tmp_path / "broker", "league:secret"))
    locked = broker.url.replace("//", "//league:secret@")
    wrong = ("--broker", broker.url, "--influx", f"http://127.0.0.1:{free_port()}")
    (table := tmp_path / "t.toml").write_text('id = "t"')
    edge = rinkside("edge", "--table", table, "--broker", locked)
    ingest = rinkside("ingest", "--broker", locked)
    done = run("doctor", "--json", "--data", table / "data", *wrong)
    failed = {each["part"]: each["cause"] for each in json.loads(done.stdout)["findings"]}
    assert done.returncode == 1
    assert not done.stderr
    assert failed == {
        "disk": "unwritable",
        "broker": "login",
        "InfluxDB": "unreachable",
        "table": "",
        "clock": "",
    }
    assert edge.says("is running")
    assert ingest.popen.poll() is None
    words = ("doctor", "t", "--json", "--broker", locked, "--data", tmp_path)
    status, printed = in_terminal(RINKSIDE, *words, keys={"Press Enter": ""})
    assert status == 0
    assert "hub's disk" in printed
    assert "secret" not in printed


def test_influxdb_is_checked_without_a_point_being_written(start, tmp_path):
    influx = start(InfluxDB(tmp_path / "influx", "auth-enabled = true"))
    login = {"u": "admin", "p": "a"}

    def cause(who):
        return influx_finding(
            influx_address(influx.url.replace("//", f"//{who}@")), "rinkside"
        ).cause

    influx.query("CREATE USER admin WITH PASSWORD 'a' WITH ALL PRIVILEGES")
    assert cause("admin:a") == "no_database"
    reader = "CREATE USER reader WITH PASSWORD 'r'; GRANT READ ON rinkside TO reader"
    influx.query(f"CREATE DATABASE rinkside; {reader}", **login)
    assert list(map(cause, ("admin:a", "admin:b", "reader:r"))) == ["", "login", "unwritable"]
    assert influx.query("SHOW MEASUREMENTS", **login) == []


def test_a_clock_is_judged_by_the_askers():
    assert machine.clock("clock", time.time_ns() + 5 * 10**9).status == "ok"
    assert "60 minutes behind" in machine.clock("clock", time.time_ns() + 3600 * 10**9).says
