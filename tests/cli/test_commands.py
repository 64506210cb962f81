"""Starting and stopping."""

import socket

import psutil
import pytest

from rinkside_simulator.kits import TWO_BEAMS, kit
from tests.support.play import Play, write_table
from tests.support.processes import eventually, free_port, listening, run


def night(rinkside, command="run", *words):
    port = free_port()
    process = rinkside(command, "--port", port, "--host", "127.0.0.1", *words).says("Ctrl-C stops")
    return process, port, psutil.Process(process.popen.pid).children(recursive=True)


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_ctrl_c_stops_every_process(rinkside):
    demo, port, parts = night(rinkside, "demo")
    assert len(parts) == 7
    assert (demo.ctrl_c(), alive(parts), listening(port)) == (0, [], False)
    assert "Traceback" not in demo.output


def test_no_part_outlives_a_killed_supervisor(rinkside):
    process, _, parts = night(rinkside)
    process.popen.kill()
    assert eventually(lambda: not alive(parts))


def test_parts_that_die_are_started_again(rinkside, tmp_path):
    process, port, parts = night(rinkside)
    run("call", "table-1", "open", "A", "B", "--data", tmp_path / "data")
    for part in parts:
        part.kill()
    eventually(lambda: process.output.count("Starting it again") == len(parts))
    assert eventually(
        lambda: "A 0–0 B" in run("call", "table-1", "go", "--data", tmp_path / "data").stdout
    )
    assert listening(port)


def test_the_demo_writes_to_its_own_database(rinkside, mosquitto, influx):
    night(rinkside, "demo", "--broker", mosquitto.url, "--influx", influx.url)
    goals = eventually(lambda: influx.query("SELECT * FROM goal", "rinkside_demo"), 120)
    assert goals[0]["source"] == "simulator"
    assert influx.query("SHOW DATABASES") == [{"name": "rinkside_demo"}]


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("demo", "--port", port, "--data", tmp_path / "data")
    assert result.returncode == 1
    assert result.stderr.startswith(f"rinkside: Port {port} is already in use")
    assert not (tmp_path / "data").exists()


def test_two_hubs_cannot_share_a_data_folder(rinkside, tmp_path):
    night(rinkside)
    result = run("run", "--port", free_port(), "--host", "127.0.0.1", "--data", tmp_path / "data")
    assert "Another rinkside hub is using" in result.stderr


def test_a_table_that_cannot_start_stops_the_night_with_its_reason(rinkside, tmp_path):
    table = write_table(tmp_path / "t.toml", kit("t", TWO_BEAMS))
    table.write_text('chip = "no-such-chip"\n' + table.read_text())
    process = rinkside("run", "--table", table, "--port", free_port(), "--host", "127.0.0.1")
    assert process.popen.wait(30) == 1
    assert "t.toml, line 1: this table has pins" in process.output
    assert "Traceback" not in process.output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("edge --table none.toml --broker {broker}", "none.toml: cannot be read"),
        ("edge --table {table} --broker http://x", "--broker needs a URL"),
        ("edge --table {table} --broker {broker} --replay {table}", "no header"),
        ("edge --table {table} --broker {broker} --replay {trace} --speed 0", "--speed"),
        ("ingest --broker {broker} --influx http://x:port", "--influx needs a URL"),
        ("run --table {table} --table {table}", 'has the id "t" too'),
        ("call t gaol east", '"gaol" is not a call. Did you mean "goal"?'),
        ("call t go", "No `rinkside run` is using"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(tmp_path, words, message):
    table, trace = Play(kit("t", TWO_BEAMS)).files(tmp_path)
    words = words.format(table=table, trace=trace, broker=f"mqtt://127.0.0.1:{free_port()}")
    result = run(*words.split(), "--data", tmp_path / "data")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
    assert not (tmp_path / "data").exists()
