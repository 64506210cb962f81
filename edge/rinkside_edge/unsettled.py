"""What a game has that is not in its log yet. It is kept with the clock, for after a power cut."""

from msgspec import Struct

from rinkside_core.calls import Answer
from rinkside_core.events import Alert, Review, Summary


class Question(Struct, frozen=True):
    """A review, with its times on the game's clock: the sensors' starts again at each boot."""

    review: Review
    t: float
    # None while it waits for the referee to come back after a restart.
    until_t: float | None


class Unsettled(Struct, frozen=True, omit_defaults=True):
    questions: tuple[Question, ...] = ()
    alerts: tuple[tuple[Alert, Answer], ...] = ()
    # The running stretch, so far.
    summary: Summary | None = None


SETTLED = Unsettled()
