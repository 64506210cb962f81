"""Whether one net takes more goals than the other, once the players' strength is taken out.

Home shoots at the east net in two periods of three, so a plain count would take a strong home
player for a tilt. Only periods 1 and 2 are used: each player has one at each net, and neither
the mercy rule nor overtime touches them. In east1 × east2 / (west1 × west2), each player's
strength and each period's pace stand once above the line and once below. What remains is the
square of the nets' ratio.
"""

from math import exp, log, sqrt
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from rinkside_core.stats.details import Column, Details
from rinkside_core.table import TOLERANCE_DEG

MIN_GAMES = 10
# A net that takes from 45% to 55% of the goals is called fair.
FAIR_WITHIN = 0.05
# Along the rink, east high. Between the middle two, a table counts as level.
TILT_EDGES_DEG = (-3 * TOLERANCE_DEG, -TOLERANCE_DEG, TOLERANCE_DEG, 3 * TOLERANCE_DEG)
# West and east in period 1, and then in period 2.
_SIGNS = np.array([-1, 1, -1, 1])

Verdict = Literal["too_few", "fair", "unsure", "west", "east"]


class Share(NamedTuple):
    """The east net's share of the goals between equal players, and its 95% interval."""

    east: float
    low: float
    high: float


class Balance(NamedTuple):
    games: int
    west_goals: int
    east_goals: int
    share: Share | None
    # The mean along the rink, over those games that had a level check.
    tilt_deg: float | None
    measured: int

    @property
    def verdict(self) -> Verdict:
        if not self.share:
            return "too_few"
        _, low, high = self.share
        if low >= 0.5 - FAIR_WITHIN and high <= 0.5 + FAIR_WITHIN:
            return "fair"
        return "east" if low > 0.5 else "west" if high < 0.5 else "unsure"


class Nets(NamedTuple):
    """A row for each game that is over, and had both periods in full."""

    table: Column
    # In the order of `_SIGNS`.
    goals: Column
    # NaN with no level check, or if the table shifted afterwards.
    tilt_deg: Column

    @classmethod
    def of(cls, details: Details) -> "Nets":
        goals = details.goals
        cells = goals.game * 4 + (goals.period - 1) * 2 + goals.end
        counts = np.bincount(cells[(goals.period <= 2) & ~goals.penalty], None, 4 * len(details))
        tilt_deg = np.where(details["shifted"], np.nan, details["tilt_deg"][:, 0])
        # In a game that was given up sooner, one player has had longer at each net.
        both_periods = details["played_s"] >= 2 * details["period_s"]
        whole = details["finished"] & ~details["forfeit"] & both_periods
        return cls(details.table, counts.reshape(-1, 4), tilt_deg).where(whole)

    def where(self, chosen: Column) -> "Nets":
        return Nets(*(column[chosen] for column in self))

    def balance(self) -> Balance:
        west, east = self.goals.sum(0).reshape(2, 2).sum(0).tolist()
        tilts = self.tilt_deg[~np.isnan(self.tilt_deg)]
        tilt_deg = float(tilts.mean(dtype=float)) if len(tilts) else None
        return Balance(len(self.goals), west, east, east_share(self.goals), tilt_deg, len(tilts))

    def by_tilt(self) -> dict[int, Balance]:
        """By band between the TILT_EDGES_DEG, from 0: west high. Empty bands are left out."""
        measured = self.where(~np.isnan(self.tilt_deg))
        # An edge belongs to the band nearer level, as it does in a level check.
        edges = np.array(TILT_EDGES_DEG[2:], measured.tilt_deg.dtype)
        bands = 2 + np.sign(measured.tilt_deg) * np.searchsorted(edges, abs(measured.tilt_deg))
        return {int(band): measured.where(bands == band).balance() for band in np.unique(bands)}


def east_share(goals: Column) -> Share | None:
    """None from too few games, or while a net has no goal in one of the two periods."""
    games, totals = len(goals), goals.sum(0)
    if games < MIN_GAMES or not totals.all():
        return None
    log_ratio = sum(sign * log(total) for sign, total in zip(_SIGNS, totals, strict=True))
    # Goals come in runs, so the spread is taken between games. In a few games that can come out
    # small by luck, so it is never put below that of independent goals.
    pulls = (goals * (_SIGNS / totals)).sum(1)
    variance = max(np.square(pulls).sum() * games / (games - 1), (1 / totals).sum())
    reach = stdtrit(games - 1, 0.975) * sqrt(variance)
    return Share(*(1 / (1 + exp(-(log_ratio + off) / 2)) for off in (0, -reach, reach)))
