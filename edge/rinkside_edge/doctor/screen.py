"""Keeps the test's edges from the detectors, which see the beams only before it and after it."""

from collections.abc import Mapping

import numpy as np

from rinkside_core.records import FALLING, READ_LOW, Records, joined, make_records
from rinkside_core.table import Table
from rinkside_core.units import US
from rinkside_core.wiring import Line
from rinkside_edge._kernel import BLOCKED, CLEAR, NOISY, Kernel
from rinkside_edge.doctor.bench import Bench, Change
from rinkside_edge.sources.base import Batch

OFFSETS = 256
# Far more than a step needs. A chattering beam must not fill the memory.
MOST_CHANGES = 2000


class Screen:
    def __init__(self, table: Table, offsets: Mapping[Line, int]) -> None:
        self._table, self._offsets = table, offsets
        self._lines = {offset: line for line, offset in offsets.items()}
        self._switches = [offsets[line] for line in table.switches()]
        self._withheld = np.zeros(OFFSETS, np.uint32)
        self._used = False
        self._kernel = Kernel(0)

    def lower(self, bench: Bench) -> None:
        self._used, self._kernel = True, Kernel(self._table.detection.glitch_us * US)
        for offset in self._switches:
            # So that BLOCKED is a high level, whatever the table file says.
            self._kernel.add_beam(offset, 1, 0)
        self._kernel.feed(self._levels(bench, bench.now_ns), bench.now_ns)

    def catch(self, batch: Batch, bench: Bench) -> Batch:
        """The rods' records go through, which zeroes them."""
        records, until_ns = batch
        hidden = np.isin(records["offset"], self._switches)
        for t_ns, offset, kind, _, _ in sorted(self._kernel.feed(records[hidden], until_ns)):
            line = self._lines[offset]
            if kind == NOISY:
                bench.noisy.add(line)
            elif kind in (BLOCKED, CLEAR):
                bench.levels[line] = int(kind == BLOCKED)
                if len(bench.changes) < MOST_CHANGES:
                    bench.changes.append(Change(t_ns, line, bench.levels[line]))
        edges = records["id"] <= FALLING
        bench.edged |= {self._lines[offset] for offset in set(records["offset"][edges].tolist())}
        np.add.at(self._withheld, records["offset"][edges & hidden], 1)
        return Batch(joined([records[~hidden]]), until_ns)

    def lift(self, batch: Batch, bench: Bench) -> Batch:
        return Batch(joined([batch.records, self._levels(bench, batch.until_ns)]), batch.until_ns)

    def renumbered(self, batch: Batch) -> Batch:
        """Or the edges that were withheld would count as lost, and their beams be distrusted."""
        records = batch.records
        if not (self._used and len(records)):
            return batch
        records = np.frombuffer(bytearray(records.tobytes()), records.dtype)
        numbers = records["line_seqno"]
        numbers -= self._withheld[records["offset"]] * (numbers != 0)
        return Batch(records, batch.until_ns)

    def _levels(self, bench: Bench, t_ns: int) -> Records:
        ids = [READ_LOW - level for level in bench.levels.values()]
        return make_records(t_ns, [self._offsets[line] for line in bench.levels], ids)
