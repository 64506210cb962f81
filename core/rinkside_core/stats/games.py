"""Games that were really played, as columns, in the order of play."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from rinkside_core.league.model import Ending, PlayerId, Result, Stage

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
# A game's `ending` and `stage` are places in these.
ENDINGS: tuple[Ending, ...] = get_args(Ending)
STAGES: tuple[Stage, ...] = get_args(Stage)


@dataclass(frozen=True, eq=False)
class Columns:
    """Arrays of one length. Many readers share them, so none may write to them."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Mask | Ints | slice | list[int]) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        names = (each.name for each in fields(cls))
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


@dataclass(frozen=True, eq=False)
class Games(Columns):
    """`games[mask]`, `games[rows]` and `games[-10:]` are Games too."""

    # The result's, in the league.
    id: Ints
    season: Ints
    # NaT where there is no date.
    day: NDArray[np.datetime64]
    # -1 where there is none.
    round: Ints
    home: Ints
    away: Ints
    home_goals: Ints
    away_goals: Ints
    ending: Ints
    stage: Ints
    # Its id in the archive, or "" if no table saw it.
    game: NDArray[np.object_]

    @classmethod
    def of_columns(cls, *columns: Sequence[Any]) -> Self:
        kinds = ("i8", "i4", "M8[D]", "i8", "i4", "i4", "i4", "i4", "i1", "i1", "O")
        return cls(*(np.array(each, kind) for each, kind in zip(columns, kinds, strict=True)))

    @classmethod
    def of(cls, results: Iterable[Result], season: int = 0) -> Self:
        """In the order given, less those that were not played."""
        rows = [_row(each, season) for each in results if each.was_played]
        return cls.of_columns(*(zip(*rows, strict=True) if rows else [()] * len(fields(cls))))

    @property
    def margin(self) -> Ints:
        """Above 0 where home won."""
        return self.home_goals - self.away_goals

    @property
    def from_table(self) -> Mask:
        return self.game.astype(bool)

    def players(self) -> Ints:
        """Their ids, in order."""
        return np.flatnonzero(np.bincount(np.concatenate([self.home, self.away])))

    def of_player(self, player: PlayerId) -> Self:
        return self[np.flatnonzero((self.home == player) | (self.away == player))]

    def between(self, one: PlayerId, other: PlayerId) -> Self:
        own = self.of_player(one)
        return own[own.home + own.away - one == other]

    def in_stage(self, stage: Stage) -> Mask:
        return np.equal(self.stage, STAGES.index(stage))


def _row(result: Result, season: int) -> tuple[Any, ...]:
    when = (result.date, -1 if result.round is None else result.round)
    kind = (ENDINGS.index(result.ending), STAGES.index(result.stage))
    return (result.id, season, *when, *result[:4], *kind, result.game or "")
