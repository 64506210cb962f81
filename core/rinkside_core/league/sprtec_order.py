"""A Šprtec tournament's order. The rule book has none, so this is the one in common use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from rinkside_core.books.sprtec.rules import FORFEIT_GOALS
from rinkside_core.league.model import PlayerId, Record, Result, Settings, name_key

GOAL_CAP = 5
OWN_GAME, LEVEL = "their own game", "still tied"
COLUMNS = ("opponents' points", "goals, at most 5 a game", "opponents' opponents' points")
# Points, their own game, then the columns.
_Key = tuple[int, ...]


class Place(NamedTuple):
    player: PlayerId
    rank: int
    # The last step that it took to part this coach from those on the same points, if any.
    decided_by: str | None
    points: int
    # By the names in COLUMNS.
    columns: dict[str, int]


def as_counted(result: Result) -> Result:
    """A bye or a forfeit is 5–0, whatever was played. A double forfeit is 0–0, and both lose."""
    if result.away is None or result.forfeited_by == "away":
        return result._replace(home_goals=FORFEIT_GOALS, away_goals=0)
    if result.forfeited_by == "home":
        return result._replace(home_goals=0, away_goals=FORFEIT_GOALS)
    if result.ending == "double_forfeit":
        return result._replace(home_goals=0, away_goals=0)
    return result


def ordered(record: Record, entered: Iterable[PlayerId] = ()) -> list[Place]:
    """Everyone who has a game or is `entered`. Those whom nothing parts share a rank."""
    games = [as_counted(each) for each in record.results if each.stage == "league"]
    keys = _keys(games, record.season.settings, entered)
    order = sorted(keys, key=lambda each: name_key(record.players[each].name))
    order.sort(key=keys.__getitem__, reverse=True)
    places: list[Place] = []
    for n, player in enumerate(order):
        key = keys[player]
        rank = places[-1].rank if n and keys[order[n - 1]] == key else n + 1
        beside = [keys[each] for each in order[max(n - 1, 0) : n + 2] if each != player]
        columns = dict(zip(COLUMNS, key[2:], strict=True))
        places.append(Place(player, rank, _step(key, beside), key[0], columns))
    return places


def _keys(
    games: list[Result], settings: Settings, entered: Iterable[PlayerId]
) -> dict[PlayerId, _Key]:
    points, goals = Counter(dict.fromkeys(entered, 0)), Counter[PlayerId]()
    met: defaultdict[PlayerId, Counter[PlayerId]] = defaultdict(Counter)
    taken = Counter[tuple[PlayerId, PlayerId]]()
    for player, opponent, scored, earned in _sides(games, settings):
        points[player] += earned
        goals[player] += min(scored, GOAL_CAP)
        if opponent is not None:
            met[player][opponent] += 1
            taken[player, opponent] += earned
    theirs = _opponents(met, points)
    further = _opponents(met, theirs)
    rival = _rivals(points)
    return {
        each: (
            points[each],
            taken[each, rival.get(each, each)],
            theirs[each],
            goals[each],
            further[each],
        )
        for each in points
    }


def _sides(
    games: list[Result], settings: Settings
) -> Iterator[tuple[PlayerId, PlayerId | None, int, int]]:
    """Each coach of each game, with their opponent, goals and points."""
    for game in games:
        winner = game.winner
        level = settings.loss if game.ending == "double_forfeit" else settings.tie
        home = settings.win if winner == "home" else settings.loss if winner else level
        away = settings.win if winner == "away" else settings.loss if winner else level
        yield game.home, game.away, game.home_goals, home
        if game.away is not None:
            yield game.away, game.home, game.away_goals, away


def _opponents(
    met: dict[PlayerId, Counter[PlayerId]], values: Counter[PlayerId]
) -> Counter[PlayerId]:
    """The sum over each one's opponents, once for each game."""
    return Counter(
        {
            player: sum(values[each] * games for each, games in opponents.items())
            for player, opponents in met.items()
        }
    )


def _rivals(points: Counter[PlayerId]) -> dict[PlayerId, PlayerId]:
    """Where exactly two are level, each one's other."""
    level = (list(group) for _, group in groupby(points.most_common(), lambda each: each[1]))
    pairs = [(group[0][0], group[1][0]) for group in level if len(group) == 2]
    return {**dict(pairs), **{second: first for first, second in pairs}}


def _step(key: _Key, beside: list[_Key]) -> str | None:
    def alike(other: _Key) -> int:
        return next((n for n, value in enumerate(key) if value != other[n]), len(key))

    return (None, OWN_GAME, *COLUMNS, LEVEL)[max(map(alike, beside), default=0)]
