"""The product's table process, reading 100,000 edges a second from pipes that stand in for Linux.

`python -m benchmarks.loaded_table BROKER FOLDER`
"""

import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.load import EDGES_PER_S, TABLE
from rinkside_cli.process import run_alone
from rinkside_cli.tables import run_table
from rinkside_core.records import edge_ids, joined, make_records, split
from rinkside_core.sensors.gates import Gate
from rinkside_core.table import ENDS, Detection
from rinkside_core.units import MS, SECOND
from rinkside_edge.panel import Panel
from rinkside_edge.sources.gpio import QUEUE_EDGES, GpioSource
from rinkside_plumbing.address import broker_address
from rinkside_plumbing.mqtt import Link
from rinkside_simulator.rods import Rods
from tests.support.chip import Chip

# A short hold, to time hundreds of goals in a minute.
HOLD_NS = 100 * MS
LAP_NS = 2 * SECOND
GOALS_A_LAP = 8
CATCH_UP = 100


def lap(table):
    """Two seconds of edges that end as they began, so that they can be sent again and again."""
    rods = Rods(table, np.random.default_rng(1)).move(0, LAP_NS // 2, EDGES_PER_S)
    back = make_records(LAP_NS - rods["t_ns"], rods["offset"], 3 - rods["id"])
    parts, offsets = [rods, back], table.offsets()
    for n in range(GOALS_A_LAP):
        start_ns = n * LAP_NS // GOALS_A_LAP + n * 7 * MS
        for name, *times_us in (("G", 0, 8000), ("A", 2833, 10833), ("N1", 8667, 150_000)):
            offset = offsets[f"{ENDS[n % 2]}.{name}"]
            parts.append(
                make_records(start_ns + np.array(times_us) * 1000, offset, edge_ids([0, 1]))
            )
        for name, after_us in (("outer", 0), ("inner", 4000)):
            t_ns = start_ns + 200 * MS + np.array([after_us, after_us + 8000]) * 1000
            parts.append(make_records(t_ns, offsets[f"{ENDS[n % 2]}.{name}"], edge_ids([0, 1])))
    return joined(parts)


def be_linux(requests, table):
    """Queue each edge as its time comes. What does not fit in 1,024 is dropped."""
    laps = [request.numbered(lap(table)) for request in requests]
    edges_of_line = [np.bincount(each["offset"])[each["offset"]].astype(np.uint32) for each in laps]
    start_ns = time.monotonic_ns() + SECOND
    for each in laps:
        each["t_ns"] += start_ns
    while True:
        rest = list(laps)
        while any(map(len, rest)):
            time.sleep(0.0004)
            for n, request in enumerate(requests):
                due, rest[n] = split(rest[n], time.monotonic_ns())
                # Interrupts come one at a time. If this stand-in was itself held up, its burst
                # is no fault of the table's, so it catches up at twice the rate and no faster.
                if len(due) > CATCH_UP:
                    due, rest[n] = due[:CATCH_UP], laps[n][-len(rest[n]) - len(due) + CATCH_UP :]
                request.send(due[: max(0, QUEUE_EDGES - request.queued())])
        for each, edges in zip(laps, edges_of_line, strict=True):
            each["t_ns"] += LAP_NS
            each["seqno"] += len(each)
            each["line_seqno"] += edges


def main(broker, folder):
    gates = tuple(Gate(end, f"{end}.outer", f"{end}.inner", f"{end}.high") for end in ENDS)
    table = replace(TABLE, gates=gates, detection=Detection(hold_ms=HOLD_NS // MS, rearm_ms=100))
    chip = Chip(levels=[1] * len(table.beams) + [0] * 48 + [1] * 6)
    with ExitStack() as stack:
        source = GpioSource(chip, table, table.offsets(), stack)
        if not os.fork():
            be_linux(chip.requests, table)
        link = Link(broker_address(broker), "table")
        run_alone(
            lambda life: run_table(table, source, "sensor", Panel(), link, Path(folder), life)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
