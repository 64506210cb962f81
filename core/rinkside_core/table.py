"""What is fitted to a table, and where."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

End = Literal["west", "east"]
ENDS: tuple[End, End] = ("west", "east")
Rules = Literal["nethl", "sprtec"]
Figure = Literal["goaler", "left_defense", "right_defense", "left_wing", "centre", "right_wing"]

# An id becomes a topic level, a folder name and an InfluxDB tag, so it is kept plain.
Id = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_.-]{0,63}\Z")]
Line = Annotated[int, Meta(ge=0, le=255)] | Annotated[str, Meta(min_length=1, max_length=64)]
Millimetres = Annotated[float, Meta(ge=0, le=500)]
Size = Annotated[float, Meta(gt=0, le=100)]
KeyPath = tuple[str | int, ...]


def line_key(line: int | str) -> str:
    """One spelling for each line: 17, "17" and "GPIO17" are the same, and case is ignored."""
    name = str(line).strip().lower()
    number = re.fullmatch(r"(?:gpio)?0*([0-9]+)(?:\.0+)?", name)
    return number[1] if number else name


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


class Rod(_Section, frozen=True):
    end: End
    figure: Figure
    slide: Slide | None = None
    spin: Spin | None = None

    @property
    def name(self) -> str:
        return f"{self.end}.{self.figure}"

    @property
    def axes(self) -> dict[str, Axis]:
        fitted = {"slide": self.slide, "spin": self.spin}
        return {name: axis for name, axis in fitted.items() if axis}


class Detection(_Section, frozen=True):
    """Estimates that only a real table can settle."""

    # A 24 mm puck at 12 m/s blocks a beam for 2 ms, so a switch's usual debounce would hide it.
    glitch_us: Annotated[int, Meta(ge=0, le=1000)] = 100
    hold_ms: Annotated[int, Meta(ge=100, le=5000)] = 500
    hand_ms: Annotated[int, Meta(ge=1, le=1000)] = 30
    rearm_ms: Annotated[int, Meta(ge=100, le=10_000)] = 1000
    stuck_s: Annotated[int, Meta(ge=5, le=3600)] = 60


class Buttons(_Section, frozen=True):
    go: Line
    west: Line
    east: Line


class Table(_Section, frozen=True):
    id: Id
    rules: Rules = "nethl"
    puck_mm: Size = 24
    puck_height_mm: Size = 6
    chip: str | None = None
    horn: Line | None = None
    lamp: Line | None = None
    buttons: Buttons | None = None
    detection: Detection = Detection()
    beams: Annotated[tuple[Beam, ...], Meta(max_length=32)] = field(default=(), name="beam")
    rods: Annotated[tuple[Rod, ...], Meta(max_length=12)] = field(default=(), name="rod")

    def wiring(self) -> Iterator[tuple[KeyPath, Line]]:
        """Each sensor's line, with the key that names it in the table file."""
        for index, beam in enumerate(self.beams):
            yield ("beam", index, "line"), beam.line
        for index, rod in enumerate(self.rods):
            for name, axis in rod.axes.items():
                yield ("rod", index, name, "a"), axis.a
                yield ("rod", index, name, "b"), axis.b

    def panel(self) -> list[tuple[KeyPath, Line]]:
        """The lines of the horn, the lamp and the buttons."""
        fitted: dict[KeyPath, Line | None] = {("horn",): self.horn, ("lamp",): self.lamp}
        if self.buttons:
            fitted |= {("buttons", name): line for name, line in asdict(self.buttons).items()}
        return [(path, line) for path, line in fitted.items() if line is not None]

    def offsets(self) -> dict[Line, int]:
        """Numbers for the sensors' lines, for a source that has no GPIO chip to number them."""
        return {line: offset for offset, (_, line) in enumerate(self.wiring())}
