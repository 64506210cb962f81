"""Two spellings that are one player."""

import sqlite3
from collections.abc import Collection

from msgspec import Struct

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import Date, Player, PlayerId
from rinkside_ingest.league.players import PLACES, find_player, players
from rinkside_ingest.league.seasons import seasons
from rinkside_ingest.league.sheets.imports import doubled
from rinkside_ingest.league.spellings import alike
from rinkside_ingest.league.store import League

Pair = tuple[PlayerId, PlayerId]
_MOVED = PLACES | {"spellings": ("player",)}
_HAS = "?1 IN (home, away)"
_SEASONS_OF = f"""
SELECT season FROM results WHERE {_HAS} UNION SELECT season FROM totals WHERE player = ?1
UNION SELECT season FROM check_ins WHERE player = ?1
"""
# The papers that list players by id: where in each, and who.
_LISTED = """
SELECT season, name, fullkey, atom FROM papers, json_tree(content) WHERE type = 'integer'
AND (name = 'lots' OR name LIKE 'seeding %' AND path = '$.seeds') AND atom IN (?, ?)
"""
_RELIST = """
UPDATE papers SET content = json_set(content, ?3, ?5)
WHERE season = ?1 AND name = ?2 AND json_extract(content, ?3) = ?4
"""


class Merge(Struct, frozen=True):
    """All that undoing it needs."""

    gone: Player
    kept: PlayerId
    seasons: list[int]
    # Rowids, by table and column.
    moved: list[tuple[str, str, list[int]]]
    listed: list[tuple[int, str, str]]
    # Both were checked in.
    check_ins: list[tuple[int, Date, int]]
    # Games that two files gave, each under one of the spellings.
    struck: list[int]


def merges(league: League) -> list[Merge]:
    """The oldest first."""
    return league.paper(None, "merges", list[Merge]) or []


def suggestions(league: League) -> list[Pair]:
    """Likely misspellings. Two who have played each other are two people."""
    ids = {player.name: player.id for player in players(league).values()}
    if not (pairs := [(ids[one], ids[other]) for one, other in alike(ids)]):
        return []
    met = league.read("SELECT DISTINCT home, away FROM results WHERE NOT struck")
    apart = set(map(frozenset, met + _kept_apart(league)))
    return [pair for pair in pairs if frozenset(pair) not in apart]


def keep_apart(league: League, one: PlayerId, other: PlayerId, words: str = "") -> None:
    with league.changing(None):
        league.file_paper(None, "apart", [*_kept_apart(league), (one, other)], words)


def merge(league: League, gone_id: PlayerId, kept_id: PlayerId) -> Merge:
    with league.changing(None) as database:
        gone, kept = _two(league, gone_id, kept_id)
        touched = [season for (season,) in league.read(_SEASONS_OF, gone.id)]
        check_open(league, touched)
        _check_one_person(league, gone, kept)
        both = "SELECT season, date FROM check_ins WHERE player = ?2"
        drop = f"DELETE FROM check_ins WHERE player = ?1 AND (season, date) IN ({both})"
        came = database.execute(
            f"{drop} RETURNING season, date, here", (gone.id, kept.id)
        ).fetchall()
        listed = [row[:3] for row in league.read(_LISTED, gone.id, gone.id)]
        moved = [
            (table, column, _rowids(league, table, column, gone.id))
            for table in _MOVED
            for column in _MOVED[table]
        ]
        done = Merge(gone, kept.id, touched, moved, listed, came, [])
        _move(database, done, gone.id, kept.id)
        moved_games = {n for table, _, rows in moved if table == "results" for n in rows}
        done.struck.extend(doubled(league, kept.id, moved_games))
        database.executemany("UPDATE results SET struck = 1 WHERE id = ?", zip(done.struck))
        database.execute("DELETE FROM players WHERE id = ?", (gone.id,))
        words = f"Merged {gone.name} into {kept.name}."
        league.file_paper(None, "merges", [*merges(league), done], words)
    return done


def undo_merge(league: League, gone_id: PlayerId) -> None:
    """Games that were added since stay with the player who was kept."""
    with league.changing(None) as database:
        if not (done := next((m for m in merges(league) if m.gone.id == gone_id), None)):
            raise UserError("That merge has been undone already.")
        gone, now = done.gone, players(league)
        if done.kept not in now:
            raise UserError("That player has been merged again since. Undo the later merge first.")
        check_open(league, done.seasons)
        _move(database, done, done.kept, gone.id)
        owners = [find_player(league, each.name) for each in (gone, now[done.kept])]
        if owners != [gone.id, done.kept]:
            raise UserError(f"Someone is called {quoted(gone.name)} now. Rename them first.")
        database.execute("INSERT INTO players VALUES (?, ?, ?, ?, ?)", gone)
        rows = ((season, date, gone.id, here) for season, date, here in done.check_ins)
        database.executemany("INSERT INTO check_ins VALUES (?, ?, ?, ?)", rows)
        database.executemany("UPDATE results SET struck = 0 WHERE id = ?", zip(done.struck))
        others = [each for each in merges(league) if each.gone.id != gone.id]
        league.file_paper(None, "merges", others, f"Undid the merge of {gone.name}.")


def _move(database: sqlite3.Connection, done: Merge, old: PlayerId, new: PlayerId) -> None:
    [(before,)] = database.execute("SELECT coalesce(max(rowid), 0) FROM former_results")
    for table, column, rowids in done.moved:
        update = f"UPDATE {table} SET {column} = ? WHERE {column} = ? AND rowid = ?"
        database.executemany(update, ((new, old, rowid) for rowid in rowids))
    database.executemany(_RELIST, ((*place, old, new) for place in done.listed))
    # It was no correction, so there is nothing to remember.
    database.execute("DELETE FROM former_results WHERE rowid > ?", (before,))


def _rowids(league: League, table: str, column: str, player: PlayerId) -> list[int]:
    return [n for (n,) in league.read(f"SELECT rowid FROM {table} WHERE {column} = ?", player)]


def _kept_apart(league: League) -> list[Pair]:
    return league.paper(None, "apart", list[Pair]) or []


def _two(league: League, one: PlayerId, other: PlayerId) -> tuple[Player, Player]:
    known = players(league)
    if one == other or not {one, other} <= known.keys():
        raise UserError("Choose two different players.")
    return known[one], known[other]


def check_open(league: League, touched: Collection[int]) -> None:
    for season in seasons(league):
        if season.closed and season.id in touched:
            name = quoted(season.name)
            raise UserError(
                f"This would change the season {name}, which is closed. Reopen it first."
            )


def _check_one_person(league: League, one: Player, other: Player) -> None:
    pair = f"{_HAS} AND ?2 IN (home, away)"
    twice = "GROUP BY {} HAVING count(*) > 1"
    objections = {
        f"SELECT 1 FROM results WHERE {pair} AND NOT struck": "have played each other",
        f"SELECT 1 FROM fixtures WHERE {pair} AND id NOT IN"
        " (SELECT fixture FROM results WHERE fixture AND NOT struck)": "are due to play each other",
        f"SELECT 1 FROM totals WHERE player IN (?, ?) {twice.format('season')}": "are in one table",
        f"SELECT 1 FROM ({_LISTED}) {twice.format('season, name')}": "are in one bracket or draw",
    }
    for query, cause in objections.items():
        if league.read(query, one.id, other.id):
            names = f"{quoted(one.name)} and {quoted(other.name)}"
            raise UserError(f"{names} {cause}, so they cannot be one player.")
