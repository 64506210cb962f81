"""Possession as the rods and gates show it, within limits that no fitted weight can lift."""

import numpy as np

from rinkside_core.events import OVERRUN_NS, Possession
from rinkside_core.messages import PossessionCount
from rinkside_core.rink import ENDS, RODS, End
from rinkside_core.sensors.gates import INSIDE, OUTSIDE, GateWatch
from rinkside_core.table import Table
from rinkside_core.units import LONG_AGO, MS
from rinkside_edge.possession.belief import DEFENCE, HOLDERS_A_SIDE, Belief, Hold
from rinkside_edge.possession.doubt import Doubt
from rinkside_edge.possession.odds import fitted_weights, odds
from rinkside_edge.possession.signs import Signs
from rinkside_edge.rods.motion import STEP_NS, Motion

# Only the referee's button is certain.
MOST_CONFIDENT = 0.99
# Most wrong calls join two holds, between which the puck was contested for a moment. So a fresh
# hold is given this many times its fitted odds, which costs a steady hold little.
WARY = 4
# A count appears once it is this likely and this old, and stays down to the lesser chance.
SHOW, KEEP, SHOW_STEPS = 0.85, 0.4, 8
# A count that is shown is put right only if it is out by more than this.
JUMP_NS = 600 * MS


class Estimate:
    def __init__(self, table: Table, gates: list[GateWatch]) -> None:
        self.count: PossessionCount | None = None
        self.holder: End | None = None
        # The overrun that may be going on now, at any confidence.
        self.claim: Possession | None = None
        self._gates = gates
        self._weights, self._signs, self._belief = fitted_weights(), Signs(table), Belief()
        self._doubt = Doubt(np.logical_or(*self._signs.senses))
        self._odds = np.zeros((len(RODS), 3))
        self._now_ns = LONG_AGO

    def reset(self, t_ns: int) -> None:
        """Nobody had the puck then."""
        self._belief.reset(max(0, self._now_ns - t_ns) // STEP_NS)
        self.count = self.holder = None

    def step(self, motion: Motion) -> None:
        if motion.t_ns != self._now_ns + STEP_NS:
            self._belief.reset()
            self._signs.forget()
        self._now_ns = motion.t_ns
        ruled_out = self._doubt.step(motion) + self._beyond_gates()
        if self._doubt.resting:
            self._belief.wait()
        else:
            self._odds = odds(self._weights, *self._signs.step(motion, self._gates))
            self._belief.step(self._odds * (WARY, 1, 1))
        if ruled_out:
            self._belief.rule_out(ruled_out)
        shown, self.count, self.holder, self.claim = self.count, None, None, None
        hold = self._belief.likeliest()
        if hold.chance >= KEEP:
            self._judge(hold, shown)

    def _beyond_gates(self) -> list[int]:
        """The holders that cannot have a puck that is where the gates saw it go."""
        holders: list[int] = []
        for watch in self._gates:
            ours = ENDS.index(watch.gate.end) * HOLDERS_A_SIDE
            theirs = HOLDERS_A_SIDE - ours
            if watch.crossed:
                holders += range(len(ENDS) * HOLDERS_A_SIDE)
            elif watch.side == INSIDE:
                holders += [*range(ours + 1, ours + HOLDERS_A_SIDE), theirs + DEFENCE]
            elif watch.side == OUTSIDE:
                holders.append(ours + DEFENCE)
        return holders

    def _judge(self, hold: Hold, shown: PossessionCount | None) -> None:
        rod, since_ns = self._belief.rod(hold.side, self._odds), self._now_ns - hold.steps * STEP_NS
        end, figure = RODS[rod]
        trust = self._doubt.trust(rod, since_ns) * MOST_CONFIDENT
        self._show(PossessionCount(end, since_ns, round(hold.chance * trust, 2)), shown)
        # Wariness picks the calls, but would understate how often they are right.
        over = WARY * hold.over / (1 + (WARY - 1) * hold.over)
        due_ns, confidence = since_ns + OVERRUN_NS, round(over * trust, 3)
        if confidence and self._doubt.played_after(due_ns):
            gated = any(watch.side for watch in self._gates)
            self.claim = Possession(end, due_ns, confidence, "gates" if gated else "rods", figure)

    def _show(self, count: PossessionCount, shown: PossessionCount | None) -> None:
        if count.confidence > 0.5:
            self.holder = count.end
        if shown and shown.end == count.end and count.confidence >= KEEP:
            steady = abs(count.since_ns - shown.since_ns) <= JUMP_NS
            since_ns = shown.since_ns if steady else count.since_ns
            self.count = PossessionCount(count.end, since_ns, count.confidence)
        elif count.confidence >= SHOW and self._now_ns - count.since_ns >= SHOW_STEPS * STEP_NS:
            self.count = count
