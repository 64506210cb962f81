"""A night in a few lines."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rinkside_core.league.bracket import Series
from rinkside_core.league.model import PlayerId, Result
from rinkside_core.plurals import counted_as
from rinkside_core.stats.race import Move

LEADERS, NAMED = 5, 3


class Highlights(NamedTuple):
    """Byes and forfeits give points, but no games, goals or wins to tell of."""

    games: int
    players: int
    goals: int
    # All who share the most points of the night, and the biggest climb.
    top: list[Move]
    climbers: list[Move]
    widest: Result | None
    # If the playoffs were won that night.
    champion: PlayerId | None


def highlights(results: list[Result], table: list[Move], final: Series | None = None) -> Highlights:
    games = [game for game in results if game.was_played]
    return Highlights(
        len(games),
        len({player for game in games for player in game[:2]}),
        sum(game.home_goals + game.away_goals for game in games),
        _best(table, lambda move: move.points),
        _best(table, lambda move: move.places or 0),
        max(filter(_margin, games), key=_margin, default=None),
        final.winner if final and final.games and final.games[-1] in results else None,
    )


def recap(
    heading: str, best: Highlights, table: list[Move], name: Callable[[PlayerId], str]
) -> str:
    leaders = [
        f"{move.row.rank}. {move.row.player}, {counted_as(move.row.points, 'point')}"
        for move in table
        if move.row.rank <= LEADERS and move.row.points is not None
    ]
    lines = [heading, *_news(best, name)]
    return "\n".join([*lines, "", "The table:", *leaders[: 2 * LEADERS]] if leaders else lines)


def _news(best: Highlights, name: Callable[[PlayerId], str]) -> Iterator[str]:
    counts = {"player": best.players, "game": best.games, "goal": best.goals}
    yield ", ".join(counted_as(count, thing) for thing, count in counts.items()) + "."
    if best.champion:
        yield f"{name(best.champion)} won the playoffs."
    if best.top:
        yield f"Most points: {_names(best.top)} ({best.top[0].points})."
    if best.climbers:
        yield f"Biggest climb: {_names(best.climbers)} (up {best.climbers[0].places})."
    if (game := best.widest) and game.away:
        sides = [(game.home_goals, game.home), (game.away_goals, game.away)]
        (won, winner), (lost, loser) = sorted(sides, reverse=True)
        yield f"Biggest win: {name(winner)} {won}–{lost} {name(loser)}."


def _best(table: list[Move], figure: Callable[[Move], int]) -> list[Move]:
    most = max(map(figure, table), default=0)
    return [move for move in table if figure(move) == most > 0]


def _names(moves: list[Move]) -> str:
    more = f" and {len(moves) - NAMED} more" * (len(moves) > NAMED)
    return ", ".join(move.row.player for move in moves[:NAMED]) + more


def _margin(game: Result) -> int:
    return abs(game.home_goals - game.away_goals)
