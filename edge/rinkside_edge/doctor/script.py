"""The steps of one test, in the order that takes a builder round the table once."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from rinkside_core.doctor import Finding
from rinkside_core.level.state import LevelState
from rinkside_core.table import AXES, ENDS
from rinkside_core.wiring import Line
from rinkside_edge.doctor import fittings
from rinkside_edge.doctor.beams import Beams
from rinkside_edge.doctor.bench import Bench, Step, Waiting
from rinkside_edge.doctor.places import sweeps
from rinkside_edge.doctor.rods import RodTests
from rinkside_edge.doctor.strokes import Spares, Strokes
from rinkside_edge.sensing import Sensing

# Longer than InfluxDB is waited for.
HUB_S = 8


def steps(
    bench: Bench, sensing: Sensing, level: Callable[[], LevelState] | None, stack: ExitStack
) -> list[Step]:
    table, beams, rods = bench.table, Beams(bench), _rod_tests(bench, sensing, stack)
    found: list[Step] = []
    # First, while nobody has shaken the table.
    if table.level and level:
        found.append(partial(fittings.level, bench, table.level, level))
    if beams.places:
        found += [beams.clear, beams.shine]
    # A figure that is left in a gate would hide its beams, so all beams come before any rod.
    found += [partial(beams.sweep, each) for end in ENDS for each in sweeps(beams.places, end)]
    if beams.covered:
        found.append(beams.keepers)
    sensed = [rod for rod in table.rods if any(map(rod.per_count, AXES))]
    ends = [[rod for rod in sensed if rod.end == end] for end in ENDS[::-1]]
    found += [partial(rods.end, each) for each in ends if each]
    pressed: set[Line] = set()
    found += [partial(fittings.contact, bench, each, pressed) for each in table.contacts()]
    if table.horn is not None:
        found.append(partial(fittings.output, bench, "horn", table.horn, table.lamp))
    if table.lamp is not None:
        found.append(partial(fittings.output, bench, "lamp", table.lamp, table.horn))
    return [*found, partial(_hub, bench)]


def _rod_tests(bench: Bench, sensing: Sensing, stack: ExitStack) -> RodTests:
    table, faults = bench.table, sensing.rod_watch.tracker.faults
    spares = Spares(table, stack) if table.optical_lines() else None
    return RodTests(
        bench,
        Strokes(table, sensing.rods, spares),
        spares.names if spares else [],
        lambda: [rod for rod, reason in faults.items() if reason == "unplugged"],
    )


def _hub(bench: Bench) -> Waiting[None]:
    """It was asked as the test began."""
    detail = "About InfluxDB, its disk and its clock."
    outcome = yield from bench.wait(
        "Asking the hub", detail, lambda: "InfluxDB" in bench.findings, HUB_S
    )
    if outcome == "late":
        says = "It does not answer, so no game is reaching the archive."
        fix = "Start `rinkside run` or `rinkside ingest` on this broker, at this table's version."
        bench.find(Finding("hub", "fail", says, fix, "silent"))
    elif outcome == "skip":
        bench.find(Finding("hub", "skipped", "It had not answered."))
