"""What is fitted to a table, and where."""

import math
import re
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, ValidationError, convert, field
from msgspec.structs import asdict

from rinkside_core import rink
from rinkside_core.books.names import Rules
from rinkside_core.errors import UserError, quoted
from rinkside_core.rink import ENDS as ENDS
from rinkside_core.rink import End as End
from rinkside_core.rink import Figure as Figure

AxisName = Literal["slide", "spin"]
AXES: tuple[AxisName, AxisName] = ("slide", "spin")
Direction = Literal["x", "-x", "y", "-y"]
Compass = Literal["east", "north", "west", "south"]
LevelSensor = Literal["adxl355", "mpu6050"]
# Each chip's address pin chooses between two. The first is with that pin low.
ADDRESSES: dict[LevelSensor, tuple[int, int]] = {"adxl355": (0x1D, 0x53), "mpu6050": (0x68, 0x69)}
# The rules give no tolerance. This is 2.5 mm over the length of a rink.
TOLERANCE_DEG = 0.1
LEGS_MM = (1200.0, 600.0)

# An id becomes a topic level, a folder name and an InfluxDB tag, so it is kept plain.
Id = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\Z")]
Line = Annotated[int, Meta(ge=0, le=255)] | Annotated[str, Meta(min_length=1, max_length=64)]
Millimetres = Annotated[float, Meta(ge=0, le=500)]
Size = Annotated[float, Meta(gt=0, le=100)]
Spacing = Annotated[float, Meta(ge=100, le=5000)]
Tolerance = Annotated[float, Meta(ge=0.01, le=5)]
KeyPath = tuple[str | int, ...]


def line_key(line: int | str) -> str:
    """One spelling for each line: 17, "17" and "GPIO17" are the same, and case is ignored."""
    name = str(line).strip().lower()
    number = re.fullmatch(r"(?:gpio)?0*([0-9]+)(?:\.0+)?", name)
    return number[1] if number else name


def checked_id(text: str, advice: str = "") -> str:
    try:
        return str(convert(text, Id))
    except ValidationError:
        raise UserError(f"{quoted(text)} is not a table's id. {advice}".strip()) from None


class _Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Beam(_Section, frozen=True):
    line: Line
    end: End
    depth_mm: Millimetres
    height_mm: Millimetres = 3
    blocked: Literal[0, 1] = 0


class Axis(_Section, frozen=True):
    a: Line
    b: Line


class Slide(Axis, frozen=True):
    mm_per_count: Size = 0.25


class Spin(Axis, frozen=True):
    counts_per_turn: Annotated[int, Meta(gt=0)] = 400


class Optical(_Section, frozen=True):
    """A mouse's sensor that looks at the rod. Its other direction is the rod's spin."""

    device: Annotated[str, Meta(min_length=1, max_length=200)]
    # The way that the sensor reports a push.
    slide: Direction = "y"
    cpi: Annotated[int, Meta(ge=50, le=50_000)] = 800
    rod_mm: Size = 6


class Rod(_Section, frozen=True):
    end: End
    figure: Figure
    slide: Slide | None = None
    spin: Spin | None = None
    optical: Optical | None = None
    travel_mm: Annotated[float, Meta(ge=10, le=2000)] | None = None

    @property
    def name(self) -> str:
        return f"{self.end}.{self.figure}"

    @property
    def axes(self) -> dict[AxisName, Axis]:
        """Those with a quadrature encoder."""
        return {
            name: axis for name, axis in zip(AXES, (self.slide, self.spin), strict=True) if axis
        }

    @property
    def optical_lines(self) -> dict[AxisName, str]:
        """The axes that are left to the optical sensor. Records carry each as a line of its own."""
        left = [name for name in AXES if self.optical and name not in self.axes]
        return {name: f"{self.name}.{name}" for name in left}

    @property
    def stroke_mm(self) -> float:
        """From one end stop to the other."""
        return self.travel_mm or rink.travel_mm(self.figure)

    def per_count(self, axis: AxisName) -> float:
        """Millimetres of slide, or turns of spin. 0 if nothing senses that axis."""
        if axis == "slide" and self.slide:
            return self.slide.mm_per_count
        if axis == "spin" and self.spin:
            return 1 / self.spin.counts_per_turn
        if not self.optical:
            return 0
        return 25.4 / self.optical.cpi / (1 if axis == "slide" else math.pi * self.optical.rod_mm)


class Gate(_Section, frozen=True):
    """Beams across the rink at the edge of one end's defensive area."""

    end: End
    # The two low beams: nearer to centre ice, and nearer to the goal.
    outer: Line
    inner: Line
    high: Line | None = None
    blocked: Literal[0, 1] = 0

    @property
    def lines(self) -> dict[str, Line]:
        fitted = {"outer": self.outer, "inner": self.inner, "high": self.high}
        return {name: line for name, line in fitted.items() if line is not None}


class Detection(_Section, frozen=True):
    """Estimates that only a real table can settle."""

    # A 24 mm puck at 12 m/s blocks a beam for 2 ms, so a switch's usual debounce would hide it.
    glitch_us: Annotated[int, Meta(ge=0, le=1000)] = 100
    hold_ms: Annotated[int, Meta(ge=100, le=5000)] = 500
    hand_ms: Annotated[int, Meta(ge=1, le=1000)] = 30
    rearm_ms: Annotated[int, Meta(ge=100, le=10_000)] = 1000
    stuck_s: Annotated[int, Meta(ge=5, le=3600)] = 60
    # Šprtec 14.1: whether a puck that crosses the auxiliary line and comes out again has scored.
    bounce_out_scores: bool = True
    # An estimated overrun is reported only at this confidence or more.
    overrun_confidence: Annotated[float, Meta(ge=0, le=1)] = 0.8


class Buttons(_Section, frozen=True):
    go: Line
    west: Line
    east: Line


class PossessionButtons(_Section, frozen=True):
    """Held down while the side that defends that end has safe possession. Wired to ground."""

    west: Line
    east: Line


class Level(_Section, frozen=True):
    """An accelerometer on I2C, which lives in a mount under the table."""

    sensor: LevelSensor
    bus: Annotated[int, Meta(ge=0, le=255)] = 1
    address: int | None = None
    # From leg to leg: along the rink, then across it.
    legs_mm: tuple[Spacing, Spacing] = LEGS_MM
    tolerance_deg: Tolerance = TOLERANCE_DEG
    # Where the sensor's x axis points in its mount. It may face up or down there.
    x_points: Compass = "east"

    @property
    def i2c_address(self) -> int:
        return ADDRESSES[self.sensor][0] if self.address is None else self.address

    @property
    def header_lines(self) -> dict[str, int]:
        """The pins that its bus takes on a Pi's header, where they are known."""
        return {"SDA": 2, "SCL": 3} if self.bus == 1 else {}


class Table(_Section, frozen=True):
    id: Id
    rules: Rules = "nethl"
    puck_mm: Size = 24
    puck_height_mm: Size = 6
    chip: str | None = None
    horn: Line | None = None
    lamp: Line | None = None
    # High while the beams' emitters should shine.
    emitters: Line | None = None
    level: Level | None = None
    buttons: Buttons | None = None
    possession_buttons: PossessionButtons | None = None
    # The flight recorder's share of the disk. 0 turns it off.
    recordings_mb: Annotated[int, Meta(ge=0, le=10_000_000)] = 2000
    detection: Detection = Detection()
    beams: Annotated[tuple[Beam, ...], Meta(max_length=32)] = field(default=(), name="beam")
    rods: Annotated[tuple[Rod, ...], Meta(max_length=12)] = field(default=(), name="rod")
    gates: Annotated[tuple[Gate, ...], Meta(max_length=2)] = field(default=(), name="gate")

    def wiring(self) -> Iterator[tuple[KeyPath, Line]]:
        """Each sensor's GPIO line, with the key that names it in the table file."""
        for index, beam in enumerate(self.beams):
            yield ("beam", index, "line"), beam.line
        for index, rod in enumerate(self.rods):
            for name, axis in rod.axes.items():
                yield ("rod", index, name, "a"), axis.a
                yield ("rod", index, name, "b"), axis.b
        for index, gate in enumerate(self.gates):
            for part, line in gate.lines.items():
                yield ("gate", index, part), line
        for end, line in self.possession_lines().items():
            yield ("possession_buttons", end), line

    def possession_lines(self) -> dict[End, Line]:
        buttons = self.possession_buttons
        return {"west": buttons.west, "east": buttons.east} if buttons else {}

    def switches(self) -> dict[Line, int]:
        """Every line that is either blocked or clear, with the level that means blocked."""
        return (
            {beam.line: beam.blocked for beam in self.beams}
            | {line: gate.blocked for gate in self.gates for line in gate.lines.values()}
            | dict.fromkeys(self.possession_lines().values(), 0)
        )

    def optical_lines(self) -> list[str]:
        return [line for rod in self.rods for line in rod.optical_lines.values()]

    def panel(self) -> list[tuple[KeyPath, Line]]:
        """The lines of the horn, the lamp, the emitters' switch and the buttons."""
        fitted: dict[KeyPath, Line | None] = {
            ("horn",): self.horn,
            ("lamp",): self.lamp,
            ("emitters",): self.emitters,
        }
        if self.buttons:
            fitted |= {("buttons", name): line for name, line in asdict(self.buttons).items()}
        return [(path, line) for path, line in fitted.items() if line is not None]

    def offsets(self) -> dict[Line, int]:
        """Numbers for the sensors' lines, for a source that has no GPIO chip to number them."""
        lines = [*(line for _, line in self.wiring()), *self.optical_lines()]
        return {line: offset for offset, line in enumerate(lines)}
