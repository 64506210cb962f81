"""A Pi's 40-pin header, and what a table file puts on each pin."""

from dataclasses import dataclass
from typing import Literal

from rinkside_core.errors import quoted
from rinkside_core.header import PIN_OF_GPIO
from rinkside_core.table import ENDS, Beam, Level, Table
from rinkside_core.table_file import TableFile
from rinkside_core.wiring import KeyPath, line_key

Kind = Literal["5 V", "3.3 V", "ground", "beam", "gate", "rod", "button", "output", "level"]

PIN_NAMES = (
    {pin: f"GPIO{gpio}" for gpio, pin in PIN_OF_GPIO.items()}
    | dict.fromkeys((1, 17), "3.3 V")
    | dict.fromkeys((2, 4), "5 V")
    | dict.fromkeys((6, 9, 14, 20, 25, 30, 34, 39), "ground")
    | {27: "ID_SD", 28: "ID_SC"}
)
# The pins of an LM339's four comparators: +, − and out.
LM339 = ((5, 4, 2), (7, 6, 1), (9, 8, 14), (11, 10, 13))
_OUTPUTS = {
    "emitters": ("emitters' switch", "R8 and R9, at Q1"),
    "horn": ("horn", "R10 and R11, at the horn's Q2"),
    "lamp": ("lamp", "R10 and R11, at the lamp's Q2"),
}


@dataclass(frozen=True)
class Wire:
    pin: int
    kind: Kind
    purpose: str
    goes_to: str


def comparator(table: Table, beam: Beam) -> tuple[str, int, int, int]:
    """A beam's chip, and its +, − and out pins there.

    The mouths' beams come first, so that a two-beam board grows without rewiring.
    """
    low = [each for each in table.beams if each.height_mm <= table.puck_height_mm]
    low.sort(key=lambda each: each.depth_mm)
    mouths = [each for end in ENDS for each in [b for b in low if b.end == end][:2]]
    order = mouths + [each for each in table.beams if each not in mouths]
    chip, quarter = divmod(order.index(beam), len(LM339))
    return (f"U{chip + 1}", *LM339[quarter])


def level_pins(level: Level) -> dict[str, str]:
    """Where each pin of the sensor's board goes."""
    select = "ground" if level.i2c_address == level.chip.addresses[0] else "3.3 V B"
    nets = {"3.3 V": "3.3 V B", "address": f"{select}, for address 0x{level.i2c_address:02X}"}
    nets |= {name: f"the bus's {name}" for name in ("SDA", "SCL")}
    nets |= {name: f"header pin {PIN_OF_GPIO[gpio]}" for name, gpio in level.header_lines.items()}
    return {pin: nets.get(net, net) for pin, net in level.chip.pins.items()}


def beam_name(beam: Beam) -> str:
    return f"{beam.end} goal, {beam.depth_mm:g} deep, {beam.height_mm:g} high"


def wires(file: TableFile) -> list[Wire]:
    table = file.table
    if table.chip and not table.chip.startswith("pinctrl-"):
        raise file.error(("chip",), "plans are made only for a Raspberry Pi's own header.")
    found = _supplies(table)
    if level := table.level:
        labels: dict[str, str] = {net: pin for pin, net in level.chip.pins.items()}
        for name, gpio in level.header_lines.items():
            goes_to = f"the sensor's {labels[name]}"
            found.append(Wire(PIN_OF_GPIO[gpio], "level", "level", goes_to))
    pins = {str(gpio): pin for gpio, pin in PIN_OF_GPIO.items()}
    for path, line in [*table.panel(), *table.wiring()]:
        if (pin := pins.get(line_key(line))) is None:
            cause = f"{quoted(str(line))} is not a free pin of the header. Use GPIO 2 to 27."
            raise file.error(path, cause)
        found.append(Wire(pin, *_signal(table, path)))
    return sorted(found, key=lambda wire: wire.pin)


def _signal(table: Table, path: KeyPath) -> tuple[Kind, str, str]:
    for light in table.lights():
        if light.key == path:
            return "gate", light.name, "its receiver's pin 1"
    for contact in table.contacts():
        if contact.key == path:
            return "button", contact.name, "one leg"
    match path:
        case ("beam", int(index), _):
            chip, _, _, out = comparator(table, table.beams[index])
            return "beam", beam_name(table.beams[index]), f"{chip} pin {out}"
        case ("rod", int(index), axis, str(phase)):
            return "rod", f"{table.rods[index].name} {axis}", f"the encoder's {phase.upper()}"
        case _:
            return ("output", *_OUTPUTS[str(path[0])])


def _supplies(table: Table) -> list[Wire]:
    """The emitters' current has a ground wire of its own, which keeps it out of the receivers'."""
    gated = bool(table.lights())
    shines = bool(table.beams) or gated
    users = {
        "R8": table.emitters is not None,
        "gates": gated,
        "level": table.level,
        "encoders": any(rod.axes for rod in table.rods),
    }
    others = [name for name, fitted in users.items() if fitted]
    sensors = ", ".join(name for name in others if name != "R8")
    switched = "every R1 and R13, 74HC4060 pin 16" if gated else "every R1"
    returned = "Q1's source" if table.emitters is not None else "the emitters' return"
    returned += ", 74HC4060 pins 8 and 12" if gated else ""
    offered = [
        (table.beams, Wire(1, "3.3 V", "goal receivers", "the rail 3.3 V A")),
        (table.beams, Wire(9, "ground", "goal receivers", "LM339 pin 12, RV1, R7")),
        (table.beams, Wire(14, "ground", "goal receivers", "the same as pin 9")),
        (shines, Wire(2, "5 V", "emitters", switched)),
        (shines, Wire(6, "ground", "emitters", returned)),
        (others, Wire(17, "3.3 V", ", ".join(others), "the rail 3.3 V B")),
        (sensors, Wire(25, "ground", sensors, "their ground pins")),
        (table.contacts(), Wire(20, "ground", "buttons", "the other leg")),
        ({table.horn, table.lamp} - {None}, Wire(39, "ground", "drivers", "Q2's source, 12 V −")),
    ]
    return [wire for needed, wire in offered if needed]
