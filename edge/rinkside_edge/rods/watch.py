"""Everything that is read ten times a second: the rods, and the sensors of `core/sensors/`."""

from collections.abc import Callable, Mapping

from rinkside_core.books.shelf import BOOKS
from rinkside_core.events import Event, FaceOffSeen, Fault, Possession, Verdict
from rinkside_core.messages import PossessionCount
from rinkside_core.sensors.sensor import Change
from rinkside_core.table import ENDS, AxisName, Table
from rinkside_core.units import LONG_AGO, NEVER, SECOND
from rinkside_core.wiring import Line
from rinkside_edge._kernel import BACK, BLOCKED, BLOCKED_AT_START, CLEAR, GONE
from rinkside_edge.goals.watch import QUIET_NS
from rinkside_edge.possession.detector import PossessionDetector
from rinkside_edge.possession.signs import frees_the_puck
from rinkside_edge.rods.face_off import FaceOffWatch
from rinkside_edge.rods.goaler import GoalerWatch
from rinkside_edge.rods.motion import STEP_NS
from rinkside_edge.rods.sensors import sensor_watches
from rinkside_edge.rods.tracker import Memory, Tracker
from rinkside_edge.rods.work import Work

# A table that nobody touches takes no steps.
AWAKE_NS = 15 * SECOND
_BLOCKED = {CLEAR: False, BLOCKED: True, BLOCKED_AT_START: True}


class RodWatch:
    def __init__(
        self,
        table: Table,
        axes: Mapping[str, Mapping[AxisName, int]],
        emit: Callable[[Event], None],
        memory: Memory,
        pending_ns: Callable[[], int],
    ) -> None:
        """`pending_ns` gives the entry of the oldest puck that the beams are still judging."""
        self._pending_ns = pending_ns
        self._overruns: list[Possession] = []
        self.tracker = Tracker(table, axes, emit, memory)
        self.work = Work(self.tracker.senses)
        self._emit = emit
        self._axis_at: dict[Line, tuple[str, AxisName]] = {}
        for rod in table.rods:
            for name, axis in rod.axes.items():
                self._axis_at |= dict.fromkeys((axis.a, axis.b), (rod.name, name))
            self._axis_at |= {line: (rod.name, name) for name, line in rod.optical_lines.items()}
        self._sensors = sensor_watches(table, for_possession=False)
        sensed = table.rods or any(each.for_possession for each in table.sensors().values())
        timed = BOOKS[table.rules].rods and sensed
        self._possession = PossessionDetector(table, self._timed) if timed else None
        self.face_offs = FaceOffWatch(table, self._seen)
        self._goalers = GoalerWatch(table, emit, memory)
        self.watches = [self.face_offs.step, self._goalers.step] if timed else []
        self._changes: list[Change] = []
        self._verdicts: list[Verdict] = []
        self._lost_ns: dict[Line, int] = {}
        self._next_ns = self._awake_until_ns = LONG_AGO

    @property
    def deadline_ns(self) -> int:
        if self._next_ns < self._awake_until_ns:
            return self._next_ns
        frame_ns = self.tracker.next_frame_ns
        return NEVER if frame_ns == NEVER else max(self._next_ns, frame_ns + -frame_ns % STEP_NS)

    @property
    def count(self) -> PossessionCount | None:
        awake = self._next_ns < self._awake_until_ns
        return self._possession.count if self._possession and awake else None

    def expire(self) -> None:
        t_ns = self.deadline_ns
        if self.tracker.next_frame_ns <= t_ns:
            self._awake_until_ns = t_ns + AWAKE_NS
        self._next_ns = t_ns + STEP_NS
        motion = self.tracker.step(t_ns)
        for watch in self.watches:
            watch(motion)
        for sensor in self._sensors:
            for event in sensor.step(t_ns, self._changes):
                self._emit(event)
        if self._possession:
            self._possession.step(motion, self._changes, self._verdicts)
        self._changes, self._verdicts = [], []
        while self._overruns and self._overruns[0].t_ns < self._pending_ns():
            self._emit(self._overruns.pop(0))
        self.work.add(motion, self._possession.holder if self._possession else None)

    def change(self, t_ns: int, line: Line, kind: int) -> None:
        self._wake(t_ns)
        if line not in self._axis_at:
            self._changes.append(Change(t_ns, line, _BLOCKED.get(kind), kind == BLOCKED_AT_START))
            return
        rod, axis = self._axis_at[line]
        if kind == BACK:
            self.tracker.recover(rod)
            return
        (self.tracker if axis == "slide" else self._goalers).lose(rod)
        if kind == GONE:
            self.tracker.fail(rod, t_ns, "unplugged")
            return
        if t_ns > self._lost_ns.get(line, LONG_AGO) + QUIET_NS:
            self._emit(Fault(line, t_ns, "lost_edges"))
        self._lost_ns[line] = t_ns

    def verdict(self, verdict: Verdict) -> None:
        """The beams know where the puck is. A sleeping table has no belief to put right."""
        if self._next_ns < self._awake_until_ns:
            self._verdicts.append(verdict)
        if frees_the_puck(verdict):
            self._overruns = [each for each in self._overruns if each.t_ns < verdict.t_ns]

    def excuse(self) -> None:
        """The rods are being tested one by one: none is silent, and no goaler is reversed."""
        self.tracker.excuse()
        for end in ENDS:
            self._goalers.lose(f"{end}.goaler")

    def memory(self) -> Memory:
        return self.tracker.memory() | self._goalers.memory()

    def faults(self, now_ns: int) -> list[Fault]:
        lost = [line for line, t_ns in self._lost_ns.items() if t_ns + QUIET_NS >= now_ns]
        return [
            *(Fault(rod, now_ns, reason) for rod, reason in self.tracker.faults.items()),
            *(Fault(line, now_ns, "lost_edges") for line in lost),
            *(fault for sensor in self._sensors for fault in sensor.faults.values()),
            *(self._possession.faults if self._possession else ()),
        ]

    def _timed(self, event: Event) -> None:
        """An estimate waits for the verdict on a puck that reached a net in time."""
        if isinstance(event, Possession) and event.basis != "button":
            self._overruns.append(event)
        else:
            self._emit(event)

    def _seen(self, event: Event) -> None:
        if isinstance(event, FaceOffSeen) and self._possession:
            self._possession.face_off(event.t_ns)
        self._emit(event)

    def _wake(self, t_ns: int) -> None:
        if self._next_ns >= self._awake_until_ns:
            self._next_ns = max(self._next_ns, (t_ns // STEP_NS + 1) * STEP_NS)
        self._awake_until_ns = max(self._awake_until_ns, t_ns + AWAKE_NS)
