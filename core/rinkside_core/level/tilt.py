"""A rink's slope, and what each leg needs."""

import math
from typing import Annotated, Literal

from msgspec import Meta, Struct

Degrees = Annotated[float, Meta(ge=-180, le=180)]
Compass = Literal["east", "north", "west", "south"]
Spacing = Annotated[float, Meta(ge=100, le=5000)]
Leg = Literal["nw", "ne", "sw", "se"]
# East and north of centre ice.
LEGS: dict[Leg, tuple[int, int]] = {"nw": (-1, 1), "ne": (1, 1), "sw": (-1, -1), "se": (1, -1)}


class Tilt(Struct, frozen=True):
    # Positive when east is high, and when north is high.
    length_deg: Degrees
    width_deg: Degrees
    # Either may be this far out: two standard errors of the noise, and any drift allowed for.
    error_deg: Degrees = 0

    @property
    def worst_deg(self) -> float:
        return max(abs(self.length_deg), abs(self.width_deg))

    def within(self, tolerance_deg: float) -> bool:
        return self.worst_deg <= tolerance_deg

    def apart_deg(self, other: "Tilt") -> float:
        return max(abs(self.length_deg - other.length_deg), abs(self.width_deg - other.width_deg))

    def raise_mm(self, legs_mm: tuple[float, float]) -> dict[Leg, float]:
        """The highest leg stays as it is."""
        along = legs_mm[0] / 2 * math.sin(math.radians(self.length_deg))
        across = legs_mm[1] / 2 * math.sin(math.radians(self.width_deg))
        heights = {leg: east * along + north * across for leg, (east, north) in LEGS.items()}
        return {leg: round(max(heights.values()) - mm, 2) for leg, mm in heights.items()}


def degrees(g: float) -> float:
    """The slope at which an axis feels this share of gravity."""
    return round(math.degrees(math.asin(max(-1, min(1, g)))), 4) + 0.0
