"""The referee's wired buttons, one for each end."""

from typing import ClassVar

from rinkside_core.events import OVERRUN_NS, Fault, Possession
from rinkside_core.rink import End
from rinkside_core.sensors.sensor import Change, Contact, Sensor
from rinkside_core.units import MS, NEVER, SECOND
from rinkside_core.wiring import KeyPath, Line

# A contact that opens for less than this has bounced.
BOUNCE_NS = 50 * MS
# No referee times a possession for this long.
JAMMED_NS = 12 * SECOND


class PossessionButtons(Sensor, frozen=True):
    """Held down while the side that defends that end has safe possession."""

    for_possession: ClassVar[bool] = True

    west: Line
    east: Line

    @property
    def name(self) -> str:
        return "possession buttons"

    @property
    def lines(self) -> dict[End, Line]:
        return {"west": self.west, "east": self.east}

    def switches(self, key: KeyPath) -> list[Contact]:
        named = [(end, line, f"{end} possession button") for end, line in self.lines.items()]
        return [Contact((*key, end), line, name, f"Press the {name}") for end, line, name in named]

    def watches(self, stuck_steps: int) -> "list[ButtonWatch]":
        return [ButtonWatch(end, line) for end, line in self.lines.items()]


class ButtonWatch:
    def __init__(self, end: End, line: Line) -> None:
        self.end, self._line = end, line
        # When its count began, while one runs.
        self.since_ns: int | None = None
        self.faults: dict[Line, Fault] = {}
        self._up_ns = self._due_ns = NEVER

    def step(self, t_ns: int, changes: list[Change]) -> list[Possession | Fault]:
        events: list[Possession | Fault] = []
        for change in [each for each in changes if each.line == self._line]:
            events += self._advance(change.t_ns)
            if change.at_start:
                events.append(self._jam(change.t_ns))
            else:
                self._change(change.t_ns, change.blocked)
        events += self._advance(t_ns)
        if self.since_ns is not None and t_ns - self.since_ns >= JAMMED_NS:
            events.append(self._jam(t_ns))
        return events

    def _jam(self, t_ns: int) -> Fault:
        """The estimate takes over until it comes up."""
        self.since_ns, self._due_ns = None, NEVER
        self.faults[self._line] = Fault(self._line, t_ns, "button_stuck")
        return self.faults[self._line]

    def _change(self, t_ns: int, down: bool | None) -> None:
        if down is None:
            # It may have been let go meanwhile, so its count is no longer certain.
            self.since_ns, self._due_ns = None, NEVER
        else:
            self.faults.clear()
        if down and self.since_ns is None:
            self.since_ns, self._due_ns = t_ns, t_ns + OVERRUN_NS
        self._up_ns = NEVER if down else min(self._up_ns, t_ns)

    def _advance(self, t_ns: int) -> list[Possession]:
        overruns = []
        if self._due_ns < min(t_ns, self._up_ns):
            overruns, self._due_ns = [Possession(self.end, self._due_ns, 1, "button")], NEVER
        if t_ns - self._up_ns >= BOUNCE_NS:
            self.since_ns, self._due_ns = None, NEVER
        return overruns
