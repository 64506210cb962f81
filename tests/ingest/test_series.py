"""Telemetry, read back from a real InfluxDB."""

import os
import re
import signal
import time
from contextlib import closing
from pathlib import Path

import pytest

from rinkside_core.calls import Dismiss, GoalCall, Overrun
from rinkside_core.errors import UserError
from rinkside_core.events import Fault, Goal, LevelCheck
from rinkside_core.level.state import Reading
from rinkside_core.level.tilt import Tilt
from rinkside_core.messages import Health, RodMotion, Telemetry
from rinkside_core.units import SECOND
from rinkside_ingest import influx as client
from rinkside_ingest.archive import Archive
from rinkside_ingest.points import entry_points, telemetry_points
from rinkside_ingest.series import Heard, Sender, Series, Window
from rinkside_plumbing.address import influx_address
from tests.support import entries
from tests.support.servers import InfluxDB, Missing

HOUR, DAY = 3600 * SECOND, 86_400 * SECOND
START_NS = entries.EPOCH_NS // DAY * DAY
TABLE = Sender("t", "sensor")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    try:
        with InfluxDB(tmp_path_factory.mktemp("influxdb")) as running:
            yield running
    except Missing as missing:
        pytest.skip(str(missing))


@pytest.fixture
def series(server, request):
    return Series(influx_address(server.url), request.node.name)


def write(series, points):
    with closing(client.Influx(series.address, series.database)) as influx:
        influx.create_database()
        influx.write(points)


def second(wall_ns, table="t", source="sensor", cpu=0.02, **health):
    rods = {"west.goaler": RodMotion(100.0, None, 0.5), "east.centre": RodMotion(50.0, 2.0, None)}
    about = {"table": table, "wall_ns": wall_ns, "source": source, "game": None}
    return list(telemetry_points(Telemetry(**about, rods=rods, health=Health(**health), cpu=cpu)))


def check(reason, length_deg):
    if length_deg is None:
        return LevelCheck(0, reason, Reading(unknown="no_sensor"))
    return LevelCheck(0, reason, Reading(Tilt(length_deg, 0.01), abs(length_deg) <= 0.1))


def points_of(table, folder):
    with closing(Archive(folder)) as archive:
        archive.add(table.entries)
        return entry_points(archive, table.entries)


def test_influxdb_sums_each_step_and_a_restart_or_a_silence_invents_nothing(series):
    points = second(START_NS + 5 * SECOND, source="replay") + second(START_NS, table="u")
    for n in [*range(120), *range(180, 240)]:
        # It restarts at 90 s, and counts from nothing again.
        health = {"edges": n % 90 * 10 if n < 120 else (n - 90) * 10, "lost": int(30 <= n < 90)}
        faults = (Fault(17, 0, "stuck"),) * (n == 200)
        points += second(START_NS + n * SECOND, cpu=0.5 if n == 3 else 0.1, faults=faults, **health)
    write(series, points)
    traces = series.traces(TABLE, Window.up_to(START_NS + 239 * SECOND, 240, 60))
    steps = [START_NS + n * SECOND for n in (0, 60, 180)]
    assert {(r["rod"], r["time"], r["slide_m"], r["turns"]) for r in traces.rods} == {
        *(("west.goaler", step, 6, None) for step in steps),
        *(("east.centre", step, 3, 120) for step in steps),
    }
    columns = ("time", "seconds", "peak_cpu", "faults", "edges", "lost")
    assert [tuple(row[each] for each in columns) for row in traces.health] == [
        (steps[0], 60, 0.5, 0, 590, 1),
        (steps[1], 60, 0.1, 0, 590, 0),
        (steps[2], 60, 0.1, 1, 1200, 0),
    ]
    assert (traces.tilt, traces.tilt_before) == ([], None)


def test_days_begin_at_the_hubs_midnight(series):
    write(series, second(START_NS - HOUR) + second(START_NS + HOUR) + second(START_NS + 6 * HOUR))
    new_york = Window.up_to(START_NS + 6 * HOUR, 7 * 86_400, 86_400, -5 * 3600)
    days = [(row["time"], row["seconds"]) for row in series.traces(TABLE, new_york).health]
    assert days == [(START_NS - 19 * HOUR, 2), (START_NS + 5 * HOUR, 1)]


def test_tilt_keeps_a_brief_shift_and_what_held_before_unless_it_was_unknown(series, tmp_path):
    table = entries.Written()
    for t, reason, length_deg in [(0, "start", 0.05), (110, "shift", 0.4), (120, "adjusted", 0.0)]:
        table.sensed(t, check(reason, length_deg))
    table.sensed(300, check("game", None))
    write(series, points_of(table, tmp_path))

    def at(t):
        return series.traces(TABLE, Window.up_to(entries.EPOCH_NS + t * SECOND, 100, 100))

    [step] = at(150).tilt
    assert (step["length_deg"], step["length_max_deg"], step["width_deg"]) == (0, 0.4, 0.01)
    assert at(150).tilt_before["length_deg"] == 0.05
    assert (at(350).tilt, at(450).tilt_before) == ([], None)
    assert series.senders(time.time_ns()) == {TABLE: Heard(entries.EPOCH_NS + 300 * SECOND)}


def test_a_clock_that_is_ahead_hides_nothing(series):
    soon, wrong = time.time_ns() + 180 * SECOND, time.time_ns() + 9000 * DAY
    write(series, second(soon) + second(wrong) + second(wrong, table="u"))
    heard = series.senders(time.time_ns())
    assert heard == {TABLE: Heard(soon, wrong), Sender("u", "sensor"): Heard(None, wrong)}
    for last_ns in (soon, wrong):
        assert len(series.traces(TABLE, Window.up_to(last_ns, 3600, 30)).health) == 1


def test_a_name_is_never_read_as_influxql(series):
    write(series, second(START_NS))
    window = Window.up_to(START_NS, 60, 60)
    for name in ("t' OR 1 = 1 OR '' = '", "t'; DROP MEASUREMENT health --", "{step_s}\\", "$table"):
        assert series.traces(Sender(name, "sensor"), window) == ([], [], [], None)
    assert series.traces(TABLE, window).health


def test_a_missing_database_is_empty_and_an_error_inside_a_200_is_an_error(series):
    assert series.senders(0) == {}
    write(series, second(START_NS))
    influx = client.Influx(series.address, series.database)
    with closing(influx), pytest.raises(client.InfluxError, match="aggregate"):
        influx.read("SELECT cpu FROM health", "SELECT cpu FROM health GROUP BY time(1m)")


def test_a_server_that_stands_still_is_given_up_on(series, server, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_MS", 200)
    server.popen.send_signal(signal.SIGSTOP)
    try:
        # It returns once every thread has stopped.
        os.waitpid(server.popen.pid, os.WUNTRACED)
        with pytest.raises(UserError, match=r"no answer in 0\.2 s\. Choose a shorter span"):
            series.senders(0)
    finally:
        server.popen.send_signal(signal.SIGCONT)


def test_a_refused_login_and_a_dead_server_say_what_to_do(start, tmp_path):
    server = start(InfluxDB(tmp_path, "auth-enabled = true"))
    server.query("CREATE USER boss WITH PASSWORD 'b' WITH ALL PRIVILEGES")
    for statement in ("CREATE DATABASE d", "CREATE USER w WITH PASSWORD 'secret'"):
        server.query(statement, u="boss", p="b")

    def senders(login):
        return Series(influx_address(server.url.replace("//", f"//{login}@")), "d").senders(0)

    for login in ("w:secret", "boss:secret"):
        with pytest.raises(UserError, match="Give a login that may read") as refusal:
            senders(login)
        assert "secret" not in str(refusal.value)
    server.query("GRANT READ ON d TO w", u="boss", p="b")
    assert senders("w:secret") == {}
    server.kill()
    with pytest.raises(UserError, match=r"cannot be reached\. Check that it is running"):
        senders("w:secret")


def test_every_query_in_the_manual_finds_something(series, server, tmp_path, monkeypatch):
    now_ns = time.time_ns()
    monkeypatch.setattr(entries, "EPOCH_NS", now_ns - HOUR - 300 * SECOND)
    game = entries.Written("table-1").open()
    game.sensed(1, check("game", 0.3))
    game.call(5, GoalCall(end="west", sensed=True), Goal("west", 0, 4.5))
    game.call(11, Overrun(by="home", review=game.alert(10, "west")))
    game.call(21, Dismiss(review=game.alert(20, "east")))
    game.sensed(30, Fault(17, 0, "stuck"))
    ticks = [second(now_ns - (5 - n) * 60 * SECOND, "table-1", lost=n) for n in range(5)]
    write(series, points_of(game, tmp_path) + [point for tick in ticks for point in tick])

    manual = (Path(__file__).parents[2] / "docs/mqtt-and-influxdb.md").read_text()
    blocks = "\n".join(re.findall(r"```sql\n(.*?)```", manual, re.S))
    queries = re.findall(r"^(?:SELECT|SHOW).*(?:\n  .*)*", blocks, re.M)
    assert len(queries) >= 12
    grafana = {"$timeFilter": "time > now() - 1h", "$__interval": "1m", "$table": "table-1"}
    for query in queries:
        for variable, value in grafana.items():
            query = query.replace(variable, value)
        rows = server.query(query, series.database)
        assert any(value for row in rows for key, value in row.items() if key != "time"), query
