from typing import Final

from rinkside_core.records import Records

CLEAR: Final[int]
BLOCKED: Final[int]
BLOCKED_AT_START: Final[int]
LOST: Final[int]
NOISY: Final[int]

class Kernel:
    def __init__(self, glitch_ns: int, /) -> None: ...
    def add_axis(self, a: int, b: int, /) -> int:
        """Decode two offsets as quadrature. Returns the axis's number."""

    def add_beam(self, offset: int, blocked_level: int, goaler_axes: int, /) -> None:
        """Filter an offset as a beam. `goaler_axes` has a bit set for each axis of its goaler."""

    def feed(self, records: Records, until_ns: int, /) -> list[tuple[int, int, int, int, int]]:
        """Take every record up to `until_ns`. A line's first record gives its starting level.

        Returns (t_ns, offset, kind, how long the level before lasted, when the goaler last
        moved). Changes in the last two glitch times may come with a later call.
        """

    def count(self, axis: int, /) -> int: ...
    def tally(self, offset: int, /) -> tuple[int, int, int]:
        """Edges lost, edges that repeated a direction, and glitches dropped."""
