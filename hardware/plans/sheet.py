"""A kit's page: pin map, beams, parts, prints and power."""

from collections.abc import Iterable, Sequence

from hardware.plans.header import PIN_NAMES, Wire, beam_name, comparator, level_pins
from hardware.plans.optics import emitter_sides, printed
from hardware.plans.parts import loads, parts
from rinkside_core.header import PIN_OF_GPIO
from rinkside_core.table import Level, Table


def sheet(table: Table, wires: list[Wire], guide: str) -> str:
    blocks = [
        f"# Plans for `{table.id}`",
        "Made from the table file by `python -m hardware.plans`, so edit that and not this page."
        f" The circuits and the steps are in [the building guide]({guide}).",
        *_mismatches(table),
        *_pins(wires),
        *_beams(table),
        *(_level(table.level) if table.level else []),
        *_parts(table),
        "## Prints",
        "Each is a `part` of [mounts.scad](mounts.scad). A goal's mount refuses a beam that a post"
        f" would hide: [clear the posts]({guide}#clear-the-posts) first.",
        _table(("part", "quantity"), printed(table).items()),
        "## Power",
        _table(("from", "for", "estimated mA"), loads(table)),
    ]
    return "\n\n".join(blocks) + "\n"


def _mismatches(table: Table) -> list[str]:
    """A table may have other receivers than the kit's, so these are not refused."""
    wrong = [(beam_name(beam), 0) for beam in table.beams if beam.blocked != 0]
    wrong += [(light.name, 1) for light in table.lights() if light.blocked != 1]
    notes = [f"**{name}:** the kit's receiver needs `blocked = {level}`." for name, level in wrong]
    if table.level and not table.level.header_lines:
        notes.append(f"**level:** the pins of I2C bus {table.level.bus} are not shown.")
    if table.emitters is None and (table.beams or table.lights()):
        notes.append("With no `emitters` line, leave out Q1 and join the return to ground.")
    return notes


def _pins(wires: list[Wire]) -> list[str]:
    used = {wire.pin for wire in wires}
    free = ", ".join(str(gpio) for gpio, pin in PIN_OF_GPIO.items() if pin not in used)
    rows = [(wire.pin, PIN_NAMES[wire.pin], wire.purpose, wire.goes_to) for wire in wires]
    return [
        "## Pins",
        "![The header's wiring](wiring.svg)",
        _table(("header pin", "name", "for", "goes to"), rows),
        f"Free GPIO: {free or 'none'}.",
    ]


def _beams(table: Table) -> list[str]:
    sides = emitter_sides(table)
    rows = [
        (beam_name(beam), "right" if sides[beam] > 0 else "left", *comparator(table, beam))
        for beam in table.beams
    ]
    return [
        "## Goal beams",
        "Sizes are in mm. Left and right are as seen from centre ice, looking into that net.",
        _table(("beam", "emitter's side", "LM339", "+ pin", "− pin", "out pin"), rows),
    ]


def _level(level: Level) -> list[str]:
    return [
        "## Level",
        "Join the pins that share a supply at the sensor, so that its cable has four wires.",
        _table(("the sensor's pin", "goes to"), level_pins(level).items()),
        f"In its bracket, the sled's arrow must point **{level.x_points}**, as `x_points` says.",
    ]


def _parts(table: Table) -> list[str]:
    listed = parts(table)
    rows = [(part.quantity, part.name, f"{part.quantity * part.each_usd:.2f}") for part in listed]
    total = sum(part.quantity * part.each_usd for part in listed)
    return [
        "## Parts",
        f"About **${total:.0f}** in US dollars, before tax and shipping. Every price is an"
        " estimate, and none is a quote. Buy a few spare emitters and receivers.",
        _table(("quantity", "part", "estimated $ for all"), rows),
    ]


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])
