"""What a rule book gives the fold and the screens. Each book's package has one, named BOOK."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import Generic, TypeVar, get_args

from msgspec import Struct

from rinkside_core.calls import Abandon, Answer, BaseCall, Forfeit, Open, Side
from rinkside_core.events import FaceOffSeen, Hint, Review
from rinkside_core.game import Game, other
from rinkside_core.table import End

G = TypeVar("G", bound=Game)
C = TypeVar("C", bound=BaseCall)


class Choice(Struct, frozen=True, omit_defaults=True):
    """A button. It makes its call, or opens its own choices: at most 12, to fit a phone."""

    label: str
    call: BaseCall | None = None
    choices: "tuple[Choice, ...]" = ()
    # Above its choices, which cover the names.
    title: str | None = None


def forfeiting(game: Game, by: Side, label: str, yes: str) -> Choice:
    title = f"{game.name(by)} forfeits to {game.name(other(by))}"
    return Choice(label, choices=(Choice(yes, Forfeit(by=by)),), title=title)


def abandoning(game: Game, label: str, yes: str) -> Choice:
    title = f"End unfinished: {game.scoreline}"
    return Choice(label, choices=(Choice(yes, Abandon()),), title=title)


class Menus(Struct, frozen=True, kw_only=True):
    """The console's buttons now. None, or no choices, greys one out. No call is over 3 taps."""

    go: Choice | None
    pause: Choice | None
    # Under each player's name: one tap for a goal for them, and the calls against them.
    goal: dict[Side, Choice | None]
    against: dict[Side, tuple[Choice, ...]]
    # "No goal…": each takes back the last goal, with its reason, at the second tap.
    no_goal: tuple[Choice, ...]
    more: tuple[Choice, ...]
    # Up to three answers to a question that the game is waiting on, such as a penalty shot.
    prompt: tuple[Choice, ...] = ()
    # Each player's counters, in a few words.
    notes: dict[Side, str]


@dataclass(frozen=True)
class RodRules(Generic[G]):
    """For a book that times possession. It must take each `Answer` call, and a sensed Go."""

    # Whether a possession that began at this time is on the count. True if a person times it.
    timed: Callable[[G, float, bool], bool]
    # Whether a hint is worth a question now, or a face-off that the rods saw restarts play.
    matters: Callable[[G, Hint | FaceOffSeen], bool]
    # The words on the button that accepts an alert.
    accept_label: Callable[[G, Answer], str]
    in_play: Callable[[G], bool]
    # When a puck last went in. No alert outlasts that.
    goal_t: Callable[[G], float | None]
    # Each player's so far. A possession button's count ends when they change.
    overruns: Callable[[G], tuple[int, int]]


@dataclass(frozen=True)
class RoundClock(Generic[G]):
    """For a book whose tables all play to one clock, which runs to the end from one Go."""

    # From Go to the last signal, with the breaks.
    length_s: float
    # How far this table has got, and the same only while its round runs.
    reached_s: Callable[[G], float]
    elapsed_s: Callable[[G], float | None]
    # Whether the game waits to be started with the other tables, or to join them.
    waits: Callable[[G], bool]


@dataclass(frozen=True)
class Book(Generic[G, C]):
    # The book's own calls and the shared ones, as a union.
    calls: UnionType
    # Without overtime, and unless the opening call gives another length.
    periods: int
    period_s: float
    open: Callable[[Open], G]
    # Let time pass until `t`. The fold sets `game.t` afterwards.
    run_clock: Callable[[G, float], None]
    # Apply a call and return it in a few words, for "Undo …"; or raise Refused.
    apply: Callable[[G, C], str]
    # The call that a puck sensed in this net now makes, or None if it is only a review.
    sensed: Callable[[G, End], C | None]
    menus: Callable[[G], Menus]
    # "Period 2", "Break" or "Final, mercy rule".
    phase: Callable[[G], str]
    # The time left at which to speak, and the words.
    cues: tuple[tuple[float, str], ...]
    # Called once, as a fold ends: for what only the screens need, such as `game.ruling`.
    describe: Callable[[G], None] = lambda game: None
    # A tap as it is to be logged, or raise Refused. Unlike `apply`, it can change freely.
    tapped: Callable[[G, C], C] = lambda game, call: call
    # Whether the beams wait for a face-off after a goal.
    needs_face_off: bool = False
    # How long after the final signal a puck that was struck before it may still arrive.
    last_move_s: float = 0
    # Whether the game explains what the beams saw, so that the referee need not be asked.
    explains: Callable[[G, Review], bool] = lambda game, review: False
    # A keeper stands in the beams, and other pieces break them. It picks the goal detector.
    keeper_in_beams: bool = False
    # A lot decides who starts, so the console asks for `Open.starter`.
    draws_lot: bool = False
    rods: RodRules[G] | None = None
    round_clock: RoundClock[G] | None = None

    @cached_property
    def kinds(self) -> frozenset[type]:
        return frozenset(get_args(self.calls))
