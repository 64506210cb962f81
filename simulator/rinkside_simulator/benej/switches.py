"""Lines that are high or low, and the referee's thumbs on the possession buttons."""

import numpy as np
from numpy.random import Generator

from rinkside_core.records import Records, edge_ids, make_records
from rinkside_core.rink import End
from rinkside_core.table import Table
from rinkside_core.units import SECOND
from rinkside_core.wiring import Line
from rinkside_simulator.benej.truth import Hold


class Switch:
    """One line, and the times at which it has yet to change."""

    def __init__(self, table: Table, line: Line) -> None:
        self.offset, self.level = table.offsets()[line], 1 - table.switches()[line]
        self.changes_s: list[float] = []

    def until(self, stop_s: float) -> list[tuple[int, int, int]]:
        due = sorted(t for t in self.changes_s if t <= stop_s)
        self.changes_s = [t for t in self.changes_s if t > stop_s]
        rows = []
        for t in due:
            self.level ^= 1
            rows.append((round(t * SECOND), self.offset, self.level))
        return rows


class Thumbs:
    """A referee who presses and lets go a moment late, and so misses the shortest holds."""

    def __init__(self, table: Table, rng: Generator) -> None:
        self._rng = rng
        lines = table.possession_buttons.lines if table.possession_buttons else {}
        self.buttons = {end: Switch(table, line) for end, line in lines.items()}
        self._press_s: float | None = None
        self._free_s = 0.0

    def see(self, holds: list[Hold], holder: tuple[End, object, float] | None) -> None:
        if not self.buttons:
            return
        for hold in holds:
            self._press(hold.end, hold.start_ns / SECOND)
            self._let_go(hold.end, hold.stop_ns / SECOND)
        if holder:
            self._press(holder[0], holder[2])

    def _press(self, end: End, start_s: float) -> None:
        if self._press_s is None:
            self._press_s = max(start_s + 0.3 * self._rng.lognormal(0, 0.3), self._free_s + 0.08)
            self.buttons[end].changes_s.append(self._press_s)

    def _let_go(self, end: End, stop_s: float) -> None:
        changes_s, press_s, self._press_s = self.buttons[end].changes_s, self._press_s, None
        if press_s is not None and press_s > stop_s and press_s in changes_s:
            changes_s.remove(press_s)
        else:
            self._free_s = stop_s + 0.24 * self._rng.lognormal(0, 0.25)
            changes_s.append(self._free_s)


def level_records(rows: list[tuple[int, int, int]]) -> Records:
    t_ns, offsets, levels = np.array(rows, np.int64).reshape(-1, 3).T
    return make_records(t_ns, offsets, edge_ids(levels))
