"""Which calls a game takes, and the rule that each one goes to."""

from rinkside_core.books.nethl import calls, clock, goals, infractions, stoppages
from rinkside_core.books.nethl.calls import NethlCall
from rinkside_core.books.nethl.state import NethlGame
from rinkside_core.calls import (
    Abandon,
    Forfeit,
    Go,
    GoalCall,
    GoalerReversed,
    Jump,
    Overrun,
    Pause,
    PenaltyResult,
)
from rinkside_core.game import Refused


def apply(game: NethlGame, call: NethlCall) -> str:
    if game.result:
        _admit_after_result(game, call)
    words = _dispatch(game, call)
    clock.settle(game)
    return words


def _admit_after_result(game: NethlGame, call: NethlCall) -> None:
    match game.result:
        case "forfeit":
            raise Refused("The game was forfeited. Undo that to go on (NETHL 5.f).")
        case "incomplete":
            if not (isinstance(call, Forfeit) or (isinstance(call, Go) and clock.can_resume(game))):
                raise Refused("The game was ended unfinished. Undo that to go on (NETHL 5.g).")
        case "overtime":
            if not isinstance(call, calls.Bank | calls.Pico | calls.InAndOut | Forfeit):
                raise Refused("The overtime goal ended the game (NETHL 4.b).")
        case "regular" | "mercy" | None:
            # Any other call may be about play before the horn.
            opens = isinstance(call, Jump) and call.opens
            if opens or isinstance(call, Go | Pause | calls.Timeout | Abandon):
                clause = "5.e" if game.result == "mercy" else "4.a"
                raise Refused(f"The game is over (NETHL {clause}).")


def _dispatch(game: NethlGame, call: NethlCall) -> str:
    match call:
        case Go(sensed=True):
            return clock.face_off_seen(game)
        case Go():
            game.result = None  # Only a game that can be resumed gets here with one.
            return goals.start_shot(game) if game.shots else clock.go(game)
        case GoalCall():
            return goals.goal(game, call)
        case PenaltyResult():
            return goals.penalty_result(game, call)
        case calls.Bank() | calls.Pico() | calls.InAndOut():
            return goals.take_back(game, call)
        case calls.WaveOff():
            return goals.wave_off(game, call)
        case Overrun():
            return infractions.overrun(game, call)
        case GoalerReversed():
            return infractions.goaler_reversed(game, call.by)
        case calls.GoalerLocked():
            return infractions.goaler_locked(game, call.by)
        case calls.BladeInCrease():
            return infractions.blade_in_crease(game, call)
        case calls.WordOfWarning():
            return infractions.word_of_warning(game, call.by)
        case Jump():
            return stoppages.jump(game, call)
        case calls.BothJumped():
            return stoppages.both_jumped(game)
        case calls.ClumsyStart():
            return stoppages.clumsy_start(game, call.play_on)
        case calls.PuckOut():
            return stoppages.puck_out(game, call)
        case calls.Freeze():
            return stoppages.freeze(game, call)
        case Pause():
            return clock.pause(game, call.power_cut)
        case calls.Timeout():
            return clock.timeout(game, call.by)
        case calls.StopPlay():
            return clock.halt(game, call.reason)
        case calls.PutBack():
            return clock.put_back(game, call.seconds)
        case Forfeit():
            return clock.forfeit(game, call.by)
        case Abandon():
            return clock.abandon(game)
