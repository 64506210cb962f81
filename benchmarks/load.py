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
PART_NS = 10 * SECOND


def busy_parts(rods, edges, seed=1):
    """The records, a stretch at a time, as a long trace would fill the memory."""
    stop_ns = edges * SECOND // EDGES_PER_S
    episodes = islice(play(TABLE, seed), 2 + stop_ns // SECOND)
    beams = joined([rods.at_rest(), *(records for records, _ in episodes)])
    for start_ns in range(0, stop_ns, PART_NS):
        until_ns = min(stop_ns, start_ns + PART_NS)
        now, beams = split(beams, until_ns)
        yield joined([now, rods.move(start_ns, until_ns, EDGES_PER_S)])


def busy_table(edges, seed=1):
    """The records, and the rods' true counts."""
    rods = Rods(TABLE, np.random.default_rng(seed))
    return joined(list(busy_parts(rods, edges, seed))), rods.counts
