"""Episodes one after another, at either end. The records and the truth leave separately."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rinkside_core.records import Records
from rinkside_core.table import ENDS, End, Table
from rinkside_core.units import SECOND
from rinkside_simulator.episodes import USUAL, Episode, Scene
from rinkside_simulator.optics import Optics


class Truth(NamedTuple):
    kind: str
    end: End
    start_ns: int
    stop_ns: int
    goal_ns: int | None
    speed_mps: float | None


def play(
    table: Table,
    seed: int,
    mix: dict[Callable[[Scene], Episode], int] = USUAL,
    face_off_s: float = 0,
) -> Iterator[tuple[Records, Truth]]:
    """Endless play. After a goal, `face_off_s` passes before the next episode."""
    rng = np.random.default_rng(seed)
    scene, optics = Scene(table, rng), Optics(table, rng)
    ends = [end for end in ENDS if any(beam.end == end for beam in table.beams)]
    kinds, shares = list(mix), np.array(list(mix.values())) / sum(mix.values())
    start_ns = SECOND // 10
    yield optics.at_rest(), Truth("at_rest", ends[0], 0, start_ns, None, None)
    while True:
        kind, end = kinds[rng.choice(len(kinds), p=shares)], ends[rng.integers(len(ends))]
        episode = kind(scene)
        goal_ns = None if episode.goal_s is None else start_ns + int(episode.goal_s * SECOND)
        pause_s = rng.uniform(0.3, 1.5) + (face_off_s if goal_ns else 0)
        stop_ns = start_ns + int((episode.seconds + pause_s) * SECOND)
        truth = Truth(kind.__name__, end, start_ns, stop_ns, goal_ns, episode.speed_mps)
        yield optics.see(episode, end, start_ns), truth
        start_ns = stop_ns
