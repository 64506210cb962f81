"""Batches of records in, events out. Live play and replay both run through here."""

from collections.abc import Mapping
from typing import Protocol

from rinkside_core.events import Alert, Event, Fault, Rods, Verdict
from rinkside_core.messages import Health
from rinkside_core.records import NO_RECORDS, Records
from rinkside_core.table import AxisName, End, Rod, Table
from rinkside_core.units import NEVER, US
from rinkside_core.wiring import Line
from rinkside_edge._kernel import BLOCKED, BLOCKED_AT_START, CLEAR, Kernel
from rinkside_edge.goals.choose import goal_detectors
from rinkside_edge.rods.tracker import Memory
from rinkside_edge.rods.watch import RodWatch


class Timed(Protocol):
    @property
    def deadline_ns(self) -> int: ...

    def expire(self) -> None: ...


class Sensing:
    def __init__(
        self,
        table: Table,
        offsets: Mapping[Line, int],
        memory: Memory | None = None,
        from_ns: int = 0,
    ) -> None:
        """A recording starts with a `memory` of the rods, and a lead-in up to `from_ns`."""
        self._from_ns = from_ns
        glitch_ns = table.detection.glitch_us * US
        self._kernel = Kernel(glitch_ns)
        # The filter reports a change up to this long after it.
        self._lag_ns = 2 * glitch_ns
        self._lines = {offset: line for line, offset in offsets.items()}
        self._axes = {rod.name: self._add_axes(rod, offsets) for rod in table.rods}
        self._events: list[Event] = []
        self.rod_watch = RodWatch(
            table, self._axes, self._events.append, memory or {}, lambda: self.pending_ns
        )
        self._frames = self.rod_watch.tracker.frames
        self._detectors = goal_detectors(table, self._judged)
        self._detector_at = {offsets[beam.line]: self._detectors[beam.end] for beam in table.beams}
        goalers = {beam.line: self._axes.get(f"{beam.end}.goaler", {}) for beam in table.beams}
        for line, blocked in table.switches().items():
            goaler_bits = sum(1 << n for n in goalers.get(line, {}).values())
            self._kernel.add_beam(offsets[line], blocked, goaler_bits)
        self._watches: list[Timed] = [*self._detectors.values(), self.rod_watch]
        self._waiting: list[tuple[int, int, int, int, int]] = []
        self._deadline_ns = NEVER
        self._edges = self._now_ns = 0
        # Beams that are blocked, and contacts that are closed.
        self.blocked: set[Line] = set()

    @property
    def wake_ns(self) -> int:
        """When the next batch is due, even if no edge comes."""
        first_ns = min(self._deadline_ns, self._waiting[0][0] if self._waiting else NEVER)
        return min(first_ns + self._lag_ns, NEVER)

    @property
    def pending_ns(self) -> int:
        """When the oldest thing that may yet be a goal began."""
        return min(detector.pending_ns for detector in self._detectors.values())

    def emptied_ns(self, end: End, t_ns: int) -> int:
        return self._detectors[end].emptied_ns(t_ns)

    def feed(self, records: Records, until_ns: int) -> list[Event]:
        """Take every record up to a time. How they are cut into batches changes nothing."""
        self._edges += len(records)
        self._now_ns = until_ns
        settled_ns = until_ns - self._lag_ns
        changes = self._waiting + self._kernel.feed(records, until_ns, self._frames)
        if self._frames:
            self._deadline_ns = min(self._deadline_ns, self.rod_watch.deadline_ns)
        if not (changes or self._events) and settled_ns < self._deadline_ns:
            return []
        changes.sort(key=lambda change: change[:2])
        self._waiting = [change for change in changes if change[0] >= settled_ns]
        for t_ns, offset, kind, held_ns, goaler_ns in changes[: len(changes) - len(self._waiting)]:
            if self._deadline_ns <= t_ns:
                self._advance(t_ns)
            if kind == CLEAR:
                self.blocked.discard(self._lines[offset])
            elif kind in (BLOCKED, BLOCKED_AT_START):
                self.blocked.add(self._lines[offset])
            if detector := self._detector_at.get(offset):
                detector.change(t_ns, self._lines[offset], kind, held_ns, goaler_ns)
                self._deadline_ns = min(self._deadline_ns, detector.deadline_ns)
            else:
                self.rod_watch.change(t_ns, self._lines[offset], kind)
                self._deadline_ns = min(self._deadline_ns, self.rod_watch.deadline_ns)
        self._advance(settled_ns)
        events = [event for event in self._events if not self._in_lead_in(event)]
        self._events.clear()
        return events

    def finish(self) -> list[Event]:
        """The end of a trace: every line holds its level from here on."""
        now_ns = self._now_ns
        events = [*self.feed(NO_RECORDS, NEVER - 1), self.rods()]
        self._now_ns = now_ns
        return events

    def rods(self) -> Rods:
        count = self._kernel.count
        return Rods(
            {rod: {name: count(n) for name, n in axes.items()} for rod, axes in self._axes.items()}
        )

    def memory(self) -> Memory:
        """What a recording needs from before its start."""
        return self.rod_watch.memory()

    def health(self) -> Health:
        faults = [
            Fault(line, self._now_ns, watch.reason)
            for detector in self._detectors.values()
            for line, watch in detector.watches.items()
            if watch.reason and watch.distrusted_until >= self._now_ns
        ]
        faults += self.rod_watch.faults(self._now_ns)
        tallies = [self._kernel.tally(offset) for offset in self._lines]
        lost, repeats, glitches = (sum(tally[n] for tally in tallies) for n in range(3))
        beams, rods = len(self._detector_at), len(self._axes)
        return Health(beams, self._edges, lost, repeats, glitches, tuple(faults), rods)

    def _add_axes(self, rod: Rod, offsets: Mapping[Line, int]) -> dict[AxisName, int]:
        lines: dict[AxisName, tuple[Line, ...]] = {n: (a.a, a.b) for n, a in rod.axes.items()}
        lines |= {name: (line,) for name, line in rod.optical_lines.items()}
        return {
            name: self._kernel.add_axis(*(offsets[line] for line in wires))
            for name, wires in lines.items()
        }

    def _in_lead_in(self, event: Event) -> bool:
        """A fault from then may still stand."""
        return isinstance(event, Verdict | Alert) and event.t_ns < self._from_ns

    def _judged(self, event: Event) -> None:
        self._events.append(event)
        if isinstance(event, Verdict):
            self.rod_watch.verdict(event)

    def _advance(self, t_ns: int) -> None:
        while True:
            deadlines = [each.deadline_ns for each in self._watches]
            self._deadline_ns = min(deadlines)
            if self._deadline_ns > t_ns:
                return
            self._watches[deadlines.index(self._deadline_ns)].expire()
