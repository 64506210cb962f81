"""What a table says of its level, and the same in words."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rinkside_core.level.tilt import Compass, Spacing, Tilt

Unknown = Literal[
    "starting", "no_sensor", "uncalibrated", "calibrating", "temperature", "unmounted", "moving"
]
# Where the sensor lies during a calibration.
Step = Literal["first", "turned", "mounted"]
Celsius = Annotated[float, Meta(ge=-300, le=300)]
Words = Annotated[str, Meta(max_length=1000)]

WHY: dict[Unknown, str] = {
    "starting": "the sensor is starting",
    "no_sensor": "the sensor does not answer",
    "uncalibrated": "the sensor has not been calibrated",
    "calibrating": "the sensor is being calibrated",
    "temperature": "the temperature has changed by 5 °C, so calibrate again",
    "unmounted": "the sensor is not where it was calibrated",
    "moving": "the table is moving",
}


class Reading(Struct, frozen=True):
    """Either a tilt and whether that is level, or why neither is known."""

    tilt: Tilt | None = None
    level: bool | None = None
    unknown: Unknown | None = None
    temperature_c: Celsius | None = None


class Calibrating(Struct, frozen=True):
    step: Step
    # From 0 to 1, or None until it is asked to measure.
    done: Annotated[float, Meta(ge=0, le=1)] | None = None


class LevelState(Struct, frozen=True):
    legs_mm: tuple[Spacing, Spacing]
    tolerance_deg: Annotated[float, Meta(gt=0, le=90)]
    x_points: Compass = "east"
    # This moment's, which may still be noisy.
    now: Reading = Reading(unknown="starting")
    settled: bool = False
    # The last settled one, however long the table has shaken since.
    last: Reading = Reading(unknown="starting")
    # The same if it is recent. A game that opened now would store it.
    check: Reading = Reading(unknown="starting")
    # Since the last game opened, and not put right yet.
    shifted: bool = False
    calibrating: Calibrating | None = None
    trouble: Words | None = None


def slope_words(tilt: Tilt) -> str:
    if abs(tilt.length_deg) >= abs(tilt.width_deg):
        return f"the {'east' if tilt.length_deg > 0 else 'west'} end is {tilt.worst_deg:.2f}° high"
    return f"the {'north' if tilt.width_deg > 0 else 'south'} side is {tilt.worst_deg:.2f}° high"


def reading_words(reading: Reading) -> str:
    if not reading.tilt:
        return f"Level unknown: {WHY[reading.unknown or 'no_sensor']}"
    return "Level" if reading.level else f"Not level: {slope_words(reading.tilt)}"
