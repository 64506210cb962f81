"""A game's calls as they were made, each with what became of it."""

from collections.abc import Iterator
from typing import NamedTuple

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Dismiss, GoalCall, PenaltyResult, Undo
from rinkside_core.events import FaceOffSeen, Goal, Possession
from rinkside_core.fold import fold
from rinkside_core.game import Logged, plus
from rinkside_core.messages import Entry
from rinkside_dashboard.logs.rows import SOURCES
from rinkside_ingest.games import calls_of
from rinkside_ingest.history.digesting import TableGame


class Made(NamedTuple):
    entry: Entry
    call: Call
    # As it took effect. An undo has the time of the call that it undid.
    logged: Logged
    # Nothing while it stands.
    since: str = ""
    # After it, if it is a goal that counts.
    score: tuple[int, int] | None = None

    @property
    def speed_mps(self) -> float | None:
        return self.entry.event.speed_mps if isinstance(self.entry.event, Goal) else None

    @property
    def origin(self) -> str:
        event, source = self.entry.event, self.entry.stamp.source
        if source == "sensor" and isinstance(event, Possession | FaceOffSeen):
            return event.basis if isinstance(event, Possession) else "rods"
        return SOURCES[source]


def calls_made(table: TableGame) -> list[Made]:
    return list(_calls_made(table))


def _calls_made(table: TableGame) -> Iterator[Made]:
    game, log, scores = table.game, calls_of(table.log), _scores(table)
    standing, told = {each.id: each for each in game.history}, dict[str | None, Logged]()
    retold = game.retold()
    refused = {each.call.get("id"): each.why for each in game.refused}
    for count, (entry, call) in enumerate(zip(table.log, log, strict=True), 1):
        if logged := standing.get(call.id):
            no_goal = _went_in(call) and retold.get(call.id, call.id) not in scores
            yield Made(entry, call, logged, "no goal" * no_goal, scores.get(call.id))
        elif isinstance(call, Undo) and (undone := told.get(call.of)):
            words = f"undo {undone.words}".replace("undo undo ", "redo ", 1)
            yield Made(entry, call, logged := Logged(call.id, words, undone.period, undone.clock_s))
        elif not isinstance(call, Undo | Dismiss) and (logged := _as_made(log[:count])):
            yield Made(entry, call, logged, refused.get(call.id, "undone"))
        if logged:
            told[call.id] = logged


def _as_made(log: list[Call]) -> Logged | None:
    then = fold(log)
    return next((each for each in then.history if each.id == log[-1].id), None) if then else None


def _went_in(call: Call) -> bool:
    return isinstance(call, GoalCall) or (isinstance(call, PenaltyResult) and call.scored)


def _scores(table: TableGame) -> dict[str | None, tuple[int, int]]:
    score = (0, 0)
    goals = table.game.goals_by_puck()
    return {puck: (score := plus(score, goal.by)) for puck, goal in goals.items()}
