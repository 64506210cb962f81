"""An accelerometer on a crooked table, with a real chip's faults."""

from collections.abc import Callable

import numpy as np

from rinkside_core.level.calibration import Calibration, by_turning
from rinkside_core.level.chips import ChipName
from rinkside_core.level.state import Step
from rinkside_core.level.stillness import Samples, Still, judge

# Noise in each sample, and offset, in degrees.
FAULTS: dict[ChipName, tuple[float, float]] = {"adxl355": (0.005, 1.2), "mpu6050": (0.17, 1.2)}
# The mount hangs this crookedly, face down.
MOUNT_DEG = (0.8, -1.5)
HANDLED_SAMPLES, HANDLED_G = 20, 0.2


class SimulatedLevel:
    """`where` says where a volunteer has put it. With no answer, it is in its mount."""

    def __init__(
        self, sensor: ChipName, slope_deg: tuple[float, float], seed: int, gain: float = 0
    ) -> None:
        self.slope_deg, self.temperature_c, self.shaking_g = slope_deg, 21.0, 0.0
        self.where: Callable[[], Step | None] = lambda: None
        self._sensor, self._random = sensor, np.random.default_rng(seed)
        self._noise_g, offset_g = np.sin(np.radians(FAULTS[sensor]))
        self._offset_g = offset_g * self._random.choice([-1, 1], 3)
        self._gain = 1 + self._random.uniform(-gain, gain, 3)
        self._place: Step = "mounted"
        self._handled = 0

    def samples(self, place: Step, count: int) -> Samples:
        mounted = place == "mounted"
        east, north = np.sin(np.radians(np.add(self.slope_deg, MOUNT_DEG if mounted else 0)))
        facing = {"first": (1, 1, 1), "turned": (-1, -1, 1), "mounted": (1, -1, -1)}[place]
        felt = np.array([east, north, np.sqrt(1 - east**2 - north**2)]) * facing
        noise = self._random.normal(0, np.hypot(self._noise_g, self.shaking_g), (count, 3))
        return np.asarray(felt * self._gain + self._offset_g + noise)

    def calibration(self) -> Calibration:
        """As a volunteer would have made it, with 30 s for each step."""
        places: tuple[Step, ...] = ("first", "turned", "mounted")
        judged = (judge(self.samples(place, 750), 30) for place in places)
        stills = [still for still in judged if isinstance(still, Still)]
        if len(stills) < len(places):
            return self.calibration()
        rink = by_turning(*stills[:2])
        return Calibration(self._sensor, "east", rink, stills[2], self.temperature_c)

    def start(self) -> None:
        self._handled = 0

    def read(self) -> tuple[float, float, float, float]:
        if (place := self.where() or "mounted") != self._place:
            self._place, self._handled = place, HANDLED_SAMPLES
        self._handled = max(0, self._handled - 1)
        jolt_g = self._random.normal(0, HANDLED_G, 3) if self._handled else 0
        x_g, y_g, z_g = (self.samples(place, 1)[0] + jolt_g).tolist()
        return x_g, y_g, z_g, self.temperature_c

    def close(self) -> None:
        """It holds nothing open."""
