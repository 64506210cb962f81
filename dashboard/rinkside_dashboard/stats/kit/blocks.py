"""Headings, figures and remarks."""

from collections.abc import Iterable
from typing import NamedTuple

from rinkside_core.plurals import counted_as
from rinkside_dashboard.stats.kit.cells import Cell, cell
from rinkside_dashboard.stats.kit.markup import banner, html


class Tile(NamedTuple):
    label: str
    # Text, a number, a Cell, or None if it is unknown.
    value: object
    # Text or a Cell, such as how many games it rests on.
    note: object = ""


class Score(NamedTuple):
    """A game. The names are text or links."""

    home: object
    away: object
    # None, on a small card, is no score.
    home_goals: int | None
    away_goals: int | None
    # "home", "away" or None.
    winner: str | None = None
    note: str = ""
    href: str = ""


class Versus(NamedTuple):
    label: str
    left: float | None
    right: float | None
    style: str = ""


def title(text: str, kicker: str | None = "", note: str = "") -> None:
    """The banner: small words above the heading, and a line below it."""
    banner("title.html", text=text, kicker=kicker, note=note)


def section(text: str, note: str = "") -> None:
    html("section.html", text=text, note=note)


def note(text: str) -> None:
    html("note.html", text=text)


def rests_on(games: int, more: str = "", kind: str = "") -> None:
    """As in "Rests on 12 games with sensors." for the kind "with sensors"."""
    words = f"Rests on {counted_as(games, 'game')} {kind}".strip()
    note(f"{words}. {more}".strip())


def empty(what: str, next_step: str, *leads: Cell) -> None:
    """What is missing, what to do next, and links to where that is done."""
    html("empty.html", what=what, next_step=next_step, links=map(cell, leads))


def links(*leads: Cell) -> None:
    """A row of buttons, each a Cell(words, href=...)."""
    html("links.html", links=map(cell, leads))


def tiles(*figures: Tile) -> None:
    html("tiles.html", tiles=[(t.label, cell(t.value), cell(t.note)) for t in figures])


def scores(games: Iterable[Score], large: bool = False) -> None:
    """A card for each game. A large one heads a game's own page."""
    cards = [game._replace(home=cell(game.home), away=cell(game.away)) for game in games]
    if large:
        banner("banner.html", games=cards)
    else:
        html("scores.html", games=cards)


def versus(left: object, right: object, lines: Iterable[Versus]) -> None:
    """Two players' figures against each other, on split bars."""
    rows = [(v.label, cell(v.left, v.style), cell(v.right, v.style), _split(v)) for v in lines]
    html("versus.html", left=cell(left), right=cell(right), rows=rows)


def _split(line: Versus) -> float | None:
    if line.left is None or line.right is None or not line.left + line.right > 0:
        return None
    return min(max(line.left / (line.left + line.right), 0), 1)
