"""Each place where light crosses the table, and the order in which a puck or a hand meets them."""

from typing import Literal, NamedTuple

from rinkside_core.books.shelf import BOOKS
from rinkside_core.table import End, Table
from rinkside_core.wiring import KeyPath, Line
from rinkside_edge.goals.sprtec.layout import Layout


class Place(NamedTuple):
    name: str
    key: KeyPath
    line: Line
    blocked: int
    kind: Literal["goal", "gate"]
    end: End
    high: bool
    # Along the puck's way. Only the order matters.
    depth: float
    # By a Šprtec keeper at home.
    covered: bool = False

    @property
    def blocked_key(self) -> KeyPath:
        return (*self.key[:2], "blocked")


class Sweep(NamedTuple):
    headline: str
    detail: str
    places: list[Place]


_WORDS = {
    ("goal", False): (
        "Slide the puck into the {} goal",
        "Gently, so that it glides to the back. Keep your fingers out until it stops.",
    ),
    ("goal", True): (
        "Reach into the {} goal",
        "Two fingers, one above the other, slowly from the mouth to the back. Take the puck out.",
    ),
    ("gate", False): (
        "Slide the puck across the {} gate",
        "Lift it over to centre ice first. Then slide it toward that goal.",
    ),
    ("gate", True): ("Stand your hand in the {} gate", "On its edge, for the high beam."),
}


def places(table: Table) -> list[Place]:
    keeper = BOOKS[table.rules].keeper_in_beams
    covered = Layout(table, list(table.beams)).covered if keeper else []
    found: list[Place] = []
    for n, beam in enumerate(table.beams):
        name = f"{beam.end} goal beam, {beam.depth_mm:g} mm deep and {beam.height_mm:g} high"
        name += f" (beam {n + 1})" if any(place.name == name for place in found) else ""
        where = (beam.end, beam.height_mm > table.puck_height_mm, beam.depth_mm, beam in covered)
        found.append(Place(name, ("beam", n, "line"), beam.line, beam.blocked, "goal", *where))
    for n, gate in enumerate(table.gates):
        for depth, (part, line) in enumerate(gate.lines.items()):
            name, key = f"{gate.end} gate, {part} beam", ("gate", n, part)
            found.append(
                Place(name, key, line, gate.blocked, "gate", gate.end, part == "high", depth)
            )
    return found


def sweeps(fitted: list[Place], end: End) -> list[Sweep]:
    found = []
    for (kind, high), (headline, detail) in _WORDS.items():
        met = [each for each in fitted if (each.end, each.kind, each.high) == (end, kind, high)]
        if met:
            found.append(Sweep(headline.format(end), detail, sorted(met, key=lambda p: p.depth)))
    return found
