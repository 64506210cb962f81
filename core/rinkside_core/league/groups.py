"""Groups, in which everyone meets everyone once."""

from string import ascii_uppercase

from rinkside_core.league.model import PlayerId, Result
from rinkside_core.league.pairing import Pair, circle
from rinkside_core.league.swiss import meetings
from rinkside_core.league.tiebreaks import Place

NAMES = ascii_uppercase


def group_of(seed: int, groups: int) -> str:
    """Seeds from 0 snake through the groups: A, B, B, A, A…"""
    lap, n = divmod(seed, groups)
    return NAMES[groups - 1 - n if lap % 2 else n]


def group_round(members: list[PlayerId], games: list[Result]) -> list[Pair]:
    """The earliest games still owed, so that a late entry or a changed pairing is made up."""
    met, busy, pairs = meetings(games), set[PlayerId](), []
    for pair in round_robin(members):
        if busy.isdisjoint(pair) and not met[frozenset(pair)]:
            busy.update(pair)
            pairs.append(pair)
    return pairs


def round_robin(members: list[PlayerId]) -> list[Pair]:
    """The circle's rounds, turned so that the top two seeds meet last."""
    rounds = circle(range(len(members)))
    order = sorted(rounds, key=lambda two: (rounds[two] <= rounds[0, 1], rounds[two]))
    return [(members[one], members[other]) for one, other in order]


def across(tables: list[list[Place]], games: list[Result]) -> list[PlayerId]:
    """The groups' winners, then their seconds, and so on: each lot by points a game."""

    def merit(place: Place) -> tuple[float, ...]:
        played = sum(place.player in (each.home, each.away) for each in games) or 1
        return -place.points / played, *(-each / played for each in place.columns.values())

    lines = [(n, merit(place), place.player) for table in tables for n, place in enumerate(table)]
    return [player for *_, player in sorted(lines, key=lambda line: line[:2])]
