"""Whole commands on simulated seasons of three sizes, beside plain pandas."""

import csv
import json
import os
import pty
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import date, timedelta
from random import Random

import xlsxwriter

from benchmarks.report import METER, row
from tests.support.processes import RINKSIDE

SIZES, PLAYERS, DATES, RUNS = (1_000, 10_000, 100_000), 200, 280, 3
PANDAS_IMPORT = """
import sqlite3, sys, pandas
pandas.read_csv(sys.argv[1]).to_sql("games", sqlite3.connect(sys.argv[2]), if_exists="replace")
"""
PANDAS_EXPORT = """
import sqlite3, sys, pandas
games = pandas.read_sql("SELECT * FROM games", sqlite3.connect(sys.argv[1]), index_col="index")
(games.to_csv if sys.argv[2].endswith(".csv") else games.to_excel)(sys.argv[2], index=False)
"""
PANDAS_TABLE = """
import sqlite3, sys, pandas
games = pandas.read_sql("SELECT * FROM games", sqlite3.connect(sys.argv[1]))
sides = pandas.concat(
    pandas.DataFrame({"player": games[a], "gf": games[f"{a}_goals"], "ga": games[f"{b}_goals"]})
    for a, b in (("home", "away"), ("away", "home"))
)
sides["points"] = 2 * (sides.gf > sides.ga) + (sides.gf == sides.ga)
print(sides.groupby("player").sum().sort_values("points", ascending=False).points.to_json())
"""


def run(folder):
    seconds = {size: measure(folder / str(size), size) for size in SIZES}
    for what, large in seconds[100_000].items():
        times = large / seconds[10_000][what]
        row(f"{what}: 100,000 games against 10,000", f"{times:.1f} ×", "≤ 10 ×", times <= 10)


def measure(folder, size):
    folder.mkdir()
    write(folder, games(size))
    seconds, largest = {}, size == SIZES[-1]

    def league(what, limit_s, *words, fresh=False):
        def command(n):
            data = folder / (f"{what}-{n}" if fresh else "import CSV-0")
            return [RINKSIDE, "league", *words, "--season", "S", "--data", data]

        wall_s, output, shown = report(f"{size:,} games: {what}", command, largest and limit_s)
        seconds[what] = wall_s
        return output, shown

    _, shown = league("import CSV", 10, "import", folder / "games.csv", fresh=True)
    league("import xlsx", 10, "import", folder / "games.xlsx", fresh=True)
    assert "Added no results" in league("import again", 10, "import", folder / "games.csv")[0]
    ours, _ = league("standings", 1, "standings", "--json")
    if largest:
        row(
            "a progress bar on a terminal", f"{shown.count(b'%')} drawings", "", b"Storing" in shown
        )
        league_out = [
            RINKSIDE,
            "league",
            "export",
            "--season",
            "S",
            "--data",
            folder / "import CSV-0",
        ]
        for name in ("out.csv", "out.xlsx"):
            report(f"{size:,} games: export {name}", lambda _, n=name: [*league_out, folder / n])
    python, stored = [sys.executable, "-c"], folder / "pandas.sqlite"
    importing = [*python, PANDAS_IMPORT, folder / "games.csv", stored]
    report("  pandas read_csv and to_sql, unchecked", lambda _: importing)
    for name in ("pandas.csv", "pandas.xlsx") if largest else ():
        exporting = [*python, PANDAS_EXPORT, stored, folder / name]
        report(f"  export {name}, results alone", lambda _, words=exporting: words)
    _, theirs, _ = report(
        "  pandas groupby, no tiebreakers", lambda _: [*python, PANDAS_TABLE, stored]
    )
    assert {line["player"]: line["points"] for line in json.loads(ours)} == json.loads(theirs)
    return seconds


def report(what, command, limit_s=None):
    """The run with the median time."""
    wall_s, cpu_s, mb, output, shown = sorted(timed(command(n)) for n in range(RUNS))[RUNS // 2]
    target = (f"≤ {limit_s} s", wall_s <= limit_s) if limit_s else ()
    row(what, f"{wall_s:.2f} s, CPU {cpu_s:.2f} s, {mb} MB", *target)
    return wall_s, output, shown


def timed(command):
    """With a terminal for its errors, so that the progress bar is drawn."""
    screen, terminal = pty.openpty()
    shown = bytearray()

    def watch():
        with suppress(OSError):
            while drawn := os.read(screen, 1 << 16):
                shown.extend(drawn)

    (watcher := threading.Thread(target=watch)).start()
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", METER, *command],
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        env=os.environ | {"TERM": "xterm"},
    )
    wall_s = time.perf_counter() - start
    os.close(terminal)
    watcher.join()
    os.close(screen)
    assert done.returncode == 0, shown.decode()
    output, cpu_s, mb = done.stdout.rsplit(" ", 2)
    return wall_s, float(cpu_s), int(mb), output, bytes(shown)


def games(size):
    chance, names = Random(size), [f"Hráč {n} (simulated)" for n in range(PLAYERS)]
    days = (date(2000, 1, 7) + timedelta(weeks=n * DATES // size) for n in range(size))
    return [(day, *chance.sample(names, 2), *chance.choices(range(8), k=2)) for day in days]


def write(folder, played):
    rows = [("date", "home", "away", "home_goals", "away_goals"), *played]
    with (folder / "games.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    with xlsxwriter.Workbook(folder / "games.xlsx", {"default_date_format": "d.m.yyyy"}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(rows):
            sheet.write_row(number, 0, cells)
