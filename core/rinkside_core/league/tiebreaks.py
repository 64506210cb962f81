"""Ties, step by step. Groups are split, never pairs compared, as three can beat each other."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from rinkside_core.league.model import PlayerId, Totals
from rinkside_core.league.tally import Tally

POINTS, WINS, HEAD_TO_HEAD = "points", "most wins", "head-to-head"
LOSSES, DIFFERENCE = "fewest losses", "goal difference"
SCORED, CONCEDED = "most goals scored", "fewest goals conceded"
LOT, PUBLISHED, LEVEL = "draw by lot", "published rank", "level on every step"
# As LEVEL, in a book's own order.
STILL_TIED = "still tied"
_FIGURES: dict[str, Callable[[Totals], int | None]] = {
    POINTS: lambda line: line.points,
    WINS: lambda line: line.wins,
    LOSSES: lambda line: line.losses,
    DIFFERENCE: lambda line: goal_difference(line.goals_for, line.goals_against),
    SCORED: lambda line: line.goals_for,
    CONCEDED: lambda line: line.goals_against,
    PUBLISHED: lambda line: line.rank,
}
_LOWEST_FIRST = (LOSSES, CONCEDED, LOT, PUBLISHED)


class Step(NamedTuple):
    """One step, as it fell for one player."""

    name: str
    # How many were still level.
    among: int
    # None if the step could not be used.
    figure: int | None


class Place(NamedTuple):
    """Those whom nothing parts share a rank."""

    player: PlayerId
    rank: int
    # The last step that it took to place this player: "points" if there was no tie.
    decided_by: str
    # 0 if unknown.
    points: int
    # A book's own order has figures by heading, such as the opponents' points. Any other has steps.
    columns: dict[str, int]
    steps: tuple[Step, ...] = ()


class _Group(NamedTuple):
    players: list[PlayerId]
    steps: tuple[Step, ...]


class Tiebreaks(NamedTuple):
    tally: Tally
    lots: Sequence[Sequence[PlayerId]] = ()

    def places(self, steps: Sequence[str]) -> Iterator[Place]:
        """The best first."""
        rank = 1
        for players, taken in self._groups(steps):
            decided_by = taken[-1].name if len(players) == 1 else LEVEL
            for each in players:
                yield Place(each, rank, decided_by, self.tally.lines[each].points or 0, {}, taken)
            rank += len(players)

    def _groups(self, steps: Sequence[str]) -> Iterator[_Group]:
        # Each smaller group starts again at head-to-head.
        again = steps.index(HEAD_TO_HEAD) if HEAD_TO_HEAD in steps else len(steps)
        waiting = [(_Group(list(self.tally.lines), ()), 0)] if self.tally.lines else []
        while waiting:
            group, at = waiting.pop()
            if at == len(steps) or (at and len(group.players) == 1):
                yield group
                continue
            parts = self._split(group, steps[at])
            then = min(at + 1, again) if len(parts) > 1 else at + 1
            waiting += [(part, then) for part in reversed(parts)]

    def _split(self, tied: _Group, step: str) -> list[_Group]:
        group = tied.players
        figures = self._figures(group, step)
        # Unknown points go last. Any other unknown figure must not count against anyone.
        if step != POINTS and None in figures.values():
            figures = dict.fromkeys(group)
        sign = 1 if step in _LOWEST_FIRST else -1
        ordered = sorted(group, key=lambda p: (figures[p] is None, sign * (figures[p] or 0)))
        return [
            _Group(list(level), (*tied.steps, Step(step, len(group), figure)))
            for figure, level in groupby(ordered, figures.get)
        ]

    def _figures(self, group: list[PlayerId], step: str) -> dict[PlayerId, int | None]:
        if step == HEAD_TO_HEAD:
            if not self._met_equally(group):
                return dict.fromkeys(group)
            return {one: sum(self.tally.between(one, other)[1] for other in group) for one in group}
        if step == LOT:
            lot = next((lot for lot in self.lots if set(group) <= set(lot)), None)
            return {one: lot.index(one) + 1 if lot else None for one in group}
        return {one: _FIGURES[step](self.tally.lines[one]) for one in group}

    def _met_equally(self, group: list[PlayerId]) -> bool:
        meetings = (self.tally.between(*pair)[0] for pair in combinations(group, 2))
        first = next(meetings)
        return first > 0 and all(each == first for each in meetings)


def goal_difference(scored: int | None, conceded: int | None) -> int | None:
    return None if scored is None or conceded is None else scored - conceded
