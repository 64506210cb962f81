"""The keeper (12) and the power play (13)."""

from rinkside_core.books.sprtec import play
from rinkside_core.books.sprtec.calls import KeeperOffence, KeeperReset, KeeperSwap, Violation
from rinkside_core.books.sprtec.clock import shot_is_due
from rinkside_core.books.sprtec.state import SprtecGame
from rinkside_core.game import Refused, other


def reset(game: SprtecGame, call: KeeperReset) -> str:
    play.check_keeper(game, call.by)
    match call.kind:
        case "move":
            play.move(game, call.by)
        case "free":
            game.news = "A free keeper reset."
        case "puck_in_crease":
            play.punish(game, call.by)
            game.held_shot = other(call.by)
            shot_is_due(game)
            game.news = "No reset with the puck in the crease."
        case "stopped_goal":
            play.technical_goal(game, call.id, other(call.by))
    return f"{game.name(call.by)}'s keeper reset"


def offence(game: SprtecGame, call: KeeperOffence) -> str:
    play.violation(game, Violation(by=call.by, offences=1, keeper=True))
    return f"the offence by {game.name(call.by)}'s keeper"


def swap(game: SprtecGame, call: KeeperSwap) -> str:
    by, name = call.by, game.name(call.by)
    if not call.back:
        play.check_keeper(game, by)
        game.power_play += (by,)
        if game.moves_entered:
            game.just_swapped += (by,)
        game.news = f"Power play for {name}."
        return f"{name}'s power play"
    if by not in game.power_play:
        raise Refused(f"{name}'s keeper is already in play (Šprtec 13.3).")
    if not game.restart:
        if by in game.just_swapped:
            raise Refused("The keeper returns only after a move has been played (Šprtec 13.3).")
        if game.to_move != by and game.moves < game.advantage:
            raise Refused("The keeper may not return during an opposing advantage (Šprtec 13.3).")
    game.power_play = tuple(side for side in game.power_play if side != by)
    game.news = f"{name}'s keeper is back."
    return f"the return of {name}'s keeper"
