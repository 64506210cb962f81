"""What a game's state is under any rule book. Each book adds its own fields."""

from typing import Any, Literal, Self, cast

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from rinkside_core.books.names import Rules
from rinkside_core.calls import SIDES, Answer, BaseCall, GoalerReversed, Jump, Overrun, Side
from rinkside_core.events import Alert, Possession
from rinkside_core.table import End

GameEnding = Literal["regular", "mercy", "overtime", "forfeit", "incomplete"]


class Refused(Exception):
    """Raised by a book before it has changed anything. The text cites the clause."""


class CountedGoal(Struct, frozen=True):
    """A goal that counts. `id` is the call that made it."""

    id: str | None
    by: Side
    period: int
    clock_s: float

    @property
    def end(self) -> End:
        return attacked_by(self.by, self.period)


class Logged(Struct, frozen=True, gc=False):
    """A call that took effect, in words."""

    id: str | None
    words: str
    period: int
    clock_s: float


class Refusal(Struct, frozen=True):
    call: dict[str, Any]
    why: str


class Correction(Struct, frozen=True):
    was: tuple[int, int]
    now: tuple[int, int]


class Timer(Struct, frozen=True):
    """A count beside the game's clock: a timeout, a break, a penalty shot. Ends at `t`."""

    label: str
    t: float


class Spot(Struct, frozen=True):
    """A place on the rink from above: x from -1 (west) to 1 (east), y from -1 (south) to 1."""

    x: float
    y: float


class Game(Struct, kw_only=True, tag_field="rules"):
    """A game at the time `t`. Each field is an immutable value, or a list of those or of lists."""

    home: str
    away: str
    playoff: bool
    period_s: float
    clock_s: float
    t: float = 0
    score: tuple[int, int] = (0, 0)
    # In a break, the period that has just ended.
    period: int = 1
    # When each period after the first began.
    period_starts: list[float] = []
    running: bool = False
    timer: Timer | None = None
    # When the game next changes with no call, if it will.
    next_t: float | None = None
    result: GameEnding | None = None
    winner: Side | None = None
    penalty_shot: Side | None = None
    west: Side = "home"
    # What happens next, in the words that a referee would use.
    ruling: str = ""
    # Where a restart that is due takes place. More than one means that the referee picks.
    spots: tuple[Spot, ...] = ()
    # Words for the scoreboard to speak because of the last call.
    say: str | None = None
    goals: list[CountedGoal] = []
    history: list[Logged] = []
    refused: list[Refusal] = []
    corrections: list[Correction] = []

    @property
    def rules(self) -> Rules:
        return cast("Rules", self.__struct_config__.tag)

    @property
    def scoreline(self) -> str:
        return scoreline(self.home, self.away, self.score)

    def copy(self) -> Self:
        """One that can be played on while this one stays as it is."""
        twin = replace(self)
        for field in self.__struct_fields__:
            if type(items := getattr(self, field)) is list:
                nested = items and type(items[0]) is list
                setattr(twin, field, [each[:] for each in items] if nested else items[:])
        return twin

    def refuse(self, call: BaseCall, why: str) -> None:
        self.refused.append(Refusal(to_builtins(call), why))

    def name(self, side: Side) -> str:
        return self.home if side == "home" else self.away

    def attacker_of(self, end: End) -> Side:
        return self.west if end == "east" else other(self.west)

    def scorer_in(self, end: End) -> Side:
        """Who a puck in that net would score for now, in a penalty shot too."""
        return self.attacker_of(end)

    def defended_by(self, side: Side) -> End:
        return "west" if side == self.west else "east"

    def answer_to(self, alert: Alert) -> Answer:
        """The call that accepts it."""
        by = other(self.attacker_of(alert.end))
        if isinstance(alert, Possession):
            return Overrun(by=by)
        return Jump(by=by) if alert.reason == "jump" else GoalerReversed(by=by)

    def add_goal(self, call_id: str | None, by: Side) -> None:
        self.goals.append(CountedGoal(call_id, by, self.period, self.clock_s))
        self.score = plus(self.score, by)

    def retold(self) -> dict[str | None, str | None]:
        """Each call that has taken the place of a sensed goal, with that goal's id."""
        return {}

    def goals_by_puck(self) -> dict[str | None, CountedGoal]:
        """By the call that first told of each: the beams', if the referee then retold it."""
        retold = self.retold()
        return {retold.get(goal.id, goal.id): goal for goal in self.goals}

    def leader(self) -> Side | None:
        home, away = self.score
        return None if home == away else SIDES[away > home]


def scoreline(home: str, away: str, score: tuple[int, int]) -> str:
    return f"{home} {score[0]}–{score[1]} {away}"


def other(side: Side) -> Side:
    return "away" if side == "home" else "home"


def west_in(period: int) -> Side:
    """Home defends west first, and ends change each period."""
    return "home" if period % 2 else "away"


def attacked_by(side: Side, period: int) -> End:
    return "east" if side == west_in(period) else "west"


def of(pair: tuple[int, int], side: Side) -> int:
    """One side's half of a [home, away] pair."""
    return pair[side == "away"]


def plus(pair: tuple[int, int], side: Side, more: int = 1) -> tuple[int, int]:
    return (pair[0] + more, pair[1]) if side == "home" else (pair[0], pair[1] + more)


def lost_by(side: Side, goals: tuple[int, int]) -> tuple[int, int]:
    """The winner's and the loser's goals, as [home, away]."""
    return goals if side == "away" else goals[::-1]
