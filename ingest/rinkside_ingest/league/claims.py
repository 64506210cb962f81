"""The organiser's word on a table's game that did not count by itself."""

from msgspec.structs import replace

from rinkside_core.errors import UserError
from rinkside_core.league.model import Date, PlayerId, Result, Season
from rinkside_ingest.league.admission import players_of, unfit
from rinkside_ingest.league.due import due_between
from rinkside_ingest.league.night import season_by_id
from rinkside_ingest.league.paper import LikelyDouble, told
from rinkside_ingest.league.players import players
from rinkside_ingest.league.results import fixture_by_id, result_of_game, strike_result
from rinkside_ingest.league.sightings import Sighting, in_progress, remember, sighting
from rinkside_ingest.league.store import League
from rinkside_ingest.league.table_games import copied, double_of, doubt


def claim(
    league: League,
    game: str,
    season: Season,
    home: PlayerId,
    away: PlayerId,
    date: Date,
    *,
    rematch: bool = False,
    replacing: Result | None = None,
) -> None:
    """From here on it follows its table. A likely double needs `rematch` or `replacing`."""
    with league.changing(season):
        seen = _as_claimed(league, game, season, home, away, date)
        double = double_of(league, season, seen)
        if replacing and replacing != double:
            raise UserError("That result has just been changed. Look at it again.")
        if double and not (rematch or replacing):
            raise LikelyDouble(doubt(league, double))
        fixture = (replacing and replacing.fixture) or _due(league, season, seen, {home, away})
        remember(league, copied(league, season, replace(seen, fixture=fixture)))
        if replacing:
            words = f"Struck out {told(replacing, players(league))}, for {seen.table}'s result."
            strike_result(league, season, replacing.id, words)


def repeated(
    league: League, game: str, season: Season, home: PlayerId, away: PlayerId, date: Date
) -> Result | None:
    """The stored result that such a claim may count a second time."""
    return double_of(league, season, _as_claimed(league, game, season, home, away, date))


def _as_claimed(
    league: League, game: str, season: Season, home: PlayerId, away: PlayerId, date: Date
) -> Sighting:
    seen, people = _seen(league, game), players(league)
    if not seen.outcome or result_of_game(league, game)[0]:
        raise UserError("That game is counted already, or its table has reopened it.")
    if why := unfit(season, seen):
        raise UserError(why)
    if home == away:
        raise UserError("Nobody can play against themselves.")
    own = fixture_by_id(league, season, seen.fixture)
    fixture = own.id if own and {own.home, own.away} == {home, away} else None
    return replace(seen, date=date, home=people[home].name, away=people[away].name, fixture=fixture)


def _due(league: League, season: Season, seen: Sighting, two: set[PlayerId]) -> int | None:
    """Its own fixture, or one that was fixed for the two. A proposal elsewhere may be a rematch."""
    due, begun = due_between(league, season, two, seen.date), in_progress(league)
    if any(each.id == seen.fixture for each in due):
        return seen.fixture
    owed = (each for each in due if each.pinned or each.table == seen.table)
    return next((each.id for each in owed if each.slot or each.id not in begun), None)


def leave(league: League, game: str) -> None:
    with league.changing(None):
        if (seen := _seen(league, game)).standing == "unclaimed":
            remember(league, replace(seen, standing="left"))


def settle(league: League, game: str, for_table: bool) -> None:
    """A result that the table and the league no longer agree on."""
    with league.changing(None):
        seen = _seen(league, game)
        season = season_by_id(league, seen.season)
        if not (season and seen.standing == "disputed"):
            return
        if for_table and not players_of(league, seen):
            raise UserError("The table's names are no longer those of two players.")
        kept = replace(seen, standing="counted", why="")
        remember(league, copied(league, season, seen) if for_table else kept)


def _seen(league: League, game: str) -> Sighting:
    if seen := sighting(league, game):
        return seen
    raise UserError("No table has finished such a game.")
