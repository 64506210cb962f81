"""The state in words: who plays next, with how many moves, and from where."""

from rinkside_core.books.sprtec.state import THIRDS, SprtecGame
from rinkside_core.game import Spot, other

CENTRE = (Spot(0, 0),)
MOVES = ("no moves", "1 move", "2 moves", "3 moves")
FINAL = {
    "regular": "Final",
    "overtime": "Final, sudden death",
    "forfeit": "Final, forfeit",
    "incomplete": "Unfinished",
}


def part(period: int) -> str:
    return f"third {period}" if period <= THIRDS else f"sudden death {period - THIRDS}"


def phase(game: SprtecGame) -> str:
    if game.result:
        return FINAL[game.result]
    match game.stage:
        case "ready":
            return "Before the start"
        case "play":
            return part(game.period).capitalize()
        case "break":
            return "Break"
        case "after":
            return f"End of {part(game.period)}"


def announce(game: SprtecGame) -> None:
    if game.result:
        game.ruling, game.spots = _final(game), ()
        return
    ruling = _next(game)
    if game.next_t is None and game.stage in ("play", "break"):
        ruling += " Clock stopped."
    game.ruling = f"{game.news} {ruling}" if game.news else ruling
    game.spots = CENTRE if game.restart else ()


def _final(game: SprtecGame) -> str:
    home, away = game.score
    verdict = f"{game.name(game.winner)} wins" if game.winner else "A draw"
    if game.played_score:
        return "{} {} {}–{} (played {}–{}).".format(
            game.news, verdict, home, away, *game.played_score
        )
    return f"{phase(game)}: {home}–{away}. {verdict}."


def _next(game: SprtecGame) -> str:
    name, moves = game.name(game.to_move), MOVES[game.moves]
    if game.penalty_shot:
        keeper = ", keeper back in" if other(game.penalty_shot) in game.power_play else ""
        return f"Penalty shot: {name} has {moves}{keeper}."
    if game.stage == "after":
        if game.lot:
            return f"{name} starts sudden death from the centre with 1 move, on Go."
        return "Level: draw a lot for sudden death, then Go."
    if game.stage == "break":
        return f"Change ends. {name} starts {part(game.period + 1)} with 1 move."
    if game.restart:
        return f"{name} starts from the centre with {moves}."
    if game.held_shot:
        return f"{name} has {moves}, or the penalty shot now."
    if game.activity:
        return f"{name} has {moves}. Count on {game.name(game.activity)}: {game.activity_moves}/4."
    return f"{name} has {moves}, as the pieces lie."
