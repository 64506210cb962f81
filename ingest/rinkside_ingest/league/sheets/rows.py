"""The rows under the headings, with every fault kept for one message."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from rinkside_core.errors import UserError
from rinkside_ingest.league.sheets.book import SEPARATORS
from rinkside_ingest.league.sheets.cells import folded, line_breaks, text
from rinkside_ingest.league.sheets.columns import Columns
from rinkside_ingest.league.sheets.dates import Unsettled
from rinkside_ingest.league.sheets.layout import Layout

Parser = Callable[[object], Any]
Row = Sequence[object]
# Told how much of a step is done, from 0 to 1.
Progress = Callable[[float], None]
# Given rows' numbers and each field's cells, it reads them all, or none and says so.
PlainReader = Callable[[range, dict[str, Row]], bool]
MAX_FAULTS, BATCH = 20, 2000
_SUMS = {"total", "totals", "sum", "grand total", "average", "celkem", "soucet", "prumer"}


class BadRows(UserError):
    def __init__(self, faults: list[str]) -> None:
        more = ["There may be more below."] * (len(faults) >= MAX_FAULTS)
        super().__init__("\n".join([*faults, *more, "Nothing was imported."]))


class Table:
    def __init__(self, layout: Layout, columns: Columns, parsers: dict[str, Parser]) -> None:
        self.layout, self.columns = layout, columns
        # A file has few different names, dates and scores, however many rows it has.
        self._parsers = {field: lru_cache(None, typed=True)(parsers[field]) for field in columns}
        self._headings, self._faults, self._unsettled = layout.headings, list[str](), False
        self._heading_words = set(map(_word, self._headings))
        self.notes: list[str] = []

    def each(
        self, read: Callable[[int, Row], None], read_plain: PlainReader, progress: Progress
    ) -> None:
        """A batch is read by columns, in a tenth of the time, unless a row needs a closer look."""
        rows, heading = self.layout.rows, self.layout.header_row
        if heading:
            self._refuse_swallowed(heading, rows[heading - 1])
        for start in range(heading, len(rows), BATCH):
            progress(start / len(rows))
            batch = rows[start : start + BATCH]
            numbers = range(start + 1, start + 1 + len(batch))
            if not ((columns := self._even(batch)) and read_plain(numbers, columns)):
                for number, row in zip(numbers, batch, strict=True):
                    if self._is_data(number, row):
                        read(number, row)
        if self._faults:
            raise BadRows(self._faults)

    def parsed(self, field: str, cells: Iterable[object]) -> list[Any]:
        return list(map(self._parsers[field], cells))

    def values(self, number: int, row: Row, fields: Sequence[str]) -> dict[str, Any] | None:
        """Of those fields that have a column. None if any is at fault."""
        values, sound = {}, True
        for field in fields:
            if (index := self.columns.get(field)) is not None:
                try:
                    values[field] = self._parsers[field](row[index] if index < len(row) else "")
                except UserError as error:
                    sound = False
                    self._cell_fault(number, field, error)
        return values if sound else None

    def cell(self, row: Row, field: str) -> object:
        index = self.columns.get(field, len(row))
        return row[index] if index < len(row) else ""

    def fault(self, number: int, field: str | None, cause: str) -> None:
        column = f", column {self.layout.label(self.columns[field])}" if field else ""
        self._faults.append(f"{self.layout.place}, row {number}{column}: {cause}")
        if len(self._faults) >= MAX_FAULTS:
            raise BadRows(self._faults)

    def _even(self, batch: Sequence[Row]) -> dict[str, Row] | None:
        """Each field's cells, if every row is as wide as the headings and on one line."""
        if set(map(len, batch)) != {len(self._headings)}:
            return None
        if line_breaks("".join(map(str, set(chain.from_iterable(batch))))):
            return None
        cells = list(zip(*batch, strict=True))
        return {field: cells[index] for field, index in self.columns.items()}

    def _is_data(self, number: int, row: Row) -> bool:
        filled = any(not isinstance(cell, str) or cell.strip() for cell in row)
        if not filled or self._refuse_swallowed(number, row):
            return False
        if self.layout.encoding and any(map(text, row[len(self._headings) :])):
            self.fault(number, None, "it has more cells than headings. Look for a stray comma.")
        elif self._is_sums_or_headings(row):
            self.notes.append(f"Row {number} holds sums or headings, and was left alone.")
        else:
            return True
        return False

    def _refuse_swallowed(self, number: int, row: Row) -> bool:
        """Two stray quotation marks make one cell of the rows between them, in any column."""
        for cell in row:
            if isinstance(cell, str) and ("\n" in cell or "\r" in cell) and self._holds_rows(cell):
                cause = (
                    f"one cell runs over {self._lines(number, row)}, and seems to hold other rows."
                )
                self.fault(
                    number, None, f"{cause} Look for a stray quotation mark, or put it on one line."
                )
                return True
        return False

    def _holds_rows(self, cell: str) -> bool:
        """Unlike a note in prose, a row has a cell that starts with a number."""
        enough = max(map(cell.count, SEPARATORS)) >= max(1, len(self.columns) - 1)
        return enough and bool(re.search(rf"(?:^|[\r\n{SEPARATORS}]) *\d", cell))

    def _lines(self, number: int, row: Row) -> str:
        """As a text editor counts them."""
        if not self.layout.encoding:
            return "several lines"
        first = number + sum(map(_breaks, self.layout.rows[: number - 1]))
        return f"lines {first} to {first + _breaks(row)}"

    def _cell_fault(self, number: int, field: str, error: UserError) -> None:
        if not (isinstance(error, Unsettled) and self._unsettled):
            self.fault(number, field, str(error)[0].lower() + str(error)[1:])
        self._unsettled |= isinstance(error, Unsettled)

    def _is_sums_or_headings(self, row: Row) -> bool:
        """A player may yet be called Total."""
        first = _word(next(cell for cell in row if cell != ""))
        if first in _SUMS:
            names = [n for field, n in self.columns.items() if field in ("home", "away", "player")]
            named = [_word(row[n]) for n in names if n < len(row) and row[n] != ""]
            return len(named) < 2 and set(named) <= _SUMS
        return first in self._heading_words and list(map(text, row)) == self._headings


def column(layout: Layout, index: int) -> list[object]:
    """Its different cells, in their order."""
    rows = layout.rows[layout.header_row :]
    return list(dict.fromkeys(row[index] for row in rows if index < len(row)))


def numbered(rows: Sequence[int]) -> str:
    return ", ".join(map(str, rows[:12])) + ", …" * (len(rows) > 12)


def _breaks(row: Row) -> int:
    return line_breaks(" ".join(map(str, row)))


@lru_cache(4096, typed=True)
def _word(cell: object) -> str:
    return folded(text(cell))
