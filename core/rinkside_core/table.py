"""What is fitted to a table, and where."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, ValidationError, convert, field
from msgspec.structs import asdict, astuple

from rinkside_core import rink
from rinkside_core.books.names import Rules
from rinkside_core.errors import UserError, quoted
from rinkside_core.level.chips import CHIPS, Chip, ChipName
from rinkside_core.level.tilt import Compass, Spacing
from rinkside_core.rink import ENDS as ENDS
from rinkside_core.rink import End as End
from rinkside_core.rink import Figure as Figure
from rinkside_core.sensors.fitted import Fitted
from rinkside_core.sensors.sensor import Contact, Light, Sensor
from rinkside_core.wiring import KeyPath, Line, Section

AxisName = Literal["slide", "spin"]
AXES: tuple[AxisName, AxisName] = ("slide", "spin")
Direction = Literal["x", "-x", "y", "-y"]
# The rules give no tolerance. This is 2.5 mm over the length of a rink.
TOLERANCE_DEG = 0.1
LEGS_MM = (1200.0, 600.0)

# An id becomes a topic level, a folder name and an InfluxDB tag, so it is kept plain.
Id = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\Z")]
Millimetres = Annotated[float, Meta(ge=0, le=500)]
Size = Annotated[float, Meta(gt=0, le=100)]
Tolerance = Annotated[float, Meta(ge=0.01, le=5)]


def checked_id(text: str, advice: str = "") -> str:
    try:
        return str(convert(text, Id))
    except ValidationError:
        raise UserError(f"{quoted(text)} is not a table's id. {advice}".strip()) from None


class Beam(Section, frozen=True):
    line: Line
    end: End
    depth_mm: Millimetres
    height_mm: Millimetres = 3
    blocked: Literal[0, 1] = 0


class Axis(Section, frozen=True):
    a: Line
    b: Line


class Slide(Axis, frozen=True):
    mm_per_count: Size = 0.25


class Spin(Axis, frozen=True):
    counts_per_turn: Annotated[int, Meta(gt=0)] = 400


class Optical(Section, frozen=True):
    """A mouse's sensor that looks at the rod. Its other direction is the rod's spin."""

    device: Annotated[str, Meta(min_length=1, max_length=200)]
    # The way that the sensor reports a push.
    slide: Direction = "y"
    cpi: Annotated[int, Meta(ge=50, le=50_000)] = 800
    rod_mm: Size = 6


class Rod(Section, frozen=True):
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


class Detection(Section, frozen=True):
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


class Buttons(Section, frozen=True):
    go: Line
    west: Line
    east: Line


class Level(Section, frozen=True):
    """An accelerometer on I2C, which lives in a mount under the table."""

    sensor: ChipName
    bus: Annotated[int, Meta(ge=0, le=255)] = 1
    address: int | None = None
    # From leg to leg: along the rink, then across it.
    legs_mm: tuple[Spacing, Spacing] = LEGS_MM
    tolerance_deg: Tolerance = TOLERANCE_DEG
    # Where the sensor's x axis points in its mount. It may face up or down there.
    x_points: Compass = "east"

    @property
    def chip(self) -> Chip:
        return CHIPS[self.sensor]

    @property
    def i2c_address(self) -> int:
        return self.chip.addresses[0] if self.address is None else self.address

    @property
    def header_lines(self) -> dict[str, int]:
        """The pins that its bus takes on a Pi's header, where they are known."""
        return {"SDA": 2, "SCL": 3} if self.bus == 1 else {}


class Table(Fitted, frozen=True):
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
    # The flight recorder's share of the disk. 0 turns it off.
    recordings_mb: Annotated[int, Meta(ge=0, le=10_000_000)] = 2000
    detection: Detection = Detection()
    beams: Annotated[tuple[Beam, ...], Meta(max_length=32)] = field(default=(), name="beam")
    rods: Annotated[tuple[Rod, ...], Meta(max_length=12)] = field(default=(), name="rod")

    def sections(self) -> Iterator[tuple[KeyPath, Section]]:
        for name, value in zip(self.__struct_encode_fields__, astuple(self), strict=True):
            if isinstance(value, tuple):
                yield from (((name, index), each) for index, each in enumerate(value))
            elif isinstance(value, Section):
                yield (name,), value

    def sensors(self) -> dict[KeyPath, Sensor]:
        """All but the goal beams and the rods, which the kernel knows."""
        return {key: each for key, each in self.sections() if isinstance(each, Sensor)}

    def sensor_switches(self) -> list[Contact | Light]:
        return [each for key, sensor in self.sensors().items() for each in sensor.switches(key)]

    def lights(self) -> list[Light]:
        return [each for each in self.sensor_switches() if isinstance(each, Light)]

    def contacts(self) -> list[Contact]:
        """The panel's buttons, and then the sensors'."""
        buttons = [
            Contact(("buttons", name), line, f"{name} button", f"Press the {name} button")
            for name, line in (asdict(self.buttons) if self.buttons else {}).items()
        ]
        return buttons + [each for each in self.sensor_switches() if isinstance(each, Contact)]

    def wiring(self) -> Iterator[tuple[KeyPath, Line]]:
        """Each sensor's GPIO line, with the key that names it in the table file."""
        for index, beam in enumerate(self.beams):
            yield ("beam", index, "line"), beam.line
        for index, rod in enumerate(self.rods):
            for name, axis in rod.axes.items():
                yield ("rod", index, name, "a"), axis.a
                yield ("rod", index, name, "b"), axis.b
        yield from ((each.key, each.line) for each in self.sensor_switches())

    def switches(self) -> dict[Line, int]:
        """Every line that is either blocked or clear, with the level that means blocked."""
        fitted: list[Beam | Contact | Light] = [*self.beams, *self.sensor_switches()]
        return {each.line: each.blocked for each in fitted}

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
