"""A Swiss round, drawn as a whole: pairing from the top down can strand the last two."""

from collections import Counter
from itertools import combinations
from random import Random
from typing import NamedTuple

from rinkside_core.league.cheapest import cheapest_pairs
from rinkside_core.league.model import PlayerId, Result
from rinkside_core.league.pairing import Pair
from rinkside_core.league.tiebreaks import Place

LOTS = 1000


class Draw(NamedTuple):
    # The leaders first.
    pairs: list[Pair]
    bye: PlayerId | None = None


def meetings(games: list[Result]) -> Counter[frozenset[PlayerId]]:
    return Counter(frozenset((each.home, each.away)) for each in games if each.away is not None)


def swiss_round(places: list[Place], games: list[Result], lot: Random) -> Draw:
    """In order of weight: no second bye, no rematch, the bye to the lowest, close points, lot."""
    order = sorted(places, key=lambda each: (each.rank, lot.random()))
    players, met, bye = [each.player for each in order], meetings(games), len(order)
    costs = {
        (a, b): (
            met[frozenset((players[a], players[b]))],
            0,
            (order[a].points - order[b].points) ** 2,
            lot.randrange(LOTS),
        )
        for a, b in combinations(range(len(order)), 2)
    }
    if len(order) % 2:
        costs |= {(n, bye): (0, turn, 0, 0) for turn, n in enumerate(_for_bye(players, games))}
    pairs = cheapest_pairs(costs)
    return Draw(
        [(players[a], players[b]) for a, b in pairs if b != bye],
        next((players[a] for a, b in pairs if b == bye), None),
    )


def _for_bye(players: list[PlayerId], games: list[Result]) -> list[int]:
    """Who may have it, from the lowest up. Coming late must not be the way to a free win."""
    byes = Counter(each.home for each in games if each.away is None)
    played = {player for each in games for player in (each.home, each.away)}
    fewest = min(byes[each] for each in players)
    free = [n for n, each in enumerate(players) if byes[each] == fewest]
    return sorted(free, key=lambda n: (players[n] not in played, -n))
