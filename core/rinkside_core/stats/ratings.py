"""Everyone's rating through time: one fit after each night or round, which starts from the last."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rinkside_core.league.model import PlayerId
from rinkside_core.stats.games import Floats, Games, Ints
from rinkside_core.stats.strengths import Strengths

# How far a skill wanders in a game and in a year, as shares of the league's spread.
_DRIFT_A_GAME, _DRIFT_A_YEAR = 0.02, 0.25
# Games with neither date nor round are taken this many at a time.
_UNDATED_SITTING = 20
# The latest sittings have a fit each, and older ones share, so a long history costs little more.
_LATEST_FITS, _OLDER_FITS = 32, 64
# The scoring rate is that of the latest games, with a few of this many goals to start from.
_RATE_GAMES, _FIRST_GAMES, _FIRST_RATE = 500, 2, 5.0


class Course(NamedTuple):
    """A player's rating after each fit that had a game of theirs."""

    played: Ints
    day: NDArray[np.datetime64]
    season: Ints
    rating: Floats
    doubt: Floats


@dataclass(frozen=True, eq=False)
class Ratings:
    games: Games
    # `steps[n]` rests on the first `rows[n]` games. The first rests on none, and the last on all.
    rows: Ints
    steps: list[Strengths]

    @property
    def now(self) -> Strengths:
        return self.steps[-1]

    def before(self, result_id: int) -> Strengths:
        """As that game's night or round began. For a game that is not rated, as they are now."""
        rows = np.flatnonzero(self.games.id == result_id)
        return self.steps[int(self._step_of(rows)[0])] if len(rows) else self.now

    def after(self, season_id: int) -> Strengths:
        """When that season's last game had been played."""
        rows = np.flatnonzero(self.games.season == season_id)
        return self.steps[int(self._step_of(rows)[-1]) + 1] if len(rows) else self.now

    def going_in(self, ids: Ints, players: Ints) -> Floats:
        """The rating that each of these players took into each of these games. See `before`."""
        rows = np.full(max(self.games.id.max(initial=0), ids.max(initial=0)) + 1, len(self.games))
        rows[self.games.id] = np.arange(len(self.games))
        steps, found = self._step_of(rows[ids]), np.zeros(len(ids))
        for step in np.unique(steps):
            found[steps == step] = self.steps[step].rating(players[steps == step])
        return found

    def course(self, player: PlayerId) -> Course:
        rows = np.flatnonzero((self.games.home == player) | (self.games.away == player))
        steps = self._step_of(rows)
        last = np.flatnonzero(np.diff(steps, append=len(self.steps)))
        after = [self.steps[step + 1] for step in steps[last]]
        return Course(
            last + 1,
            self.games.day[rows[last]],
            self.games.season[rows[last]],
            np.array([each.rating(player) for each in after]),
            np.array([each.doubt(player) for each in after]),
        )

    def _step_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self.rows, rows, side="right") - 1


def rate(games: Games) -> Ratings:
    # Late, as its libraries take longer to load than the rest of the hub.
    from rinkside_core.stats.rating_fit import spread_of, updated

    if not len(games):
        return Ratings(games, np.zeros(1, int), [_newcomers(1, spread_of(games))])
    spread, rows, years = spread_of(games), _fits(games), _years(games)
    steps = [_newcomers(int(games.players()[-1]) + 2, spread)]
    for start, end in pairwise(rows):
        some, last = games[start:end], steps[-1]
        passed = years[end - 1] - years[max(start - 1, 0)]
        variance = _drifted(last.variance, some, passed, spread)
        steps.append(Strengths(*updated(last.skill, variance, some), _scoring_rate(games[:end])))
    return Ratings(games, rows, steps)


def _newcomers(count: int, spread: float) -> Strengths:
    return Strengths(np.zeros(count), np.full(count, spread**2), _FIRST_RATE)


def _drifted(variance: Floats, games: Games, years: float, spread: float) -> Floats:
    """Nobody becomes less known than a newcomer."""
    played = np.bincount(np.concatenate([games.home, games.away]), minlength=len(variance))
    drift = played * _DRIFT_A_GAME**2 + years * _DRIFT_A_YEAR**2
    return np.asarray(np.minimum(variance + drift * spread**2, spread**2))


def _scoring_rate(games: Games) -> float:
    latest = games[-_RATE_GAMES:]
    goals = latest.home_goals.sum() + latest.away_goals.sum() + _FIRST_GAMES * _FIRST_RATE
    return float(goals / (len(latest) + _FIRST_GAMES))


def _years(games: Games) -> Floats:
    """Since the first date. No time passes in games that have none."""
    days = np.fmax.accumulate((games.day - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
    return np.asarray(np.nan_to_num(days - np.fmin.reduce(days)) / 365.25)


def _fits(games: Games) -> Ints:
    """The row at which each begins, and then the number of games."""
    loose = np.isnat(games.day) & (games.round < 0)
    marks = (
        games.day.view(np.int64),
        games.season,
        games.round,
        loose.cumsum() // _UNDATED_SITTING,
    )
    changes = np.logical_or.reduce([each[1:] != each[:-1] for each in marks])
    starts = np.concatenate([[0], np.flatnonzero(changes) + 1])
    older, latest = starts[:-_LATEST_FITS], starts[-_LATEST_FITS:]
    # A power of two, so that old points stay where they are as new nights come.
    stride = 1 << (max(len(older) - 1, 0) // _OLDER_FITS).bit_length()
    # A season's last rating should owe nothing to the next season.
    openings = np.flatnonzero(np.diff(games.season))[-_OLDER_FITS:] + 1
    return np.unique(np.concatenate([older[::stride], openings, latest, [len(games)]]))
