"""Four hands at full speed on 24 axes, with play at both goals."""

from itertools import islice

import numpy as np

from rinkside_core.records import joined, split
from rinkside_core.units import SECOND
from rinkside_simulator.kits import FIVE_BEAMS, kit
from rinkside_simulator.play import play
from rinkside_simulator.rods import Rods

TABLE = kit("bench", FIVE_BEAMS, rods=True)
EDGES_PER_S = 100_000


def busy_table(edges, seed=1):
    """The records, and the rods' true counts."""
    rods, stop_ns = Rods(TABLE, np.random.default_rng(seed)), edges * SECOND // EDGES_PER_S
    episodes = islice(play(TABLE, seed), 2 + stop_ns // SECOND)
    beams, _ = split(joined([records for records, _ in episodes]), stop_ns)
    return joined([rods.at_rest(), beams, rods.move(0, stop_ns, EDGES_PER_S)]), rods.counts
