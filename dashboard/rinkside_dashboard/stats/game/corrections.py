"""Every second thought about a game: the referee's, and the league's."""

from collections.abc import Iterator

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.calls import Correct, Undo
from rinkside_core.league.model import Result
from rinkside_core.words import clock
from rinkside_dashboard.logs.rows import when
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game.calls import calls_made
from rinkside_ingest.history import History
from rinkside_ingest.history.digesting import TableGame
from rinkside_ingest.history.one_game import OneGame, amendments
from rinkside_ingest.league.paper import told


def show(history: History, found: OneGame) -> None:
    rows = correction_rows(history, found)
    if rows:
        kit.section("Corrections")
        kit.table(rows, "corrections", wide_only=["When"])


def correction_rows(history: History, found: OneGame) -> list[kit.Row]:
    rows = list(_by_referee(found.table)) if found.table else []
    return rows + [{"By": "league", "What": what, "When": None} for what in _league(history, found)]


def _by_referee(table: TableGame) -> Iterator[kit.Row]:
    corrections, rules = iter(table.game.corrections), SEASON_RULES[table.game.rules]
    for made in calls_made(table):
        if isinstance(made.call, Undo | Correct) or rules.retraction(made.call):
            logged, words = made.logged, made.logged.words
            if not isinstance(made.call, Correct):
                words += f", period {logged.period}, {clock(logged.clock_s)} left"
            elif not made.since:
                words += ", from {}–{}".format(*next(corrections).was)
            words += f" ({made.since})" if made.since else ""
            yield {"By": "referee", "What": words, "When": when(made.entry.stamp)}


def _league(history: History, found: OneGame) -> Iterator[str]:
    """Less what only followed the referee's own correction."""
    if not found.listed:
        return
    followed = {(c.was, c.now) for c in found.table.game.corrections} if found.table else set()
    for was, now in amendments(history, found.listed.result):
        if (was[2:4], now[2:4]) not in followed or was[:2] != now[:2]:
            yield _amended(history, was, now)
    if found.listed.struck:
        yield "struck out"


def _amended(history: History, was: Result, now: Result) -> str:
    before, after = (told(Result(*each[:4]), history.players()) for each in (was, now))
    changes = [f"from {before} to {after}"] * (before != after)
    if was.date != now.date:
        before, after = (kit.day(each.date).text or "no date" for each in (was, now))
        changes.append(f"from {before} to {after}")
    return f"changed {', and '.join(changes)}"
