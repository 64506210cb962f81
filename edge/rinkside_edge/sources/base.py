"""What the loop asks of a source."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from rinkside_core.records import Records
from rinkside_core.units import MS
from rinkside_core.wiring import Line

# Linux queues each line on its own thread, so an edge can arrive this long after a later one.
REORDER_NS = 2 * MS
# Batches come no faster than this. Linux holds 1,024 edges: 10 ms of four hands at full speed.
PACE_NS = 3 * MS


class Batch(NamedTuple):
    """Every record up to `until_ns`, in time order. An empty batch is a tick."""

    records: Records
    until_ns: int


class Source(Protocol):
    @property
    def offsets(self) -> Mapping[Line, int]:
        """The `offset` that each of the table's lines has in the records."""

    def now_ns(self) -> int: ...

    def read(self, wake_ns: int, patience_ns: int) -> Batch | None:
        """Wait for edges, until `wake_ns` on the source's clock or for `patience_ns` of real time.

        None, once, marks the end of a trace.
        """
