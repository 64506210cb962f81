"""Puts a night's date right. A Pi with no clock wakes on the date of its last night."""

from msgspec.structs import replace

from rinkside_core.errors import UserError
from rinkside_core.league.model import Date, DateKind, Season
from rinkside_ingest.league.night import Night, attendance, had_night, save, the_night
from rinkside_ingest.league.results import results
from rinkside_ingest.league.seasons import dates, set_date
from rinkside_ingest.league.sightings import of_date, remember
from rinkside_ingest.league.store import League

_THEN = "WHERE season = :season AND date = :old"
_RESULTS = f"UPDATE results SET date = :new {_THEN} AND id > :after AND source != 'import'"
_FIXTURES = f"""
UPDATE fixtures SET date = :new {_THEN}
AND id NOT IN (SELECT fixture FROM results {_THEN} AND fixture NOT NULL)
"""


def move_night(league: League, date: Date, kind: DateKind = "regular") -> None:
    """What has happened since it was opened goes with it, and nothing older."""
    with league.changing(None):
        season, night = the_night(league)
        if date != night.date:
            if had_night(league, season, date):
                raise UserError(f"{date} has had a night already. End this one, and start that.")
            _move(league, season, night, date)
        set_date(league, season, date, kind)


def _move(league: League, season: Season, night: Night, date: Date) -> None:
    values = {"season": season.id, "old": night.date, "new": date, "after": night.after_result}
    was = dates(league, season).get(date, "regular")
    moved = replace(night, date=date, earlier=frozenset(), earlier_kind=was)
    with league.changing(season, f"Moved the night of {night.date} to {date}.") as database:
        database.execute(_RESULTS, values)
        database.execute(_FIXTURES, values)
        played = {player for each in results(league, season, date) for player in each[:2]}
        for player, here in attendance(league, night).items():
            if player not in night.earlier:
                database.execute(f"DELETE FROM check_ins {_THEN} AND player = {player:d}", values)
            if here or player in played or player not in night.earlier:
                row = (season.id, date, player, here)
                database.execute("INSERT OR REPLACE INTO check_ins VALUES (?, ?, ?, ?)", row)
        shared = night.earlier or results(league, season, night.date)
        for seen in of_date(league, season.id, night.date):
            if not shared or seen.wall_ns >= night.opened_ns:
                remember(league, replace(seen, date=date))
        if not shared:
            database.execute(f"DELETE FROM dates {_THEN}", values)
            league.file_paper(season, f"night {night.date}", None)
        elif night.earlier_kind:
            set_date(league, season, night.date, night.earlier_kind)
        league.file_paper(season, f"night {date}", True)
        save(league, moved)
