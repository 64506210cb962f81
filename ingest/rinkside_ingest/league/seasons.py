"""Seasons, their settings and their dates."""

from typing import Any

import msgspec

from rinkside_core.books.names import USUAL_RULES, Rules
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import (
    Date,
    DateKind,
    PlayerId,
    Record,
    Season,
    Settings,
    Totals,
    checked_name,
    name_key,
)
from rinkside_ingest.league.players import players
from rinkside_ingest.league.results import results
from rinkside_ingest.league.store import League

_SEASONS = "SELECT id, name, rules, settings, closed FROM seasons"


def seasons(league: League) -> list[Season]:
    """The newest first."""
    return [_season(*row) for row in league.read(f"{_SEASONS} ORDER BY id DESC")]


def find_season(league: League, name: str) -> Season | None:
    rows = league.read(f"{_SEASONS} WHERE key = ?", name_key(name))
    return _season(*rows[0]) if rows else None


def season_called(league: League, name: str) -> Season:
    if season := find_season(league, name):
        return season
    known = ", ".join(quoted(each.name) for each in seasons(league)[:8])
    hint = f"There are: {known}." if known else "Import some results, or start one."
    raise UserError(f"There is no season {quoted(name)}. {hint}")


def add_season(league: League, name: str, rules: Rules = USUAL_RULES) -> Season:
    name, settings = checked_name(name), msgspec.json.encode(SEASON_RULES[rules].settings).decode()
    with league.changing(None) as database:
        if find_season(league, name):
            raise UserError(f"There is already a season called {quoted(name)}.")
        row = (name, rules, settings, name_key(name))
        database.execute("INSERT INTO seasons VALUES (NULL, ?, ?, ?, 0, ?)", row)
        return season_called(league, name)


def dates(league: League, season: Season) -> dict[Date, DateKind]:
    return dict(league.read("SELECT date, kind FROM dates WHERE season = ? ORDER BY 1", season.id))


def last_played(league: League, season: Season) -> Date | None:
    rows = league.read("SELECT max(date) FROM results WHERE season = ?", season.id)
    day: Date | None = rows[0][0]
    return day


def set_date(league: League, season: Season, date: Date, kind: DateKind) -> None:
    with league.changing(season) as database:
        database.execute("INSERT OR REPLACE INTO dates VALUES (?, ?, ?)", (season.id, date, kind))


def record_of(league: League, season: Season) -> Record:
    totals = f"SELECT {', '.join(Totals._fields)} FROM totals WHERE season = ?"
    return Record(
        season,
        players(league),
        results(league, season),
        dates(league, season),
        set(league.read("SELECT date, player FROM check_ins WHERE season = ?", season.id)),
        list(map(Totals._make, league.read(totals, season.id))),
        lots(league, season),
    )


def lots(league: League, season: Season) -> tuple[tuple[PlayerId, ...], ...]:
    return league.paper(season, "lots", tuple[tuple[PlayerId, ...], ...]) or ()


def _season(number: int, name: str, rules: Any, settings: str, closed: int) -> Season:
    return Season(number, name, rules, msgspec.json.decode(settings, type=Settings), bool(closed))
