"""A Šprtec match that tests play call by call. A is at home and wins the lot."""

import msgspec

from rinkside_core.books.sprtec import SprtecGame
from rinkside_core.books.sprtec.calls import Violation
from rinkside_core.calls import Go, GoalCall, Open, Side
from rinkside_core.fold import fold, refusal
from rinkside_core.game import other

A: Side = "home"
B: Side = "away"


class Match:
    """Reads as its game does: `match.score`, `match.out`."""

    def __init__(self, **settings):
        self.log = [Open(rules="sprtec", home="A", away="B", **settings)]
        self.t = 0.0

    @property
    def game(self) -> SprtecGame:
        return fold(self.log, self.t)

    def __getattr__(self, field):
        return getattr(self.game, field)

    @property
    def turn(self):
        """Who plays, with how many moves, and whether from the basic position."""
        game = self.game
        return game.to_move, game.moves, "restart" if game.spots else "play on"

    def at(self, left: str, third: int = 1):
        minutes, seconds = left.split(":")
        self.t = (third - 1) * 390 + 360 - 60 * int(minutes) - float(seconds)
        return self

    def wait(self, seconds: float):
        self.t += seconds
        return self

    def call(self, *calls):
        for call in calls:
            assert self.refuses(call) is None
            self.log.append(self._stamped(call))
        return self

    def refuses(self, call) -> str | None:
        return refusal(self.log, self._stamped(call))

    def net_of(self, side: Side):
        return self.game.defended_by(side)

    def goal(self, side: Side, **how):
        return self.call(GoalCall(end=self.net_of(other(side)), **how))

    def foul(self, by: Side, **more):
        return self.call(Violation(by=by, fouls=1, **more))

    def offence(self, by: Side, **more):
        return self.call(Violation(by=by, offences=1, **more))

    def _stamped(self, call):
        return msgspec.structs.replace(call, t=self.t, id=call.id or f"call-{len(self.log)}")


def started(**settings) -> Match:
    return Match(**settings).call(Go())
