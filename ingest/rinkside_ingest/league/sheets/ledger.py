"""The record of a season's imports."""

from msgspec import Struct

from rinkside_core.league.model import Date, PlayerId, Season
from rinkside_ingest.league.store import League

PAPER = "imports"


class Import(Struct, frozen=True):
    """All that one import added."""

    number: int
    file: str
    words: str
    made_season: bool
    # The ids of its results are above the first, up to the second.
    results: tuple[int, int]
    players: list[PlayerId]
    totals: list[PlayerId]
    check_ins: list[tuple[Date, PlayerId]]
    dates: list[Date]
    # Earlier results that its file had too, where the dates alone did not show it.
    shared: list[int] = []

    @property
    def held(self) -> set[int]:
        """The results that its file is known to have had."""
        return {*range(self.results[0] + 1, self.results[1] + 1), *self.shared}


def imports(league: League, season: Season) -> list[Import]:
    """The oldest first."""
    return league.paper(season, PAPER, list[Import]) or []
