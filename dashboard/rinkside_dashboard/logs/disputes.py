"""Every puck at a net, with what the beams made of it and what came of that."""

from collections.abc import Iterable
from typing import NamedTuple

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Dismiss
from rinkside_core.events import BeamEdge, Called, NoGoal, Review, Verdict
from rinkside_core.messages import Entry
from rinkside_core.words import clock, scoreline
from rinkside_dashboard.logs.rows import entry_words, when
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import answers, game_of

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


def dispute(archive: Archive, entry: Entry) -> Dispute:
    return dispute_in(archive.of_game(entry.stamp.game) if entry.stamp.game else [], entry)


def dispute_in(log: list[Entry], entry: Entry) -> Dispute:
    evidence = entry.event.evidence if isinstance(entry.event, Verdict) else ()
    game = game_of(log)
    outcome = _outcome(entry, log) if entry.stamp.game else "Free play: it counts in no game."
    return Dispute(f"{entry_words(entry)}.", outcome, scoreline(game) if game else None, evidence)


def kind_of(entry: Entry) -> str:
    names = {NoGoal: "no goal", Review: "review", Called: "referee's goal"}
    return f"{names.get(type(entry.event), 'goal')}, {getattr(entry.event, 'end', '')}"


def _outcome(entry: Entry, log: list[Entry]) -> str:
    if entry.stamp.call:
        return _fate(entry.stamp.call, log)
    if not isinstance(entry.event, Review):
        return "It changed no score."
    answer = answers(log).get(str(entry.event.t_ns))
    if answer is None:
        return "The referee did not answer this review. A goal entered by hand is listed apart."
    if isinstance(answer, Dismiss):
        return "The referee said no goal."
    return f"The referee gave the goal. {_fate(answer, log)}"


def _fate(call: Call, log: list[Entry]) -> str:
    if not (game := game_of(log)):
        return "Its game has not reached the hub yet. Check that the table is running."
    for goal in game.goals:
        if goal.id == call.id:
            scorer = game.name(goal.by)
            return f"It counts for {scorer}: period {goal.period}, {clock(goal.clock_s)} left."
    why = [each.why for each in game.refused if each.call.get("id") == call.id]
    return " ".join(["It does not count.", *why]) if why else "It was taken back, or never counted."
