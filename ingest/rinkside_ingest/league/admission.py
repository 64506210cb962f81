"""Whether a game that a table has opened belongs to a season. Settled once, at first sight."""

from msgspec.structs import replace

from rinkside_core.calls import Open
from rinkside_core.league.model import Date, Fixture, PlayerId, Season
from rinkside_ingest.league.due import due_between
from rinkside_ingest.league.night import check_in, had_night, is_simulated, tonight, who_is_here
from rinkside_ingest.league.players import find_player
from rinkside_ingest.league.restored import recall_night
from rinkside_ingest.league.results import add_fixture, change_fixture, fixture_by_id, fixtures
from rinkside_ingest.league.seasons import find_season
from rinkside_ingest.league.sightings import Sighting, in_progress
from rinkside_ingest.league.store import League


def players_of(league: League, seen: Sighting) -> tuple[PlayerId, PlayerId] | None:
    home, away = find_player(league, seen.home), find_player(league, seen.away)
    return (home, away) if home and away and home != away else None


def unfit(season: Season, seen: Sighting) -> str:
    if seen.rules != season.rules:
        return "It was played under the other rule book."
    if seen.simulated and not is_simulated(season):
        return "A simulated game cannot enter a real season."
    return "Its season is closed." if season.closed else ""


def admitted(league: League, seen: Sighting, opening: Open) -> Sighting:
    """One that counts gets a fixture if it had none, so that the night plans round it."""
    season, date = _occasion(league, seen, opening)
    if not season:
        return replace(seen, why="No night was open.")
    if why := unfit(season, seen):
        return replace(seen, why=why, standing="left" if seen.simulated else "unclaimed")
    recall_night(league, season, opening, seen.wall_ns)
    date = date if date and had_night(league, season, date) else None
    seen = replace(seen, season=season.id, date=date)
    if not (players := players_of(league, seen)):
        return replace(seen, why="Its names are not those of two players.")
    fixture = _scheduled(league, season, seen, set(players), opening)
    if fixture:
        change_fixture(league, season, fixture._replace(table=seen.table))
    elif not date:
        return replace(seen, why="No night was open.")
    found = tonight(league)
    if found and (found[1].season, found[1].date) == (season.id, date):
        check_in(league, set(players) - who_is_here(league, found[1]))
    number = fixture.id if fixture else _off_schedule(league, season, seen, players)
    return replace(seen, standing="counted", fixture=number, off_schedule=not fixture)


def _occasion(league: League, seen: Sighting, opening: Open) -> tuple[Season | None, Date | None]:
    """A console names it. For any other game only the table's clock can say that it is new."""
    if opening.league:
        return find_season(league, opening.league.season), opening.league.date
    found = tonight(league)
    if found and seen.wall_ns >= found[1].opened_ns:
        return found[0], found[1].date
    return None, None


def _scheduled(
    league: League, season: Season, seen: Sighting, players: set[PlayerId], opening: Open
) -> Fixture | None:
    """The one that it names, even if that has a result by now, or else one for the same pair."""
    named = fixture_by_id(league, season, opening.league.fixture) if opening.league else None
    if named and {named.home, named.away} == players:
        return named
    begun = in_progress(league)
    due = [each for each in due_between(league, season, players, seen.date) if each.id not in begun]
    return min(due, key=lambda each: each.table != seen.table, default=None)


def _off_schedule(
    league: League, season: Season, seen: Sighting, players: tuple[PlayerId, PlayerId]
) -> int:
    """Whoever was to referee at that table is taken to have stayed."""
    there = (each.referee for each in fixtures(league, season) if each.table == seen.table)
    referee = next((each for each in there if each not in players), None)
    fixture = Fixture(*players, seen.date, table=seen.table, referee=referee)
    return add_fixture(league, season, fixture)
