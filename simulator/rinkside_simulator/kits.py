"""The tables that the simulator plays on."""

from typing import get_args

from rinkside_core.table import ENDS, Beam, Figure, Rod, Slide, Spin, Table

PUCK_MM = 24
# Name, depth and height.
TWO_BEAMS = (("G", 0, 3), ("A", 8.5, 3))
FIVE_BEAMS = (
    *TWO_BEAMS,
    ("N1", PUCK_MM + 2, 3),
    ("N2", 2 * PUCK_MM - 2, 3),
    ("H", PUCK_MM + 2, 20),
)


def kit(id: str, beams: tuple[tuple[str, float, float], ...], rods: bool = False) -> Table:
    names = [(end, figure, f"{end}.{figure}") for end in ENDS for figure in get_args(Figure)]
    return Table(
        id,
        puck_mm=PUCK_MM,
        beams=tuple(Beam(f"{end}.{name}", end, y, z) for end in ENDS for name, y, z in beams),
        rods=tuple(
            Rod(end, figure, Slide(f"{name}.a", f"{name}.b"), Spin(f"{name}.c", f"{name}.d"))
            for end, figure, name in names
            if rods
        ),
    )
