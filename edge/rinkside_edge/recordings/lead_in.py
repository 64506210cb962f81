"""The last seconds before a game, with which a replay reaches the state that the table was in."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rinkside_core.books.shelf import BOOKS
from rinkside_core.records import (
    FALLING,
    GAP,
    MOTION,
    PLUGGED_IN,
    READ_HIGH,
    READ_LOW,
    Records,
    make_records,
)
from rinkside_core.table import Table
from rinkside_core.units import SECOND
from rinkside_core.wiring import Line
from rinkside_edge.sources import recording
from rinkside_edge.sources.recording import Memory, Start

# Longer than the detectors remember a goal, a fault or a possession.
LEAD_IN_NS = 15 * SECOND
# A beam that is blocked at the start is a fault, so a lead-in goes back to clear beams if it can.
LONGEST_NS, LONGEST_BYTES = 120 * SECOND, 32_000_000
OFFSETS = 256


class Stretch(NamedTuple):
    """Packed records, and how things stood before them."""

    start_ns: int
    memory: Memory
    # By offset: the id of the record that restores each line, and the number of its last edge.
    levels: dict[int, int]
    line_seqnos: dict[int, int]
    blocks: bytes


def latest(records: Records) -> Records:
    """Each line's last edge, and its last record that is not a gap, in their order."""
    ids, offsets = records["id"].copy(), records["offset"].astype(np.uint8)
    last = np.full((2, OFFSETS), -1)
    for row, wanted in zip(last, (ids <= FALLING, ids != GAP), strict=True):
        places = np.flatnonzero(wanted)
        np.maximum.at(row, offsets[places], places)
    return records[sorted(set(last[last >= 0].tolist()))]


class LeadIn:
    def __init__(self, table: Table, offsets: Mapping[Line, int], most_bytes: int) -> None:
        self._offsets, self._most_bytes = offsets, min(most_bytes, LONGEST_BYTES)
        self._table = table
        self._blocked = {
            offsets[beam.line]: READ_HIGH if beam.blocked else READ_LOW
            for beam in table.beams
            # A Šprtec keeper stands in the others.
            if not BOOKS[table.rules].keeper_in_beams or beam.depth_mm >= table.puck_mm
        }
        self._stretches: deque[Stretch] = deque()
        self._levels: dict[int, int] = {}
        self._line_seqnos: dict[int, int] = {}
        self._size = 0

    def add(self, start_ns: int, memory: Memory, records: Records) -> Stretch:
        blocks = recording.packed(records)
        stretch = Stretch(start_ns, memory, dict(self._levels), dict(self._line_seqnos), blocks)
        self._stretches.append(stretch)
        self._size += len(blocks)
        for _, kind, offset, _, line_seqno, _ in latest(records).tolist():
            if kind <= FALLING:
                kind, self._line_seqnos[offset] = READ_LOW - kind % 2, line_seqno
            self._levels[offset] = PLUGGED_IN if kind == MOTION else kind
        self._trim(start_ns)
        return stretch

    def opening(self) -> bytes:
        """A recording's start, up to the end of the latest stretch. That one is no lead-in."""
        first = self._stretches[0]
        line_seqnos = {offset: number for offset, number in first.line_seqnos.items() if number}
        start = Start(self._stretches[-1].start_ns, first.memory, line_seqnos)
        levels = make_records(first.start_ns, list(first.levels), list(first.levels.values()))
        blocks = (stretch.blocks for stretch in self._stretches)
        return b"".join(
            [
                recording.opening(self._offsets, start, self._table),
                recording.packed(levels),
                *blocks,
            ]
        )

    def _trim(self, now_ns: int) -> None:
        stretches, starts = self._stretches, [0]
        for place, stretch in enumerate(stretches):
            age_ns = now_ns - stretch.start_ns
            if age_ns < LEAD_IN_NS:
                break
            if age_ns >= LONGEST_NS or not self._blocked.items() & stretch.levels.items():
                starts.append(place)
        for _ in range(starts[-1]):
            self._size -= len(stretches.popleft().blocks)
        while self._size > self._most_bytes and len(stretches) > 1:
            self._size -= len(stretches.popleft().blocks)
