"""Warnings, and what they lead to. Each infraction has its own counter (NETHL 7, 12)."""

from rinkside_core.books.nethl.calls import BladeInCrease
from rinkside_core.books.nethl.face_off import corner
from rinkside_core.books.nethl.goals import award_shot
from rinkside_core.books.nethl.state import NethlGame, Shot
from rinkside_core.calls import Overrun, Side
from rinkside_core.game import Refused, of, other, plus

REVERSED_WARNINGS, LOCKED_WARNINGS = 2, 1
# A sensed rebound goal is in the log before the referee can enter the block that led to it.
REBOUND_S = 5.0


def overrun(game: NethlGame, call: Overrun) -> str:
    if call.sensed and not game.in_play():
        raise Refused("Possession is not timed in a stoppage (NETHL 7.2).")
    name = game.name(call.by)
    game.overruns = plus(game.overruns, call.by)
    game.clear_jumps()
    if of(game.overruns, call.by) > 1:
        delayed = game.running or game.delayed
        game.stop_clock(corner(call.by, call.side))
        game.delayed = delayed
        game.news = f"4-second delay by {name}: clock stopped."
        return f"{name}'s 4-second delay"
    if game.running:
        # Someone has the puck, so any face-off was taken without a tap on Go.
        game.play_on()
    game.say, game.news = "move the puck", f"Warning to {name}: move the puck."
    return f"{name}'s possession warning"


def goaler_reversed(game: NethlGame, by: Side) -> str:
    game.goaler_reversed = plus(game.goaler_reversed, by)
    return _punish(game, by, "reversed goaler", of(game.goaler_reversed, by), REVERSED_WARNINGS)


def goaler_locked(game: NethlGame, by: Side) -> str:
    game.goaler_locked = plus(game.goaler_locked, by)
    return _punish(game, by, "locked goaler", of(game.goaler_locked, by), LOCKED_WARNINGS)


def _punish(game: NethlGame, by: Side, what: str, count: int, warnings: int) -> str:
    name = game.name(by)
    if count > warnings:
        award_shot(game, Shot(other(by)))
        game.news = f"{what.capitalize()} by {name}."
    else:
        game.news = f"Warning to {name}: {what}."
    return f"{name}'s {what}"


def blade_in_crease(game: NethlGame, call: BladeInCrease) -> str:
    name, attacker = game.name(call.by), other(call.by)
    if not call.blocked:
        game.news = f"A word to {name}: blade in crease."
    elif game.since(game.goal_t) <= REBOUND_S and game.goals[-1].by == attacker:
        game.news = "The rebound counts: no shot."
    else:
        award_shot(game, Shot(attacker, for_blade=True))
        game.news = f"{name}'s blade blocked in the crease."
    return f"{name}'s blade in the crease"


def word_of_warning(game: NethlGame, by: Side) -> str:
    game.news = f"A word of warning to {game.name(by)}."
    return f"the word of warning to {game.name(by)}"
