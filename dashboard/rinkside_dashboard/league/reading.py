"""A season as the pages read it, worked out once for every reader until something changes."""

from collections import Counter
from datetime import date
from functools import cached_property, lru_cache

from rinkside_core.league.attendance import attendance
from rinkside_core.league.counted import counted
from rinkside_core.league.model import Date, PlayerId, Result, Season
from rinkside_core.league.reasons import notes
from rinkside_core.league.standings import standings
from rinkside_ingest.league.seasons import record_of
from rinkside_ingest.league.store import League
from rinkside_ingest.league.upkeep import open_date


class Reading:
    def __init__(self, league: League, season: Season, edition: object) -> None:
        # For caches of what rests on it, as the league may change while a page is being made.
        self.key = (season.id, edition)
        self.season, self.record = season, record_of(league, season)
        self._tonight = today = open_date(league, season)
        self.rows = standings(self.record, today)
        self.by_id = {row.player_id: row for row in self.rows}
        self.notes = list(notes(self.record))
        self.attendance = attendance(self.record, today)

    def name(self, player: PlayerId) -> str:
        return self.record.players[player].name

    @property
    def today(self) -> Date:
        """For a form to start from."""
        return self._tonight or date.today().isoformat()

    @cached_property
    def counted(self) -> list[Result]:
        return counted(self.record)

    @cached_property
    def games_on(self) -> Counter[Date | None]:
        return Counter(game.date for game in self.record.results)


def reading(league: League, season: Season) -> Reading:
    return _reading(league, season, league.edition())


@lru_cache(maxsize=3)
def _reading(league: League, season: Season, edition: object) -> Reading:
    return Reading(league, season, edition)
