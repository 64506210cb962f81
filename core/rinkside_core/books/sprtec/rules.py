"""Which rule a call falls under, and the calls that are about the match as a whole."""

from rinkside_core.books.sprtec import clock, keeper, play, shot
from rinkside_core.books.sprtec.calls import (
    Activity,
    Interference,
    KeeperOffence,
    KeeperReset,
    KeeperSwap,
    Lot,
    MatchCall,
    Move,
    PenaltyShot,
    Playable,
    PlayCall,
    Protest,
    Pull,
    Restart,
    ShotCall,
    TechnicalGoal,
    Violation,
)
from rinkside_core.books.sprtec.state import THIRDS, SprtecGame
from rinkside_core.calls import Abandon, Forfeit, Go, GoalCall, Pause, PenaltyResult, Side
from rinkside_core.game import Refused, other, plus

FORFEIT_GOALS = 5


def rule_on(game: SprtecGame, call: Playable) -> str:
    if isinstance(call, PlayCall):
        _check_in_play(game, call)
        shooter = game.penalty_shot
        words = shot.during(game, shooter, call) if shooter else _open_play(game, call)
    elif isinstance(call, ShotCall):
        _check_in_play(game, call)
        words = shot.take(game, call)
    elif isinstance(call, KeeperSwap):
        if game.result:
            raise Refused("The match is over.")
        words = keeper.swap(game, call)
    else:
        words = _match(game, call)
    clock.settle(game)
    return words


def _check_in_play(game: SprtecGame, call: PlayCall | ShotCall) -> None:
    if game.result and not game.takes_play:
        raise Refused("The match is over.")
    # A table that joins late enters what it missed with `period`, which lands before its Go.
    if game.stage == "ready" and not call.period:
        raise Refused("The match has not begun (Šprtec 3.3). Start the clock first.")
    open_play = game.running and not game.penalty_shot and isinstance(call, GoalCall)
    if isinstance(call, (GoalCall, PenaltyResult)) and call.sensed and not open_play:
        raise Refused("Outside open play, only the referee gives goals (Šprtec 14.1).")


def _open_play(game: SprtecGame, call: PlayCall) -> str:
    match call:
        case Move():
            words = play.move(game, call.by or game.to_move)
            game.moves_entered = True
            return words
        case GoalCall():
            return play.goal(game, call)
        case Violation():
            return play.violation(game, call)
        case Pull():
            pull = Violation(id=call.id, by=call.by, pull=True, goal_end=call.goal_end)
            return play.violation(game, pull)
        case Interference():
            return play.technical_goal(game, call.id, other(call.by))
        case TechnicalGoal():
            return play.technical_goal(game, call.id, call.to)
        case PenaltyShot():
            return play.earn_shot(game, call)
        case Activity():
            return play.activity(game, call)
        case KeeperReset():
            return keeper.reset(game, call)
        case KeeperOffence():
            return keeper.offence(game, call)
        case Restart():
            return play.restart(game, call)


def _match(game: SprtecGame, call: MatchCall) -> str:
    match call:
        case Go():
            return clock.go(game, call)
        case Pause():
            return clock.pause(game, call)
        case Lot():
            return _lot(game, call.starter)
        case Protest():
            return _protest(game, call)
        case Forfeit():
            _award(game, other(call.by), f"{game.name(call.by)} forfeits.")
            return f"{game.name(call.by)}'s forfeit"
        case Abandon():
            if game.result:
                raise Refused("The match is over.")
            game.result, game.winner = "incomplete", game.leader()
            return "the early end"


def _lot(game: SprtecGame, starter: Side) -> str:
    # The horn waits for nobody, so the lot may be entered until the part's first call.
    unplayed = game.opening and not game.result and game.stage in ("ready", "play")
    if game.awaits_sudden_death or (unplayed and game.period > THIRDS):
        game.lot = starter
    elif unplayed and game.period == 1:
        game.starter = starter
    else:
        raise Refused("A lot is drawn only for the first third and sudden death (Šprtec 5.2).")
    game.to_move, game.news = starter, ""
    return f"the lot won by {game.name(starter)}"


def _protest(game: SprtecGame, call: Protest) -> str:
    name = game.name(call.by)
    if call.upheld:
        _award(game, call.by, "Protest upheld.")
        return f"{name}'s upheld protest"
    if game.stage != "ready" or game.result:
        raise Refused("Equipment is protested only before the match (Šprtec 1.8).")
    if call.by in game.protests:
        raise Refused(f"{name}'s protest is already noted (Šprtec 1.8).")
    game.protests += (call.by,)
    game.news = f"{name}'s protest is noted."
    return f"{name}'s protest"


def _award(game: SprtecGame, winner: Side, news: str) -> None:
    if game.result == "forfeit":
        raise Refused("The match has already been awarded. Undo that first.")
    game.played_score, game.score = game.score, plus((0, 0), winner, FORFEIT_GOALS)
    game.result, game.winner, game.news = "forfeit", winner, news
