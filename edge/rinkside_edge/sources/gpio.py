"""A Pi's pins, through Linux's GPIO character device, merged with the optical sensors."""

import os
import select
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing

import gpiod
import numpy as np
from gpiod.line import Bias, Direction, Edge, Value

from rinkside_core.errors import UserError
from rinkside_core.records import (
    GAP,
    NO_RECORDS,
    READ_HIGH,
    READ_LOW,
    RECORD,
    Records,
    joined,
    make_records,
    split,
)
from rinkside_core.sensors.sensor import Contact
from rinkside_core.table import Table
from rinkside_core.units import MS, SECOND
from rinkside_core.wiring import Line
from rinkside_edge.sources.base import PACE_NS, REORDER_NS, Batch
from rinkside_edge.sources.optical import OpticalSensors
from rinkside_edge.sources.rows import IGNORED

# Linux's largest queue. When it is full, the oldest edge is dropped.
QUEUE_EDGES = 1024
# An edge whose number has been passed over is waited for this long before it counts as lost.
LATE_NS = 10 * MS


class _Queue:
    """One request's edges, and whether any of them are missing."""

    def __init__(self, request: gpiod.LineRequest) -> None:
        self._request, self.fd = request, request.fd
        os.set_blocking(self.fd, False)
        self._accounted = self._newest = 0
        self.missing_since: int | None = None

    def levels(self) -> Records:
        now_ns, values = time.monotonic_ns(), self._request.get_values(self._request.offsets)
        ids = [READ_HIGH if value is Value.ACTIVE else READ_LOW for value in values]
        return make_records(now_ns, self._request.offsets, ids)

    def read(self, now_ns: int, whole_until_ns: int) -> Records:
        try:
            records = np.frombuffer(os.read(self.fd, QUEUE_EDGES * RECORD.itemsize), RECORD)
        except BlockingIOError:
            records = NO_RECORDS
        if len(records):
            # Sequence numbers wrap at 32 bits, so compare them by their signed difference.
            ahead = (records["seqno"] - np.uint32(self._newest & 0xFFFFFFFF)).view(np.int32)
            self._newest += max(0, int(ahead.max()))
            self._accounted = min(self._accounted + len(records), self._newest)
        if self._accounted == self._newest:
            self.missing_since = None
        elif self.missing_since is None:
            self.missing_since = now_ns
        elif now_ns - self.missing_since >= LATE_NS:
            self._accounted, self.missing_since = self._newest, None
            gap = make_records(whole_until_ns, self._request.offsets, GAP)
            return joined([gap, records, self.levels()])
        return records


class GpioSource:
    def __init__(
        self, chip: gpiod.Chip | None, table: Table, offsets: Mapping[Line, int], stack: ExitStack
    ) -> None:
        self.offsets = {line: offsets[line] for _, line in table.wiring()}
        # Pulled toward "blocked", so that a cut wire is a fault and not a beam that never breaks.
        switches = {
            offsets[line]: Bias.PULL_UP if blocked else Bias.PULL_DOWN
            for line, blocked in table.switches().items()
        }
        switches |= {
            offsets[each.line]: Bias.PULL_UP
            for each in table.sensor_switches()
            if isinstance(each, Contact)
        }
        rods = {offset: Bias.PULL_UP for offset in self.offsets.values() if offset not in switches}
        # A queue each, so that a flood from the rods cannot push out a goal's edges.
        self._queues: list[_Queue | OpticalSensors] = [
            _Queue(stack.enter_context(_request(chip, lines)))
            for lines in (switches, rods)
            if lines and chip
        ]
        if table.optical_lines():
            spare = [offset for offset in range(IGNORED) if offset not in offsets.values()]
            self.offsets |= zip(table.optical_lines(), reversed(spare), strict=False)
            self._queues.append(stack.enter_context(closing(OpticalSensors(table, self.offsets))))
        self._fds = [queue.fd for queue in self._queues]
        self._until_ns = self._read_ns = time.monotonic_ns()
        self._held = joined([queue.levels() for queue in self._queues])

    def now_ns(self) -> int:
        return time.monotonic_ns()

    def read(self, wake_ns: int, patience_ns: int) -> Batch:
        wake_ns = min(wake_ns + REORDER_NS, time.monotonic_ns() + patience_ns)
        if len(self._held):
            due_ns = max(min(self._read_ns + PACE_NS, wake_ns), self._read_ns + MS // 4)
            time.sleep(max(0, due_ns - time.monotonic_ns()) / SECOND)
        else:
            select.select(self._fds, [], [], max(0, wake_ns - time.monotonic_ns()) / SECOND)
        now_ns = self._read_ns = time.monotonic_ns()
        fresh = [queue.read(now_ns, self._until_ns) for queue in self._queues]
        self._held = joined([self._held, *fresh])
        # While an edge is missing, time stands still: it may be the one that undoes a goal.
        if any(queue.missing_since is not None for queue in self._queues):
            return Batch(NO_RECORDS, self._until_ns)
        self._until_ns = max(self._until_ns, now_ns - REORDER_NS)
        records, self._held = split(self._held, self._until_ns)
        return Batch(records, self._until_ns)


def _request(chip: gpiod.Chip, lines: dict[int, Bias]) -> gpiod.LineRequest:
    # No debounce: Linux's rounds to jiffies, and would swallow a fast puck whole.
    settings = {
        bias: gpiod.LineSettings(direction=Direction.INPUT, edge_detection=Edge.BOTH, bias=bias)
        for bias in lines.values()
    }
    try:
        return chip.request_lines(
            {offset: settings[bias] for offset, bias in lines.items()},
            consumer="rinkside",
            event_buffer_size=QUEUE_EDGES,
        )
    except OSError as error:
        pins = ", ".join(map(str, lines))
        raise UserError(f"Linux would not watch GPIO {pins}: {error.strerror}.") from None
