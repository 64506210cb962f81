"""The tables that the simulator plays on."""

from typing import Literal

from msgspec.structs import replace

from rinkside_core.rink import ENDS, RODS, End, Figure
from rinkside_core.sensors.gates import Gate
from rinkside_core.sensors.possession_buttons import PossessionButtons
from rinkside_core.table import Beam, Optical, Rod, Slide, Spin, Table

RodSensors = Literal["optical", "quadrature", "mixed"]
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
    return Table(
        id,
        puck_mm=PUCK_MM,
        beams=tuple(Beam(f"{end}.{name}", end, y, z) for end in ENDS for name, y, z in beams),
        rods=tuple(_rod(end, figure, "quadrature") for end, figure in RODS if rods),
    )


def benej_kit(
    id: str, rods: RodSensors = "optical", gates: bool = False, buttons: bool = False
) -> Table:
    """Five beams at each goal, and all twelve rods."""
    return replace(
        kit(id, FIVE_BEAMS),
        rods=tuple(_rod(end, figure, rods) for end, figure in RODS),
        gates=tuple(_gate(end) for end in ENDS if gates),
        possession_buttons=PossessionButtons("west.button", "east.button") if buttons else None,
    )


def _gate(end: End) -> Gate:
    return Gate(end, f"{end}.gate.outer", f"{end}.gate.inner", f"{end}.gate.high")


def _rod(end: End, figure: Figure, sensors: RodSensors) -> Rod:
    """A mixed kit has encoders on the centres and on the goalers' slides."""
    name = f"{end}.{figure}"
    slide, spin = Slide(f"{name}.a", f"{name}.b"), Spin(f"{name}.c", f"{name}.d")
    if sensors == "quadrature" or (sensors, figure) == ("mixed", "centre"):
        return Rod(end, figure, slide, spin)
    encoded = (sensors, figure) == ("mixed", "goaler")
    return Rod(end, figure, slide if encoded else None, optical=Optical(f"simulated-{name}"))
