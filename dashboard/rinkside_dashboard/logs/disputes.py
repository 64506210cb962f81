"""Every puck at a net, with what the beams made of it and what came of that."""

from collections.abc import Iterable
from typing import NamedTuple

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Dismiss
from rinkside_core.events import BeamEdge, Called, NoGoal, Review, Verdict
from rinkside_core.game import Game
from rinkside_core.messages import Entry
from rinkside_core.words import clock
from rinkside_dashboard.logs.rows import entry_words, when
from rinkside_ingest.games import answers, game_of
from rinkside_ingest.history import History
from rinkside_ingest.history.outcomes import Outcome, outcome_of

KINDS = ("goal", "no_goal", "review")


class Dispute(NamedTuple):
    verdict: str
    outcome: str
    # The game as it now stands.
    game: str | None
    evidence: tuple[BeamEdge, ...]


def choices(entries: Iterable[Entry]) -> dict[str, Entry]:
    """By a name for a page's address. A goal given on review is found under its review."""
    return {
        f"{entry.stamp.table}.{entry.stamp.journal}.{entry.stamp.seq}": entry
        for entry in entries
        if not (isinstance(entry.event, Called) and getattr(entry.stamp.call, "review", None))
    }


def label(entry: Entry) -> str:
    return f"{when(entry.stamp, seconds=True).text} · {kind_of(entry)} · {entry.stamp.table}"


def is_at_net(entry: Entry) -> bool:
    event = entry.event
    return isinstance(event, Verdict) or (isinstance(event, Called) and event.end is not None)


def dispute(history: History, entry: Entry) -> Dispute:
    evidence = entry.event.evidence if isinstance(entry.event, Verdict) else ()
    words = f"{entry_words(entry)}."
    if not (game_id := entry.stamp.game):
        return Dispute(words, "Free play: it counts in no game.", None, evidence)
    game = game_of(log := history.archive.of_game(game_id))
    now = outcome_of(history, game_id, game) if game else None
    said = _outcome(entry, log, game, now)
    return Dispute(words, said, now.scoreline if now else None, evidence)


def kind_of(entry: Entry) -> str:
    names = {NoGoal: "no goal", Review: "review", Called: "referee's goal"}
    return f"{names.get(type(entry.event), 'goal')}, {getattr(entry.event, 'end', '')}"


def _outcome(entry: Entry, log: list[Entry], game: Game | None, now: Outcome | None) -> str:
    if entry.stamp.call:
        return _fate(entry.stamp.call, game, now)
    if not isinstance(entry.event, Review):
        return "It changed no score."
    answer = answers(log).get(str(entry.event.t_ns))
    if answer is None:
        return "The referee did not answer this review. A goal entered by hand is listed apart."
    if isinstance(answer, Dismiss):
        return "The referee said no goal."
    return f"The referee gave the goal. {_fate(answer, game, now)}"


def _fate(call: Call, game: Game | None, now: Outcome | None) -> str:
    if not (game and now):
        return "Its game has not reached the hub yet. Check that the table is running."
    for puck, goal in game.goals_by_puck().items():
        if call.id in (puck, goal.id):
            at = f"period {goal.period}, {clock(goal.clock_s)} left"
            if now.set_aside:
                return f"The table counted it: {at}. That count no longer stands: {now.set_aside}."
            return f"It counts for {now.name(goal.by)}: {at}."
    why = [each.why for each in game.refused if each.call.get("id") == call.id]
    return " ".join(["It does not count.", *why]) if why else "It was taken back, or never counted."
