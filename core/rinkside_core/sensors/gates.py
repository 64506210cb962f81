"""Zone gates, and what they tell of the puck."""

from typing import ClassVar, Literal

from rinkside_core.events import Fault
from rinkside_core.rink import End
from rinkside_core.sensors.sensor import Change, Light, Sensor
from rinkside_core.units import LONG_AGO, MS, SECOND
from rinkside_core.wiring import KeyPath, Line

# Changes closer together than this are one passage, so a figure just before or after spoils it.
PASSAGE_NS = 100 * MS
FLICKER_NS = 5 * MS
INSIDE, UNKNOWN, OUTSIDE = 1, 0, -1
# What is left, after a step in which the gate is masked, of trust in its last crossing.
FADE = 0.93
# A hand can lift the puck over a gate unseen, so a crossing is not believed for ever.
KNOWN_NS = 12 * SECOND


class Gate(Sensor, frozen=True):
    """Beams across the rink at the edge of one end's defensive area."""

    for_possession: ClassVar[bool] = True

    end: End
    # The two low beams: nearer to centre ice, and nearer to the goal.
    outer: Line
    inner: Line
    high: Line | None = None
    blocked: Literal[0, 1] = 0

    @property
    def name(self) -> str:
        return f"{self.end} gate"

    @property
    def lines(self) -> dict[str, Line]:
        fitted = {"outer": self.outer, "inner": self.inner, "high": self.high}
        return {name: line for name, line in fitted.items() if line is not None}

    def switches(self, key: KeyPath) -> list[Light]:
        slide = (
            f"Slide the puck across the {self.name}",
            "Lift it over to centre ice first. Then slide it toward that goal.",
        )
        stand = (f"Stand your hand in the {self.name}", "On its edge, for the high beam.")
        lights = []
        for depth, (part, line) in enumerate(self.lines.items()):
            name, high = f"{self.name}, {part} beam", part == "high"
            ask = stand if high else slide
            lights.append(Light((*key, part), line, name, ask, self.blocked, self.end, high, depth))
        return lights

    def watches(self, stuck_steps: int) -> "list[GateWatch]":
        return [GateWatch(self, stuck_steps)]


class GateWatch:
    def __init__(self, gate: Gate, stuck_steps: int) -> None:
        self.gate = gate
        # Where the puck is for sure, and where it was last seen to go.
        self.side, self.last_side = UNKNOWN, 0.0
        self.crossed = self.masked = False
        self._lines = set(gate.lines.values())
        self._stuck_steps = stuck_steps
        # Steps and not time, since a figure may stand in the gate all night.
        self._blocked_steps: dict[Line, int] = {}
        self.faults: dict[Line, Fault] = {}
        self._changed_ns = self._crossed_ns = LONG_AGO
        # When each beam was first blocked in this passage, and last cleared.
        self._blocked_ns: dict[Line, int] = {}
        self._cleared_ns: dict[Line, int] = {}
        self._spoiled = False

    def forget(self) -> None:
        self.side, self.last_side = UNKNOWN, 0.0

    def step(self, t_ns: int, changes: list[Change]) -> list[Fault]:
        """Returns the faults that are new."""
        ours = [change for change in changes if change.line in self._lines]
        for change in ours:
            self._change(change.t_ns, change.line, change.blocked)
        passed = self._passed() if ours else self.side
        self.crossed = passed not in (UNKNOWN, self.side)
        self.masked = passed == UNKNOWN and bool(ours or self._blocked_steps)
        self.side = passed
        self.last_side = passed or self.last_side * (FADE if self.masked else 1)
        if self.crossed:
            self._crossed_ns = t_ns
        elif t_ns - self._crossed_ns > KNOWN_NS:
            self.forget()
        return self._stuck(t_ns)

    def _change(self, t_ns: int, line: Line, blocked: bool | None) -> None:
        if not self._blocked_steps and t_ns - self._changed_ns > PASSAGE_NS:
            self._blocked_ns, self._cleared_ns, self._spoiled = {}, {}, False
        self._changed_ns = t_ns
        self._spoiled |= blocked is None or line == self.gate.high
        if blocked:
            self._spoiled |= t_ns - self._cleared_ns.get(line, t_ns) > FLICKER_NS
            self._blocked_ns.setdefault(line, t_ns)
            self._blocked_steps.setdefault(line, 0)
        elif blocked is not None:
            self._cleared_ns[line] = t_ns
            self._blocked_steps.pop(line, None)
            self.faults.pop(line, None)

    def _passed(self) -> int:
        """A clean crossing blocks and clears both low beams in one order, with an overlap."""
        if self._spoiled or self._blocked_steps or len(self._blocked_ns) < 2:
            return UNKNOWN
        on, off = self._blocked_ns, self._cleared_ns
        first, second = sorted(on, key=on.__getitem__)
        if not on[first] < on[second] <= off[first] < off[second]:
            return UNKNOWN
        return INSIDE if first == self.gate.outer else OUTSIDE

    def _stuck(self, t_ns: int) -> list[Fault]:
        fresh = []
        for line in self._blocked_steps:
            self._blocked_steps[line] += 1
            if self._blocked_steps[line] == self._stuck_steps:
                self.faults[line] = Fault(line, t_ns, "gate_stuck")
                fresh.append(self.faults[line])
        return fresh
