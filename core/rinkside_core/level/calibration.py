"""The 180° turn, which gives the rink's true slope, and carrying that over to the mount."""

import math

from msgspec import Struct

from rinkside_core.level.chips import CHIPS, ChipName
from rinkside_core.level.stillness import Still
from rinkside_core.level.tilt import Compass, Tilt, degrees
from rinkside_core.table import Level

RECALIBRATE_C = 5.0
# No table leans this far from where it was calibrated, so the sensor has left its mount.
MOUNT_G = 0.07
_EAST_NORTH = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}


def by_turning(first: Still, turned: Still) -> Tilt:
    """The turn reverses the slope but not the offset, so half their difference is the slope.

    It is not scaled by z, whose own offset is unknown and can be larger than any error of gain.
    """
    return Tilt(
        degrees((first.x_g - turned.x_g) / 2),
        degrees((first.y_g - turned.y_g) / 2),
        degrees(math.hypot(first.error_g, turned.error_g) / 2),
    )


class Calibration(Struct, frozen=True):
    """What the sensor read in its mount while the rink had a known slope."""

    sensor: ChipName
    x_points: Compass
    rink: Tilt
    mounted: Still
    temperature_c: float

    def fits(self, level: Level) -> bool:
        return (self.sensor, self.x_points) == (level.sensor, level.x_points)

    def holds_at(self, temperature_c: float) -> bool:
        return abs(temperature_c - self.temperature_c) < RECALIBRATE_C

    def in_mount(self, still: Still) -> bool:
        return math.dist(still[:3], self.mounted[:3]) < MOUNT_G

    def drift_deg(self, from_c: float, to_c: float) -> float:
        return CHIPS[self.sensor].drift_deg_per_c * abs(to_c - from_c)

    def tilt(self, still: Still, temperature_c: float) -> Tilt:
        x_g, y_g = still.x_g - self.mounted.x_g, still.y_g - self.mounted.y_g
        # Face down, y is to the right of x instead of to its left.
        left_g = y_g if self.mounted.z_g > 0 else -y_g
        east, north = _EAST_NORTH[self.x_points]
        noise_g = math.hypot(still.error_g, self.mounted.error_g)
        noise_deg = math.hypot(self.rink.error_deg, degrees(noise_g))
        return Tilt(
            round(self.rink.length_deg + degrees(east * x_g - north * left_g), 4),
            round(self.rink.width_deg + degrees(north * x_g + east * left_g), 4),
            round(noise_deg + self.drift_deg(self.temperature_c, temperature_c), 4),
        )
