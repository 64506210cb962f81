"""One cell's value. A cell that has none raises UserError with the cause."""

import datetime as dt
import re
import unicodedata
from functools import lru_cache

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import MAX_GOALS, checked_name, tidy

MAX_TOTAL = 9_999_999
_MONTH_NAMES = (
    "jan january leden ledna janv janvier,feb february unor unora fevr fevrier,"
    "mar march brezen brezna mars,apr april duben dubna avr avril,may kveten kvetna mai,"
    "jun june cerven cervna juin,jul july cervenec cervence juil juillet,"
    "aug august srpen srpna aout,sep sept september zari septembre,"
    "oct october rijen rijna octobre,nov november listopad listopadu novembre,"
    "dec december prosinec prosince decembre"
)
MONTHS = {word: n for n, words in enumerate(_MONTH_NAMES.split(","), 1) for word in words.split()}
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:,0|\.\d+)?(?:e[-+]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([ '.,])\d{3}(?:\1\d{3})?")
_NUMERIC_DATE = re.compile(r"\d+ ?[-/.] ?\d+ ?[-/.] ?\d+.*|\d+/\d+|\d+\.\w+\.|\d+\.[IVX]+")
# A spreadsheet saves 3:2 as 03:02:00. Each period's goals may follow in brackets.
_SCORE = re.compile(
    r"(\d{1,7}) ?(?:[-–—−]|:) ?(\d{1,7})(?::00)?(?: ?\(?(?:ot|pp)\)?)?(?: ?\([-–:;,\d ]+\))?",
    re.IGNORECASE,
)
# What a schedule has for an opponent when there is none.
_BYES = {"bye", "volno", "volny los", "volny den", "pauza", "exempt", "no opponent"}
_ERROR = re.compile(r"#(?:N/A|NAME\?|NÁZEV\?|[A-Z/0]+!)")
# What a spreadsheet would run, or turn into a number, a date, a time or a truth value.
_CHANGED = re.compile(
    r"[-=+@#'\uff1d\uff0b\uff0d\uff20].*|"
    r"[\d\W]*\d[\d\W]*(?:e[-+]?\d+|[ap]m?)?|true|false|pravda|nepravda|vrai|faux",
    re.IGNORECASE,
)


def text(cell: object) -> str:
    match cell:
        case str():
            return tidy(cell.replace("\u200b", "").replace("\ufeff", ""))
        case float() if cell.is_integer():
            return str(int(cell))
        case _:
            return str(cell)


def line_breaks(words: str) -> int:
    return max(words.count("\n"), words.count("\r"))


def folded(words: str) -> str:
    """Without accents, letter case or punctuation."""
    parts = unicodedata.normalize("NFKD", words.casefold())
    return " ".join(
        re.findall(r"[^\W_]+", "".join(c for c in parts if not unicodedata.combining(c)))
    )


@lru_cache(1 << 15, typed=True)
def is_bye(cell: object) -> bool:
    """An apostrophe first makes it a name, as Bye is a surname too."""
    words = text(cell)
    marks_none = bool(words) and not words.strip("-–— ")
    return marks_none or (folded(words) in _BYES and not words.startswith("'"))


def guarded(words: str) -> str:
    """With an apostrophe first if that is what keeps it text in a spreadsheet."""
    mistaken = _CHANGED.fullmatch(words) or _names_a_month(words) or is_bye(words)
    return f"'{words}" if mistaken else words


def unguarded(words: str) -> str:
    return words[1:] if words.startswith("'") and guarded(words[1:]) == words else words


def guarded_in_workbook(words: str) -> str:
    """A text cell needs none, unless import would take it for an error, a bye or guarded."""
    mistaken = _ERROR.fullmatch(words) or is_bye(words) or unguarded(words) != words
    return guarded(words) if mistaken else words


def name(cell: object) -> str:
    words = text(cell)
    if isinstance(cell, dt.date | dt.time | dt.timedelta):
        raise UserError(f"{quoted(words)} is a date or a time. Enter a name.")
    if isinstance(cell, str) and line_breaks(cell.strip()):
        raise UserError(f"{quoted(words)} is on several lines. Look for a stray quotation mark.")
    if _ERROR.fullmatch(words):
        raise UserError(f"{quoted(words)} is a spreadsheet's error. Enter a name.")
    return checked_name(unguarded(words))


def goals(cell: object) -> int:
    return _whole(cell, MAX_GOALS, "the goals")


def count(cell: object) -> int | None:
    """A blank is unknown. A rank may be written "1."."""
    if not (words := text(cell)):
        return None
    if found := _THOUSANDS.fullmatch(words):
        if found[1] in ".,":
            cause = "may be thousands or a fraction. Enter a whole number, in digits alone"
            raise UserError(f"{quoted(words)} {cause}.")
        words = words.replace(found[1], "")
    return _whole(re.sub(r"^(\d+)\.$", r"\1", words), MAX_TOTAL, "it")


def score(cell: object, most: int = MAX_GOALS) -> tuple[int, int]:
    if isinstance(cell, dt.timedelta):
        hours, seconds = divmod(round(cell.total_seconds()), 3600)
        cell = f"{hours}:{seconds // 60:02}:{seconds % 60:02}"
    words = _filled(cell, "the score as 3:2, in a cell formatted as text")
    if not (found := _SCORE.fullmatch(words)):
        raise UserError(f"{quoted(words)} is not a score. Enter it as 3:2.")
    return _whole(found[1], most, "it"), _whole(found[2], most, "it")


def goal_totals(cell: object) -> tuple[int, int] | tuple[None, None]:
    return score(cell, MAX_TOTAL) if text(cell) else (None, None)


def one_of(allowed: tuple[str, ...], default: str | None, cell: object) -> str | None:
    if (word := folded(text(cell)).replace(" ", "_")) and word not in allowed:
        raise UserError(f"{quoted(text(cell))} is none of: {', '.join(allowed)}.")
    return word or default


def _whole(cell: object, most: int, what: str) -> int:
    words = _filled(cell, f"{what} as a number").replace("−", "-")
    if not _NUMBER.fullmatch(words) or (value := float(words.replace(",", "."))) % 1:
        raise UserError(f"{quoted(words)} is not a whole number. Enter {what} as one.")
    if not 0 <= value <= most:
        cause = "is negative" if value < 0 else "is too large"
        raise UserError(f"{quoted(words)} {cause}. Enter a number from 0 to {most:,}.")
    return int(value)


def _filled(cell: object, wanted: str) -> str:
    if not (words := text(cell)):
        raise UserError(f"the score is missing. Enter {wanted}, or delete the row.")
    if _NUMERIC_DATE.fullmatch(words) or _names_a_month(words):
        raise UserError(f"{quoted(words)} is a date. Enter {wanted}.")
    return words


def _names_a_month(words: str) -> bool:
    """As in 3-Feb."""
    parts = re.findall(r"\d+|[^\d ]+", folded(words))
    others = [part for part in parts if not part.isdigit()]
    return len(parts) > 1 and len(others) == 1 and others[0] in MONTHS
