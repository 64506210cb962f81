"""Overruns and telemetry, over Mosquitto into InfluxDB."""

import threading
from contextlib import closing, contextmanager

import pytest
from msgspec.structs import replace

from rinkside_core.calls import Dismiss, Overrun, Undo
from rinkside_core.events import Fault
from rinkside_core.messages import Health, Offer, RodMotion, Telemetry, encode
from rinkside_core.units import SECOND
from rinkside_ingest import telemetry
from rinkside_ingest.influx import Influx
from rinkside_ingest.service import run_ingest
from rinkside_ingest.telemetry import MAX_WAITING, TelemetryWriter
from rinkside_plumbing.address import broker_address, influx_address
from rinkside_plumbing.mqtt import Link
from tests.support.entries import EPOCH_NS, Written
from tests.support.processes import eventually
from tests.support.servers import Listener


def second(n):
    rods = {"west.goaler": RodMotion(12.5, None, 0.0), "east.centre": RodMotion(0.0, 1.5, None)}
    return Telemetry(
        table="t",
        wall_ns=EPOCH_NS + n * SECOND,
        source="sensor",
        game=None,
        rods=rods | {"made.up": RodMotion(1.0, 1.0, 1.0)},
        health=Health(edges=n, faults=(Fault("west.centre", 0, "silent"),)),
        cpu=0.02,
    )


@pytest.fixture
def table(mosquitto, influx, start, tmp_path, monkeypatch):
    """A client that speaks for a table, to an ingest that is listening."""

    @contextmanager
    def ingest():
        stop, link = threading.Event(), Link(broker_address(mosquitto.url), "ingest")
        arguments = (link, influx_address(influx.url), "rinkside", tmp_path, bool, stop.is_set)
        (thread := threading.Thread(target=run_ingest, args=arguments)).start()
        yield
        stop.set()
        thread.join()

    monkeypatch.setattr(telemetry, "FLUSH_S", 0.05)
    start(ingest())
    client, offer = start(Listener(mosquitto.port)), Offer(table="t", number=1, journals={})
    eventually(lambda: client.publish("rinkside/t/offer", encode(offer)) or client.heard("held"))
    return client


def test_an_overrun_is_one_point_that_follows_the_verdict(table, influx):
    game = Written().open()

    def shows(*expected):
        for entry in game.entries:
            table.publish("rinkside/t/events", entry.encode())
        query = 'SELECT source, "end", basis, confidence, verdict, voided FROM possession'
        eventually(lambda: [tuple(p.values())[1:] for p in influx.query(query)] == list(expected))

    alert, sensed = game.alert(10, "east", 0.9), ("sensor", "east", "rods", 0.9)
    shows((*sensed, "none", False))
    accepted = game.call(11, Overrun(by="away", review=alert))
    shows((*sensed, "accepted", False))
    game.call(12, Undo(of=accepted))
    shows((*sensed, "accepted", True))
    game.call(13, Dismiss(review=alert))
    game.call(20, Overrun(by="home"))
    shows((*sensed, "dismissed", True), ("referee", "west", "referee", 1, "applied", False))


def test_telemetry_is_stored_and_brings_back_a_dropped_database_with_its_overruns(table, influx):
    game = Written()
    game.alert(0, "west")
    table.publish("rinkside/t/events", game.entries[0].encode())
    eventually(lambda: influx.query("SELECT * FROM possession"))
    influx.query("DROP DATABASE rinkside")
    table.publish("rinkside/t/telemetry", b"{")
    table.publish("rinkside/t/telemetry", encode(replace(second(0), health=Health(edges=2**63))))
    table.publish("rinkside/t/telemetry", encode(second(1)))
    [health] = eventually(lambda: influx.query("SELECT * FROM health"))
    assert health.items() >= {"table": "t", "cpu": 0.02, "edges": 1, "faults": 1}.items()
    query = f"SELECT rod, slide_mm, turns, place FROM rod WHERE time > {EPOCH_NS}"
    eventually(lambda: len(influx.query(query)) == 2)
    assert {tuple(point.values())[1:] for point in influx.query(query)} == {
        ("west.goaler", 12.5, None, 0),
        ("east.centre", 0, 1.5, None),
    }
    eventually(lambda: influx.query("SELECT * FROM possession"))


def test_while_influxdb_is_down_only_the_latest_telemetry_waits(influx, start):
    influx.query("CREATE DATABASE rinkside")
    influx.kill()
    writer = TelemetryWriter(start(closing(Influx(influx_address(influx.url), "rinkside"))), bool)
    writer.hear(second(0))
    writer.flush()
    for n in range(1, 2 * MAX_WAITING + 1):
        writer.hear(second(n))
    start(influx)
    writer.flush()
    kept = [point["edges"] for point in influx.query("SELECT edges FROM health")]
    assert kept == [0, *range(MAX_WAITING + 1, 2 * MAX_WAITING + 1)]
