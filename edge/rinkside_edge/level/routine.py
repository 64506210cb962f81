"""A calibration, a step at a time: on the ice, turned round, and back in the mount."""

from typing import get_args

from rinkside_core.level.calibration import Calibration, by_turning
from rinkside_core.level.state import Calibrating, Step
from rinkside_core.level.stillness import Still
from rinkside_core.table import Level
from rinkside_edge.level.window import Rest

STEPS: tuple[Step, ...] = get_args(Step)
_NOT_MOVED: dict[Step, str] = {
    "turned": "The sensor has not been turned. Lift it, turn it round and set it down.",
    "mounted": "The sensor is still on the ice. Put it in its mount.",
}


class Routine:
    def __init__(self, level: Level) -> None:
        self._level, self.step_s = level, level.chip.step_s
        self._taken: list[Still] = []
        self._done: float | None = None
        self._moved = True
        self.trouble: str | None = None

    @property
    def state(self) -> Calibrating:
        return Calibrating(STEPS[len(self._taken)], self._done)

    def measure(self, step: Step) -> bool:
        """Whether it starts to. A tap that comes twice, or for another step, does nothing."""
        if self.state != Calibrating(step):
            return False
        # A sensor that was not turned reads just like a level table, so its handling must be felt.
        self.trouble = None if self._moved else _NOT_MOVED[step]
        self._done = 0 if self._moved else None
        return self._moved

    def feel(self, rest: Rest | None) -> Calibration | None:
        """Gives the calibration after the last step. A movement starts a step's count again."""
        self._moved |= rest is None
        if self._done is None:
            return None
        self._done = min(1, rest.seconds / self.step_s) if rest else 0
        if rest and (trouble := self._misplaced(rest.still)):
            self.trouble, self._done = trouble, None
        elif rest and self._done == 1:
            if self.state.step == "mounted":
                level, rink = self._level, by_turning(*self._taken)
                return Calibration(
                    level.sensor, level.x_points, rink, rest.still, rest.temperature_c
                )
            self._taken.append(rest.still)
            self._done, self._moved = None, False
        return None

    def _misplaced(self, still: Still) -> str | None:
        if not (still.in_g and still.flat):
            return "The sensor is not lying flat."
        if still.z_g < 0 and self.state.step != "mounted":
            return "The sensor is upside down. On the ice, its chip must face up."
        return None
