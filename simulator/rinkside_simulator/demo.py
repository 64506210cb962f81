"""The demo's tables: endless simulated play, and a simulated referee to start each period."""

from collections.abc import Callable, Iterator
from random import Random

from msgspec.structs import replace

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Go, Open
from rinkside_core.messages import Live
from rinkside_core.records import Records
from rinkside_core.table import Level, Table
from rinkside_simulator.benej import match
from rinkside_simulator.benej.styles import TUNING
from rinkside_simulator.kits import TWO_BEAMS, benej_kit, kit
from rinkside_simulator.level import SimulatedLevel
from rinkside_simulator.play import play
from rinkside_simulator.sprtec import match as sprtec

TABLES = (
    replace(benej_kit("benej", gates=True), level=Level("adxl355")),
    sprtec.sprtec_kit("sprtec"),
    kit("two-beams", TWO_BEAMS),
    replace(kit("you-referee", ()), level=Level("mpu6050")),
)
# Far shorter than the real ones, so that a visitor soon sees the ends change.
PERIOD_S, BREAK_S = 60, 4.0
FACE_OFF_S = 5.0
PRACTICE = Open(home="Red (simulated)", away="Blue (simulated)")
# The visitor's own table is the crooked one.
SLOPES_DEG = {"adxl355": (0.02, -0.03), "mpu6050": (0.22, -0.14)}


def level_sensor(level: Level) -> SimulatedLevel:
    """The same chip at every start, as its calibration is kept."""
    return SimulatedLevel(level.sensor, SLOPES_DEG[level.sensor], seed=0)


def records(table: Table, seed: int) -> Iterator[Records]:
    """Rod hockey with beams alone is shot after shot: more verdicts than a game would give."""
    if table.rules == "sprtec":
        return (chunk for chunk, _ in sprtec.play(table, seed))
    if table.rods:
        styles = Random(seed).sample(list(TUNING.values()), 2)
        return (chunk for chunk, _ in match.play(table, seed, *styles))
    return (chunk for chunk, _ in play(table, seed, face_off_s=FACE_OFF_S))


def referee(league_game: Callable[[], Open | None], live: Live, idle_s: float) -> Call | None:
    """The next call, from what a scoreboard shows and how long the clock has stood still."""
    game, rested = live.game, idle_s >= BREAK_S
    if game is None or (game.result and rested):
        return replace(
            league_game() or PRACTICE,
            rules=live.rules,
            period_s=PERIOD_S,
            break_s=BREAK_S if live.rules == "sprtec" else None,
            binding_overruns=live.health.rods > 0,
        )
    return (
        Go() if not (game.running or game.result) and (rested or len(game.history) == 1) else None
    )
