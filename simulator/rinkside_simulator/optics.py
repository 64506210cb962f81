"""Shadows into edges, through mounts and receivers that are not quite as the table file says."""

import numpy as np
from numpy.random import Generator

from rinkside_core.records import Records, edge_ids, joined, make_records
from rinkside_core.table import Beam, End, Table
from rinkside_core.units import SECOND
from rinkside_simulator.episodes import START_S, Episode

Spans = list[tuple[float, float]]


class Receiver:
    def __init__(self, beam: Beam, rng: Generator) -> None:
        self.beam, self._rng = beam, rng
        self._depth_mm = beam.depth_mm + rng.uniform(-0.3, 0.3)
        self._margin_mm = rng.uniform(-0.3, 0.3)
        self._delays_s = rng.uniform(20e-6, 60e-6, 2)

    def edges_s(self, episode: Episode, blinking: bool) -> list[float]:
        """Times at which the output changes, starting and ending clear."""
        rng, height_mm = self._rng, self.beam.height_mm
        shadows = [
            span
            for body in episode.bodies
            for span in body.shadows(self._depth_mm, height_mm, self._margin_mm)
        ]
        edges = []
        for span in _merged(shadows):
            start, end = np.array(span) + self._delays_s + rng.normal(0, 3e-6, 2)
            edges += [start, max(start, end)]
            if rng.random() < 0.1:  # bounce at the threshold
                edges += list(rng.choice([start, end]) + rng.uniform(-40e-6, 40e-6, 2))
            if rng.random() < 0.1:  # flicker on clearing
                edges += list(end + rng.uniform(0.15e-3, 0.8e-3, 2 * rng.integers(1, 3)).cumsum())
        for _ in range(rng.poisson(0.2 + episode.spikes / 3)):
            at = rng.uniform(0, episode.seconds)
            edges += [at, at + rng.uniform(2e-6, 90e-6)]
        if blinking:
            for at in rng.uniform(0, episode.blinking_s, rng.integers(2, 16)) + START_S:
                edges += [at, at + rng.uniform(0.1e-3, 8e-3)]
        return sorted(edges)


class Optics:
    """One build of a table: its errors are drawn once and then stay."""

    def __init__(self, table: Table, rng: Generator) -> None:
        self._rng, self._offsets = rng, table.offsets()
        self._receivers = [Receiver(beam, rng) for beam in table.beams]

    def at_rest(self) -> Records:
        beams = [receiver.beam for receiver in self._receivers]
        offsets = [self._offsets[beam.line] for beam in beams]
        return make_records(0, offsets, edge_ids([1 - beam.blocked for beam in beams]))

    def see(self, episode: Episode, end: End, start_ns: int) -> Records:
        receivers = [receiver for receiver in self._receivers if receiver.beam.end == end]
        blinker = self._rng.integers(len(receivers)) if episode.blinking_s else None
        parts = []
        for index, receiver in enumerate(receivers):
            beam, edges = receiver.beam, np.array(receiver.edges_s(episode, index == blinker))
            levels = beam.blocked ^ (np.arange(len(edges)) & 1)
            t_ns = start_ns + (edges * SECOND).astype(np.int64)
            parts.append(make_records(t_ns, self._offsets[beam.line], edge_ids(levels)))
        return joined(parts)


def _merged(spans: Spans) -> Spans:
    merged: Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
