"""What one end's detector does under either rule book: watch its beams, and give evidence."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from rinkside_core.events import BeamEdge, Event, Fault, Review, Verdict
from rinkside_core.table import End, Table
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND, US
from rinkside_core.wiring import Line
from rinkside_edge import _kernel
from rinkside_edge.goals.watch import BeamWatch

# This many breaks around a goal is chatter that has not yet lasted long enough to be a fault.
RESTLESS_BREAKS, RESTLESS_NS = 8, 500 * MS
# A bad beam must not bury the referee in reviews.
REVIEW_SPACING_NS = 2 * SECOND
EVIDENCE_EDGES = 24


class Detector(ABC):
    def __init__(self, table: Table, end: End, report: Callable[[Event], None]) -> None:
        self._end, self._report = end, report
        beams = (beam for beam in table.beams if beam.end == end)
        self.watches = {
            beam.line: BeamWatch(beam, table.detection)
            # High beams first, then from the goal line inward.
            for beam in sorted(
                beams, key=lambda beam: (beam.height_mm <= table.puck_height_mm, beam.depth_mm)
            )
        }
        self._reviewed_ns = self._now_ns = LONG_AGO
        self._edges: deque[tuple[Line, int, bool]] = deque(maxlen=4 * EVIDENCE_EDGES)
        self._emptied = deque([(LONG_AGO, LONG_AGO)], maxlen=16)
        self.deadline_ns = NEVER

    @property
    @abstractmethod
    def pending_ns(self) -> int:
        """When the oldest thing that may yet be a goal began."""

    @abstractmethod
    def change(self, t_ns: int, line: Line, kind: int, held_ns: int, goaler_ns: int) -> None:
        """Take one of the kernel's changes."""

    @abstractmethod
    def expire(self) -> None:
        """Act on `deadline_ns`, which has come."""

    def emptied_ns(self, t_ns: int) -> int:
        """When the net was last cleared, as that stood at `t_ns`. Later still, if it was not."""
        return next((ns for known_ns, ns in reversed(self._emptied) if known_ns <= t_ns), LONG_AGO)

    def _note_emptied(self, emptied_ns: int) -> None:
        if emptied_ns != self._emptied[-1][1]:
            self._emptied.append((self._now_ns, emptied_ns))

    def _watch(self, t_ns: int, line: Line, kind: int, goaler_ns: int) -> bool:
        """Show a change to its beam's watch. False if it was trouble and not a new level."""
        self._now_ns = max(self._now_ns, t_ns)
        watch = self.watches[line]
        if kind in (_kernel.LOST, _kernel.NOISY):
            self._fault(watch.fail(t_ns, "lost_edges" if kind == _kernel.LOST else "chattering"))
            return False
        self._edges.append((line, t_ns, kind != _kernel.CLEAR))
        self._fault(watch.change(t_ns, kind != _kernel.CLEAR, goaler_ns))
        return True

    def _fault(self, fault: Fault | None) -> None:
        if fault:
            self._report(fault)

    def _faulty(self, since_ns: int) -> bool:
        return any(watch.distrusted_until >= since_ns for watch in self.watches.values())

    def _announce(self, verdict: Verdict) -> None:
        if isinstance(verdict, Review) and verdict.reason in ("beam_fault", "too_few_beams"):
            if verdict.t_ns < self._reviewed_ns + REVIEW_SPACING_NS:
                return
            self._reviewed_ns = verdict.t_ns
        evidence = [
            BeamEdge(line, (t_ns - verdict.t_ns) // US, blocked)
            for line, t_ns, blocked in self._edges
            if t_ns >= verdict.t_ns
        ]
        self._report(replace(verdict, evidence=tuple(evidence[:EVIDENCE_EDGES])))
