"""A trace through the detectors, as fast as it can be read."""

from collections.abc import Iterable, Mapping

from rinkside_core.events import Event
from rinkside_core.records import Records
from rinkside_core.table import Table
from rinkside_core.wiring import Line
from rinkside_edge.sensing import Sensing
from rinkside_edge.sources.recording import Start


def replay(
    table: Table,
    offsets: Mapping[Line, int],
    chunks: Iterable[Records],
    start: Start | None = None,
) -> list[Event]:
    start = start or Start()
    sensing = Sensing(table, offsets, start.memory, start.from_ns)
    events = [
        event
        for chunk in filter(len, chunks)
        for event in sensing.feed(chunk, int(chunk["t_ns"][-1]))
    ]
    return events + sensing.finish()
