"""Quadrature edges from rods that are pushed and spun at random."""

import numpy as np
from numpy.random import Generator

from rinkside_core.records import Records, edge_ids, joined, make_records
from rinkside_core.table import Table
from rinkside_core.units import SECOND


class Rods:
    def __init__(self, table: Table, rng: Generator) -> None:
        offsets = table.offsets()
        self._rng = rng
        self._axes = [(rod.name, name) for rod in table.rods for name in rod.axes]
        self._lines = np.array(
            [(offsets[axis.a], offsets[axis.b]) for rod in table.rods for axis in rod.axes.values()]
        )
        self._counts = np.zeros(len(self._axes), np.int64)

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        """The truth."""
        counts: dict[str, dict[str, int]] = {}
        for (rod, name), count in zip(self._axes, self._counts.tolist(), strict=True):
            counts.setdefault(rod, {})[name] = count
        return counts

    def at_rest(self) -> Records:
        return make_records(0, self._lines.ravel(), edge_ids(0))

    def move(self, start_ns: int, stop_ns: int, edges_per_s: float) -> Records:
        """Every axis at once, in strokes of about 50 counts."""
        rng, parts = self._rng, []
        edges = round(edges_per_s * (stop_ns - start_ns) / SECOND)
        for axis, size in enumerate(
            rng.multinomial(edges, [1 / len(self._axes)] * len(self._axes))
        ):
            steps = 1 - 2 * ((rng.random(size) < 0.02).cumsum() + rng.integers(2) & 1)
            after = self._counts[axis] + steps.cumsum()
            self._counts[axis] += steps.sum()
            # (a, b) runs 00, 10, 11, 01. Line b changes between counts 1 and 2, and 3 and 0.
            is_b = np.minimum(after, after - steps) & 1
            levels = np.where(is_b, after >> 1, (after + 1) >> 1) & 1
            t_ns = np.sort(rng.integers(start_ns + 1, stop_ns - size, size)) + np.arange(size)
            parts.append(make_records(t_ns, self._lines[axis][is_b], edge_ids(levels)))
        return joined(parts)
