"""Goals that the beams call (14.1). They see the puck; only the referee sees the move."""

from typing import get_args

from msgspec.structs import replace

from rinkside_core.books.sprtec.calls import (
    PenaltyShot,
    Playable,
    PlayCall,
    Pull,
    ShotCall,
    Violation,
)
from rinkside_core.books.sprtec.field import MOVE_S
from rinkside_core.books.sprtec.state import Entry, SprtecGame
from rinkside_core.calls import GoalCall
from rinkside_core.events import Review
from rinkside_core.game import Refused
from rinkside_core.table import End

# Estimates. After a goal nobody has made a second move by the first time, and the pieces may
# still be being set up, or the starting move (5.6) be under way, until the second.
NO_PLAY_S, SET_UP_S = 8.0, 15.0
# A part's pieces are set up before its signal.
FIRST_MOVE_S = 5.0
_PLAYED = frozenset(get_args(PlayCall | ShotCall))
_Telling = GoalCall | Violation | Pull | PenaltyShot


def sensed(game: SprtecGame, end: End) -> GoalCall | None:
    """None where the referee must say what the puck in the net means."""
    if not game.running or game.penalty_shot or setting_up(game):
        return None
    last = _last_play(game)
    if last and last.offender and game.t - last.t < MOVE_S:
        return None  # the referee called the violation while the puck was on its way
    return GoalCall(end=end, sensed=True)


def explains(game: SprtecGame, review: Review) -> bool:
    """The keeper is being put back."""
    return review.reason == "keeper" and setting_up(game)


def setting_up(game: SprtecGame) -> bool:
    """Whether the pieces may still be going back to the basic position, or making the start."""
    if game.opening:
        return game.period_s - game.clock_s < FIRST_MOVE_S
    # A referee who enters moves has not yet entered the start, so it is waited for.
    set_up_s = SET_UP_S * (2 if game.moves_entered else 1)
    last = _last_play(game)
    return game.restart and last is not None and game.t - last.t < set_up_s


def check_first(game: SprtecGame, call: Playable) -> None:
    """A review that is accepted later can put another goal just before a sensed one."""
    last = _last_play(game) if isinstance(call, GoalCall) and call.sensed else None
    if last and last.scored and game.t - last.t < MOVE_S:
        raise Refused("Of two goals in one move, only the first counts (Šprtec 14.4).")


def retold(game: SprtecGame, call: Playable) -> tuple[Entry, Playable] | None:
    """The sensed goal whose move this call is about, and the call that takes its place."""
    if not isinstance(call, _Telling):
        return None
    last = _last_play(game)
    goal = last.call if last and last.scored and last.instead is None else None
    if not (last and isinstance(goal, GoalCall) and goal.sensed):
        return None
    if game.t - last.t >= SET_UP_S or game.goals[-1].period != game.period:
        return None
    told = _of_that_move(game, call, goal.end, soon=game.t - last.t < NO_PLAY_S)
    return (last, told) if told else None


def _of_that_move(game: SprtecGame, call: _Telling, end: End, *, soon: bool) -> Playable | None:
    scorer = game.attacker_of(end)
    if isinstance(call, PenaltyShot):
        return call if call.own_goal and call.to != scorer else None
    if isinstance(call, GoalCall):
        if call.end != end or call.sensed or (call.review and not soon):
            return None
        if not (call.from_start or call.by_keeper):
            raise Refused("The beams have already counted that goal.")
        return call
    if call.goal_end is None and soon and call.by == scorer:
        # The other coach has the start, so this cannot be about a later move.
        return replace(call, goal_end=end)
    return call if call.goal_end == end else None


def _last_play(game: SprtecGame) -> Entry | None:
    for entry in reversed(game.journal):
        if type(entry.call) in _PLAYED:
            return entry
    return None
