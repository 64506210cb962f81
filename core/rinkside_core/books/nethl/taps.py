"""What a referee means by a tap, where the call alone would do something else."""

from msgspec.structs import replace

from rinkside_core.books.nethl.calls import NethlCall, WaveOff
from rinkside_core.books.nethl.state import NethlGame
from rinkside_core.calls import Jump
from rinkside_core.game import Refused, of, other

# Time to find the call in the menus. Another shot hardly comes so soon after a goal.
SAME_PUCK_S = 10.0


def tapped(game: NethlGame, call: NethlCall) -> NethlCall:
    if isinstance(call, WaveOff) and _is_counted(game, call):
        raise Refused("That goal is counted. Take it back with No goal… (NETHL 9).")
    if isinstance(call, Jump):
        in_break = game.clock_s == 0 and not (game.result or game.shots or call.period)
        return replace(call, opens=in_break and of(game.jumps, call.by) > 0)
    return call


def _is_counted(game: NethlGame, call: WaveOff) -> bool:
    scorer = other(call.by) if call.kind == "own_net" else call.by
    fresh = game.since(game.goal_t) <= min(SAME_PUCK_S, game.since(game.go_t))
    return fresh and game.goals[-1].by == scorer
