"""A column of dates. Whether the day or the month comes first is settled for the whole of it."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import Literal

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import Date
from rinkside_ingest.league.sheets.cells import MONTHS, folded, text

Order = Literal["dmy", "mdy"]
# Each order that a column shows, with the first date that does.
Shown = dict[Order | Literal["ymd"], str]
EXCEL_EPOCH = dt.date(1899, 12, 30)
_TIME = r"(?:[ T,]+\d\d?:\d\d[\d:.]*(?: ?[ap]m|z|[-+][\d:]+)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/. ]+(\d\d?)[-/. ]+(\d\d?){_TIME}", re.IGNORECASE)
_YEAR_LAST = re.compile(rf"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{{4}}|\d\d){_TIME}", re.IGNORECASE)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
_IN_WORDS = re.compile(r"(?:\D+ )?(\d\d?)(?:st|nd|rd|th|er)? (?:\D+ )?(\d{4}|\d\d)")


class Unsettled(UserError):
    """Said once for a file, however many of its dates are alike."""


def orders_shown(cells: Iterable[object]) -> Shown:
    shown: Shown = {}
    written = list(filter(None, (_YEAR_LAST.fullmatch(text(cell)) for cell in cells)))
    if _year_seems_first([found for found in written if found[2] != "."]):
        shown["ymd"] = written[0][0]
    for found in written:
        first, second = int(found[1]), int(found[3])
        if min(first, second) <= 12 < max(first, second) <= 31:
            shown.setdefault("dmy" if first > 12 else "mdy", found[0])
    return shown


def _year_seems_first(written: list[re.Match[str]]) -> bool:
    """As in 26-10-03 and 26-10-17, which would be fourteen years apart."""
    firsts, lasts = ([int(found[n]) for found in written] for n in (1, 4))
    return (
        0 < max(lasts, default=0) <= 31 and max(lasts) - min(lasts) > max(firsts) - min(firsts) + 1
    )


def date(shown: Shown, order: Order | None, cell: object) -> Date | None:
    if not (words := text(cell)):
        return None
    try:
        day = _read(words, shown, order)
    except ValueError:
        how = {"dmy": " with the day first", "mdy": " with the month first", None: ""}[order]
        raise UserError(f"{quoted(words)} is not a date{how}. Enter it as 2027-01-31.") from None
    if not 1900 < day.year < 2200:
        raise UserError(f"{quoted(words)} is in the year {day.year}. Enter it as 2027-01-31.")
    return day.isoformat()


def _read(words: str, shown: Shown, order: Order | None) -> dt.date:
    if found := _YEAR_FIRST.fullmatch(words) or _COMPACT.fullmatch(words):
        return dt.date(*map(int, found.groups()))
    if found := _SERIAL.fullmatch(words):
        return EXCEL_EPOCH + dt.timedelta(int(found[1]))
    if found := _YEAR_LAST.fullmatch(words):
        day, month = int(found[1]), int(found[3])
        if day != month and (order or _settled(words, found[2], shown)) == "mdy":
            day, month = month, day
        return dt.date(_year(found[4]), month, day)
    months = [MONTHS[word] for word in folded(words).split() if word in MONTHS]
    if len(months) == 1 and (found := _IN_WORDS.fullmatch(folded(words))):
        return dt.date(_year(found[2]), months[0], int(found[1]))
    raise ValueError


def _settled(words: str, separator: str, shown: Shown) -> Order:
    if "ymd" in shown:
        raise Unsettled(
            f"{quoted(shown['ymd'])} seems to have the year first. Write the years in full."
            " Give --dates dmy or --dates mdy if it is last."
        )
    if len(shown) > 1:
        day_first, month_first = quoted(shown["dmy"]), quoted(shown["mdy"])
        raise Unsettled(
            f"the dates are in two orders: {day_first} has the day first, and {month_first} the"
            " month. Give --dates dmy or --dates mdy to list the rows that differ."
        )
    if shown:
        return "dmy" if "dmy" in shown else "mdy"
    # Wherever dates are written with dots, the day comes first.
    if separator == ".":
        return "dmy"
    raise Unsettled(
        f"{quoted(words)} is ambiguous, and no date in the file shows whether the day or the month"
        " comes first. Give --dates dmy or --dates mdy."
    )


def _year(digits: str) -> int:
    return dt.datetime.strptime(digits, "%y" if len(digits) == 2 else "%Y").year
