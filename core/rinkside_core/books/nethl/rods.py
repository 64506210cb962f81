"""What the rods' overruns, hints and face-offs mean in a NETHL game."""

from rinkside_core.books.book import RodRules
from rinkside_core.books.nethl.state import NethlGame
from rinkside_core.books.nethl.stoppages import JUMPED_GO_S
from rinkside_core.calls import Answer, Overrun
from rinkside_core.events import FaceOffSeen, Hint
from rinkside_core.game import of


def timed(game: NethlGame, since_t: float, certain: bool) -> bool:
    """Whether the puck has been in play all the time since then (7.2).

    A referee who times it has seen the face-off, whether or not it got a Go.
    """
    in_play = game.running if certain else game.in_play() and game.face_off is None
    return in_play and max(game.go_t or 0, game.goal_t or 0) <= since_t


def matters(game: NethlGame, seen: Hint | FaceOffSeen) -> bool:
    if isinstance(seen, FaceOffSeen):
        return game.awaits_face_off()
    if seen.reason == "goaler_reversed":
        return game.in_play() and game.face_off is None
    return game.awaits_face_off() or game.since(game.go_t) < JUMPED_GO_S


def accept_label(game: NethlGame, call: Answer) -> str:
    """An overrun's says what it will lead to (7.3)."""
    if isinstance(call, Overrun):
        return "Call delay" if of(game.overruns, call.by) else "Warn"
    return "Call it"


ROD_RULES = RodRules(
    timed=timed,
    matters=matters,
    accept_label=accept_label,
    in_play=NethlGame.in_play,
    goal_t=lambda game: game.goal_t,
    overruns=lambda game: game.overruns,
)
