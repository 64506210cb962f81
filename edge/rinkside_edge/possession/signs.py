"""What can be seen of each figure in one step, as numbers of about the size of 1."""

from itertools import accumulate, pairwise
from math import dist
from typing import NamedTuple

import numpy as np

from rinkside_core.events import NoGoal, Verdict
from rinkside_core.rink import ENDS, FIGURES, ROD_NAMES, RODS, slot
from rinkside_core.sensors.gates import GateWatch
from rinkside_core.table import AXES, Table
from rinkside_edge.rods.motion import ACTIVE_MM, ACTIVE_TURNS, Floats, Motion

# For slide and for spin: the distance gone, how far that got, the fastest frame, and how far
# the rod is from where it has lately been. Stick-handling goes far and gets nowhere.
MOVES = 8
# The share of each running mean that one step replaces: about 0.3 s and 1.5 s.
PACES = np.array([0.3, 0.07])[:, None, None]
GATE_SIGNS = 5
SIGNS = 3 * MOVES + len(AXES) + 2 * GATE_SIGNS
# A place is shared out between its nearest two of these, or is unknown.
MARKS = np.linspace(0, 1, 9)
_UNITS = np.array([ACTIVE_MM, ACTIVE_TURNS])[:, None, None]


def _marks_mm(rod: int) -> Floats:
    corners = slot(*RODS[rod])
    along_mm = list(accumulate((dist(*leg) for leg in pairwise(corners)), initial=0.0))
    return np.array([np.interp(MARKS * along_mm[-1], along_mm, xy) for xy in np.array(corners).T])


# By rod, then x and y, then mark.
MARKS_MM = np.array([_marks_mm(rod) for rod in range(len(RODS))])


class Seen(NamedTuple):
    """Each has a row for each rod."""

    signs: Floats
    # All 0 for a rod that is not zeroed.
    marks: Floats


class Signs:
    def __init__(self, table: Table) -> None:
        self.senses = np.zeros((len(AXES), len(RODS)), bool)
        for rod in table.rods:
            self.senses[:, ROD_NAMES.index(rod.name)] = [rod.per_count(axis) > 0 for axis in AXES]
        self._means = np.zeros((len(PACES), MOVES, len(RODS)))
        self._strayed = np.zeros((len(AXES), len(RODS)))

    def forget(self) -> None:
        self._means[:] = self._strayed[:] = 0

    def step(self, motion: Motion, gates: list[GateWatch]) -> Seen:
        moves = self._moves(motion)
        self._means += PACES * (moves - self._means)
        signs = [moves, *self._means, self.senses * motion.working, _gate_signs(gates)]
        sure = np.maximum(1 - 3 * motion.slack, 0) * motion.working
        nearness = np.maximum(1 - abs(motion.place[:, None] - MARKS) / MARKS[1], 0)
        return Seen(np.concatenate(signs).T, nearness * sure[:, None])

    def _moves(self, motion: Motion) -> Floats:
        frames = np.array((motion.slide_mm, motion.spin_turns)) * (motion.working / _UNITS)
        sizes, net = abs(frames), frames.sum(axis=1)
        self._strayed = 0.8 * self._strayed + net
        moves = (sizes.sum(axis=1), abs(net), sizes.max(axis=1), abs(self._strayed))
        return np.asarray(np.log1p(np.concatenate(moves)) / 2)


def frees_the_puck(verdict: Verdict) -> bool:
    """A puck on the line may be the goaler's, whose count runs on (NETHL 10)."""
    return not (isinstance(verdict, NoGoal) and verdict.reason == "line_blocked")


def _gate_signs(gates: list[GateWatch]) -> Floats:
    """Of the gate at a rod's own end, and then of the far one."""
    signs = np.zeros((2, GATE_SIGNS, len(ENDS)))
    for watch in gates:
        end = ENDS.index(watch.gate.end)
        told = (1, watch.side, watch.last_side, watch.crossed, watch.masked)
        signs[0, :, end] = signs[1, :, 1 - end] = told
    return signs.reshape(-1, len(ENDS)).repeat(len(FIGURES), axis=1)
