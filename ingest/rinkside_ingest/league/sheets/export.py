"""A season as CSV that import reads back, or as a workbook with everything in it."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

from rinkside_core.books.names import USUAL_RULES
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.calls import SIDES
from rinkside_core.league.counted import counted
from rinkside_core.league.model import PlayerId, Record, Result, Totals
from rinkside_core.league.standings import Standing, standings
from rinkside_ingest.league.sheets.cells import guarded, guarded_in_workbook
from rinkside_ingest.league.sheets.columns import EXPORTED

VERSION = 1
Sheet = list[Sequence[object]]
CLEAN = ("date", "home", "away", "home_goals", "away_goals")
_OF_A_GAME = (*CLEAN, "round", "ending", "forfeited_by", "stage", "slot")
# What an empty cell means.
_USUAL = {"ending": "regular", "stage": "league", "date_kind": "regular", "entry": "game"}
_STANDING = Standing._fields[: Standing._fields.index("decided_by") + 1]


def as_csv(record: Record) -> bytes:
    return sheet_as_csv(_results(record))


def sheet_as_csv(sheet: Sheet) -> bytes:
    """Its first row is the headings. Text stays text in a spreadsheet, except under "date"."""
    lines, guard = io.StringIO(), _for_text(guarded)
    columns = zip(*sheet, strict=True)
    cells = (each if each[0] in ("date", "Date") else map(guard, each) for each in columns)
    csv.writer(lines).writerows(zip(*cells, strict=True))
    # Without the mark, Excel takes accents for another encoding's.
    return lines.getvalue().encode("ascii" if lines.getvalue().isascii() else "utf-8-sig")


def as_workbook(record: Record) -> bytes:
    # Late, as a CSV file has no use for it.
    import xlsxwriter

    table = standings(record)
    sheets = {
        "Results": _results(record),
        "Attendance": _attendance(record),
        "Standings": _standings(table),
        "Players": _players(record, table),
        "Dates": _dates(record),
    }
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_custom_property("rinkside format", VERSION)
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            _fill(book.add_worksheet(name), rows, bold)
    return content.getvalue()


def _fill(sheet: Any, rows: Sheet, bold: Any) -> None:
    sheet.set_row(0, None, bold)
    sheet.set_column(0, len(rows[0]) - 1, 16)
    sheet.freeze_panes(1, 0)
    guard = _for_text(guarded_in_workbook)
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if isinstance(cell, str):
                sheet.write_string(y, x, guard(cell))
            elif type(cell) is int:
                sheet.write_number(y, x, cell)
            elif cell is not None:
                sheet.write(y, x, cell)


def _for_text(guard: Callable[[str], str]) -> Callable[[object], object]:
    """A sheet has few different cells, however many rows it has."""
    return lru_cache(None, typed=True)(lambda cell: guard(cell) if isinstance(cell, str) else cell)


def _results(record: Record) -> Sheet:
    """The clean header, with more columns only if the season needs them."""
    headings: tuple[str, ...]
    more: tuple[str, ...]
    if record.totals and not record.results:
        rows = [t._asdict() | {"player": record.players[t.player].name} for t in record.totals]
        headings, more = Totals._fields, ("settings",)
        columns = {name: [row.get(name) for row in rows] for name in headings + more}
    else:
        columns = _columns(record)
        headings, more = (*CLEAN, *("round",) * _is_filled(columns["round"])), EXPORTED
    season = record.season
    usual = USUAL_RULES, SEASON_RULES[USUAL_RULES].settings
    if columns["settings"] and (season.rules, season.settings) != usual:
        terms = {"rules": season.rules} | msgspec.structs.asdict(season.settings)
        columns["settings"][0] = " ".join(f"{key}={value}".lower() for key, value in terms.items())
    # Only these columns would tell a lone game with no date from its rematch.
    lone = [game.date for game in record.results[:2]] == [None]
    if lone or any(_is_filled(columns[name]) for name in more):
        headings += more
    if record.totals and record.results:
        headings += Totals._fields[1:]
    return [headings, *zip(*(columns[name] for name in headings), strict=True)]


def _is_filled(column: list[Any]) -> bool:
    return column.count(None) < len(column)


def _columns(record: Record) -> dict[str, list[Any]]:
    """The games first, and then the other entries."""
    names = {player.id: player.name for player in record.players.values()}
    games = {name: list(map(attrgetter(name), record.results)) for name in _OF_A_GAME}
    games["entry"] = ["game" if away else "bye" for away in games["away"]]
    games["date_kind"] = list(map(record.dates.get, games["date"]))
    games |= {side: list(map(names.get, games[side])) for side in SIDES}
    others, blank = list(_entries(record, names)), [None] * len(record.results)
    columns = {
        name: games.get(name, blank) + [row.get(name) for row in others]
        for name in (*_OF_A_GAME, *EXPORTED, *Totals._fields[1:])
    }
    for name, usual in _USUAL.items():
        columns[name] = [None if cell == usual else cell for cell in columns[name]]
    return columns


def _entries(record: Record, names: dict[PlayerId, str]) -> Iterator[dict[str, Any]]:
    for line in record.totals:
        yield line._asdict() | {"home": names[line.player], "entry": "totals"}
    for date, player in sorted(record.checked_in and record.checked_in - _played(counted(record))):
        kind = record.dates.get(date)
        yield {"date": date, "home": names[player], "date_kind": kind, "entry": "check_in"}
    held = {game.date for game in record.results} | {date for date, _ in record.checked_in}
    for date in sorted(record.dates.keys() - held):
        yield {"date": date, "date_kind": record.dates[date], "entry": "date"}
    for number, lot in enumerate(record.lots, 1):
        yield from ({"home": names[player], "slot": str(number), "entry": "lot"} for player in lot)


def _played(results: list[Result]) -> set[tuple[str, int]]:
    games = (game for game in results if game.was_played)
    return {(g.date, player) for g in games for player in (g.home, g.away) if g.date and player}


def _attendance(record: Record) -> Sheet:
    there = record.checked_in | _played(record.results)
    came = sorted((date, record.players[player].name) for date, player in there)
    return [("date", "player", "kind"), *((d, p, record.dates.get(d, "regular")) for d, p in came)]


def _standings(table: list[Standing]) -> Sheet:
    extra = tuple(table[0].extra) if table else ()
    return [_STANDING + extra, *((*row[: len(_STANDING)], *row.extra.values()) for row in table)]


def _players(record: Record, table: list[Standing]) -> Sheet:
    ids = {row.player_id for row in table} | {p for game in record.results for p in game[:2] if p}
    return [("name", "guest", "club", "family"), *sorted(record.players[n][1:] for n in ids)]


def _dates(record: Record) -> Sheet:
    held = {game.date for game in record.results} | {date for date, _ in record.checked_in}
    dates = sorted(filter(None, held | record.dates.keys()))
    return [("date", "kind"), *((date, record.dates.get(date, "regular")) for date in dates)]
