"""Many games' digests as columns. A column is gathered only when it is asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rinkside_core.league.model import Result
from rinkside_core.stats.digest import GAME, GOAL, SIDED, Records

Column = NDArray[Any]
# Beside each GAME: its table's number, and where its goals are.
PLACE = np.dtype([("table", "<i4"), ("first_goal", "<i4"), ("goals", "<i4")])


class Shelf(NamedTuple):
    """Every digest. A row never changes: a game that does gets a new one."""

    records: Records = np.zeros(0, GAME)
    places: Records = np.zeros(0, PLACE)
    goals: Records = np.zeros(0, GOAL)
    tables: tuple[str, ...] = ()


class Goals(NamedTuple):
    """Game after game, and in order within each. See `digest.GOAL`."""

    # The game's row in its Details.
    game: Column
    side: Column
    end: Column
    period: Column
    at_s: Column
    speed_mps: Column
    penalty: Column


@dataclass(frozen=True)
class Details:
    """`details["possession_s"]` is that field of `digest.GAME`, with a row for each game.

    Home and away are the league result's. Select a player's games before asking for rods.
    """

    shelf: Shelf
    shelf_rows: Column
    # Each game's row in the Games that were asked about: `games.home[details.rows]`.
    rows: Column
    # The result has home and away the other way round from the table.
    swapped: Column

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, field: str) -> Column:
        column: Column = self.shelf.records[field][self.shelf_rows]
        if field in (SIDED.names or ()):
            column[self.swapped] = column[self.swapped, ::-1]
        return column

    def where(self, chosen: Column | slice) -> "Details":
        """By a mask or by row numbers."""
        return Details(self.shelf, self.shelf_rows[chosen], self.rows[chosen], self.swapped[chosen])

    @property
    def tables(self) -> tuple[str, ...]:
        return self.shelf.tables

    @cached_property
    def table(self) -> Column:
        """Each game's place in `tables`."""
        return self.shelf.places["table"][self.shelf_rows]

    @cached_property
    def goals(self) -> Goals:
        places = self.shelf.places[self.shelf_rows]
        counts = places["goals"]
        game = np.repeat(np.arange(len(self), dtype=np.int32), counts)
        starts = places["first_goal"] - (np.cumsum(counts, dtype=np.int32) - counts)
        at = starts[game] + np.arange(len(game), dtype=np.int32)
        goals = Goals(game, *(self.shelf.goals[field][at] for field in Goals._fields[1:]))
        return goals._replace(side=goals.side ^ self.swapped[game])

    def agreeing(self, home_goals: Column, away_goals: Column) -> "Details":
        """Only the games that bear out these results, each turned the same way round."""
        scored = self.shelf.records["scored"][self.shelf_rows]
        same, mirrored = _adds_up(scored, home_goals, away_goals)
        return replace(self, swapped=~same).where(same | mirrored)


def bears_out(scored: ArrayLike, result: Result) -> tuple[bool, bool]:
    """As `_adds_up`. A forfeit's score may be awarded, so it tells of no change of sides."""
    same, mirrored = _adds_up(np.asarray(scored), result.home_goals, result.away_goals)
    return bool(same), bool(mirrored) and result.was_played


def _adds_up(scored: Column, home: ArrayLike, away: ArrayLike) -> tuple[Column, Column]:
    """Whether a table's goals add up to the league's score: as it is, and reversed.

    A reversed score means that the players stood at each other's ends, unless one goal given to
    the wrong player would explain it too.
    """
    ours, theirs = scored.T
    mirrored = (theirs == home) & (ours == away) & (abs(ours - theirs) > 1)
    return (ours == home) & (theirs == away), mirrored
