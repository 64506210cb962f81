"""No command loads a heavy library that it has no use for: a Pi pays for each at every start."""

import re
import subprocess
import sys

from typer.main import get_command

from rinkside_cli.main import app
from tests.support.commands import SMALL, every_command
from tests.support.processes import Rinkside

# Evalica, which fits the ratings, brings pandas, and pandas brings pyarrow.
HUB = "amqtt paho numpy streamlit uvicorn jinja2 segno scipy evalica pandas pyarrow"
USES = {
    "--help": "",
    "replay, CSV": "numpy pyarrow",
    "replay, VCD": "numpy pyarrow vcd",
    "record, with no chip": "numpy gpiod",
    "game": "",
    "level": "numpy",
    "league import, CSV": "",
    "league import, workbook": "",
    "league take-back": "",
    "league standings": "",
    "league plan": "",
    "league export, CSV": "",
    "league export, workbook": "xlsxwriter",
    "league publish": "jinja2",
    "backup": "",
    "rebuild": "influxdb_client numpy",
    "restore": "",
    "run": HUB,
    "call": "paho",
    "join": "segno",
    "doctor": "paho",
    "edge": "paho numpy",
    "ingest": "paho",
    "demo": f"{HUB} pymunk",
}
HEAVY = {*" ".join(USES.values()).split(), "altair", "gpiozero", "pydantic", "rich"}


def test_each_command_loads_only_the_heavy_libraries_that_it_uses(
    tmp_path, influx, start, monkeypatch
):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    unused = {}
    for command in every_command(tmp_path, SMALL, influx.url):
        process = start(Rinkside(tmp_path, *command.line))
        if command.ready:
            process.says(command.ready)
        else:
            assert process.popen.wait(60) == command.status, process.output[-500:]
        loaded = set(re.findall(r"^import time:.*\| +(\w+)$", process.output, re.MULTILINE))
        assert "rinkside_cli" in loaded
        unused[command.name] = loaded & HEAVY - set(USES[command.name].split())
    assert unused == {name: set() for name in USES}


def test_the_scoreboard_does_not_wait_for_the_ratings_libraries():
    program = "import sys, rinkside_dashboard.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "streamlit" in loaded
    assert not {"evalica", "pandas", "scipy.stats"}.intersection(loaded)


def test_no_command_is_left_out():
    commands = get_command(app).commands
    league = {f"league {name}" for name in commands["league"].commands}
    assert {name.partition(",")[0] for name in USES} == {*commands, *league, "--help"} - {"league"}
