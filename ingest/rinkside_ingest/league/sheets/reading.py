"""What a file says, checked, with its players still known only by name."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import eq
from typing import Any, get_args

import msgspec

from rinkside_core.books.names import Rules
from rinkside_core.calls import SIDES
from rinkside_core.errors import UserError, in_file, quoted
from rinkside_core.league.model import (
    Date,
    DateKind,
    Ending,
    PlayerId,
    Result,
    Settings,
    Stage,
    Totals,
    name_key,
)
from rinkside_ingest.league.sheets import cells, dates
from rinkside_ingest.league.sheets.columns import Columns, away_is_first, guessed, holds_totals
from rinkside_ingest.league.sheets.layout import Layout
from rinkside_ingest.league.sheets.rows import Parser, Progress, Row, Table, column, numbered

# What a row of an export is. Attendance and empty dates bear on who is eligible.
ENTRIES = {
    "game": ("date", "home", "away", "home_goals", "away_goals", "score"),
    "bye": ("date", "home", "home_goals", "away_goals"),
    "check_in": ("date", "home"),
    "date": ("date",),
    "lot": ("home",),
    "totals": ("home", *Totals._fields[1:]),
}
MAX_PLAYERS = 20_000
_DETAILS = ("ending", "forfeited_by", "stage", "round", "slot", "date_kind", "settings")
_NOT_OF_A_GAME = ("entry", "date_kind", "settings")


class Terms(Settings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An exported season's settings, with its rule book."""

    rules: Rules


@dataclass
class Reading:
    """Its players are numbered from 0, in the order of `names`."""

    file: str
    names: list[str] = field(default_factory=list)
    games: list[Result] = field(default_factory=list)
    # The row that each game is on.
    game_rows: list[int] = field(default_factory=list)
    totals: dict[PlayerId, Totals] = field(default_factory=dict)
    check_ins: set[tuple[Date, PlayerId]] = field(default_factory=set)
    dates: dict[Date, DateKind] = field(default_factory=dict)
    lots: dict[str | None, list[PlayerId]] = field(default_factory=dict)
    terms: Terms | None = None
    # It has the columns that only an export has.
    exported: bool = False
    notes: list[str] = field(default_factory=list)


def read(
    layout: Layout,
    choices: dict[str, str],
    order: dates.Order | None = None,
    progress: Progress = lambda _: None,
) -> Reading:
    columns = layout.columns(choices)
    if "round" in columns and not choices.get("round") and not _are_rounds(layout, columns):
        del columns["round"]
    shown = dates.orders_shown(column(layout, columns["date"])) if "date" in columns else {}
    reader = _Reader(layout, columns, partial(dates.date, shown, order))
    read_row = reader.totals if holds_totals(columns) else reader.entry
    reader.table.each(read_row, reader.plain_games, progress)
    if not (reader.found.names or reader.found.dates):
        raise in_file(layout.place, None, "there are no results under its headings.")
    reader.found.notes = _notes(layout, columns, reader.found) + reader.table.notes[:5]
    if reader.byes:
        reader.found.notes.append(
            f"These rows have a bye, which is no player: {numbered(reader.byes)}. If that is"
            " somebody's name, put an apostrophe before it."
        )
    return reader.found


class _Reader:
    def __init__(self, layout: Layout, columns: Columns, date: Parser) -> None:
        self.found, self._numbers = Reading(layout.file), dict[str, PlayerId]()
        self.found.exported = "entry" in columns
        self.byes: list[int] = []
        self._key = lru_cache(None, typed=True)(_key_of_player)
        headed = guessed(layout.headings)
        self._score = _away_first if "score" in headed and away_is_first(headed) else cells.score
        score = cells.goal_totals if holds_totals(columns) else self._score
        parsers = _PARSERS | dict.fromkeys(("home", "away", "player"), self._player)
        self.table = Table(layout, columns, parsers | {"date": date, "score": score})
        self._fields = {
            entry: [each for each in (*fields, *_DETAILS) if each in columns]
            for entry, fields in ENTRIES.items()
        }

    def plain_games(self, numbers: range, columns: dict[str, Row]) -> bool:
        """Each row must be a sound game between two players. Until that is sure, none is noted."""
        if "home" not in columns or any(any(columns.pop(each, ())) for each in _NOT_OF_A_GAME):
            return False
        home, away = columns.pop("home"), columns.pop("away")
        try:
            values = {name: self.table.parsed(name, each) for name, each in columns.items()}
            home_keys, away_keys = (list(map(self._key, side)) for side in (home, away))
        except UserError:
            return False
        keys = {*home_keys, *away_keys}
        crowded = len(self._numbers) + len(keys) > MAX_PLAYERS
        if crowded or None in keys or any(map(eq, home_keys, away_keys)):
            return False
        both = self.table.parsed("home", chain.from_iterable(zip(home, away, strict=True)))
        values |= {"home": both[::2], "away": both[1::2], "source": ["import"] * len(numbers)}
        if "score" in values:
            values["home_goals"], values["away_goals"] = map(
                list, zip(*values["score"], strict=True)
            )
        fields = (values.get(f) or repeat(Result._field_defaults[f]) for f in Result._fields)
        self.found.games += map(Result._make, zip(*fields, strict=False))
        self.found.game_rows += numbers
        return True

    def entry(self, number: int, row: Row) -> None:
        entry = (self.table.values(number, row, ("entry",)) or {}).get("entry", "game")
        bye = entry == "game" and any(cells.is_bye(self.table.cell(row, s)) for s in SIDES)
        values = (
            self._bye(number, row) if bye else self.table.values(number, row, self._fields[entry])
        )
        if values is None:
            return
        self.found.terms = values.pop("settings", None) or self.found.terms
        kind: Any = values.pop("date_kind", None) or (entry == "date" and "regular")
        if (
            kind
            and (date := values.get("date"))
            and self.found.dates.setdefault(date, kind) != kind
        ):
            self.table.fault(number, None, f"an earlier row gives {date} another kind.")
        if entry in ("game", "bye"):
            self._game(number, values)
        elif entry == "totals":
            self._totals(number, Totals._make(map(values.get, ENTRIES[entry])))
        elif entry == "lot":
            self.found.lots.setdefault(values.get("slot"), []).append(values["home"])
        elif not values.get("date"):
            self.table.fault(number, "entry", "this row needs a date.")
        elif entry == "check_in":
            self.found.check_ins.add((values["date"], values["home"]))

    def _bye(self, number: int, row: Row) -> dict[str, Any] | None:
        """Its player goes first. It needs no score, as the rule book says what a bye is worth."""
        self.byes.append(number)
        if not (
            side := next((s for s in SIDES if not cells.is_bye(self.table.cell(row, s))), None)
        ):
            return None
        fields = [each for each in self._fields["game"] if each in ("date", side, *_DETAILS)]
        if (values := self.table.values(number, row, fields)) is None:
            return None
        ours, theirs = self._any_score(row)[:: 1 if side == "home" else -1]
        return {"home": values.pop(side), "home_goals": ours, "away_goals": theirs} | values

    def _any_score(self, row: Row) -> tuple[int, ...]:
        with suppress(UserError):
            if "score" in self.table.columns:
                return self._score(self.table.cell(row, "score"))
            return tuple(cells.goals(self.table.cell(row, f"{side}_goals")) for side in SIDES)
        return 0, 0

    def totals(self, number: int, row: Row) -> None:
        if cells.is_bye(self.table.cell(row, "player")):
            self.byes.append(number)
            return
        if (values := self.table.values(number, row, list(self.table.columns))) is None:
            return
        self.found.terms = values.pop("settings", None) or self.found.terms
        if "score" in values:
            values["goals_for"], values["goals_against"] = values.pop("score")
        self._totals(number, Totals(**values))

    def _totals(self, number: int, line: Totals) -> None:
        decided = sum(filter(None, (line.wins, line.losses, line.ties)))
        if self.found.totals.setdefault(line.player, line) is not line:
            name = quoted(self.found.names[line.player])
            self.table.fault(number, None, f"{name} has a row already. Is this a namesake?")
        elif line.played is not None and decided > line.played:
            self.table.fault(
                number, "played", f"it is less than the {decided} wins, losses and ties."
            )

    def _game(self, number: int, values: dict[str, Any]) -> None:
        if "score" in values:
            values["home_goals"], values["away_goals"] = values.pop("score")
        if values["home"] == values.setdefault("away", None):
            name = quoted(self.found.names[values["home"]])
            self.table.fault(number, "away", f"{name} cannot play against themselves.")
        self.found.games.append(Result(**values, source="import"))
        self.found.game_rows.append(number)

    def _player(self, cell: object) -> PlayerId:
        name, names = cells.name(cell), self.found.names
        number = self._numbers.setdefault(name_key(name), len(names))
        if number >= MAX_PLAYERS:
            raise UserError(f"the file is over the limit of {MAX_PLAYERS:,} players.")
        if number == len(names):
            names.append(name)
        elif not _is_mixed_case(names[number]) and _is_mixed_case(name):
            names[number] = name
        return number


def _away_first(cell: object) -> tuple[int, int]:
    return cells.score(cell)[::-1]


def _key_of_player(cell: object) -> str | None:
    return None if cells.is_bye(cell) else name_key(cells.name(cell))


def _is_mixed_case(name: str) -> bool:
    return not (name.islower() or name.isupper())


def _terms(cell: object) -> Terms | None:
    if not (words := cells.text(cell)):
        return None
    try:
        return msgspec.convert(dict(re.findall(r"(\w+)=(\S*)", words)), Terms, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"these are not a season's settings: {error}.") from None


_PARSERS: dict[str, Parser] = dict.fromkeys((*Totals._fields, "round"), cells.count) | {
    "home_goals": cells.goals,
    "away_goals": cells.goals,
    "ending": partial(cells.one_of, get_args(Ending), "regular"),
    "forfeited_by": partial(cells.one_of, SIDES, None),
    "stage": partial(cells.one_of, get_args(Stage), "league"),
    "date_kind": partial(cells.one_of, get_args(DateKind), None),
    "entry": partial(cells.one_of, tuple(ENTRIES), "game"),
    "slot": lambda cell: cells.name(cell) if cells.text(cell) else None,
    "settings": _terms,
}


def _are_rounds(layout: Layout, columns: Columns) -> bool:
    """A column of such rounds as "Final" is left alone."""
    rounds = map(cells.text, column(layout, columns["round"]))
    return all(re.fullmatch(r"(\d{1,6}\.?0?)?", each) for each in rounds)


def _notes(layout: Layout, columns: Columns, found: Reading) -> list[str]:
    notes = []
    if others := [quoted(name) for name in layout.sheets if name != layout.sheet]:
        notes.append(f"Read {layout.place}, and not {_some(others)}. --sheet chooses another.")
    above = enumerate(layout.rows[: max(0, layout.header_row - 1)], 1)
    if full := [n for n, row in above if sum(cell != "" for cell in row) >= min(3, len(columns))]:
        notes.append(f"Rows above the headings, left alone: {numbered(full)}.")
    spare = [each for each in enumerate(layout.headings[:200]) if each[0] not in columns.values()]
    if unread := [n for n, heading in spare if heading or any(column(layout, n))]:
        notes.append(f"Unknown columns, left alone: {_some(list(map(layout.label, unread)), 30)}.")
    accented = [quoted(name) for name in found.names if not name.isascii()]
    if accented and layout.encoding and not layout.encoding.startswith("utf"):
        notes.append(
            f"The file is not UTF-8, and was read as {layout.encoding}: {_some(accented)}. If"
            " accents are wrong, give --encoding cp1250 (Czech) or cp1252 (western European)."
        )
    if "date" in columns and (undated := sum(not game.date for game in found.games)):
        notes.append(f"Games with no date, which count toward no attendance: {undated:,}.")
    return notes


def _some(words: list[str], most: int = 8) -> str:
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" * (len(words) > most))
