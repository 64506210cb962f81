"""Each place where light crosses the table, and the order in which a puck or a hand meets them."""

from typing import NamedTuple

from rinkside_core.books.shelf import BOOKS
from rinkside_core.sensors.sensor import Light
from rinkside_core.table import End, Table
from rinkside_core.wiring import Line
from rinkside_edge.goals.sprtec.layout import Layout

_SLIDE = (
    "Slide the puck into the {} goal",
    "Gently, so that it glides to the back. Keep your fingers out until it stops.",
)
_REACH = (
    "Reach into the {} goal",
    "Two fingers, one above the other, slowly from the mouth to the back. Take the puck out.",
)


class Sweep(NamedTuple):
    headline: str
    detail: str
    places: list[Light]


def places(table: Table) -> list[Light]:
    found: list[Light] = []
    for n, beam in enumerate(table.beams):
        name = f"{beam.end} goal beam, {beam.depth_mm:g} mm deep and {beam.height_mm:g} high"
        name += f" (beam {n + 1})" if any(place.name == name for place in found) else ""
        headline, detail = _REACH if (high := beam.height_mm > table.puck_height_mm) else _SLIDE
        ask, where = (headline.format(beam.end), detail), (beam.end, high, beam.depth_mm)
        found.append(Light(("beam", n, "line"), beam.line, name, ask, beam.blocked, *where))
    return found + table.lights()


def covered(table: Table) -> set[Line]:
    """By the keepers, when they are at home."""
    keeper = BOOKS[table.rules].keeper_in_beams
    return {beam.line for beam in Layout(table, list(table.beams)).covered} if keeper else set()


def sweeps(fitted: list[Light], end: End) -> list[Sweep]:
    """The goal first. In each place, the puck goes before the hand."""
    met = [each for each in fitted if each.end == end]
    met.sort(key=lambda each: (each.kind != "beam", each.kind, each.high, each.depth))
    asks = dict.fromkeys(each.ask for each in met)
    return [Sweep(*ask, [each for each in met if each.ask == ask]) for ask in asks]
