"""A plain rod-hockey game, as a pure fold over its calls."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from rinkside_core.calls import Abandon, Call, Go, GoalCall, Open, Pause, Side, Tick, Undo, standing
from rinkside_core.table import End

PERIODS = 3
# Twenty times a long game. It keeps live state within the limit on a message.
MAX_CALLS = 2000


class Scored(Struct, frozen=True):
    id: str | None
    by: Side
    period: int
    clock_s: float


class Refusal(Struct, frozen=True):
    call: Call
    why: str


class Game(Struct):
    """A game at the time `t`."""

    home: str
    away: str
    period_s: float
    clock_s: float
    t: float = 0
    score: tuple[int, int] = (0, 0)
    period: int = 1
    running: bool = False
    result: Literal["regular", "incomplete"] | None = None
    west: Side = "home"
    goals: list[Scored] = []
    refused: list[Refusal] = []

    def attacker_of(self, end: End) -> Side:
        return self.west if end == "east" else other(self.west)


def other(side: Side) -> Side:
    return "away" if side == "home" else "home"


def fold(log: Sequence[Call], t: float = 0) -> Game | None:
    """The game at `t` or at its last call, whichever is later. None until it is opened."""
    # By time, not by place in the log: a goal is decided after it happens.
    calls = sorted(standing(log), key=lambda call: call.t)
    opening = next((call for call in calls if isinstance(call, Open)), None)
    if opening is None:
        return None
    game = Game(opening.home, opening.away, opening.period_s, opening.period_s)
    for call in calls:
        _run_clock(game, call.t)
        if call is not opening and (why := _apply(game, call)):
            game.refused.append(Refusal(call, why))
    _run_clock(game, max(t, *(call.t for call in log)))
    return game


def refusal(log: Sequence[Call], call: Call) -> str | None:
    """Why a call cannot be added to a log, if it cannot."""
    if isinstance(call, Open) and call.rules != "nethl":
        return "Only NETHL games can be scored. At a Šprtec table the beams give reviews."
    if len(log) >= MAX_CALLS and not isinstance(call, Abandon):
        return f"A game takes at most {MAX_CALLS:,} calls. Abandon this one."
    if isinstance(call, Undo) and all(call.of != logged.id for logged in log):
        return "There is no such call to undo."
    game = fold([*log, call])
    if game is None:
        return None if isinstance(call, Undo) else "No game is open."
    return next((refused.why for refused in game.refused if refused.call is call), None)


def _run_clock(game: Game, t: float) -> None:
    if game.running:
        # Rounded, so that float error cannot leave a period a billionth of a second long.
        game.clock_s = max(0.0, round(game.clock_s - (t - game.t), 6))
        if game.clock_s == 0:
            game.running = False
            game.result = "regular" if game.period == PERIODS else None
    game.t = t


def _apply(game: Game, call: Call) -> str | None:
    """Change the game, or leave it alone and say why."""
    match call:
        case Open():
            return "This game is already open."
        case Go() | Abandon() if game.result:
            return "The game is over."
        case Go():
            if game.clock_s == 0:
                game.period, game.clock_s = game.period + 1, game.period_s
                game.west = other(game.west)
            game.running = True
        case Pause() if not game.running:
            return "The clock is already stopped."
        case Pause():
            game.running = False
        case GoalCall(sensed=True) if not game.running:
            return "Beams do not score in a stoppage (NETHL 6.a)."
        case GoalCall():
            by = game.attacker_of(call.end)
            game.goals.append(Scored(call.id, by, game.period, game.clock_s))
            game.score = (game.score[0] + (by == "home"), game.score[1] + (by == "away"))
        case Abandon():
            game.running, game.result = False, "incomplete"
        case Undo() | Tick():
            pass
    return None
