"""The rest of a season, played out for many runs at once."""

from collections import Counter

import numpy as np

from rinkside_core.calls import SIDES, Side
from rinkside_core.league.model import PlayerId, Record, Result, Totals
from rinkside_core.league.standings import steps_of
from rinkside_core.league.tally import Tally
from rinkside_core.league.tiebreaks import Tiebreaks
from rinkside_core.stats.games import Ints, Mask
from rinkside_core.stats.remaining import Remaining
from rinkside_core.stats.strengths import Strengths


class Runs:
    def __init__(self, record: Record, so_far: Tally, left: Remaining, now: Strengths) -> None:
        self._so_far, self._left, self._now, self._lots = so_far, left, now, record.lots
        self._steps = steps_of(record.season)
        self._players, self._random = np.array(sorted(so_far.lines)), np.random.default_rng(0)
        # Wins, losses, ties, goals for and goals against.
        self._lines = np.array([so_far.lines[each][2:7] for each in sorted(so_far.lines)])

    def played(self, runs: int, places: int | None) -> tuple[Ints, Mask, Mask, Mask]:
        """By run and player: points, and who is eligible, in the playoffs, and seeded first."""
        attended, sides = self._left.draw(runs, self._random)
        sides = sides[:, np.argsort(sides[0] // len(self._players), kind="stable")]
        goals, worth = self._goals(sides, runs), self._so_far.settings
        lines = self._lines + _lines(sides, goals, attended.size).reshape(*attended.shape, -1)
        points = lines[..., :3] @ (worth.win, worth.loss, worth.tie)
        starts = np.searchsorted(sides[0] // len(self._players), np.arange(runs + 1))
        eligible = attended >= worth.dates_needed

        def first(count: int) -> Mask:
            above, level, room = _cut(points, eligible, count)
            through = above | (level & eligible)
            for run in np.flatnonzero(through.sum(1) > count):
                part, group = slice(*starts[run : run + 2]), np.flatnonzero(level[run])
                games = self._among(level[run], sides[:, part], goals[:, part])
                order = self._ordered(group, lines[run], int(points[run, group[0]]), games)
                through[run, order[eligible[run, order]][room[run] :]] = False
            return through

        return points, eligible, first(places) if places else eligible, first(1)

    def _goals(self, sides: Ints, runs: int) -> Ints:
        """Each run has its own copy of every player, and so its own draw of their skill."""
        now, known = self._now, np.minimum(self._players, len(self._now.skill) - 1)
        skill, variance = np.tile(now.skill[known], runs), np.tile(now.variance[known], runs)
        copies = Strengths(skill, variance, now.goals_per_game)
        return np.concatenate(copies.draw_goals(sides[0], sides[1], 1, self._random))

    def _among(self, level: Mask, sides: Ints, goals: Ints) -> list[Result]:
        sides = sides % len(self._players)
        theirs = level[sides].all(0)
        games = np.concatenate([self._players[sides[:, theirs]], goals[:, theirs]])
        return [Result(*game) for game in games.T.tolist()]

    def _ordered(self, group: Ints, lines: Ints, points: int, games: list[Result]) -> Ints:
        """Those on equal points, by the standings' own steps, and then by lot."""
        ids = self._players[group].tolist()
        met = Counter((game.home, game.away, game.winner) for game in games)
        met.update({key: self._so_far.games[key] for key in _meetings(ids)})
        totals = {
            one: Totals(one, None, *line)._replace(points=points)
            for one, line in zip(ids, lines[group].tolist(), strict=True)
        }
        lots = [*self._lots, self._random.permutation(ids).tolist()]
        places = Tiebreaks(Tally(totals, met, self._so_far.settings), lots).places(self._steps)
        return np.searchsorted(self._players, [place.player for place in places])


def _meetings(ids: list[PlayerId]) -> list[tuple[PlayerId, PlayerId | None, Side | None]]:
    return [(one, other, winner) for one in ids for other in ids for winner in (*SIDES, None)]


def _lines(sides: Ints, goals: Ints, size: int) -> Ints:
    ours, theirs = goals.ravel(), goals[::-1].ravel()
    figures = (ours > theirs, ours < theirs, ours == theirs, ours, theirs)
    return np.column_stack([np.bincount(sides.ravel(), each, size) for each in figures]).astype(int)


def _cut(points: Ints, eligible: Mask, count: int) -> tuple[Mask, Mask, Ints]:
    """Who is through on points; who is level with the last place; and the places left for them.

    The ineligible are among the level, as they are in the table and bear on head-to-head.
    """
    best_first = -np.sort(np.where(eligible, -points, 1), axis=1)
    last = best_first[:, [min(count, points.shape[1]) - 1]]
    above = eligible & (points > last)
    return above, points == last, count - above.sum(1)
