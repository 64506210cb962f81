"""Storing a file's additions, all or none, and taking them back."""

import sqlite3
from collections.abc import Iterator

import msgspec

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import PlayerId, Result, Season
from rinkside_ingest.league.players import add_player, forget_if_unused
from rinkside_ingest.league.results import add_results
from rinkside_ingest.league.seasons import add_season, seasons, set_date
from rinkside_ingest.league.sheets.additions import Additions, Target, additions, renumbered
from rinkside_ingest.league.sheets.ledger import PAPER, Import, imports
from rinkside_ingest.league.sheets.leftovers import Earlier
from rinkside_ingest.league.sheets.matching import Version, versions
from rinkside_ingest.league.sheets.reading import Reading
from rinkside_ingest.league.sheets.repeats import repeats
from rinkside_ingest.league.sheets.rows import BATCH, Progress
from rinkside_ingest.league.store import League

_OF_A_SEASON = ("results", "totals", "check_ins", "dates", "fixtures", "papers")


def store(
    league: League, found: Reading, target: Target, progress: Progress = lambda _: None
) -> Additions:
    with league.changing(None) as database:
        new = additions(league, found, target)
        if new.anything:
            season = new.season if new.season.id else _start(league, database, new.season)
            done = _add(league, season, new, progress)
            words = f"Imported {done.words} from {new.file}."
            league.file_paper(season, PAPER, [*imports(league, season), done], words)
    return new


def take_back(league: League, season: Season, number: int | None = None) -> Import:
    """By default the latest. A season that the import made goes too, if nothing else is in it."""
    with league.changing(season) as database:
        done = imports(league, season)
        if not (chosen := next((i for i in reversed(done) if number in (None, i.number)), None)):
            known = "".join(f"\n{each.number}: {each.file}, {each.words}" for each in done)
            which = f"no import {number}. It has:{known}" if done else "no import to take back."
            raise UserError(f"The season {quoted(season.name)} has {which}")
        _remove(database, season, chosen)
        others, words = [i for i in done if i is not chosen], f"Took back {chosen.file}."
        league.file_paper(season, PAPER, others or None, words)
        if chosen.made_season:
            _drop_if_empty(league, database, season)
        forget_if_unused(league, chosen.players)
    return chosen


def doubled(league: League, player: PlayerId, moved: set[int]) -> list[int]:
    """The results that an import would have passed over, had a merge come first."""
    twice: list[int] = []
    for season in seasons(league):
        theirs = [each for each in versions(league, season) if player in (each.home, each.away)]
        done = imports(league, season) if theirs else []
        for n, later in enumerate(done):
            twice += _repeated(later, done[:n], theirs, moved)
    struck = league.read("SELECT id FROM results WHERE struck")
    return sorted(set(twice).difference(n for (n,) in struck))


def _repeated(
    later: Import, before: list[Import], theirs: list[Version], moved: set[int]
) -> Iterator[int]:
    first, last = later.results
    # Each as its file gave it, before any correction.
    added = {v.id: v for v in theirs if first < v.id <= last}
    for was_moved in (True, False):
        games = [v for v in added.values() if (v.id in moved) == was_moved]
        older = [v for v in theirs if v.id <= first and (v.id in moved) != was_moved]
        ids = {each.id for each in older}
        files = [
            Earlier(e.held & ids, e.file == later.file or not e.held.isdisjoint(later.shared))
            for e in before
        ]
        found = repeats(games, older, [Earlier(ids, whole_only=True), *files])
        yield from (games[n].id for n in found.by_date | found.by_list)


def _start(league: League, database: sqlite3.Connection, wanted: Season) -> Season:
    season = add_season(league, wanted.name, wanted.rules)
    settings = msgspec.json.encode(wanted.settings).decode()
    database.execute("UPDATE seasons SET settings = ? WHERE id = ?", (settings, season.id))
    return season


def _add(league: League, season: Season, new: Additions, progress: Progress) -> Import:
    ids = {number: add_player(league, name) for number, name in new.newcomers.items()}
    check_ins = [(date, ids.get(player, player)) for date, player in new.check_ins]
    totals = [(ids.get(line.player, line.player), *line[1:], season.id) for line in new.totals]
    with league.changing(season) as database:
        database.executemany("INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", totals)
        rows = ((season.id, *each) for each in check_ins)
        database.executemany("INSERT INTO check_ins VALUES (?, ?, ?, 0)", rows)
    for date, kind in new.dates.items():
        set_date(league, season, date, kind)
    if new.lots:
        league.file_paper(season, "lots", [[ids.get(p, p) for p in lot] for lot in new.lots])
    return Import(
        max((each.number for each in imports(league, season)), default=0) + 1,
        new.file,
        new.words,
        not new.season.id,
        _add_games(league, season, new.games, [ids.get(each, each) for each in new.ids], progress),
        list(ids.values()),
        [line[0] for line in totals],
        check_ins,
        list(new.dates),
        new.shared,
    )


def _add_games(
    league: League, season: Season, games: list[Result], ids: list[PlayerId], progress: Progress
) -> tuple[int, int]:
    for start in range(0, len(games), BATCH):
        progress(start / len(games))
        add_results(league, season, renumbered(games[start : start + BATCH], ids))
    [(last,)] = league.read("SELECT coalesce(max(id), 0) FROM results")
    return last - len(games), last


def _remove(database: sqlite3.Connection, season: Season, done: Import) -> None:
    """Deleted and not struck, so that the file can be imported again."""
    database.execute("DELETE FROM results WHERE id > ? AND id <= ?", done.results)
    database.execute("DELETE FROM former_results WHERE result > ? AND result <= ?", done.results)
    # A date that has other games keeps its kind.
    unplayed = "NOT EXISTS (SELECT 1 FROM results WHERE season = ?1 AND date = ?2)"
    for table, where, keys in (
        ("totals", "player = ?2", zip(done.totals)),
        ("check_ins", "date = ?2 AND player = ?3", done.check_ins),
        ("dates", f"date = ?2 AND {unplayed}", zip(done.dates)),
    ):
        rows = [(season.id, *key) for key in keys]
        database.executemany(f"DELETE FROM {table} WHERE season = ?1 AND {where}", rows)


def _drop_if_empty(league: League, database: sqlite3.Connection, season: Season) -> None:
    if not league.read("SELECT 1 FROM results WHERE season = ? LIMIT 1", season.id):
        league.file_paper(season, "lots", None)
    queries = (f"SELECT 1 FROM {table} WHERE season = ? LIMIT 1" for table in _OF_A_SEASON)
    if not any(league.read(query, season.id) for query in queries):
        database.execute("DELETE FROM changes WHERE season = ?", (season.id,))
        database.execute("DELETE FROM seasons WHERE id = ?", (season.id,))
