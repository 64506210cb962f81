"""The demo's tables: endless simulated play, and a simulated referee to start each period."""

from collections.abc import Iterator

import numpy as np

from rinkside_core.calls import Go, Open
from rinkside_core.fold import Call
from rinkside_core.game import Game
from rinkside_core.records import Records, joined
from rinkside_core.table import Table
from rinkside_simulator.kits import FIVE_BEAMS, TWO_BEAMS, kit
from rinkside_simulator.play import play
from rinkside_simulator.rods import Rods

TABLES = (
    kit("five-beams", FIVE_BEAMS, rods=True),
    kit("two-beams", TWO_BEAMS),
    kit("you-referee", ()),
)
# A third of the real length, so that a visitor soon sees the ends change.
PERIOD_S = 60
BREAK_S, FACE_OFF_S = 4.0, 5.0
ROD_EDGES_PER_S = 2000


def records(table: Table, seed: int) -> Iterator[Records]:
    rods = Rods(table, np.random.default_rng(seed))
    yield from [rods.at_rest()] if table.rods else []
    for beams, truth in play(table, seed, face_off_s=FACE_OFF_S):
        moves = [rods.move(truth.start_ns, truth.stop_ns, ROD_EDGES_PER_S)] if table.rods else []
        yield joined([beams, *moves])


def referee(game: Game | None, idle_s: float) -> Call | None:
    """The next call, from what a scoreboard shows and how long the clock has stood still."""
    rested = idle_s >= BREAK_S
    if game is None or (game.result and rested):
        return Open(home="Red (simulated)", away="Blue (simulated)", period_s=PERIOD_S)
    return (
        Go() if not (game.running or game.result) and (rested or len(game.history) == 1) else None
    )
