"""The whole `rinkside replay` process, from its start to its last line of output."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.kernel import EDGES, gpiozero_edges_per_s
from benchmarks.load import TABLE, busy_parts
from benchmarks.report import median_seconds, row
from rinkside_core.records import joined
from rinkside_simulator.rods import Rods
from tests.support import processes
from tests.support.play import write_csv, write_table, write_vcd

CAPTURES = Path(__file__).parents[2] / "shared" / "data"
MOUSE = """id = "mouse"
[[rod]]
end = "west"
figure = "goaler"
slide = { a = "XA", b = "XB" }
spin = { a = "YA", b = "YB" }
"""


def counts_of(trace, table):
    result = processes.run("replay", trace, "--table", table, "--json")
    return json.loads(result.stdout.splitlines()[-1])["counts"]


def peak_mb(trace, table):
    command = [processes.RINKSIDE, "replay", trace, "--table", table]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    return peak / 1e6


def run(folder):
    table = write_table(folder / "table.toml", TABLE)
    gpiozero_s = EDGES / gpiozero_edges_per_s()
    row("gpiozero's decoding alone, scaled to 4 M edges", f"{gpiozero_s:.1f} s")
    for write, kind, edges in (
        (write_csv, "csv", 4000),
        (write_csv, "csv", EDGES),
        (write_csv, "csv", 10 * EDGES),
        (write_vcd, "vcd", EDGES),
    ):
        rods = Rods(TABLE, np.random.default_rng(1))
        parts = busy_parts(rods, edges)
        trace = write(folder / f"trace.{kind}", TABLE, parts if kind == "csv" else joined([*parts]))
        assert counts_of(trace, table) == rods.counts
        seconds = median_seconds(lambda trace=trace: counts_of(trace, table), 3)
        what = f"replay, {edges:,} edges of {kind.upper()}"
        figure = f"{seconds:.2f} s, {peak_mb(trace, table):.0f} MB"
        ratio = gpiozero_s / seconds
        if edges != EDGES:
            row(what, figure)
        elif kind == "csv":
            row(what, f"{figure}; {ratio:.1f}×", "≥ 10×", ratio >= 10)
        else:
            row(what, f"{figure}; {ratio:.1f}×")
    table.write_text(MOUSE)
    for name, slide, spin in (("fast", -128, -88), ("left_right", 29, 22)):
        capture = CAPTURES / f"quadrature_adns2051_{name}.csv"
        if capture.exists():
            found = counts_of(capture, table)["west.goaler"]
            row(capture.name, str(found), "exact", found == {"slide": slide, "spin": spin})
        else:
            row(capture.name, "not here")
