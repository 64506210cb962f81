"""The games that no date pairs off, and whether they hold an earlier list."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from math import log
from typing import NamedTuple

from rinkside_core.league.model import Date
from rinkside_ingest.league.sheets.matching import Game, Version, game_key, matches

# A game's place in its file, and the stored result that it is like.
Pairs = dict[int, int]
# Each game of an earlier file is one, as are its name and having no other games.
PROOFS = 3
# How often two players repeat a given score, at worst, and how seldom chance may pass for proof.
SAME_SCORE, BY_CHANCE = 0.1, 1e-5


class Earlier(NamedTuple):
    """The results of an earlier file."""

    ids: set[int]
    # Something other than its games says that this file is that one, such as its name.
    vouched: bool = False
    # It is no one sheet, so holding nearly all of it proves nothing.
    whole_only: bool = False


class Leftovers:
    """The games and the results that are not yet paired off."""

    def __init__(self, games: Sequence[Game], stored: Sequence[Version], found: Pairs) -> None:
        self._all, self._length, self._taken = games, len(games), set(found.values())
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

    def alike_but_for_the_score(self, ids: set[int]) -> Pairs:
        stored = [v._replace(home_goals=0, away_goals=0) for v in self._versions(self._needed(ids))]
        games = self._games.items() if stored else ()
        return matches({n: g._replace(home_goals=0, away_goals=0) for n, g in games}, stored)

    def missing_from(self, days: set[Date | None]) -> set[int]:
        """Those days' other results, if the file has nearly all."""
        ids = {n for n in self._needed(self._stored) if self._stored[n][0].date in days}
        return ids if len(self._taken) > 1 and len(ids) <= max(1, len(self._taken) // 5) else set()

    def listed_in(self, earlier: Earlier) -> Pairs:
        """All of its games or none. Scattered through a long file, they may be chance."""
        ids, rows = sorted(earlier.ids & self._stored.keys()), list(self._games)
        needed, known = self._needed(ids), len(earlier.ids & self._taken)
        if not ids or len(needed) > len(rows) or self._absent(needed):
            return {}
        anywhere = self._length <= 2 * len(earlier.ids) or self._beyond_chance(len(needed))
        for stretch in rows[: len(ids)], rows[-len(ids) :], rows if anywhere else []:
            found = matches({n: self._games[n] for n in stretch}, self._versions(ids))
            no_more = len(found) == len(rows) or self._length == len(earlier.ids)
            proofs = known + len(found) + earlier.vouched + no_more
            whole = proofs >= PROOFS and needed <= set(found.values())
            if whole and (len(found) == len(rows) or self._telling(found)):
                return found
        return {}

    def nearly_listed_in(self, earlier: Earlier) -> Pairs | None:
        """The same sheet with a few rows changed or deleted. None if it is not."""
        ids, few = sorted(earlier.ids & self._stored.keys()), 1 + len(earlier.ids) // 20
        if self._absent(needed := self._needed(ids)) > few:
            return None
        found = matches(self._games, self._versions(ids))
        there = len(earlier.ids & self._taken) + len(found)
        lacking = len(needed.difference(found.values()))
        return found if lacking <= few and self._beyond_chance(there, lacking) else None

    def _beyond_chance(self, there: int, lacking: int = 0) -> bool:
        """Another list's game is in this file about as often as the file's own have a twin."""
        ways = lacking * log(there + lacking or 1)
        return ways + there * log(max(SAME_SCORE, self._twins)) < log(BY_CHANCE)

    @cached_property
    def _twins(self) -> float:
        return sum(count for count in self._keys.values() if count > 1) / self._length

    @cached_property
    def _keys(self) -> Counter[object]:
        return Counter(game_key(game, dated=False) for game in self._all)

    def _absent(self, ids: Iterable[int]) -> int:
        """How many no row is like. Far quicker than pairing them off."""
        said = ((game_key(each, dated=False) for each in self._stored[n]) for n in ids)
        return sum(map(self._keys.keys().isdisjoint, said))

    def _needed(self, ids: Iterable[int]) -> set[int]:
        return {n for n in ids if n in self._stored and not self._stored[n][0].struck}

    def _telling(self, found: Pairs) -> bool:
        """Two who play only each other soon have every score, so theirs must be as written."""
        places = sorted(found, key=found.__getitem__)
        if len({frozenset((self._games[n].home, self._games[n].away)) for n in places}) > 1:
            return True
        homes = (self._games[n].home == self._stored[found[n]][-1].home for n in places)
        return all(homes) and all(after == n + 1 for n, after in pairwise(places))

    def _versions(self, ids: Iterable[int]) -> list[Version]:
        return [version for each in ids for version in self._stored[each]]
