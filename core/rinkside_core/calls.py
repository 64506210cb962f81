"""The calls that both rule books know. Each is one fact; consequences are derived, never logged."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from rinkside_core.books.names import Rules
from rinkside_core.table import End

Side = Literal["home", "away"]
SIDES: tuple[Side, Side] = ("home", "away")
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
    scored: bool
    sensed: bool = False


class Forfeit(BaseCall, frozen=True, kw_only=True, tag="forfeit"):
    by: Side


class Abandon(BaseCall, frozen=True, kw_only=True, tag="abandon"):
    pass


class Correct(BaseCall, frozen=True, kw_only=True, tag="correct"):
    """The right score of a finished game."""

    score: tuple[Goals, Goals]


class Dismiss(BaseCall, frozen=True, kw_only=True, tag="dismiss"):
    """The referee's "no" to a review or alert: the only measure of a detector on a real table."""

    review: CallId


class Undo(BaseCall, frozen=True, kw_only=True, tag="undo"):
    of: CallId


class Tick(BaseCall, frozen=True, kw_only=True, tag="tick"):
    pass


# The fold deals with the rest itself.
SharedCall = Go | Pause | GoalCall | PenaltyResult | Forfeit | Abandon
