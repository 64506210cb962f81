"""Which fixtures a result may settle, whether it comes from paper, a table or a claim."""

from rinkside_core.books.season_shelf import is_tournament
from rinkside_core.league.model import Date, Fixture, PlayerId, Season
from rinkside_ingest.league.results import fixtures, results
from rinkside_ingest.league.seasons import dates
from rinkside_ingest.league.store import League
from rinkside_ingest.league.upkeep import open_date


def due_between(
    league: League, season: Season, two: set[PlayerId], date: Date | None, named: int | None = None
) -> list[Fixture]:
    """The one that is named, and that date's. A tournament is one day, whatever a clock says."""
    due = [each for each in fixtures(league, season) if {each.home, each.away} == two]
    if not due or is_tournament(season.rules):
        return due
    # A bracket's game has no date until it is called, but a late league result is not that game.
    days = (date,) if date and _is_past_league_date(league, season, date) else (date, None)
    return [each for each in due if each.id == named or each.date in days]


def _is_past_league_date(league: League, season: Season, date: Date) -> bool:
    if date == open_date(league, season) or dates(league, season).get(date) == "playoff":
        return False
    return bool(results(league, season, date, "league"))
