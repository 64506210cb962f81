"""Šprtec's own calls. `by` is the coach who did it; `to` is the coach who is given it."""

from typing import Annotated, Literal

from msgspec import Meta

from rinkside_core.calls import (
    Abandon,
    BaseCall,
    CallId,
    Forfeit,
    Go,
    GoalCall,
    Pause,
    PenaltyResult,
    SharedCall,
    Side,
)
from rinkside_core.table import End

Count = Annotated[int, Meta(ge=0, le=99)]
ShotFailure = Literal[
    "in_circle", "keeper", "past_line", "stone_ahead", "violation", "backwards", "own_goal"
]
ShotOutcome = Literal["played", "goal"] | ShotFailure
ActivityStep = Literal["start", "cleared", "entered", "moved_puck", "lapsed", "failed"]
Lesser = Literal["nothing", "move", "offence", "two_offences", "foul", "penalty_shot"]
NoGoal = Literal["from_start", "by_keeper", "offence", "foul", "foul_and_offence", "pull", "not_in"]


class Move(BaseCall, frozen=True, kw_only=True, tag="move"):
    """A regular move that did not score. None is whoever is to move."""

    by: Side | None = None


class Violation(BaseCall, frozen=True, kw_only=True, tag="violation"):
    """Everything that was wrong with one move (9.1)."""

    by: Side
    fouls: Count = 0
    offences: Count = 0
    pull: bool = False
    # The keeper fouled, so its coach picks the stone that goes (8.1).
    keeper: bool = False
    goal_end: End | None = None


class Pull(BaseCall, frozen=True, kw_only=True, tag="pull"):
    by: Side
    goal_end: End | None = None


class Interference(BaseCall, frozen=True, kw_only=True, tag="interference"):
    by: Side


class TechnicalGoal(BaseCall, frozen=True, kw_only=True, tag="technical_goal"):
    to: Side


class PenaltyShot(BaseCall, frozen=True, kw_only=True, tag="penalty_shot"):
    """A move that earned a shot (15.1)."""

    to: Side
    # The puck ran on into the attacker's own goal.
    own_goal: bool = False


class TakeShot(BaseCall, frozen=True, kw_only=True, tag="take_shot"):
    """The holder gives up the rest of the advantage for the held shot (9.3)."""

    may_be_late = False


class ShotMove(BaseCall, frozen=True, kw_only=True, tag="shot_move"):
    may_be_late = False

    outcome: ShotOutcome = "played"


class Activity(BaseCall, frozen=True, kw_only=True, tag="activity"):
    """A step in the count `on` the coach who must clear the puck (11)."""

    on: Side
    step: ActivityStep = "start"


class KeeperReset(BaseCall, frozen=True, kw_only=True, tag="keeper_reset"):
    by: Side
    kind: Literal["move", "free", "puck_in_crease", "stopped_goal"] = "move"


class KeeperSwap(BaseCall, frozen=True, kw_only=True, tag="keeper_swap"):
    by: Side
    back: bool = False


class KeeperOffence(BaseCall, frozen=True, kw_only=True, tag="keeper_offence"):
    """The keeper played the puck outside its own third (12.7)."""

    by: Side


class Restart(BaseCall, frozen=True, kw_only=True, tag="restart"):
    """One of the special cases of 5.1. None is whoever is to move."""

    starter: Side | None = None


class Lot(BaseCall, frozen=True, kw_only=True, tag="lot"):
    starter: Side


class Protest(BaseCall, frozen=True, kw_only=True, tag="protest"):
    by: Side
    upheld: bool = False


class Reduce(BaseCall, frozen=True, kw_only=True, tag="reduce"):
    """Replaces the punishment `of` (16.3, 16.4) or, with `no_goal`, a goal. None is the last."""

    of: CallId | None = None
    to: Lesser = "nothing"
    no_goal: NoGoal | None = None


# What happens in open play, in a penalty shot, and around the match.
PlayCall = (
    Move
    | GoalCall
    | Violation
    | Pull
    | Interference
    | TechnicalGoal
    | PenaltyShot
    | Activity
    | KeeperReset
    | KeeperOffence
    | Restart
)
ShotCall = TakeShot | ShotMove | PenaltyResult
MatchCall = Go | Pause | Lot | Protest | Forfeit | Abandon
Playable = PlayCall | ShotCall | KeeperSwap | MatchCall
SprtecCall = SharedCall | Playable | Reduce
