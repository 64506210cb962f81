"""A game is a log of calls. Each is one fact; `t` is seconds since the game was opened."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rinkside_core.table import End, Id, Rules

Side = Literal["home", "away"]
Name = Annotated[str, Meta(min_length=1, max_length=80)]


class _Call(Struct, frozen=True, kw_only=True, tag_field="call"):
    t: Annotated[float, Meta(ge=0, le=1e9)] = 0
    id: Id | None = None


class Open(_Call, frozen=True, tag="open"):
    """Carries the rules' version and settings, so that a change of rules rewrites no history."""

    rules: Rules = "nethl"
    rules_version: Literal[1] = 1
    home: Name = "Home"
    away: Name = "Away"
    period_s: Annotated[float, Meta(ge=1, le=3600)] = 180


class Go(_Call, frozen=True, tag="go"):
    pass


class Pause(_Call, frozen=True, tag="pause"):
    pass


class GoalCall(_Call, frozen=True, tag="goal"):
    """A puck in the net at `end`. A sensed one has the time at which it went in."""

    end: End
    sensed: bool = False


class Abandon(_Call, frozen=True, tag="abandon"):
    pass


class Undo(_Call, frozen=True, tag="undo"):
    of: Id


class Tick(_Call, frozen=True, tag="tick"):
    pass


Call = Open | Go | Pause | GoalCall | Abandon | Undo | Tick


def standing(log: Sequence[Call]) -> list[Call]:
    """The calls that count, in the order logged: each id once, less the undone and the undos."""
    once: dict[str | int, Call] = {}
    for index, call in enumerate(log):
        once.setdefault(call.id or index, call)
    undone: set[str | int] = set()
    calls: list[Call] = []
    # Backwards, so that undoing an undo brings its call back.
    for key, call in reversed(once.items()):
        if key in undone:
            continue
        if isinstance(call, Undo):
            undone.add(call.of)
        else:
            calls.append(call)
    return calls[::-1]
