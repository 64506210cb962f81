"""A pasted list of people: one a line, with their club and family."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import checked_name, name_key

_HEADINGS = {
    "name": ("name", "coach", "player", "jméno", "hráč"),
    "club": ("club", "klub"),
    "family": ("family", "rodina"),
}
_COLUMN = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
TITLE_LINES = 5
Row = tuple[int, list[str]]


def people_in(text: str, limit: int) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each one's line and name, and whichever of "club" and "family" the line has a cell for."""
    columns, rows = _headed(list(_rows(text, limit)))
    order = [*columns, *(each for each in _HEADINGS if each not in columns)]
    for number, cells in rows:
        with _on_line(number):
            if not columns and any(each.strip() for each in cells[len(_HEADINGS) :]):
                raise UserError("Give a name, a club and a family at most, or a row of headings.")
            found = {c: cell for c, cell in zip(order, cells, strict=False) if c}
            name = checked_name(found.pop("name", ""))
            if not any(map(str.isalnum, name)):
                raise UserError(f"{quoted(name)} has no letter or digit. Give a name.")
            ties = {column: cell.strip() and checked_name(cell) for column, cell in found.items()}
        yield number, name, ties


def _rows(text: str, limit: int) -> Iterator[Row]:
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip("\t;, ")]
    if len(lines) > limit + TITLE_LINES:
        raise UserError(f"The list has {len(lines):,} lines, and the limit is {limit}.")
    delimiter = max("\t;,", key=lambda each: sum(each in line for _, line in lines))
    for number, line in lines:
        with _on_line(number):
            cells = next(csv.reader([f"{line}\n"], delimiter=delimiter, skipinitialspace=True))
            if cells[-1].endswith("\n"):
                raise UserError("A quotation mark is not closed. Put each person on one line.")
        yield number, cells


def _headed(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The columns, if a row names them. Whatever stands above that row is a title."""
    for n, (_, cells) in enumerate(rows[:TITLE_LINES]):
        columns = [_COLUMN.get(name_key(cell), "") for cell in cells]
        if "name" in columns and (n == 0 or "club" in columns):
            return columns, rows[n + 1 :]
        if {"club", "family"} <= set(columns):
            raise UserError(f'Line {rows[n][0]}: No column is headed "name".')
    return [], rows


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except (UserError, csv.Error) as error:
        raise UserError(f"Line {number}: {error}") from None
