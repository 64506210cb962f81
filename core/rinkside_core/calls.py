"""The calls that rule books share. Each is one fact; consequences are derived, never logged."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from rinkside_core.books.names import Rules
from rinkside_core.table import End

Side = Literal["home", "away"]
SIDES: tuple[Side, Side] = ("home", "away")
# As seen by the player who defends that end.
Hand = Literal["left", "right"]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
CallId = Annotated[str, Meta(min_length=1, max_length=64)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Period = Annotated[int, Meta(ge=1, le=999)]
Goals = Annotated[int, Meta(ge=0, le=999)]


class BaseCall(
    Struct,
    frozen=True,
    kw_only=True,
    tag_field="call",
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    # Whether `period` can put it back into an earlier period.
    may_be_late: ClassVar[bool] = True

    # Seconds since the game was opened.
    t: Seconds = 0
    id: CallId | None = None
    # For a late entry: the earlier period that it belongs to.
    period: Period | None = None
    # The period that the table was in. If an undo means that it never began, the call is inert.
    during: Period | None = None


class Occasion(Struct, frozen=True):
    """The season that a game is played for, as the hub knew it when the game was opened."""

    season: Name
    date: Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\d\Z")] | None = None
    fixture: Annotated[int, Meta(ge=1, le=2**53)] | None = None


class Open(BaseCall, frozen=True, kw_only=True, tag="open", omit_defaults=False):
    """Carries the rules' version and settings, so that a change of rules rewrites no history."""

    rules: Rules = "nethl"
    rules_version: Literal[1] = 1
    home: Name = "Home"
    away: Name = "Away"
    playoff: bool = False
    # Šprtec 5.2: who won the lot.
    starter: Side = "home"
    # None is the book's own length.
    period_s: Annotated[float, Meta(ge=1, le=3600)] | None = None
    break_s: Annotated[float, Meta(ge=1, le=3600)] | None = None
    # NETHL 7.2: an estimated overrun is applied at once, without the referee's tap.
    binding_overruns: bool = False
    # Left out of any other game, which then reads the same in every release.
    league: Occasion | UnsetType = UNSET


class Go(BaseCall, frozen=True, kw_only=True, tag="go"):
    may_be_late = False

    # Šprtec: join a round whose clock has already run this long.
    elapsed_s: Seconds | None = None
    # NETHL: the rods saw the face-off.
    sensed: bool = False


class Pause(BaseCall, frozen=True, kw_only=True, tag="pause"):
    power_cut: bool = False


class GoalCall(BaseCall, frozen=True, kw_only=True, tag="goal"):
    """A puck in the net at `end`. A sensed or reviewed one has the time at which it went in."""

    end: End
    sensed: bool = False
    review: CallId | None = None
    # Šprtec 5.6 and 12.8.
    from_start: bool = False
    by_keeper: bool = False


class PenaltyResult(BaseCall, frozen=True, kw_only=True, tag="penalty_result"):
    may_be_late = False

    scored: bool
    sensed: bool = False


class Overrun(BaseCall, frozen=True, kw_only=True, tag="overrun"):
    """Safe possession for more than 4 s (NETHL 7.1, 7.2)."""

    by: Side
    side: Hand | None = None
    sensed: bool = False
    review: CallId | None = None


class Jump(BaseCall, frozen=True, kw_only=True, tag="jump"):
    by: Side
    # In a break: the next period opens first, so that the penalty shot is taken in it.
    opens: bool = False
    review: CallId | None = None


class GoalerReversed(BaseCall, frozen=True, kw_only=True, tag="goaler_reversed"):
    by: Side
    review: CallId | None = None


class Forfeit(BaseCall, frozen=True, kw_only=True, tag="forfeit"):
    by: Side


class Abandon(BaseCall, frozen=True, kw_only=True, tag="abandon"):
    pass


class Correct(BaseCall, frozen=True, kw_only=True, tag="correct"):
    """The right score of a finished game."""

    may_be_late = False

    score: tuple[Goals, Goals]


class Confirm(BaseCall, frozen=True, kw_only=True, tag="confirm"):
    """The score of a finished game is right, though nobody made a call in it."""

    may_be_late = False


class Dismiss(BaseCall, frozen=True, kw_only=True, tag="dismiss"):
    """The referee's "no" to a review or alert: the only measure of a detector on a real table."""

    may_be_late = False

    review: CallId


class Undo(BaseCall, frozen=True, kw_only=True, tag="undo"):
    of: CallId


class Tick(BaseCall, frozen=True, kw_only=True, tag="tick"):
    may_be_late = False


# The fold deals with the rest itself.
SharedCall = Go | Pause | GoalCall | PenaltyResult | Forfeit | Abandon
# The calls that accept the rods' alerts, for a book with `RodRules`.
Answer = Overrun | Jump | GoalerReversed
