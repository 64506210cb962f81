"""A NETHL game played in the referee's verbs, through the real fold. Home is A, away is B."""

from functools import partial

import msgspec

from rinkside_core.books.nethl import BOOK, NethlGame
from rinkside_core.books.shelf import Call
from rinkside_core.calls import Open
from rinkside_core.fold import fold
from rinkside_core.game import other

A, B = "home", "away"


class Rink:
    """A state's field reads as itself; any other name makes that call: `game.jump(A)`."""

    def __init__(self, **settings):
        self.now, self.log = 0.0, [Open(**{"home": "A", "away": "B", **settings})]

    @property
    def state(self):
        return fold(self.log, self.now)

    def __getattr__(self, name):
        if name in NethlGame.__struct_fields__:
            return getattr(self.state, name)
        return partial(self.call, name)

    def call(self, tag, by=None, **fields):
        given = {"call": tag, "t": self.now, "id": f"c{len(self.log)}", **fields}
        self.log.append(msgspec.convert(given | ({"by": by} if by else {}), Call))
        return self

    def tap(self, call):
        return self.call(call.__struct_config__.tag, **msgspec.to_builtins(call))

    def wait(self, seconds):
        self.now = round(self.now + seconds, 6)
        return self

    def at(self, time_left):
        minutes, seconds = time_left.split(":")
        assert self.running
        return self.wait(self.clock_s - int(minutes) * 60 - float(seconds))

    def horn(self):
        return self.at("0:00")

    def next_period(self):
        return self.horn().wait(20).go()

    def scores(self, side, goals=1):
        for _ in range(goals):
            self.wait(1).goal(end=self.state.defended_by(other(side)))
        return self

    def senses(self, end):
        call = BOOK.sensed(self.state, end)
        return self.tap(call) if call else self

    @property
    def written(self):
        letters = {A: "A", B: "B"}
        return " | ".join(
            " ".join(("P" if mark.kind == "P" else "") + letters[mark.by] for mark in period)
            for period in self.sheet
        ).strip()

    @property
    def refusals(self):
        return [each.why for each in self.refused]


def nethl_game(**settings):
    return Rink(**settings)
