"""Records that were made ahead of time, let out as their time comes."""

import time
from collections.abc import Iterator, Mapping

from rinkside_core.records import NO_RECORDS, Records, joined, split
from rinkside_core.units import NEVER, SECOND
from rinkside_core.wiring import Line
from rinkside_edge.sources.base import PACE_NS, Batch

# At a speed that the machine cannot reach, this keeps one batch from being the whole trace.
MAX_BATCH = 1 << 18


class PacedSource:
    """A trace or the simulator. With no records, it is the source of a table with no sensors."""

    def __init__(
        self, offsets: Mapping[Line, int], chunks: Iterator[Records], speed: float = 1
    ) -> None:
        self.offsets = offsets
        self._chunks, self._speed = filter(len, chunks), speed
        self._ahead = next(self._chunks, NO_RECORDS)
        self._ended = not len(self._ahead)
        self._origin_ns = self._until_ns = 0 if self._ended else int(self._ahead["t_ns"][0])
        self._started_ns = time.monotonic_ns()

    def now_ns(self) -> int:
        elapsed_ns = int((time.monotonic_ns() - self._started_ns) * self._speed)
        return min(self._origin_ns + elapsed_ns, NEVER // 2)

    def read(self, wake_ns: int, patience_ns: int) -> Batch | None:
        if not len(self._ahead) and not self._ended:
            self._ended = True
            return None
        if len(self._ahead):
            paced_ns = self._until_ns + int(PACE_NS * self._speed)
            wake_ns = min(wake_ns, max(int(self._ahead["t_ns"][0]), paced_ns))
        time.sleep(max(0, min((wake_ns - self.now_ns()) / self._speed, patience_ns)) / SECOND)
        until_ns, due = self.now_ns(), list[Records]()
        while True:
            ready, self._ahead = split(self._ahead, until_ns)
            due.append(ready)
            if len(self._ahead):
                break
            self._ahead = next(self._chunks, NO_RECORDS)
            if not len(self._ahead):
                break
            if sum(map(len, due)) >= MAX_BATCH:
                until_ns = min(until_ns, int(self._ahead["t_ns"][0]))
                break
        self._until_ns = until_ns
        return Batch(joined(due), until_ns)
