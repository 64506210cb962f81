"""What to buy for a table, and what it draws. Every price is an estimate, in US dollars."""

from collections import Counter, defaultdict
from math import ceil
from typing import NamedTuple

from hardware.plans.header import LM339
from hardware.plans.optics import printed
from hardware.plans.values import BEAM_MA, GATE_MA, OHMS
from rinkside_core.table import Table

HUB_PORTS = 7


class Part(NamedTuple):
    quantity: int
    name: str
    each_usd: float


class _Counts:
    def __init__(self, table: Table) -> None:
        self.beams = len(table.beams)
        self.chips = ceil(self.beams / len(LM339))
        self.low = sum(not light.high for light in table.lights())
        self.high = sum(light.high for light in table.lights())
        self.gate_beams = self.low + self.high
        self.carriers = bool(self.low) + bool(self.high)
        self.switch = int(table.emitters is not None)
        self.drivers = (table.horn is not None) + (table.lamp is not None)
        self.contacts = Counter(contact.part for contact in table.contacts())
        self.mice = sum(bool(rod.optical) for rod in table.rods)
        self.encoders = sum(len(rod.axes) for rod in table.rods)


def parts(table: Table) -> list[Part]:
    n = _Counts(table)
    prints = printed(table)
    goals = prints.get("west_goal", 0) + prints.get("east_goal", 0)
    clamps = 2 * len(table.gates) + bool(table.level)
    # Every part away from the board is on pairs of its own, of about 1.5 m.
    pairs = 2 * n.beams + 3 * n.gate_beams + n.contacts.total() + n.drivers + 2 * n.encoders
    pairs += 2 * bool(table.level)
    listed = [
        Part(1, "Raspberry Pi 5, 4 GB, with cooler and case", 85),
        Part(1, "Its 27 W supply", 13),
        Part(1, "High-endurance microSD card, 64 GB", 14),
        Part(1, "40-pin ribbon cable and screw-terminal breakout", 12),
        Part(ceil((n.chips + n.carriers + 1) / 2), "Stripboard, 100 × 160 mm, with terminals", 8),
        Part(n.beams + n.gate_beams, "TSAL4400 emitter (D1, D3)", 0.5),
        Part(n.beams, "TEFT4300 phototransistor (T1)", 0.6),
        Part(n.chips, "LM339N comparator, with socket (U1…)", 0.8),
        Part(n.beams, f"25-turn trimmer, {OHMS['RV1']} (RV1)", 1),
        *_resistors(n),
        Part(n.chips + n.carriers + n.gate_beams, "100 nF capacitor, at each chip's supply", 0.1),
        Part(n.switch + n.drivers, "IRLZ44N MOSFET (Q1, Q2)", 1.2),
        Part(n.drivers, "1N5819 diode (D2)", 0.2),
        Part(int(table.horn is not None), "12 V horn or buzzer, up to 0.5 A", 8),
        Part(int(table.lamp is not None), "12 V LED beacon, up to 0.5 A", 10),
        Part(int(bool(n.drivers)), "12 V, 2 A plug-in supply, with socket", 10),
        *(Part(count, *part) for part, count in n.contacts.items()),
        Part(n.low, "TSSP58038 receiver, 38 kHz (low gate beams)", 1.3),
        Part(n.high, "TSSP4056 receiver, 56 kHz (high gate beams)", 1.3),
        Part(n.carriers, "74HC4060, with socket and two 22 pF capacitors", 1),
        Part(int(bool(n.low)), "2.4576 MHz crystal (X1, low beams)", 0.5),
        Part(int(bool(n.high)), "3.579545 MHz crystal (X1, high beams)", 0.5),
        Part(n.carriers, "2N7000 MOSFET (Q3)", 0.3),
        Part(n.mice, "Wired gaming mouse with a PMW3360 or its like", 25),
        Part(ceil(n.mice / HUB_PORTS), f"Powered USB hub, {HUB_PORTS} ports", 28),
        Part(n.encoders, "Quadrature encoder, 3.3 V or open collector (no mount is given)", 15),
        *([Part(1, *table.level.chip.part)] if table.level else []),
        Part(ceil(1.5 * pairs), "Metre of thin twisted pair", 0.3),
        Part(sum(prints.values()), "Print in black PETG", 1.5),
        Part(2 * goals, "Nylon screw, M4 × 10 (goal mounts)", 0.3),
        Part(clamps, "Nylon screw, M4 × 25, with a felt pad", 0.3),
        Part(1, "Cable ties, heat-shrink, cord and labels", 8),
    ]
    return [part for part in listed if part.quantity]


def _resistors(n: _Counts) -> list[Part]:
    counts = (
        dict.fromkeys(("R1", "R2", "R3", "R4", "R5"), n.beams)
        | dict.fromkeys(("R6", "R7"), n.chips)
        | dict.fromkeys(("R8", "R9"), n.switch)
        | dict.fromkeys(("R10", "R11"), n.drivers)
        | dict.fromkeys(("R12", "R13"), n.gate_beams)
        | dict.fromkeys(("R14", "R15"), n.carriers)
    )
    by_value = defaultdict(list)
    for name in filter(counts.get, counts):
        by_value[OHMS[name]].append(name)
    return [
        Part(sum(counts[name] for name in names), f"{ohms}, 0.5 W ({', '.join(names)})", 0.05)
        for ohms, names in by_value.items()
    ]


def loads(table: Table) -> list[tuple[str, str, int]]:
    """Each supply, what it feeds, and the estimated milliamps."""
    n = _Counts(table)
    emitters_ma = n.beams * BEAM_MA + n.gate_beams * GATE_MA + 2 * n.carriers
    sensors_ma = 2 * (n.beams + n.gate_beams) + 3 * n.chips + 4 * bool(table.level) + n.switch
    drawn = [
        ("the header's 5 V", "emitters", emitters_ma),
        ("the header's 3.3 V", "receivers and sensors", sensors_ma + 20 * n.encoders),
        ("the hubs' supplies", "rod sensors", 100 * n.mice),
        ("the 12 V supply", "horn and lamp, at most", 500 * n.drivers),
    ]
    return [(supply, load, round(ma)) for supply, load, ma in drawn if ma]
