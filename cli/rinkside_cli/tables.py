"""A table's process, wired up to its pins, a trace or the simulator. Each imports late."""

import logging
import secrets
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rinkside_cli.pins import open_pins
from rinkside_cli.process import Life
from rinkside_core import messages
from rinkside_core.table import Table
from rinkside_core.table_file import TableFile
from rinkside_plumbing.address import Address
from rinkside_plumbing.mqtt import Link
from rinkside_plumbing.storage import sole_use

if TYPE_CHECKING:
    from rinkside_edge.level.leveller import Leveller
    from rinkside_edge.panel import Panel
    from rinkside_edge.sources.base import Source
    from rinkside_edge.sources.recording import Start

log = logging.getLogger(__name__)


def real_table(
    file: TableFile, broker: Address, data: Path, life: Life, scratch: Path | None = None
) -> None:
    """With a `scratch` folder, its journal goes there, and only the level's calibration is read."""
    from rinkside_edge.panel import Panel, open_panel
    from rinkside_edge.sources.paced import PacedSource

    table = file.table
    source: Source = PacedSource({}, iter(()))
    panel = Panel()
    with ExitStack() as stack:
        if table.offsets() or table.panel():
            chip, offsets = open_pins(file, stack)
            from rinkside_edge.sources.gpio import GpioSource

            panel = open_panel(table, offsets, chip.path, stack) if chip else panel
            source = GpioSource(chip, table, offsets, stack)
        link, leveller = Link(broker, "table"), _real_leveller(file, data)
        run_table(table, source, "sensor", panel, link, scratch or data, life, None, leveller, file)


def _real_leveller(file: TableFile, data: Path) -> "Leveller | None":
    if not (level := file.table.level):
        return None
    if sys.platform != "linux":
        raise file.error(("level",), "only Linux can read a level sensor.")
    from rinkside_edge.level.driver import Driver
    from rinkside_edge.level.leveller import Leveller
    from rinkside_edge.level.store import Store

    return Leveller(level, Driver(level), Store(_folder(file.table, data), "sensor"))


def replayed_table(
    table: Table, path: Path, speed: float, broker: Address, data: Path, life: Life
) -> None:
    from rinkside_edge.panel import Panel
    from rinkside_edge.sources.paced import PacedSource
    from rinkside_edge.sources.trace import Trace

    trace = Trace(path, table)
    # Read through once first, so that a damaged trace publishes nothing.
    for _ in trace:
        pass
    for note in trace.notes():
        log.warning("%s", note)
    source = PacedSource(trace.offsets, iter(trace), speed)
    run_table(table, source, "replay", Panel(), Link(broker, "table"), data, life, trace.start)


def simulated_table(table: Table, broker: Address, data: Path, life: Life) -> None:
    """With beams, it plays by itself. Without, it is there for a visitor to referee."""
    from rinkside_cli.league.demo_night import called_to
    from rinkside_cli.referee import SimulatedReferee
    from rinkside_edge.panel import Panel
    from rinkside_edge.sources.paced import PacedSource
    from rinkside_simulator.demo import records, referee

    link = Link(broker, "table")
    if table.beams:
        decide = partial(referee, partial(called_to, data, table.id))
        link.on(table.id, "live", messages.Live, SimulatedReferee(link, decide).watch)
    chunks = records(table, secrets.randbits(32)) if table.beams else iter(())
    source, leveller = PacedSource(table.offsets(), chunks), _simulated_leveller(table, data)
    run_table(table, source, "simulator", Panel(), link, data, life, leveller=leveller)


def _simulated_leveller(table: Table, data: Path) -> "Leveller | None":
    """Calibrated already. If a visitor does it again, the sensor goes where the page says."""
    from rinkside_edge.level.leveller import Leveller
    from rinkside_edge.level.store import Store
    from rinkside_simulator.demo import level_sensor

    if not table.level:
        return None
    sensor, store = level_sensor(table.level), Store(_folder(table, data), "simulator")
    if not store.load():
        store.save(sensor.calibration())
    leveller = Leveller(table.level, sensor, store)
    sensor.where = lambda: step.step if (step := leveller.state().calibrating) else None
    return leveller


def _folder(table: Table, data: Path) -> Path:
    return data / "tables" / table.id


def run_table(
    table: Table,
    source: "Source",
    kind: messages.Source,
    panel: "Panel",
    link: Link,
    data: Path,
    life: Life,
    start: "Start | None" = None,
    leveller: "Leveller | None" = None,
    file: TableFile | None = None,
) -> None:
    from rinkside_edge.loop import TableLoop
    from rinkside_edge.sources.recording import Start

    folder = _folder(table, data)
    link.speak_for(table.id)
    with sole_use(folder, "table"):
        loop = TableLoop(table, source, kind, panel, folder, link, start or Start(), leveller, file)
        life.ready()
        log.info("%s is running.", table.id)
        loop.run(life.stopping)
