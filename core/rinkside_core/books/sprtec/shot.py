"""Taking a penalty shot (9.3, 15.4–15.7)."""

from rinkside_core.books.sprtec import play
from rinkside_core.books.sprtec.calls import (
    Interference,
    Move,
    PlayCall,
    Pull,
    ShotCall,
    ShotFailure,
    ShotMove,
    ShotOutcome,
    TakeShot,
    TechnicalGoal,
    Violation,
)
from rinkside_core.books.sprtec.clock import SHOT_MOVES, line_up, shot_is_due
from rinkside_core.books.sprtec.state import SprtecGame
from rinkside_core.calls import GoalCall, PenaltyResult, Side
from rinkside_core.game import CountedGoal, Refused, other
from rinkside_core.table import End

FAILURES: dict[ShotFailure, str] = {
    "in_circle": "puck still in the circle",
    "keeper": "stopped by the keeper",
    "past_line": "puck at the goal line",
    "stone_ahead": "stone ahead of the puck",
    "violation": "offence or foul",
    "backwards": "a move went backwards",
    "own_goal": "into the shooter's goal",
}


def take(game: SprtecGame, call: ShotCall) -> str:
    shooter = game.penalty_shot or game.held_shot
    if shooter is None:
        raise Refused("No penalty shot is due (Šprtec 15.1).")
    if game.held_shot:
        shot_is_due(game)
    elif isinstance(call, TakeShot):
        raise Refused("The penalty shot is already due. Enter how it ended (Šprtec 15.7).")
    match call:
        case TakeShot():
            game.news = ""
            return f"{game.name(shooter)}'s choice to shoot"
        case ShotMove():
            return _move(game, shooter, call.id, call.outcome)
        case PenaltyResult():
            return (
                _score(game, shooter, call.id) if call.scored else _fail(game, shooter, "no goal")
            )


def during(game: SprtecGame, shooter: Side, call: PlayCall) -> str:
    """A call of open play that is made while a shot is due tells how the shot went."""
    match call:
        case Move() if call.by != other(shooter):
            return _move(game, shooter, call.id, "played")
        case GoalCall():
            return _in_net(game, shooter, call.id, call.end, first_move=call.from_start)
        case Violation(fouls=0, offences=0, pull=False) if call.by == shooter:
            if call.goal_end:
                return _in_net(game, shooter, call.id, call.goal_end, first_move=False)
            return _move(game, shooter, call.id, "played")
        case Violation() | Pull() | Interference() if call.by == shooter:
            return _move(game, shooter, call.id, "violation")
        case Interference():
            return _technical_goal(game, shooter, call.id)
        case TechnicalGoal() if call.to == shooter:
            return _technical_goal(game, shooter, call.id)
        case _:
            raise Refused(f"{game.name(shooter)}'s penalty shot is played out first (Šprtec 15.4).")


def _technical_goal(game: SprtecGame, shooter: Side, call_id: str | None) -> str:
    play.punish(game, other(shooter))
    return _score(game, shooter, call_id, "Technical goal")


def _in_net(
    game: SprtecGame, shooter: Side, call_id: str | None, end: End, *, first_move: bool
) -> str:
    if game.scorer_in(end) != shooter:
        return _fail(game, shooter, FAILURES["own_goal"])
    return (
        _fail(game, shooter, "move 1 may not score")
        if first_move
        else _score(game, shooter, call_id)
    )


def _move(game: SprtecGame, shooter: Side, call_id: str | None, outcome: ShotOutcome) -> str:
    match outcome:
        case "goal":
            if game.moves == SHOT_MOVES:
                return _fail(game, shooter, "move 1 may not score")
            return _score(game, shooter, call_id)
        case "played":
            if game.moves == 1:
                return _fail(game, shooter, "no goal in 3 moves")
            game.moves, game.restart, game.news = game.moves - 1, False, ""
            return f"a move of {game.name(shooter)}'s shot"
        case _:
            return _fail(game, shooter, FAILURES[outcome])


def _score(game: SprtecGame, shooter: Side, call_id: str | None, kind: str = "Penalty goal") -> str:
    play.score(game, call_id, shooter, kind)
    if game.shot_period < game.period:
        game.goals[-1] = CountedGoal(call_id, shooter, game.shot_period, 0)
    _finish(game, shooter)
    return f"{game.name(shooter)}'s {kind.lower()}"


def _fail(game: SprtecGame, shooter: Side, why: str) -> str:
    game.news = f"The shot fails: {why}."
    _finish(game, shooter)
    return f"{game.name(shooter)}'s failed shot"


def _finish(game: SprtecGame, shooter: Side) -> None:
    game.penalty_shot = None
    if game.shot_period < game.period:
        line_up(game, game.period)
    else:
        game.give(other(shooter), restart=True)
