"""Table, broker, ingest and InfluxDB, as real processes."""

import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from rinkside_simulator.kits import TWO_BEAMS, kit
from tests.support.play import Play, write_table
from tests.support.processes import eventually, run
from tests.support.servers import InfluxDB, Listener, LockedMosquitto

GOAL = {
    "v": 1,
    "table": "t",
    "journal": "j",
    "seq": 1,
    "wall_ns": 10**18,
    "source": "sensor",
    "event": "goal",
    "end": "west",
    "t_ns": 5,
}


@pytest.fixture
def replay(rinkside, tmp_path):
    def launch(broker, goals):
        play = Play(kit("t", TWO_BEAMS))
        for n in range(goals):
            play.goal(1 + 3 * n, mps=2)
        table, trace = play.files(tmp_path)
        return rinkside(
            "edge",
            "--table",
            table,
            "--broker",
            broker.url,
            "--replay",
            trace,
            "--speed",
            10 * goals,
        )

    return launch


@pytest.fixture
def table(rinkside, tmp_path):
    path = write_table(tmp_path / "bare.toml", kit("t", ()))
    return lambda broker: rinkside("edge", "--table", path, "--broker", broker.url).says(
        "is running"
    )


def stored(path, kind="goal"):
    """Entries in an archive or a journal."""
    if not path.exists():
        return 0
    with closing(sqlite3.connect(path)) as database:
        try:
            query = "SELECT count(*) FROM entries WHERE CAST(payload AS TEXT) ->> 'event' = ?"
            return database.execute(query, [kind]).fetchone()[0]
        except sqlite3.OperationalError:
            return 0


def call(broker, *words):
    result = run("call", "t", *words, "--broker", broker.url)
    return result.stdout + result.stderr


def test_a_replayed_goal_reaches_mqtt_the_archive_and_influxdb(
    broker, influx, rinkside, replay, start, tmp_path
):
    listener = start(Listener(broker.port))
    rinkside("ingest", "--broker", broker.url, "--influx", influx.url)
    edge = replay(broker, goals=2)
    eventually(lambda: len(listener.heard("/t/events")) == 3)
    assert [(e["event"], e.get("t_ns")) for e in listener.heard("/t/events")] == [
        ("goal", 10**9),
        ("goal", 4 * 10**9),
        ("rods", None),
    ]
    eventually(lambda: len(influx.query("SELECT * FROM goal")) == 2)
    point = influx.query("SELECT * FROM goal")[0]
    assert (
        point.items()
        >= {
            "table": "t",
            "source": "replay",
            "end": "west",
            "speed_mps": 2,
            "voided": False,
        }.items()
    )
    assert stored(tmp_path / "data/archive.sqlite") == 2
    assert edge.popen.poll() is None
    assert edge.ctrl_c() == 0


def test_a_replayed_overrun_reaches_mqtt_and_influxdb_once(
    mosquitto, influx, rinkside, start, tmp_path
):
    table, trace = tmp_path / "table.toml", tmp_path / "trace.csv"
    table.write_text('id = "t"\npossession_buttons = { west = 5, east = 6 }')
    trace.write_text(f"t_ns,line,level\n0,5,1\n0,6,1\n{10**9},6,0\n{6 * 10**9},6,1\n")
    listener = start(Listener(mosquitto.port))
    rinkside("ingest", "--broker", mosquitto.url, "--influx", influx.url)
    rinkside("edge", "--table", table, "--broker", mosquitto.url, "--replay", trace, "--speed", 20)
    eventually(lambda: stored(tmp_path / "data/archive.sqlite", "rods"))
    eventually(lambda: len(listener.heard("/t/events")) == 2)
    assert [e["event"] for e in listener.heard("/t/events")] == ["possession", "rods"]
    [point] = eventually(lambda: influx.query("SELECT * FROM possession"))
    tags = {"table": "t", "source": "replay", "end": "east"}
    assert point.items() >= (tags | {"confidence": 1, "verdict": "none", "voided": False}).items()


def test_1500_goals_made_with_ingest_away_are_refilled_once(broker, rinkside, replay, tmp_path):
    replay(broker, goals=1500)
    eventually(lambda: stored(tmp_path / "data/tables/t/journal.sqlite", "rods"))
    rinkside("ingest", "--broker", broker.url)
    eventually(lambda: stored(tmp_path / "data/archive.sqlite", "rods"))
    assert eventually(lambda: stored(tmp_path / "data/archive.sqlite") == 1500)


def test_goals_made_in_an_outage_survive_a_kill_of_the_table(
    broker, rinkside, replay, table, start, tmp_path
):
    ingest = rinkside("ingest", "--broker", broker.url).says("Storing")
    broker.kill()
    edge = replay(broker, goals=3)
    eventually(lambda: stored(tmp_path / "data/tables/t/journal.sqlite") == 3)
    edge.kill()
    start(broker)
    table(broker)
    eventually(lambda: stored(tmp_path / "data/archive.sqlite") == 3)
    assert "Traceback" not in ingest.output


def test_a_hub_that_lost_its_data_refills_and_influxdb_gets_no_doubles(
    mosquitto, influx, rinkside, replay, table, tmp_path
):
    words = ("ingest", "--broker", mosquitto.url, "--influx", influx.url)
    ingest, edge = rinkside(*words, data="hub"), replay(mosquitto, goals=3)
    eventually(lambda: len(influx.query("SELECT * FROM goal")) == 3)
    edge.kill()
    table(mosquitto)
    call(mosquitto, "open")
    eventually(lambda: stored(tmp_path / "hub/archive.sqlite", "call"))
    ingest.kill()
    shutil.rmtree(tmp_path / "hub")
    rinkside(*words, data="hub")
    eventually(lambda: stored(tmp_path / "hub/archive.sqlite") == 3)
    call(mosquitto, "goal", "east")
    eventually(lambda: influx.query("SELECT * FROM goal WHERE source = 'referee'"))
    assert len(influx.query("SELECT * FROM goal")) == 4


def test_influxdb_catches_up_after_an_outage_and_is_rebuilt_when_dropped(
    mosquitto, influx, rinkside, replay, start, tmp_path
):
    influx.kill()
    ingest = rinkside("ingest", "--broker", mosquitto.url, "--influx", influx.url)
    replay(mosquitto, goals=3)
    eventually(lambda: stored(tmp_path / "data/archive.sqlite") == 3)
    ingest.says("cannot be reached")
    start(influx)
    eventually(lambda: len(influx.query("SELECT * FROM goal")) == 3)
    influx.query("DROP DATABASE rinkside")
    start(Listener(mosquitto.port)).publish("rinkside/t/events", GOAL)
    assert eventually(lambda: len(influx.query("SELECT * FROM goal")) == 4)


def test_an_undone_goals_point_is_rewritten_as_voided(mosquitto, influx, rinkside, table):
    rinkside("ingest", "--broker", mosquitto.url, "--influx", influx.url)
    table(mosquitto)
    call(mosquitto, "open", "A", "B")
    assert "A 1–0 B" in call(mosquitto, "goal", "east")
    [point] = eventually(lambda: influx.query("SELECT * FROM goal"))
    assert (point["source"], point["voided"]) == ("referee", False)
    assert "A 0–0 B" in call(mosquitto, "undo")
    eventually(lambda: influx.query("SELECT * FROM goal") == [point | {"voided": True}])


def test_after_malformed_messages_the_next_goal_arrives(broker, rinkside, table, start, tmp_path):
    ingest, edge = rinkside("ingest", "--broker", broker.url), table(broker)
    listener = start(Listener(broker.port, "rinkside/t/held"))
    eventually(lambda: listener.heard("held"))
    causes = {
        "it is empty": b"",
        "malformed": b"\xff\xfe",
        "got `array`": [1],
        "`$.end`": GOAL | {"end": "north"},
        "`$.seq`": GOAL | {"seq": 2**64},
        "version 9": GOAL | {"v": 9},
        "another table": GOAL | {"table": "u"},
        "the limit is": b" " * 300_000,
        "recursion": b'{"v": 1, "x": ' + b"[" * 100_000,
    }
    for cause, payload in causes.items():
        for name in ("events", "offer", "held", "command"):
            listener.publish(f"rinkside/t/{name}", payload)
        ingest.says(cause)
    call(broker, "open")
    assert "1–0" in call(broker, "goal", "east")
    eventually(lambda: stored(tmp_path / "data/archive.sqlite", "call") == 2)
    assert stored(tmp_path / "data/archive.sqlite") == 0
    assert "Traceback" not in ingest.output + edge.output


def test_a_killed_table_comes_back_paused_with_its_score(mosquitto, table, start):
    listener, edge = start(Listener(mosquitto.port)), table(mosquitto)
    for words in (["open"], ["go"], ["goal", "west"]):
        call(mosquitto, *words)
    eventually(lambda: listener.heard("live")[-1]["game"]["clock_s"] < 177)
    edge.kill()
    before = listener.heard("live")[-1]
    table(mosquitto)
    eventually(lambda: listener.heard("live")[-1]["journal"] != before["journal"])
    game = listener.heard("live")[-1]["game"]
    assert (game["score"], game["running"]) == ([0, 1], False)
    assert game["clock_s"] == pytest.approx(before["game"]["clock_s"], abs=1.5)


def test_a_command_counts_once_and_only_in_its_time_and_game(mosquitto, table, start):
    listener = start(Listener(mosquitto.port))
    table(mosquitto)
    call(mosquitto, "open")
    live = eventually(lambda: [live for live in listener.heard("live") if live["game"]])[-1]
    good = {
        "v": 1,
        "table": "t",
        "journal": live["journal"],
        "game_id": live["game_id"],
        "expires_ns": 2**62,
    }

    def refused(call_id, **changes):
        goal, count = {"call": "goal", "end": "east", "id": call_id}, len(listener.heard("reply"))
        listener.publish("rinkside/t/command", good | {"call": goal} | changes)
        return eventually(
            lambda: [r for r in listener.heard("reply")[count:] if r["id"] == call_id]
        )[0]["refused"]

    assert refused("a") is None
    assert refused("a") is None
    assert "already counted" in refused("twice")
    time.sleep(1.1)
    assert "already counted" in refused("twice")
    assert "too long" in refused("b", expires_ns=0)
    assert "too long" in refused("c", journal="an-earlier-start")
    assert "no such game" in refused("d", game_id="other")
    assert "another game" in refused("e", game_id=None)
    assert "Home 1–0 Away" in call(mosquitto, "go")
    assert "in progress" in call(mosquitto, "open")


def test_live_state_is_unsaved_until_the_journal_has_it(mosquitto, table, start, tmp_path):
    listener = start(Listener(mosquitto.port))
    table(mosquitto)
    with closing(sqlite3.connect(tmp_path / "data/tables/t/journal.sqlite")) as slow_card:
        slow_card.execute("BEGIN IMMEDIATE")
        assert "not confirmed" in call(mosquitto, "open")
        live = listener.heard("live")[-1]
        assert (bool(live["game"]), live["saved"], listener.heard("events")) == (True, False, [])
    eventually(lambda: listener.heard("live")[-1]["saved"] and listener.heard("events"))


def test_commands_work_after_the_broker_restarts(broker, table, start):
    edge = table(broker)
    call(broker, "open")
    broker.kill()
    time.sleep(0.2)
    start(broker)
    edge.says("Connected to the broker")
    assert "Saved" in call(broker, "go")


def test_logins_work_and_stay_out_of_the_log(start, rinkside, replay, tmp_path):
    def login(url, password):
        return url.replace("//", f"//league:{password}@")

    influx = start(InfluxDB(tmp_path / "influxdb", "auth-enabled = true"))
    influx.query("CREATE USER league WITH PASSWORD 'p@ss' WITH ALL PRIVILEGES")
    broker = start(LockedMosquitto(tmp_path / "broker", "league:p@ss"))
    wrong = rinkside(
        "ingest", "--broker", login(broker.url, "guess"), "--influx", login(influx.url, "guess")
    )
    wrong.says("Not authorized").says("401").kill()
    broker.url = login(broker.url, "p%40ss")
    right = rinkside("ingest", "--broker", broker.url, "--influx", login(influx.url, "p%40ss"))
    replay(broker, goals=1)
    eventually(lambda: influx.query("SELECT * FROM goal", u="league", p="p@ss"))
    assert not {"guess", "p@ss", "p%40ss"} & set(
        re.split(r"[:/ ]|@127", wrong.output + right.output)
    )
