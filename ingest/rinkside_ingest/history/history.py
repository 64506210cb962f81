"""What the statistics rest on. It is all in memory, and follows the league's file.

A game counts if it is a result in a season, was played, and is not struck. So a practice game
does not, nor a bye or a forfeit. A simulated game can enter only a simulated season, and such a
season joins the all-time figures only in a folder that has no real one, such as the demo's.
"""

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

import numpy as np

from rinkside_core.books.names import Rules
from rinkside_core.league.model import Player, PlayerId, Season, Totals
from rinkside_core.stats.details import Details
from rinkside_core.stats.games import Games
from rinkside_core.stats.order import in_order_of_play, season_starts
from rinkside_core.stats.ratings import Ratings, rate
from rinkside_ingest.archive import Archive
from rinkside_ingest.history.digests import Digests
from rinkside_ingest.history.memo import Memo
from rinkside_ingest.history.played import Played
from rinkside_ingest.league.night import is_simulated
from rinkside_ingest.league.players import players
from rinkside_ingest.league.seasons import seasons
from rinkside_ingest.league.store import League

T = TypeVar("T")
_TOTALS = f"SELECT season, {', '.join(Totals._fields)} FROM totals"


class _Results(NamedTuple):
    """It stays the same object through a check-in, a new fixture or a new name."""

    number: int
    stored: Games
    seasons: list[Season]
    starts: dict[int, int]


class History:
    """One for a process, and for any thread. What it gives is shared: do not change it."""

    def __init__(self, league: League, archive: Archive) -> None:
        self.league, self.archive, self.digests = league, archive, Digests(archive)
        self._played, self._lock = Played(league), threading.Lock()
        self._results = _Results(0, self._played.games, [], {})
        self._of_anything, self._of_league, self._of_results = Memo(48), Memo(32), Memo(24)
        # Apart, so that no browsing through seasons pushes out what is dearest to make again.
        self._of_all_time = Memo(8)

    def edition(self) -> tuple[int, ...]:
        """Differs after any change to the league or the archive."""
        return (*self.league.edition(), self.archive.last_id(), self.digests.edition)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Kept until anything changes, which during a game is every few seconds."""
        return self._of_anything.get(self.edition(), key, compute)

    def cached_by_league(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For what reads nothing from the archive."""
        return self._of_league.get(self.league.edition(), key, compute)

    def cached_by_results(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For what reads only `games`, `seasons` and `ratings`."""
        return self._of_results.get(self._current().number, key, compute)

    def players(self) -> dict[PlayerId, Player]:
        return self.cached_by_league("players", lambda: players(self.league))

    def seasons(self, rules: Rules | None = None) -> list[Season]:
        """The last to begin comes first. Simulated ones are among them."""
        return [each for each in self._current().seasons if rules in (None, each.rules)]

    def simulated(self, season: Season | None = None) -> bool:
        """Whether the figures of this season, or the all-time ones, are of simulated games."""
        among = [season] if season else self.seasons()
        return bool(among) and all(map(is_simulated, among))

    def peers(self, rules: Rules, season: Season | None = None) -> list[Season]:
        """The seasons that make up all time, or those that may be added to this one."""
        simulated = self.simulated(season)
        return [each for each in self.seasons(rules) if is_simulated(each) == simulated]

    def games(self, rules: Rules, season: Season | None = None) -> Games:
        """Of one season or of all time, playoffs included."""
        if not season:
            return self.all_games(rules)
        return self.cached_by_results(
            ("games", rules, season.id), lambda: self._of_season(rules, season)
        )

    def all_games(self, rules: Rules, season: Season | None = None) -> Games:
        """Those of all the `peers`."""
        key = ("all games", rules, self.simulated(season))
        return self._lasting(key, lambda: self._of_peers(rules, season))

    def details(self, games: Games) -> Details:
        """Of those that a table saw. Some are missing while `digests.progress()` is not None."""
        return self.digests.of(games)

    def ratings(self, rules: Rules, season: Season | None = None) -> Ratings:
        """Over `all_games`, as a rating carries on from season to season. `.now` predicts."""
        key = ("ratings", rules, self.simulated(season))
        return self._lasting(key, lambda: rate(self.all_games(rules, season)))

    def totals(self, rules: Rules, season: Season | None = None) -> dict[int, list[Totals]]:
        """By season: the lines that were imported with no games. They are not in `games`."""
        wanted = {each.id for each in ([season] if season else self.peers(rules))}
        found: dict[int, list[Totals]] = {}
        for number, *line in self._totals():
            if number in wanted:
                found.setdefault(number, []).append(Totals(*line))
        return found

    def _lasting(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._of_all_time.get(self._current().number, key, compute)

    def _totals(self) -> list[tuple[int, ...]]:
        return self.cached_by_league("totals", lambda: self.league.read(_TOTALS))

    def _of_season(self, rules: Rules, season: Season) -> Games:
        whole = self.all_games(rules, season)
        return whole[np.flatnonzero(whole.season == season.id)]

    def _of_peers(self, rules: Rules, season: Season | None) -> Games:
        _, stored, _, starts = self._current()
        wanted = np.isin(stored.season, [each.id for each in self.peers(rules, season)])
        return in_order_of_play(stored if wanted.all() else stored[wanted], starts)

    def _current(self) -> _Results:
        return self.cached_by_league("results", self._catch_up)

    def _catch_up(self) -> _Results:
        with self._lock:
            self._played.catch_up()
            games, known = self._played.games, {each.id: each for each in seasons(self.league)}
            past = {*np.flatnonzero(np.bincount(games.season)).tolist()}
            past |= {line[0] for line in self._totals()}
            starts = season_starts(games, known.values(), past)
            new = (games, [known[each] for each in reversed(starts)], starts)
            if new != self._results[1:]:
                self._results = _Results(self._results.number + 1, *new)
            return self._results
