"""Face-offs that go wrong, and the puck out of play or frozen (NETHL 8, 10)."""

from rinkside_core.books.nethl.calls import Freeze, PuckOut
from rinkside_core.books.nethl.clock import end_break
from rinkside_core.books.nethl.face_off import LAST_PLAY, corner, in_zone
from rinkside_core.books.nethl.goals import FACE_OFF_S, award_shot
from rinkside_core.books.nethl.state import NethlGame, Shot
from rinkside_core.calls import Jump
from rinkside_core.game import of, other, plus

# A jump entered sooner than this after a Go was a jump of that Go, which then clears no count.
JUMPED_GO_S = 2.0
MUST_PLAY = {"slot": "on a slot or triangle", "crease": "off the goal line", "steered": "steered"}


def jump(game: NethlGame, call: Jump) -> str:
    name = game.name(call.by)
    if call.opens and not game.shots:
        end_break(game)
    # In a break a jump is of the next period's opening, unless it names the period just ended.
    before_horn = call.period is not None and game.clock_s == 0
    if not before_horn:
        _repeat_face_off(game)
    if of(game.jumps_cleared if before_horn else game.jumps, call.by):
        game.clear_jumps()
        award_shot(game, Shot(other(call.by)))
        game.news = f"Second jump in a row by {name}."
    else:
        count = plus((0, 0), call.by)
        game.jumps, game.jumps_cleared = (game.jumps, count) if before_horn else (count, (0, 0))
        game.news = f"Jump by {name}."
    return f"{name}'s jump"


def both_jumped(game: NethlGame) -> str:
    _repeat_face_off(game)
    game.news = "Both jumped."
    return "the jump by both"


def clumsy_start(game: NethlGame, play_on: bool) -> str:
    if not play_on:
        _repeat_face_off(game)
    elif game.running:
        game.play_on()
    game.clear_jumps()
    game.news = "Clumsy start, no jump."
    return "the clumsy start"


def _repeat_face_off(game: NethlGame) -> None:
    since_go = game.since(game.go_t)
    if game.play == "live" and since_go < JUMPED_GO_S:
        game.jumps = game.jumps_cleared
    if game.shot_go_t is not None:
        game.timer = game.shot_go_t = None
    # Long after the last Go, this is some face-off that nobody entered.
    just_taken = game.last_face_off if since_go < FACE_OFF_S else None
    game.stop_play(game.restart or just_taken or LAST_PLAY)


def puck_out(game: NethlGame, call: PuckOut) -> str:
    game.clear_jumps()
    game.stop_play(in_zone(call.by, "attacking" if call.off_net else call.zone, call.side))
    game.news = "Puck out of play."
    return "the puck out of play"


def freeze(game: NethlGame, call: Freeze) -> str:
    game.clear_jumps()
    if call.puck in MUST_PLAY:
        if game.running:
            game.play_on()
        game.news = f"No freeze: {MUST_PLAY[call.puck]}."
        return f"{game.name(call.by)}'s refused freeze"
    game.stop_play(corner(call.by, call.side))
    game.news = "Puck frozen."
    return f"{game.name(call.by)}'s freeze"
