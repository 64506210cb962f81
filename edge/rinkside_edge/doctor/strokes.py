"""Every sensor's counts, whichever rod the table file gives it to, cut into strokes."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import NamedTuple

from rinkside_core.events import Rods
from rinkside_core.records import MOTION
from rinkside_core.rink import RODS
from rinkside_core.table import AXES, AxisName, Optical, Rod, Table
from rinkside_core.units import MS
from rinkside_core.wiring import Line

SAMPLE_NS = 40 * MS
# Less than this is a tremor: in an encoder's counts, and in mm under an optical sensor.
TREMOR_COUNTS, TREMOR_MM = 3, 1.5


class Encoder(NamedTuple):
    a: Line
    b: Line


class Eye(NamedTuple):
    """One of an optical sensor's two directions, as Linux reports it."""

    device: str
    direction: str


Channel = Encoder | Eye


class Stroke(NamedTuple):
    channel: Channel
    counts: int


def channel(rod: Rod, axis: AxisName) -> tuple[Channel, int]:
    """Where the table file expects an axis, and the sign that it gives its counts."""
    if encoder := rod.axes.get(axis):
        return Encoder(encoder.a, encoder.b), 1
    assert rod.optical
    return _eye(rod.optical, axis)


def _eye(optical: Optical, axis: AxisName) -> tuple[Eye, int]:
    from rinkside_edge.sources.optical import MOUNTINGS

    code, sign = MOUNTINGS[optical.slide][axis]
    return Eye(optical.device, "xy"[code]), sign


class Spares:
    """Optical sensors that are plugged in, and that no rod names."""

    def __init__(self, table: Table, stack: ExitStack) -> None:
        from rinkside_edge.sources import optical

        named = {
            (optical.BY_PATH / rod.optical.device).resolve() for rod in table.rods if rod.optical
        }
        # Linux may give one sensor two names.
        paths = sorted(optical.BY_PATH.glob("*-event-mouse"), reverse=True)
        found = {path.resolve(): path.name for path in paths if path.resolve() not in named}
        self.names = sorted(found.values())[: len(RODS)]
        rods = [
            Rod(end, figure, optical=Optical(name))
            for (end, figure), name in zip(RODS, self.names, strict=False)
        ]
        stand_in = Table(table.id, rods=tuple(rods))
        self._channels = [channel(rod, axis)[0] for rod in rods for axis in rod.optical_lines]
        self._counts = dict.fromkeys(self._channels, 0)
        sensors = optical.OpticalSensors(stand_in, stand_in.offsets())
        self._sensors = stack.enter_context(closing(sensors))

    def counts(self, now_ns: int) -> dict[Channel, int]:
        records = self._sensors.read(now_ns, 0)
        for offset, counts in records[records["id"] == MOTION][["offset", "counts"]].tolist():
            self._counts[self._channels[offset]] += counts
        return self._counts


class Strokes:
    def __init__(self, table: Table, rods: Callable[[], Rods], spares: Spares | None) -> None:
        self._table, self._rods, self._spares = table, rods, spares
        self._cpi = {rod.optical.device: rod.optical.cpi for rod in table.rods if rod.optical}
        self._before: dict[Channel, int] = {}
        self._runs: list[Stroke] = []
        self._sampled_ns = self.moved_ns = 0

    def start(self, now_ns: int) -> None:
        self._before, self._runs, self.moved_ns = self._counts(now_ns), [], now_ns

    def sample(self, now_ns: int, spent: set[Channel]) -> list[Stroke]:
        """Each moment goes to the channel that moved most: a slide leaks a little into a spin."""
        if now_ns - self._sampled_ns >= SAMPLE_NS:
            before, self._before, self._sampled_ns = self._before, self._counts(now_ns), now_ns
            steps = [Stroke(c, n - before[c]) for c, n in self._before.items() if c not in spent]
            if (step := max(steps, key=self._size, default=None)) and step.counts:
                self._runs = _joined([*self._runs, step])
                if self._size(self._runs[-1]) >= 1:
                    self.moved_ns = now_ns
        return _joined([run for run in self._runs if self._size(run) >= 1])

    def _size(self, stroke: Stroke) -> float:
        if isinstance(stroke.channel, Encoder):
            return abs(stroke.counts) / TREMOR_COUNTS
        cpi = self._cpi.get(stroke.channel.device, Optical("-").cpi)
        return abs(stroke.counts) * 25.4 / cpi / TREMOR_MM

    def _counts(self, now_ns: int) -> dict[Channel, int]:
        counts, sensed = dict(self._spares.counts(now_ns) if self._spares else {}), self._rods()
        for rod in self._table.rods:
            for axis in filter(rod.per_count, AXES):
                where, sign = channel(rod, axis)
                counts[where] = sign * sensed.counts[rod.name][axis]
        return counts


def _joined(strokes: list[Stroke]) -> list[Stroke]:
    joined: list[Stroke] = []
    for each in strokes:
        if joined and joined[-1].channel == each.channel and joined[-1].counts * each.counts > 0:
            each = Stroke(each.channel, joined.pop().counts + each.counts)
        joined.append(each)
    return joined
