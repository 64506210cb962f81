"""Goal beams and zone gates, and the shadows that fall on them."""

import numpy as np
from numpy.random import Generator

from rinkside_core import rink
from rinkside_core.rink import End
from rinkside_core.table import Table
from rinkside_core.wiring import Line
from rinkside_simulator.benej.figures import TICK_S
from rinkside_simulator.benej.ice import BASE_MM, BLADE_MM, SLOTS, WAY, end_of
from rinkside_simulator.benej.switches import Switch
from rinkside_simulator.bodies import FAR_MM, Body, Floats

BLADE_HEIGHT_MM, HIGH_GATE_MM = 8, 20
SPIKES_PER_S = 0.05


class Light(Switch):
    """A beam across the rink at one x. A gate's modulated receiver is slower than a goal's."""

    def __init__(
        self,
        table: Table,
        line: Line,
        x_mm: float,
        height_mm: float,
        net: End | None,
        rng: Generator,
    ) -> None:
        super().__init__(table, line)
        self.x_mm, self.height_mm, self.net = x_mm + rng.uniform(-0.3, 0.3), height_mm, net
        self.margin_mm = rng.uniform(-0.3, 0.3)
        self._rng, self._shadows = rng, 0
        self._delays_s = rng.uniform(20e-6, 60e-6, 2) if net else rng.uniform(200e-6, 400e-6, 2)
        # When something enters the beam (1) or leaves it (-1).
        self.crossings: list[tuple[float, int]] = []

    def until(self, stop_s: float) -> list[tuple[int, int, int]]:
        for t, way in sorted(each for each in self.crossings if each[0] <= stop_s):
            was_blocked, self._shadows = self._shadows > 0, self._shadows + way
            if was_blocked != (self._shadows > 0):
                self._change(t + self._delays_s[int(was_blocked)], was_blocked)
        self.crossings = [each for each in self.crossings if each[0] > stop_s]
        return super().until(stop_s)

    def _change(self, t: float, clearing: bool) -> None:
        rng = self._rng
        self.changes_s.append(t + rng.uniform(0, 6e-6))
        if rng.random() < 0.05:  # bounce at the threshold
            self.changes_s += list(t + rng.uniform(0, 80e-6, 2))
        if clearing and rng.random() < 0.1:  # flicker
            self.changes_s += list(
                t + rng.uniform(0.15e-3, 0.8e-3, 2 * rng.integers(1, 3)).cumsum()
            )


class Lights:
    def __init__(self, table: Table, rng: Generator) -> None:
        self._rng, self._radius_mm = rng, table.puck_mm / 2
        self.all = [
            Light(
                table,
                b.line,
                -WAY[b.end] * (rink.GOAL_LINE_MM + b.depth_mm),
                b.height_mm,
                b.end,
                rng,
            )
            for b in table.beams
        ]
        half_mm = rink.GATE_GAP_MM / 2
        parts = {"outer": (-half_mm, 3), "inner": (half_mm, 3), "high": (0, HIGH_GATE_MM)}
        self.all += [
            Light(
                table,
                line,
                -WAY[g.end] * (rink.GATE_MM + parts[part][0]),
                parts[part][1],
                None,
                rng,
            )
            for g in table.gates
            for part, line in g.lines.items()
        ]
        self._x_mm = np.array([light.x_mm for light in self.all])
        self._margin_mm = np.array([light.margin_mm / 2 for light in self.all])
        self._in_net = np.array([light.net is not None for light in self.all], bool)
        heights_mm = np.array([light.height_mm for light in self.all])
        self._sees_puck = heights_mm < table.puck_height_mm
        # Above the blade there is only the body, and the stick's shaft rising to it.
        self._blade_share = np.where(heights_mm < BLADE_HEIGHT_MM, 1, 0.5)
        self._sees_rod = np.array(
            [
                [light.net is None or rod == (light.net, "goaler") for light in self.all]
                for rod in rink.RODS
            ],
            bool,
        )
        self._reach_mm = np.array([slot.reach_mm - BLADE_MM for slot in SLOTS])
        self._slots = [(s.marks_mm, [corner.real for corner in s.corners]) for s in SLOTS]
        self._covered = np.zeros((2, len(self.all)), bool)

    def see_puck(self, log: list[tuple[float, complex]]) -> None:
        path = np.array(log)
        t, x, y = path[:, 0].real, path[:, 1:].real, path[:, 1:].imag
        width_mm = np.where(self._in_net, rink.GOAL_WIDTH_MM, rink.WIDTH_MM)
        behind_net = self._in_net & (abs(x) > rink.GOAL_LINE_MM + rink.GOAL_DEPTH_MM)
        seen = self._sees_puck & (abs(y) < width_mm / 2) & ~behind_net
        self._cross(0, t, np.where(seen, self._radius_mm - abs(x - self._x_mm), -FAR_MM))

    def see_figures(self, start_s: float, rods: Floats) -> None:
        x = np.array([np.interp(rods[:, i, 0], *slot) for i, slot in enumerate(self._slots)]).T
        from_pivot = self._x_mm - x[:, :, None]
        tip = (np.cos(rods[:, :, 1]) * self._reach_mm)[:, :, None] * self._blade_share
        east = np.maximum(BASE_MM, tip + BLADE_MM) - from_pivot
        west = from_pivot - np.minimum(-BASE_MM, tip - BLADE_MM)
        cover = np.where(self._sees_rod, np.minimum(east, west), -FAR_MM).max(1)
        self._cross(1, start_s + TICK_S * np.arange(len(rods)), cover)

    def see_hand(self, end: End, body: Body, in_net: bool) -> None:
        for light in self.all:
            if end_of(light.x_mm) == end and in_net == bool(light.net):
                depth_mm = abs(light.x_mm) - rink.GOAL_LINE_MM
                for start, stop in body.shadows(depth_mm, light.height_mm, light.margin_mm):
                    light.crossings += [(start, 1), (stop, -1)]

    def spike(self, start_s: float, stop_s: float) -> None:
        rng = self._rng
        for _ in range(rng.poisson(SPIKES_PER_S * len(self.all) * (stop_s - start_s))):
            at = rng.uniform(start_s, stop_s)
            self.all[rng.integers(len(self.all))].changes_s += [at, at + rng.uniform(2e-6, 90e-6)]

    def _cross(self, source: int, t: Floats, cover: Floats) -> None:
        """`cover` is how far something overlaps each beam at each time."""
        cover = cover + self._margin_mm
        for index in np.flatnonzero((cover[0] > 0) != self._covered[source]):
            self.all[index].crossings.append((t[0], 1 if cover[0, index] > 0 else -1))
        self._covered[source] = cover[-1] > 0
        for row, index in zip(*np.diff(cover > 0, axis=0).nonzero(), strict=True):
            before, after = cover[row : row + 2, index]
            at = t[row] + (t[row + 1] - t[row]) * before / (before - after)
            self.all[index].crossings.append((at, 1 if after > 0 else -1))
