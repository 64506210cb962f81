"""What the table's three buttons mean. With them, a game needs no network."""

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Go, GoalCall, Open, Pause, PenaltyResult, Undo
from rinkside_core.messages import Live
from rinkside_core.table import End
from rinkside_core.units import LONG_AGO, SECOND
from rinkside_edge.panel import ButtonName

DOUBLE_PRESS_NS = SECOND
# The buttons show no review, so a later press is about some other puck.
SAME_PUCK_NS = 5 * SECOND
# After this a finished game's players have left, and a press is somebody's elbow.
AFTER_GAME_NS = 120 * SECOND


class Presses:
    def __init__(self) -> None:
        self._last: tuple[ButtonName, bool] | None = None
        self._last_ns = self._playing_ns = LONG_AGO

    def follow(self, live: Live) -> None:
        if live.game and not live.game.result:
            self._playing_ns = live.now_ns

    def calls(self, button: ButtonName, held: bool, live: Live) -> list[Call]:
        game = live.game
        if button == "go":
            self._last = None
            if held:
                return [Pause()]
            return [Go()] if game and not game.result else [Open(rules=live.rules), Go()]
        double = self._last == (button, held) and live.now_ns < self._last_ns + DOUBLE_PRESS_NS
        self._last, self._last_ns = (button, held), live.now_ns
        if game and game.result and live.now_ns > self._playing_ns + AFTER_GAME_NS:
            return []
        if held:
            return [Undo(of=live.last_call.id)] if live.last_call and live.last_call.id else []
        return [] if double else [_in_net(button, live)]


def _in_net(end: End, live: Live) -> Call:
    if live.game and live.game.penalty_shot:
        return PenaltyResult(scored=live.game.scorer_in(end) == live.game.penalty_shot)
    reviews = [
        name
        for name, review in live.reviews.items()
        if review.end == end and 0 <= live.now_ns - review.t_ns < SAME_PUCK_NS
    ]
    return GoalCall(end=end, review=reviews[-1] if reviews else None)
