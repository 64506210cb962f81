"""The running count and the overruns, from the rods, the gates and the referee's button."""

from collections.abc import Callable

from rinkside_core.events import Event, Fault, Verdict
from rinkside_core.messages import PossessionCount
from rinkside_core.sensors.gates import GateWatch
from rinkside_core.sensors.possession_buttons import ButtonWatch
from rinkside_core.sensors.sensor import Change
from rinkside_core.table import End, Table
from rinkside_edge.possession.caller import Caller
from rinkside_edge.possession.estimate import Estimate
from rinkside_edge.possession.signs import frees_the_puck
from rinkside_edge.rods.motion import Motion
from rinkside_edge.rods.sensors import sensor_watches


class PossessionDetector:
    def __init__(self, table: Table, emit: Callable[[Event], None]) -> None:
        self.count: PossessionCount | None = None
        self.holder: End | None = None
        self._emit = emit
        self._watches = sensor_watches(table, for_possession=True)
        self._gates = [watch for watch in self._watches if isinstance(watch, GateWatch)]
        self._buttons = [watch for watch in self._watches if isinstance(watch, ButtonWatch)]
        self.estimate = Estimate(table, self._gates)
        self._caller = Caller(table.detection.overrun_confidence)

    @property
    def faults(self) -> list[Fault]:
        return [fault for watch in self._watches for fault in watch.faults.values()]

    def face_off(self, t_ns: int) -> None:
        """The puck was put down by hand, where no gate saw it go."""
        self.estimate.reset(t_ns)
        for gate in self._gates:
            gate.forget()

    def step(self, motion: Motion, changes: list[Change], verdicts: list[Verdict]) -> None:
        if any(map(frees_the_puck, verdicts)):
            self.face_off(motion.t_ns)
        events = [event for watch in self._watches for event in watch.step(motion.t_ns, changes)]
        pressed = [
            PossessionCount(button.end, button.since_ns, 1)
            for button in self._buttons
            if button.since_ns is not None
        ]
        if pressed:
            self.estimate.reset(motion.t_ns)
        self.estimate.step(motion)
        events += self._caller.step(motion.t_ns, self.estimate.claim)
        self.count = max(pressed, key=lambda count: count.since_ns, default=self.estimate.count)
        self.holder = self.count.end if self.count and pressed else self.estimate.holder
        for event in events:
            self._emit(event)
