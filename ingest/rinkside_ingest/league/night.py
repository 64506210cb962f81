"""The night that is open: its date, who is here, and its tables."""

import time
from collections.abc import Iterable
from datetime import date as Day

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import Date, DateKind, PlayerId, Season, name_key
from rinkside_core.league.pairing import Pair
from rinkside_core.league.planner import MAX_PLAYERS, MAX_TABLES, Rink
from rinkside_core.table import Id
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.seasons import dates, seasons, set_date
from rinkside_ingest.league.store import League

OPEN = "open night"


class Night(Struct, frozen=True):
    season: int
    date: Date
    opened_ns: int
    # What its date had before it was opened: the last result's id, who had checked in, its kind.
    after_result: int = 0
    earlier: frozenset[PlayerId] = frozenset()
    earlier_kind: DateKind | None = None
    rinks: tuple[Rink, ...] = ()
    closed_tables: frozenset[str] = frozenset()
    proposing: bool = True
    # Fixtures that the organiser has marked as begun, as a paper table cannot say so itself.
    started: frozenset[int] = frozenset()
    # Pairs that the organiser has turned down, each with how many results the night had then.
    declined: tuple[tuple[Pair, int], ...] = ()

    @property
    def open_rinks(self) -> list[Rink]:
        return [rink for rink in self.rinks if rink.id not in self.closed_tables]


def is_simulated(season: Season) -> bool:
    """Only a season with this label takes a simulated table's games. The bare word is none."""
    return "(simulated)" in name_key(season.name)


def season_by_id(league: League, number: int | None) -> Season | None:
    return next((each for each in seasons(league) if each.id == number), None)


def tonight(league: League) -> tuple[Season, Night] | None:
    """A hall has one night at a time. Closing its season ends it."""
    night = league.paper(None, OPEN, Night)
    season = season_by_id(league, night.season) if night else None
    return (season, night) if night and season and not season.closed else None


def the_night(league: League) -> tuple[Season, Night]:
    if found := tonight(league):
        return found
    raise UserError("No night is open. Start one first.")


def had_night(league: League, season: Season, date: Date) -> bool:
    return bool(league.paper(season, f"night {date}", bool))


def save(league: League, night: Night, words: str = "") -> None:
    league.file_paper(None, OPEN, night, words)


def open_night(league: League, season: Season, date: Date, kind: DateKind = "regular") -> None:
    with league.changing(season, f"Started the night of {date}.") as database:
        if found := tonight(league):
            raise UserError(f"The night of {found[1].date} is still open. End it first.")
        was = dates(league, season).get(date, "regular")
        set_date(league, season, Day.fromisoformat(date).isoformat(), kind)
        league.file_paper(season, f"night {date}", True)
        gone = "UPDATE check_ins SET here = 0 WHERE season = ? AND date = ? RETURNING player"
        earlier = frozenset(player for (player,) in database.execute(gone, (season.id, date)))
        [(last,)] = database.execute("SELECT coalesce(max(id), 0) FROM results")
        save(league, Night(season.id, date, time.time_ns(), last, earlier, was))


def attendance(league: League, night: Night) -> dict[PlayerId, bool]:
    """Everyone who has checked in, and whether they are still here."""
    query = "SELECT player, here FROM check_ins WHERE season = ? AND date = ?"
    return {player: bool(here) for player, here in league.read(query, night.season, night.date)}


def who_is_here(league: League, night: Night) -> set[PlayerId]:
    return {player for player, here in attendance(league, night).items() if here}


def check_in(league: League, players: Iterable[PlayerId]) -> None:
    season, night = the_night(league)
    with league.changing(season) as database:
        rows = ((season.id, night.date, player) for player in players)
        database.executemany("INSERT OR REPLACE INTO check_ins VALUES (?, ?, ?, 1)", rows)
        if len(who_is_here(league, night)) > MAX_PLAYERS:
            raise UserError(f"A night takes up to {MAX_PLAYERS} players at once.")


def check_in_named(league: League, text: str) -> None:
    """One name a line. Those who are not on the list yet are added to it."""
    with league.changing(None):
        named: set[PlayerId] = set()
        for name in filter(str.strip, text.splitlines()):
            if (player := player_called(league, name)) in named:
                hint = "For a namesake, add an initial."
                raise UserError(f"{quoted(name.strip())} is in the list twice. {hint}")
            named.add(player)
            check_in(league, [player])


def check_out(league: League, player: PlayerId, never_came: bool = False) -> None:
    """NETHL 1.a: a leaver has still attended."""
    season, night = the_night(league)
    change = "DELETE FROM check_ins" if never_came else "UPDATE check_ins SET here = 0"
    with league.changing(season) as database:
        where = "WHERE season = ? AND date = ? AND player = ?"
        database.execute(f"{change} {where}", (season.id, night.date, player))


def open_table(league: League, rink: Rink) -> None:
    try:
        msgspec.convert(rink.id, Id)
    except msgspec.ValidationError:
        hint = "Use letters, digits and hyphens, as in paper-1."
        raise UserError(f"{quoted(rink.id)} cannot name a table. {hint}") from None
    with league.changing(None):
        _, night = the_night(league)
        rinks = {each.id: each for each in (*night.rinks, rink)}
        if len(rinks) > MAX_TABLES:
            raise UserError(f"A night takes up to {MAX_TABLES} tables.")
        closed = night.closed_tables - {rink.id}
        save(league, replace(night, rinks=tuple(rinks.values()), closed_tables=closed))


def close_table(league: League, table: str) -> None:
    with league.changing(None):
        _, night = the_night(league)
        save(league, replace(night, closed_tables=night.closed_tables | {table}))
