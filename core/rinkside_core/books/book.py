"""What a rule book gives the fold and the screens. Each book's package has one, named BOOK."""

from collections.abc import Callable
from dataclasses import dataclass
from types import UnionType
from typing import Generic, TypeVar

from msgspec import Struct

from rinkside_core.calls import BaseCall, Open, Side
from rinkside_core.events import Review
from rinkside_core.game import Game
from rinkside_core.table import End

G = TypeVar("G", bound=Game)
C = TypeVar("C", bound=BaseCall)


class Choice(Struct, frozen=True, omit_defaults=True):
    """A button. It makes its call, or opens its own choices: at most 12, to fit a phone."""

    label: str
    call: BaseCall | None = None
    choices: "tuple[Choice, ...]" = ()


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
class Book(Generic[G, C]):
    # The book's own calls and the shared ones, as a union.
    calls: UnionType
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
    # Whether the beams wait for a face-off after a goal.
    needs_face_off: bool = False
    # How long after the final signal a puck that was struck before it may still arrive.
    last_move_s: float = 0
    # Whether the game explains what the beams saw, so that the referee need not be asked.
    explains: Callable[[G, Review], bool] = lambda game, review: False
