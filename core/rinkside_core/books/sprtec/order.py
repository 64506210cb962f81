"""A Šprtec tournament's order. The rule book has none, so this is the one in common use."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from rinkside_core.books.season_rules import OwnOrder
from rinkside_core.league.model import PlayerId, Result
from rinkside_core.league.tally import Tally
from rinkside_core.league.tiebreaks import POINTS, STILL_TIED, Place

GOAL_CAP = 5
OWN_GAME = "their own game"
COLUMNS = ("opponents' points", "goals, at most 5 a game", "opponents' opponents' points")
# Points, their own game, then the columns.
_Key = tuple[int, ...]


def _places(games: list[Result], sums: Tally) -> Iterator[Place]:
    keys, rank = _keys(games, sums), 0
    order = sorted(keys, key=keys.__getitem__, reverse=True)
    for n, player in enumerate(order):
        key = keys[player]
        rank = rank if n and keys[order[n - 1]] == key else n + 1
        beside = [keys[each] for each in order[max(n - 1, 0) : n + 2] if each != player]
        columns = dict(zip(COLUMNS, key[2:], strict=True))
        yield Place(player, rank, _step(key, beside), key[0], columns)


ORDER = OwnOrder((f"{OWN_GAME} if just two are level", *COLUMNS), _places)


def _keys(games: list[Result], sums: Tally) -> dict[PlayerId, _Key]:
    points = Counter({player: line.points or 0 for player, line in sums.lines.items()})
    goals = Counter[PlayerId | None]()
    for game in games:
        goals[game.home] += min(game.home_goals, GOAL_CAP)
        goals[game.away] += min(game.away_goals, GOAL_CAP)
    own = {one: sums.between(one, other)[1] for one, other in _rivals(points).items()}
    theirs = _opponents(sums, points)
    further = _opponents(sums, theirs)
    return {
        each: (points[each], own.get(each, 0), theirs[each], goals[each], further[each])
        for each in points
    }


def _opponents(sums: Tally, values: Mapping[PlayerId, int]) -> Counter[PlayerId]:
    """The sum over each one's opponents, once for each game."""
    found = Counter[PlayerId]()
    for (home, away, _), games in sums.games.items():
        if away is not None:
            found[home] += values[away] * games
            found[away] += values[home] * games
    return found


def _rivals(points: Counter[PlayerId]) -> dict[PlayerId, PlayerId]:
    """Where exactly two are level, each one's other."""
    level = (list(group) for _, group in groupby(points.most_common(), lambda each: each[1]))
    pairs = [(group[0][0], group[1][0]) for group in level if len(group) == 2]
    return {**dict(pairs), **{second: first for first, second in pairs}}


def _step(key: _Key, beside: list[_Key]) -> str:
    def alike(other: _Key) -> int:
        return next((n for n, value in enumerate(key) if value != other[n]), len(key))

    return (POINTS, OWN_GAME, *COLUMNS, STILL_TIED)[max(map(alike, beside), default=0)]
