"""When and how a player scores, from the games that a table saw.

`side` is the player's in each of the games: 0 is home.
"""

from typing import NamedTuple

import numpy as np

from rinkside_core.stats.details import Column, Details


class Period(NamedTuple):
    # That reached it: the mercy rule ends a game after two.
    games: int
    scored: int
    conceded: int


class Outcomes(NamedTuple):
    won: int
    drawn: int
    lost: int

    @property
    def games(self) -> int:
        return sum(self)


class Comebacks(NamedTuple):
    scored_first: Outcomes
    conceded_first: Outcomes
    led: Outcomes
    trailed: Outcomes
    # The most goals behind in a game that was won, and the latest such game's row.
    deepest: int
    deepest_row: int | None


class Speeds(NamedTuple):
    """Of the goals that were timed."""

    games: int
    mps: Column
    fastest_row: int | None

    @property
    def median_mps(self) -> float | None:
        return float(np.median(self.mps)) if len(self.mps) else None

    def spread(self, top_mps: int) -> list[int]:
        """How many there are at each whole m/s. The top one takes all that are faster."""
        counts: list[int] = np.bincount(np.minimum(self.mps, top_mps).astype(int)).tolist()
        return counts


def by_period(details: Details, side: Column, periods: int) -> list[Period]:
    """Each of the book's periods, and then all overtime together."""
    goals = details.goals
    conceded = goals.side != side[goals.game]
    cells = (np.minimum(goals.period, periods + 1) - 1) * 2 + conceded
    counts = np.bincount(cells, minlength=2 * (periods + 1)).reshape(-1, 2).tolist()
    # A sudden-death goal can fall before the clock has moved.
    last = np.ceil(details["played_s"] / details["period_s"] - 1e-4)
    np.maximum.at(last, goals.game, goals.period)
    return [Period(int((last > n).sum()), *goals) for n, goals in enumerate(counts)]


def comebacks(details: Details, side: Column) -> Comebacks:
    goals, games = details.goals, len(details)
    steps = np.where(goals.side == side[goals.game], 1, -1)
    margin = np.bincount(goals.game, steps, games).astype(int)
    lead = np.cumsum(steps) - (np.cumsum(margin) - margin)[goals.game]
    first, best, worst = np.zeros((3, games), int)
    scoring, opening = np.unique(goals.game, return_index=True)
    first[scoring] = steps[opening]
    np.maximum.at(best, goals.game, lead)
    np.minimum.at(worst, goals.game, lead)
    behind = np.where(margin > 0, -worst, 0)
    deepest = int(behind.max(initial=0))
    return Comebacks(
        scored_first=_outcomes(margin[first > 0]),
        conceded_first=_outcomes(margin[first < 0]),
        led=_outcomes(margin[best > 0]),
        trailed=_outcomes(margin[worst < 0]),
        deepest=deepest,
        deepest_row=int(np.flatnonzero(behind == deepest)[-1]) if deepest else None,
    )


def speeds(details: Details, side: Column | None = None) -> Speeds:
    """With no `side`, everyone's."""
    goals = details.goals
    timed = ~np.isnan(goals.speed_mps)
    if side is not None:
        timed &= goals.side == side[goals.game]
    rows, mps = goals.game[timed], goals.speed_mps[timed]
    fastest_row = int(rows[mps.argmax()]) if len(mps) else None
    return Speeds(int(np.count_nonzero(np.bincount(rows))), mps, fastest_row)


def _outcomes(margins: Column) -> Outcomes:
    return Outcomes(*(int((np.sign(margins) == sign).sum()) for sign in (1, 0, -1)))
