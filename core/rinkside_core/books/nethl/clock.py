"""The clock, the periods and the result (NETHL 4, 5)."""

from rinkside_core.books.nethl.face_off import CENTRE, OFF_CENTRE, spots
from rinkside_core.books.nethl.ruling import period_name, ruling
from rinkside_core.books.nethl.state import PERIODS, NethlGame
from rinkside_core.calls import Open, Side
from rinkside_core.game import GameEnding, Refused, Timer, lost_by, of, other, plus

PERIOD_S = 180.0
TIMEOUT_S = 60.0
MERCY_PERIOD, MERCY_LEAD = 2, 7
# 5.f: the winner's and the loser's.
WALKOVER_GOALS = (2, 1)


def open_game(call: Open) -> NethlGame:
    period_s = float(call.period_s or PERIOD_S)
    game = NethlGame(
        home=call.home,
        away=call.away,
        playoff=call.playoff,
        period_s=period_s,
        clock_s=period_s,
    )
    settle(game)
    return game


def run_clock(game: NethlGame, t: float) -> None:
    t = round(t, 6)
    if game.horn_t is not None:
        game.clock_s = max(0.0, round(game.horn_t - t, 6))
    if game.next_t is None or t < game.next_t:
        return
    if game.timer and t >= game.timer.t:
        game.timer, game.news = None, "" if game.shot_go_t is not None else "The timeout is over."
    if game.restart_lapses_t is not None and t >= game.restart_lapses_t:
        game.restart, game.restart_lapses_t, game.news = None, None, ""
    if game.running and game.clock_s == 0:
        game.stop_clock()
        game.jumps, game.jumps_cleared = (0, 0), game.jumps
        game.news = f"{period_name(game.period)} is over."
    settle(game)


def settle(game: NethlGame) -> None:
    """Work out everything that follows from the rest of the state."""
    if game.result not in ("forfeit", "incomplete"):
        game.result = _result(game)
        game.winner = game.leader() if game.result else None
    if game.result:
        game.stop_clock()
        game.timer = game.shot_go_t = None
    game.penalty_shot = game.shots[0].by if game.shots and not game.result else None
    if game.result or game.shots:
        game.face_off = None
    else:
        game.face_off = game.restart if game.clock_s else CENTRE
    place = CENTRE if game.penalty_shot else game.face_off
    game.spots = spots(place, game.west) if place else ()
    game.next_t = _next_t(game)
    game.ruling = ruling(game)


def _result(game: NethlGame) -> GameEnding | None:
    lead = abs(game.score[0] - game.score[1])
    if game.period > PERIODS:
        return "overtime" if lead else None
    if game.clock_s > 0 or game.shots:
        return None
    if game.period == MERCY_PERIOD and lead >= MERCY_LEAD:
        return "mercy"
    return "regular" if game.period == PERIODS and (lead or not game.playoff) else None


def _next_t(game: NethlGame) -> float | None:
    # A timer runs only beside a stopped clock, and a restart lapses only beside a running one.
    if game.horn_t is None:
        return game.timer.t if game.timer else None
    return min(game.horn_t, game.restart_lapses_t or game.horn_t)


def end_break(game: NethlGame) -> None:
    if game.clock_s == 0:
        game.period += 1
        game.period_starts.append(game.t)
        game.sheet.append([])
        game.clock_s, game.west, game.restart = game.period_s, other(game.west), CENTRE


def go(game: NethlGame) -> str:
    end_break(game)
    # A tap may come just after the rods have seen the same face-off.
    if game.restart or game.play == "live":
        game.last_face_off = game.restart
    game.go_t = game.t
    game.jumps, game.jumps_cleared = (0, 0), game.jumps
    _start(game)
    return "Go"


def face_off_seen(game: NethlGame) -> str:
    """The rods may be wrong, so it clears no jump and still allows a timeout."""
    if not game.awaits_face_off():
        raise Refused("The rods restart play only when a face-off is due (NETHL 8).")
    game.last_face_off, game.go_t = game.restart, game.t
    _start(game)
    game.play = "after_goal"
    return "the sensed face-off"


def _start(game: NethlGame) -> None:
    game.play_on()
    if not game.running:
        game.running, game.horn_t, game.timer = True, game.after(game.clock_s), None
    game.delayed, game.news = False, ""


def pause(game: NethlGame, power_cut: bool) -> str:
    if game.shot_go_t is not None:
        game.timer = game.shot_go_t = None
    elif not game.running:
        raise Refused("The clock is already stopped (NETHL 4.a).")
    game.stop_clock()
    game.news = "Paused by a power cut." if power_cut else "Paused."
    return "the pause"


def timeout(game: NethlGame, by: Side) -> str:
    if not of(game.timeouts_left, by):
        raise Refused(f"{game.name(by)} has already had this game's timeout (NETHL 4.c).")
    if game.play == "live" or game.shot_go_t is not None:
        raise Refused("A timeout is taken only in a stoppage (NETHL 4.c).")
    game.timeouts_left = plus(game.timeouts_left, by, -1)
    game.stop_clock()
    game.timer = Timer("Timeout", game.after(TIMEOUT_S))
    game.news = f"Timeout for {game.name(by)}."
    return f"{game.name(by)}'s timeout"


def halt(game: NethlGame, reason: str) -> str:
    game.stop_clock(OFF_CENTRE)
    if game.shot_go_t is not None:
        game.timer = game.shot_go_t = None
    game.news = f"{reason.capitalize()}: clock stopped."
    return f"the {reason}"


def put_back(game: NethlGame, seconds: float) -> str:
    if game.clock_s >= game.period_s:
        raise Refused("The clock cannot go above a full period (NETHL 7.3).")
    clock_s = min(game.period_s, round(game.clock_s + seconds, 6))
    words = f"{round(clock_s - game.clock_s, 1):g} s put back"
    game.clock_s = clock_s
    if game.running:
        game.horn_t = game.after(clock_s)
    game.news = f"{words}."
    return f"the {words}"


def forfeit(game: NethlGame, by: Side) -> str:
    game.result, game.winner, game.news = "forfeit", other(by), ""
    if game.go_t is None and not game.goals:
        game.score, game.walkover = lost_by(by, WALKOVER_GOALS), True
    return f"{game.name(by)}'s forfeit"


def abandon(game: NethlGame) -> str:
    game.result, game.winner, game.news = "incomplete", game.leader(), "Left unfinished."
    return "ending the game unfinished"


def can_resume(game: NethlGame) -> bool:
    """5.g: a tied playoff game cannot stand as it was left."""
    return game.result == "incomplete" and game.playoff and game.winner is None
