"""The state of play in a referee's words."""

from rinkside_core.books.nethl.face_off import FaceOff
from rinkside_core.books.nethl.state import PERIODS, NethlGame
from rinkside_core.game import other

FINALS = {
    "regular": "Final",
    "mercy": "Final, mercy rule",
    "overtime": "Final, overtime",
    "forfeit": "Final, forfeit",
    "incomplete": "Incomplete",
}


def phase(game: NethlGame) -> str:
    if game.result:
        return FINALS[game.result]
    if game.clock_s > 0:
        return period_name(game.period)
    return "Penalty shot" if game.shots else "Break"


def period_name(period: int) -> str:
    return f"Period {period}" if period <= PERIODS else f"Overtime {period - PERIODS}"


def ruling(game: NethlGame) -> str:
    return f"{game.news} {_next_step(game)}" if game.news else _next_step(game)


def _next_step(game: NethlGame) -> str:
    if game.result:
        return _outcome(game)
    if game.penalty_shot:
        shot = f"Penalty shot for {game.name(game.penalty_shot)}"
        if game.shot_go_t is None:
            return f"{shot}: puck at centre, 4 seconds from Go."
        return f"{shot}: one attempt." if game.timer else f"{shot}: time is up. Was it a goal?"
    if game.clock_s == 0:
        return f"Change ends. {period_name(game.period + 1)} opens at centre."
    if game.face_off:
        return f"Face-off {_place(game, game.face_off)}.{_ready(game, game.face_off)}"
    return "Play on."


def _outcome(game: NethlGame) -> str:
    goals = f"{max(game.score)}–{min(game.score)}"
    if game.winner is None:
        return f"Tied {goals}." + (" Resume or forfeit it (NETHL 5.g)." if game.playoff else "")
    winner = game.name(game.winner)
    if game.result == "forfeit":
        return f"{game.name(other(game.winner))} forfeits. {winner} wins."
    how = {"mercy": " by the mercy rule", "overtime": " in overtime"}.get(game.result or "", "")
    return f"{winner} wins {goals}{how}."


def _place(game: NethlGame, face_off: FaceOff) -> str:
    by_shot = ", on the shot's side" if face_off.shot_side else ""
    match face_off.at:
        case "centre":
            return "at centre"
        case "neutral":
            return f"at a neutral spot{by_shot}"
        case "corner":
            whose = f"{game.name(face_off.owner)}'s" if face_off.owner else "a"
            if face_off.side:
                return f"in {whose} {face_off.side} corner"
            return f"in {whose} corner{by_shot}"
        case "off_centre":
            return "at a corner or neutral spot"
        case "last_play":
            return "nearest the last play"


def _ready(game: NethlGame, face_off: FaceOff) -> str:
    if face_off.ready_first:
        return f' {game.name(face_off.ready_first)} says "Ready" first.'
    return "" if face_off.at == "centre" else ' Its defender says "Ready" first.'
