"""A Šprtec match's state."""

from functools import cached_property
from typing import Literal, Self

from msgspec import Struct

from rinkside_core.books.sprtec.calls import Playable
from rinkside_core.calls import Side
from rinkside_core.game import Game, attacked_by, other
from rinkside_core.table import End

THIRDS = 3
# "after" follows the signal that ends the last third or a sudden-death part.
Stage = Literal["ready", "play", "break", "after"]


class Entry(Struct, frozen=True):
    """A call that took effect at `t`, kept so that `reduce` can play the match again."""

    t: float
    call: Playable
    in_shot: bool
    scored: bool
    offender: Side | None
    # What stands in the call's place since it was reduced.
    instead: tuple[Playable, ...] | None = None
    # The match as the call found it. A plain move, which is never reduced, has none.
    before: "SprtecGame | None" = None
    # The id of the sensed goal whose place the call has taken.
    retells: str | None = None


class SprtecGame(Game, kw_only=True, tag="sprtec", dict=True):
    break_s: float
    # Who won the lot for the first third, and for the coming sudden-death part.
    starter: Side
    lot: Side | None = None
    stage: Stage = "ready"
    # How long the match's clock has run, breaks included. Mid-fold it lags while the clock runs.
    elapsed_s: float = 0

    to_move: Side
    moves: int = 1
    # How many moves the advantage in hand began with, or 0.
    advantage: int = 0
    # The next move is from the basic position; `opening` if it is also its part's first.
    restart: bool = True
    opening: bool = True
    # Rules that count moves bind only once the referee enters moves.
    moves_entered: bool = False

    out: tuple[int, int] = (0, 0)
    postponed: tuple[int, int] = (0, 0)
    pulls: tuple[int, int] = (0, 0)
    punishments: tuple[int, int] = (0, 0)
    power_play: tuple[Side, ...] = ()
    # Who has swapped a keeper since the last move.
    just_swapped: tuple[Side, ...] = ()

    held_shot: Side | None = None
    # The part in which the due shot was earned.
    shot_period: int = 1
    # Who must clear the puck, and the moves counted so far.
    activity: Side | None = None
    activity_moves: int = 0

    protests: tuple[Side, ...] = ()
    # The score as played, when a forfeit or protest has replaced it.
    played_score: tuple[int, int] | None = None
    # What has just happened: the first half of the ruling.
    news: str = ""

    @cached_property
    def journal(self) -> list[Entry]:
        # Not a field: only the fold needs it, and it would double the live state.
        return []

    def copy(self) -> Self:
        twin = super().copy()
        twin.journal = self.journal[:]
        return twin

    def give(self, side: Side, moves: int = 1, *, restart: bool = False) -> None:
        """Hand over the turn. Whatever was left of an advantage is gone."""
        self.to_move, self.moves, self.restart = side, moves, restart
        self.advantage = moves if moves > 1 else 0
        self.opening, self.just_swapped = False, ()
        if restart:
            self.end_activity()

    def scorer_in(self, end: End) -> Side:
        # The coaches change ends only once a shot is over, whatever the clock says.
        period = self.shot_period if self.penalty_shot else self.period
        return "home" if end == attacked_by("home", period) else "away"

    def retold(self) -> dict[str | None, str | None]:
        return {entry.call.id: entry.retells for entry in self.journal if entry.retells}

    def end_activity(self) -> None:
        self.activity, self.activity_moves = None, 0

    def starter_of(self, period: int) -> Side:
        if period > THIRDS and self.lot:
            return self.lot
        return self.starter if period % 2 else other(self.starter)

    @property
    def takes_play(self) -> bool:
        # A move that was struck before the last signal may still be entered after it (14.3).
        return not self.result or (self.stage == "after" and self.result in ("regular", "overtime"))

    @property
    def awaits_sudden_death(self) -> bool:
        return self.stage == "after" and not self.result and not self.penalty_shot
