"""Games with their tables and referees, for one turn or for a whole night of rounds."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import NamedTuple

from rinkside_core.errors import UserError
from rinkside_core.league.model import Fixture, PlayerId, Result
from rinkside_core.league.pairing import Pair, Tally, circle, meetings, pair_up

MAX_PLAYERS, MAX_TABLES, MAX_ROUNDS = 128, 64, 250
# How many pairs may be weighed in backing out of dead ends: in all, and for any one round.
SEARCH, SEARCH_A_ROUND = 150_000, 50_000
# A matching's fixed cost, in pairs.
OVERHEAD = 25


class Rink(NamedTuple):
    """A table, as far as a night cares."""

    id: str
    sensors: bool = False


def tally_of(met: Counter[Pair], tonight: Iterable[Result]) -> Tally:
    """`met` has tonight's games in it already."""
    tally = Tally()
    for turn, result in enumerate(tonight, 1):
        if result.away is not None:
            tally.play(result.home, result.away, turn)
    tally.met = met
    return tally


def seated(pairs: Iterable[Pair], rinks: Sequence[Rink], tally: Tally) -> list[Fixture]:
    """Sensor tables are filled first, by those who have had the fewest turns at one."""
    by_turns = sorted(pairs, key=lambda two: sorted((tally.sensed[p] for p in two), reverse=True))
    games = []
    for two, rink in zip(by_turns, sorted(rinks, key=lambda r: not r.sensors), strict=False):
        home, away = sorted(two, key=lambda p: 2 * tally.at_home[p] - tally.games[p])
        games.append(Fixture(home, away, table=rink.id))
    return games


def refereed(
    games: Iterable[Fixture], idle: Iterable[PlayerId], tally: Tally, sensors: int = 0
) -> list[Fixture]:
    """The last games go without if people are short. `sensors` is as for `pair_up`.

    A referee is there when the table comes free, and so tends to play its next game.
    """

    def excused(player: PlayerId) -> tuple[int, ...]:
        turns = tally.refereed[player]
        return turns - tally.games[player] + sensors * tally.sensed[player], turns, player

    queue = iter(sorted(idle, key=excused))
    return [game._replace(referee=next(queue, None)) for game in games]


def plan(
    here: Collection[PlayerId], rinks: Sequence[Rink], rounds: int, tally: Tally
) -> list[list[Fixture]]:
    """As if every round's games ended together. The same input gives the same plan."""
    check_size(len(here), len(rinks), rounds)
    paired, tally, planned = _Search(here, len(rinks), tally).run(rounds), tally.copy(), []
    sensors = {rink.id for rink in rinks if rink.sensors}
    for turn, pairs in enumerate(paired, 1):
        idle = set(here).difference(*pairs)
        planned.append(refereed(seated(pairs, rinks, tally), idle, tally))
        for game in planned[-1]:
            tally.play(game.home, game.away, turn)
            note_duties(tally, game, sensors)
    return planned


def note_duties(tally: Tally, game: Fixture, sensors: Collection[str]) -> None:
    if game.referee is not None:
        tally.refereed[game.referee] += 1
    if game.table in sensors:
        tally.sensed.update((game.home, game.away))


def check_size(players: int, tables: int, rounds: int) -> None:
    for what, count, least, most in (
        ("players", players, 2, MAX_PLAYERS),
        ("tables", tables, 1, MAX_TABLES),
        ("rounds", rounds, 1, MAX_ROUNDS),
    ):
        if not least <= count <= most:
            raise UserError(f"A plan takes from {least} to {most} {what}, not {count:,}.")


class _Round(NamedTuple):
    pairs: list[Pair]
    after: Tally
    # Earlier meetings of its pairs, and how many of those the least-met pairs would have spared.
    meetings: int
    excess: int


class _Search:
    """The best round now can leave only rematches for later. Then earlier rounds are redrawn."""

    def __init__(self, here: Collection[PlayerId], tables: int, tally: Tally) -> None:
        self._here, self._tables, self._order = here, tables, circle(here)
        self._rounds = [_Round([], tally, 0, 0)]
        self._shuffle, self._left = Random(0), SEARCH

    def run(self, count: int) -> list[list[Pair]]:
        for _ in range(count):
            self._rounds.append(self._next(self._rounds[-1].after, None))
            floor, tries = max(0, self._left - SEARCH_A_ROUND), 0
            while self._rounds[-1].excess and self._left > floor and len(self._rounds) > 2:
                tries += 1
                self._redraw(min(len(self._rounds) - 1, self._shuffle.randint(2, 4 + tries // 2)))
        return [each.pairs for each in self._rounds[1:]]

    def _redraw(self, depth: int) -> None:
        old, new = self._rounds[-depth:], [self._rounds[-depth - 1]]
        for was in old:
            self._left -= len(self._order) + OVERHEAD
            new.append(self._next(new[-1].after, self._shuffle))
            if new[-1].excess > was.excess or self._left < 0:
                return
        if sum(each.meetings for each in new[1:]) < sum(each.meetings for each in old):
            self._rounds[-depth:] = new[1:]

    def _next(self, before: Tally, shuffle: Random | None) -> _Round:
        pairs = pair_up(self._here, self._tables, before, self._order, shuffle=shuffle)
        after, turn = before.copy(), max(before.last.values(), default=0) + 1
        for two in pairs:
            after.play(*two, turn)
        met = sum(meetings(before.met, pairs))
        least = sum(sorted(meetings(before.met, self._order))[: len(pairs)])
        return _Round(pairs, after, met, met - least)
