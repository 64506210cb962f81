"""Which of a file's games are surely stored ones, and which may as well be rematches.

Players and a score prove nothing, as the same two often play to the same score. The proof is a date
on both sides, or that the file holds the whole of an earlier list.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rinkside_ingest.league.sheets.matching import Game, Version, matches

# A game's place in its file, and the stored result that it is like.
Pairs = dict[int, int]


class Earlier(NamedTuple):
    """The results of an earlier file."""

    ids: set[int]
    # Something other than its games says that this file is that one, such as its name.
    vouched: bool = False


class Repeats(NamedTuple):
    by_date: Pairs
    by_list: Pairs
    doubtful: Pairs


def repeats(games: Sequence[Game], stored: Sequence[Version], files: Iterable[Earlier]) -> Repeats:
    dated = {n: game for n, game in enumerate(games) if game.date}
    by_date = matches(dated, [each for each in stored if each.date])
    for n in _on_days_that_differ(dated, stored, by_date):
        del by_date[n]
    rest = _Rest(games, stored, by_date)
    by_list: Pairs = {}
    if rest.alike():
        # An export holds the whole season. A file as long as an earlier one is likeliest that one.
        season = Earlier({each.id for each in stored})
        for earlier in season, *sorted(files, key=lambda each: len(each.ids) != len(games)):
            by_list |= rest.take(rest.listed_in(earlier))
    doubtful = rest.take(rest.alike())
    return Repeats(by_date, by_list, doubtful | rest.alike_but_for_the_round())


def _on_days_that_differ(
    games: dict[int, Game], stored: Sequence[Version], found: Pairs
) -> list[int]:
    """Two lists of one day that share little, such as a morning's and an evening's."""
    if not 0 < len(found) < len(games):
        return []
    taken, present = set(found.values()), {each.id: each for each in reversed(stored)}
    shared = Counter(games[n].date for n in found)
    new = Counter(game.date for n, game in games.items() if n not in found)
    spare = Counter(each.date for each in present.values() if each.id not in taken)
    days = {day for day, count in shared.items() if count < min(new[day], spare[day])}
    # Unless the one list begins where the other ends.
    first = {game.date: n for n, game in reversed(games.items())}
    last = {present[each].date: each for each in sorted(present)}
    days -= {day for day in days if first[day] in found and last[day] in taken}
    return [n for n in found if games[n].date in days]


class _Rest:
    """The games and the results that are not yet paired off."""

    def __init__(self, games: Sequence[Game], stored: Sequence[Version], found: Pairs) -> None:
        self._length, self._taken = len(games), set(found.values())
        self._games = {n: game for n, game in enumerate(games) if n not in found}
        self._stored: dict[int, list[Version]] = {}
        for each in stored if self._games else ():
            if each.id not in self._taken:
                self._stored.setdefault(each.id, []).append(each)

    def take(self, found: Pairs) -> Pairs:
        for n, result in found.items():
            del self._games[n], self._stored[result]
        self._taken.update(found.values())
        return found

    def alike(self) -> Pairs:
        return matches(self._games, self._versions(self._stored))

    def alike_but_for_the_round(self) -> Pairs:
        """Another file may number one day's rounds in another way."""
        games = {n: g for n, g in self._games.items() if g.date and g.round is not None}
        stored = self._versions(self._stored) if games else []
        return matches(games, [each._replace(round=None) for each in stored if each.date])

    def listed_in(self, earlier: Earlier) -> Pairs:
        """All of its games or none. Scattered through a long file, they may be chance."""
        ids, rows = sorted(earlier.ids & self._stored.keys()), list(self._games)
        needed = {each for each in ids if not self._stored[each][0].struck}
        top, bottom = rows[: len(ids)], rows[-len(ids) :]
        stretches = [top, rows if self._length <= 2 * len(earlier.ids) else bottom]
        known, stored = len(earlier.ids & self._taken), self._versions(ids)
        for stretch in stretches if ids and len(needed) <= len(rows) else ():
            found = matches({n: self._games[n] for n in stretch}, stored)
            proof = known + len(found) + (earlier.vouched and 0 in found)
            whole = proof > 1 and needed <= set(found.values())
            if whole and (len(stretch) == len(found) == len(rows) or self._telling(found)):
                return found
        return {}

    def _telling(self, found: Pairs) -> bool:
        """Two who play only each other soon have every score, so theirs must be as written."""
        places = sorted(found, key=found.__getitem__)
        if len({frozenset((self._games[n].home, self._games[n].away)) for n in places}) > 1:
            return True
        homes = (self._games[n].home == self._stored[found[n]][-1].home for n in places)
        return all(homes) and all(after == n + 1 for n, after in pairwise(places))

    def _versions(self, ids: Iterable[int]) -> list[Version]:
        return [version for each in ids for version in self._stored[each]]
