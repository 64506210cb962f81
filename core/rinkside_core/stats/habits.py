"""How a player holds the puck, offends and works the rods. What nothing sensed is None.

`side` is the player's in each of the games: 0 is home. With no `side`, a figure is that of the
average player.
"""

from typing import NamedTuple

import numpy as np

from rinkside_core.books.names import Rules
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.rink import FIGURES, Figure
from rinkside_core.stats.details import Column, Details
from rinkside_core.stats.digest import PENALTIES


class OnThePuck(NamedTuple):
    # In which both players' possession was estimated.
    games: int
    seconds_a_game: float
    # Of both players' time.
    share: float


class RodStyle(NamedTuple):
    games: int
    # The share of its sensed time in which it moved.
    moving: float | None
    slide_m_a_minute: float | None
    turns_a_minute: float | None


def on_the_puck(details: Details, side: Column) -> OnThePuck | None:
    seconds = details["possession_s"].astype(float)
    # False for NaN too.
    known = seconds.sum(1) > 0
    if not known.any():
        return None
    own = _own(seconds, side)[known]
    return OnThePuck(len(own), own.mean(), own.sum() / seconds[known].sum())


def penalties_a_game(details: Details, rules: Rules, side: Column | None) -> dict[str, float]:
    """Each kind that the rule book has, called against the player."""
    called = _own(details["penalties"], side)
    means = called.sum(0) / max(len(called), 1)
    return {kind: float(means[PENALTIES.index(kind)]) for kind in SEASON_RULES[rules].penalties}


def rod_styles(details: Details, side: Column | None) -> dict[Figure, RodStyle]:
    """Rods that were never sensed are left out."""
    sensed_s = _own(details["sensed_s"], side)
    moving, slide, turns = (
        _rates(_own(details[field], side), sensed_s, per_s)
        for field, per_s in (("active_s", 1), ("slide_m", 60), ("turns", 60))
    )
    sensed = sensed_s > 0
    games = (sensed.reshape(-1, 2, len(FIGURES)).any(1) if side is None else sensed).sum(0)
    styles = map(RodStyle, games.tolist(), moving, slide, turns)
    return {figure: style for figure, style in zip(FIGURES, styles, strict=True) if style.games}


def rod_places(details: Details, side: Column) -> dict[Figure, list[float]]:
    """The share of its time in each tenth of the slot. Each game weighs the same."""
    places = _own(details["places"], side).astype(float)
    totals = (places / np.maximum(places.sum(2, keepdims=True), 1)).sum(0)
    found = zip(FIGURES, totals, strict=True)
    return {figure: (tenths / tenths.sum()).tolist() for figure, tenths in found if tenths.any()}


def _own(column: Column, side: Column | None) -> Column:
    if side is None:
        return column.reshape(-1, *column.shape[2:])
    own: Column = column[np.arange(len(column)), side]
    return own


def _rates(work: Column, sensed_s: Column, per_s: int) -> list[float | None]:
    """For each rod, over only the time in which this kind of work was sensed."""
    known = (sensed_s > 0) & ~np.isnan(work)
    done, seconds = (each.sum(0, float, where=known).tolist() for each in (work, sensed_s))
    return [per_s * a / b if b else None for a, b in zip(done, seconds, strict=True)]
