"""A value with how it is shown, and the addresses of the pages that others lead to."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple
from urllib.parse import urlencode

from rinkside_dashboard.stats.kit.choices import Scope

# By heading. A value is text, a number, None for unknown, or a Cell.
Row = Mapping[str, object]


class Cell(NamedTuple):
    # What a CSV file holds, or a dict of the columns that it fills there. None is unknown: a dash
    # on the page, and nothing in the file.
    value: object
    # What the page shows, if not the value.
    text: str | None = None
    href: str = ""
    # "good", "bad", "muted", "strong" or "form".
    tone: str = ""
    # From 0 to 1: the length of a bar behind it.
    bar: float | None = None
    # From -1 to 1: a background from red to blue, as in a matrix.
    heat: float | None = None
    hint: str = ""


def cell(value: object, style: str = "") -> Cell:
    """With its text. A style is a format, such as ".1f" or ".0%"."""
    given = value if isinstance(value, Cell) else Cell(value)
    # NaN is how a numpy column says unknown.
    if given.value is None or given.value != given.value:
        return given._replace(value=None, text=given.text or "\N{EN DASH}", tone="muted")
    if given.text is not None:
        return given
    usual = ".1f" if isinstance(given.value, float) else ""
    return given._replace(text=format(given.value, style or usual))


def address(page: str, scope: Scope | None = None, **choices: object) -> str:
    given = (scope.query if scope else {}) | {k: v for k, v in choices.items() if v is not None}
    return f"/{page}?{urlencode(given)}".removesuffix("?")


def player_link(player: int, name: str, scope: Scope | None = None) -> Cell:
    return Cell(name, href=address("player", scope, player=player))


def pair_link(one: int, other: int, text: str, scope: Scope | None = None) -> Cell:
    return Cell(text, href=address("head-to-head", scope, player=one, opponent=other))


def game_link(text: str, result: int | None = None, game: str | None = None) -> Cell:
    """By the league's result id, or else by the archive's game id."""
    return Cell(text, href=address("games", result=result, game=None if result else game))


def score_link(goals: dict[str, int], result: int | None = None, game: str | None = None) -> Cell:
    """Two numbers in a CSV file, by heading: a spreadsheet would take "3-2" for a date."""
    words = "{}–{}".format(*goals.values())
    return game_link(words, result, game)._replace(value=goals, text=words)


def day_words(day: str, short: bool = False) -> str:
    """From an ISO date: "Mon 4 Jan 2027", or "4 Jan"."""
    found = date.fromisoformat(day)
    return f"{found.day} {found:%b}" if short else f"{found:%a} {found.day} {found:%b %Y}"


def dated(iso: str | None) -> str:
    """As "4 Jan 2027"."""
    return f"{day_words(iso, short=True)} {iso[:4]}" if iso else "No date"


def day(iso: str | None) -> Cell:
    """In words on the page. A CSV file keeps the ISO date, which sorts."""
    return Cell(date.fromisoformat(iso), dated(iso)) if iso else Cell(None)


def moment(at_s: float, seconds: bool = False) -> Cell:
    """As `day`, with the local time: "4 Jan 2027, 19:05"."""
    at = datetime.fromtimestamp(at_s)
    time = at.time().isoformat("seconds" if seconds else "minutes")
    return Cell(at.replace(microsecond=0), f"{dated(str(at.date()))}, {time}")


def form(letters: str) -> Cell:
    """Such as "WWLTW", the latest last."""
    return Cell(letters, tone="form")


def change(by: float | None, style: str = ".0f") -> Cell:
    """Up is good."""
    if not by:
        return Cell(by, "\N{EN DASH}", tone="muted")
    arrow, tone = ("▲", "good") if by > 0 else ("▼", "bad")
    return Cell(by, f"{arrow} {abs(by):{style}}", tone=tone)


def share(part: float | None) -> Cell:
    """A percentage on a bar."""
    return Cell(None) if part is None or part != part else Cell(part, f"{part:.0%}", bar=part)
