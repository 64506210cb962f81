"""Šprtec on a table's beams. The records and the truth leave separately."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from rinkside_core.books.sprtec.field import PUCK_MM
from rinkside_core.records import READ_HIGH, RISING, Records, edge_ids, joined, make_records
from rinkside_core.table import Table
from rinkside_core.units import SECOND
from rinkside_simulator.episodes import Episode
from rinkside_simulator.kits import TWO_BEAMS, kit
from rinkside_simulator.optics import Receiver
from rinkside_simulator.sprtec.truth import Truth
from rinkside_simulator.sprtec.turns import Players, Turn

# Name, depth and height.
SIX_BEAMS = (*TWO_BEAMS, ("N1", 20, 3), ("N2", 41, 3), ("KA", 8.5, 10.5), ("KN", 20, 10.5))
# The share of turns in which a given beam blinks for a moment, or has a burst of spikes.
BLINKING_SHARE, SPIKY_SHARE = 0.0003, 0.01


def sprtec_kit(id: str, beams: tuple[tuple[str, float, float], ...] = SIX_BEAMS) -> Table:
    """Pass TWO_BEAMS for the basic kit."""
    return replace(kit(id, beams), rules="sprtec", puck_mm=PUCK_MM)


def play(table: Table, seed: int) -> Iterator[tuple[Records, Truth]]:
    """An endless match, a turn at a time."""
    players = Players(seed, bounce_outs=table.detection.bounce_out_scores)
    return seen(table, players.match(), seed)


def seen(table: Table, turns: Iterable[Turn], seed: int) -> Iterator[tuple[Records, Truth]]:
    """Through one build of the table, with its own mounting and receiver errors."""
    rng, offsets = np.random.default_rng([seed, 1]), table.offsets()
    receivers = [Receiver(beam, rng) for beam in table.beams]
    for turn in turns:
        parts = [_records(each, offsets[each.beam.line], turn, rng) for each in receivers]
        yield joined(parts), turn.truth


def _records(receiver: Receiver, offset: int, turn: Turn, rng: Generator) -> Records:
    """The beam's level as the turn begins, and then its edges."""
    beam, truth = receiver.beam, turn.truth
    blinking = rng.random() < BLINKING_SHARE
    spikes = 30 * (rng.random() < SPIKY_SHARE)
    episode = Episode(
        turn.bodies[beam.end], spikes=spikes, blinking_s=rng.uniform(0.1, 1) * blinking
    )
    t_ns = truth.start_ns + (np.array(receiver.edges_s(episode, blinking)) * SECOND).astype(int)
    first, last = np.searchsorted(t_ns, [truth.start_ns + 1, truth.stop_ns])
    ids = edge_ids(beam.blocked ^ (np.arange(first - 1, last) & 1))
    ids[0] += READ_HIGH - RISING
    return make_records(np.r_[truth.start_ns, t_ns[first:last]], offset, ids)
