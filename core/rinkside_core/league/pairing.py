"""Who plays whom next: a cheapest matching, where each aim outweighs all the later ones."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, compress, repeat, starmap
from operator import add
from random import Random

from rinkside_core.league.cheapest import cheapest_pairs
from rinkside_core.league.model import PlayerId

Pair = tuple[PlayerId, PlayerId]
# Enough random bits that no two matchings cost the same, so the library never picks.
SALT_BITS = 24
# So few are weighed sooner than they are sifted.
FEW_PAIRS = 100


def pair(one: PlayerId, other: PlayerId) -> Pair:
    return (one, other) if one < other else (other, one)


@dataclass
class Tally:
    """What has been shared out. `met` is the season's, and the rest tonight's."""

    met: Counter[Pair] = field(default_factory=Counter)
    met_tonight: Counter[Pair] = field(default_factory=Counter)
    games: Counter[PlayerId] = field(default_factory=Counter)
    at_home: Counter[PlayerId] = field(default_factory=Counter)
    refereed: Counter[PlayerId] = field(default_factory=Counter)
    sensed: Counter[PlayerId] = field(default_factory=Counter)
    # The turn of each player's latest game. The lowest has waited longest.
    last: Counter[PlayerId] = field(default_factory=Counter)

    def play(self, home: PlayerId, away: PlayerId, turn: int) -> None:
        self.met[pair(home, away)] += 1
        self.met_tonight[pair(home, away)] += 1
        self.at_home[home] += 1
        for player in (home, away):
            self.games[player] += 1
            self.last[player] = turn

    def copy(self) -> "Tally":
        return Tally(**{name: counts.copy() for name, counts in vars(self).items()})


def circle(here: Collection[PlayerId]) -> dict[Pair, int]:
    """Each pair's round in a round robin. Taken in this order, a cycle has no dead end."""
    players = sorted(here)
    rounds = len(players) - 1 + len(players) % 2
    return {
        (one, other): (2 * i if j == rounds else i + j) % rounds
        for (i, one), (j, other) in combinations(enumerate(players), 2)
    }


def needless(tally: Tally, here: Collection[PlayerId]) -> set[Pair]:
    """Tonight's pairs of whom one has somebody here that they have met less."""

    def above_least(met: Counter[Pair], two: Pair) -> bool:
        return any(met[pair(one, each)] < met[two] for one in two for each in here if each != one)

    return {
        two
        for two in tally.met_tonight
        if above_least(tally.met_tonight, two) and above_least(tally.met, two)
    }


def pair_up(
    free: Collection[PlayerId],
    games: int,
    tally: Tally,
    order: Mapping[Pair, int],
    avoid: Sequence[Collection[Pair]] = (),
    shuffle: Random | None = None,
    sensors: int = 0,
) -> list[Pair]:
    """Up to `games` pairs. `shuffle` gives up the lesser aims, to find another way forward.

    Sets of pairs to `avoid` come before all else, the worst first.
    `sensors` is 1 if these games are all at sensor tables, and -1 if none is.
    """
    games = min(games, len(free) // 2)
    if not games:
        return []
    players = sorted(free if any(avoid) else _due(free, 2 * games, tally))
    pairs = list(combinations(players, 2))
    aims: list[Sequence[int]] = [
        *([two in shunned for two in pairs] for shunned in avoid),
        _summed(tally.games, players),
        meetings(tally.met, pairs),
        meetings(tally.met_tonight, pairs),
    ]
    if not shuffle:
        turns = [sensors * each for each in _summed(tally.sensed, players)]
        least = min(turns)
        aims += [[each - least for each in turns], _summed(tally.last, players)]
        aims.append([order[two] for two in pairs])
    aims.append(list(map((shuffle or Random(0)).getrandbits, repeat(SALT_BITS, len(pairs)))))
    telling = [costs for costs in aims if costs.count(costs[0]) < len(costs)] or aims
    return [(players[i], players[j]) for i, j in _matched(len(players), games, telling)]


def meetings(met: Counter[Pair], pairs: Iterable[Pair]) -> list[int]:
    return list(map(met.get, pairs, repeat(0)))


def _due(free: Collection[PlayerId], places: int, tally: Tally) -> list[PlayerId]:
    most = sorted(tally.games[each] for each in free)[places - 1]
    return [each for each in free if tally.games[each] <= most]


def _summed(counts: Counter[PlayerId], players: list[PlayerId]) -> list[int]:
    return list(starmap(add, combinations([counts[each] for each in players], 2)))


def _matched(count: int, games: int, aims: list[Sequence[int]]) -> list[Pair]:
    """Each player who sits out is matched with a chair. Costs are in `combinations` order.

    Of many pairs, most cost too much by the first aim to matter, so the cheapest are tried first.
    """
    # Chairs are alike, so the nth need only be offered to those who could be the nth to sit.
    seats = ((n + i, count + n) for n in range(count - 2 * games) for i in range(2 * games + 1))
    chairs, least = dict.fromkeys(seats, (0,) * len(aims)), min(aims[0])

    def among_those_up_to(most: int) -> tuple[list[Pair], int, int]:
        """With how many matches are missing, and how far the rest cost more than the least."""
        kept = [cost <= most for cost in aims[0]]
        each_aim = zip(*(compress(costs, kept) for costs in aims), strict=True)
        costs = dict(zip(compress(combinations(range(count), 2), kept), each_aim, strict=True))
        found = cheapest_pairs(costs | chairs)
        pairs = [two for two in found if two in costs]
        return pairs, count - games - len(found), sum(costs[two][0] - least for two in pairs)

    if len(aims[0]) > FEW_PAIRS + 2 * len(chairs):
        pairs, lacking, _ = among_those_up_to(least)
        if not lacking:
            return pairs
        # Each match that was lacking must cost at least one more. If that is all, nothing beats it.
        pairs, missing, excess = among_those_up_to(least + 1)
        if not missing and excess == lacking:
            return pairs
    return among_those_up_to(max(aims[0]))[0]
