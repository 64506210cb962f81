"""The round's clock (3), and what its signals bring about."""

from rinkside_core.books.sprtec.ruling import announce, part
from rinkside_core.books.sprtec.state import THIRDS, SprtecGame
from rinkside_core.calls import Go, Open, Pause
from rinkside_core.game import Refused, Timer, west_in

THIRD_S = 360.0
BREAK_S = 30.0
ROUND_S = THIRDS * THIRD_S + (THIRDS - 1) * BREAK_S
PLACES = 6
SHOT_MOVES = 3


def open_game(call: Open) -> SprtecGame:
    period_s = call.period_s or THIRD_S
    return SprtecGame(
        home=call.home,
        away=call.away,
        playoff=call.playoff,
        period_s=period_s,
        clock_s=period_s,
        break_s=call.break_s or BREAK_S,
        starter=call.starter,
        to_move=call.starter,
    )


def run_clock(game: SprtecGame, t: float) -> None:
    while game.next_t is not None:
        left_s = round(game.next_t - t, PLACES)
        if left_s > 0:
            if game.running:
                game.clock_s = left_s
            return
        at = game.next_t
        _next_stage(game, at)
        _tick_from(game, at)
        settle(game)


def describe(game: SprtecGame) -> None:
    _read_elapsed(game)
    announce(game)


def _read_elapsed(game: SprtecGame) -> None:
    """Only as the clock stops or is shown, which saves doing it for each move."""
    if game.next_t is not None:
        game.elapsed_s = round(_span(game)[1] - round(game.next_t - game.t, PLACES), PLACES)


def go(game: SprtecGame, call: Go) -> str:
    if game.result:
        raise Refused("The match is over.")
    if game.next_t is not None:
        raise Refused("The round's clock is already running (Šprtec 3.1).")
    if call.elapsed_s is not None:
        _join(game, round(call.elapsed_s, PLACES))
    elif game.stage == "after":
        if game.penalty_shot:
            raise Refused("The penalty shot is played out first (Šprtec 15.4).")
        _next_stage(game, game.t)
    elif game.stage == "ready":
        game.stage = "play"
    _tick_from(game, game.t)
    return "the start of the clock"


def pause(game: SprtecGame, call: Pause) -> str:
    if not call.power_cut:
        raise Refused("No table may stop the round's clock (Šprtec 3.1).")
    if game.next_t is None:
        raise Refused("The clock is not running.")
    _read_elapsed(game)
    stop(game)
    return "the stop for a power cut"


def stop(game: SprtecGame) -> None:
    game.running, game.next_t, game.timer = False, None, None


def shot_is_due(game: SprtecGame) -> None:
    """Turn the held shot into the due one."""
    assert game.held_shot
    game.penalty_shot, game.held_shot, game.shot_period = game.held_shot, None, game.period
    game.give(game.penalty_shot, restart=True)
    game.moves = SHOT_MOVES


def line_up(game: SprtecGame, period: int) -> None:
    game.give(game.starter_of(period), restart=True)
    game.opening = True


def settle(game: SprtecGame) -> None:
    """Draw the consequences of a call or a signal, so that a late call needs no care of its own."""
    if game.stage in ("break", "after") and game.result not in ("forfeit", "incomplete"):
        _after_signal(game)
    elif game.period > THIRDS and not game.result and game.leader():
        game.result, game.winner = "overtime", game.leader()
    if game.result:
        _read_elapsed(game)
        stop(game)
        game.end_activity()
        game.penalty_shot = game.held_shot = None
        game.moves, game.advantage, game.restart = 0, 0, False


def _after_signal(game: SprtecGame) -> None:
    game.out = game.postponed = (0, 0)
    game.result = game.winner = None
    if game.held_shot:
        shot_is_due(game)
    if game.penalty_shot:
        return
    line_up(game, game.period + 1)
    if game.stage == "after" and (game.leader() or not game.playoff):
        game.result = "overtime" if game.period > THIRDS else "regular"
        game.winner = game.leader()


def _span(game: SprtecGame) -> tuple[float, float]:
    """When the present part or break begins and ends, in elapsed time."""
    breaks = game.period - 1 if game.period < THIRDS else THIRDS - 1
    end = game.period * game.period_s + breaks * game.break_s
    return (end, end + game.break_s) if game.stage == "break" else (end - game.period_s, end)


def _next_stage(game: SprtecGame, t: float) -> None:
    if game.stage == "play":
        game.elapsed_s, game.clock_s = round(_span(game)[1], PLACES), 0
        game.stage = "break" if game.period < THIRDS else "after"
        game.news, game.lot = f"End of {part(game.period)}.", None
        _after_signal(game)
        return
    game.stage, game.period = "play", game.period + 1
    game.period_starts.append(t)
    game.west, game.elapsed_s = west_in(game.period), round(_span(game)[0], PLACES)
    game.news = f"{part(game.period).capitalize()}."


def _tick_from(game: SprtecGame, t: float) -> None:
    stop(game)
    if game.stage == "after":
        return
    left_s = round(_span(game)[1] - game.elapsed_s, PLACES)
    game.next_t = round(t + left_s, PLACES)
    if game.stage == "break":
        game.timer = Timer("Break", game.next_t)
    else:
        game.running, game.clock_s = True, left_s


def _join(game: SprtecGame, elapsed_s: float) -> None:
    if game.stage == "after" or game.period > THIRDS:
        raise Refused("The round's three thirds are over (Šprtec 3.2). Use a plain Go.")
    if elapsed_s < round(_span(game)[0], PLACES):
        raise Refused("The clock cannot go back into a third that has ended (Šprtec 3.3).")
    if game.stage == "ready":
        game.stage = "play"
    while elapsed_s >= round(_span(game)[1], PLACES):
        _next_stage(game, game.t)
        if game.period == THIRDS and game.stage != "play":
            return
    game.elapsed_s = elapsed_s
