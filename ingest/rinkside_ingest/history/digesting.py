"""One game's entries, folded and summed up into its digest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import AnyGame
from rinkside_core.calls import SIDES
from rinkside_core.events import Fault, Goal, LevelCheck
from rinkside_core.fold import fold, unconfirmed
from rinkside_core.game import Game
from rinkside_core.messages import Entry
from rinkside_core.rink import ENDS, FIGURES
from rinkside_core.stats.digest import (
    DETECTORS,
    FATES,
    FAULTS,
    GAME,
    GOAL,
    PENALTIES,
    PLACES,
    RULES,
    Digest,
    Records,
)
from rinkside_core.words import phase
from rinkside_ingest.games import calls_of
from rinkside_ingest.history.fates import fates
from rinkside_ingest.summaries import GameSummary, game_summary

UNSENSED = ("tilt_deg", "tilt_error_deg", "possession_s")
ROD_WORK = ("sensed_s", "active_s", "slide_m", "turns")
BYTE = 255


class TableGame(NamedTuple):
    """A game at a table, as it now stands."""

    game: AnyGame
    # The entries that hold a call, in the table's order.
    log: list[Entry]
    entries: Sequence[Entry]

    @property
    def unconfirmed(self) -> bool:
        return unconfirmed(self.game, calls_of(self.log))

    @property
    def phase(self) -> str:
        return "No call made" if self.unconfirmed else phase(self.game)


def table_game(entries: Sequence[Entry]) -> TableGame | None:
    """None until it is opened. `entries` are as `Archive.whole_game` gives them."""
    log = [entry for entry in entries if entry.stamp.call]
    game = fold(calls_of(log))
    return TableGame(game, log, entries) if game else None


def digest(found: TableGame) -> Digest:
    game, opened, record = found.game, found.log[0].stamp, _blank()
    for field, value in (_outcome(found) | _counts(found) | _level(found.entries)).items():
        record[field] = value
    _add_rods(record, game_summary(found.entries))
    goals = np.array(list(_goals(found)), GOAL)
    return Digest(opened.table, game.home, game.away, found.phase, record, goals)


def no_game() -> Digest:
    """For one whose opening has not arrived, or was undone. It matches no book and no score."""
    record = _blank()
    record["rules"] = record["scored"] = -1
    return Digest("", "", "", "", record, np.zeros(0, GOAL))


def elapsed_s(game: Game, period: int, clock_s: float) -> float:
    return period * game.period_s - clock_s


def _blank() -> Records:
    record = np.zeros((), GAME)
    for field in (*UNSENSED, *ROD_WORK):
        record[field] = np.nan
    return record


def _outcome(found: TableGame) -> dict[str, Any]:
    game, opened = found.game, found.log[0].stamp
    return {
        "rules": RULES.index(game.rules),
        "opened_ns": opened.wall_ns,
        "simulated": any(entry.stamp.source in ("simulator", "replay") for entry in found.log),
        "finished": game.result is not None and not found.unconfirmed,
        "forfeit": game.result == "forfeit",
        "period_s": game.period_s,
        "played_s": elapsed_s(game, game.period, game.clock_s),
        "scored": [sum(goal.by == side for goal in game.goals) for side in SIDES],
        "score": game.score,
    }


def _counts(found: TableGame) -> dict[str, Any]:
    against = Counter(SEASON_RULES[found.game.rules].called(found.game, calls_of(found.log)))
    judged = Counter(fates(found.game, found.log, found.entries))
    faults = Counter(e.event.reason for e in found.entries if isinstance(e.event, Fault))
    return {
        "penalties": [[min(against[side, kind], BYTE) for kind in PENALTIES] for side in SIDES],
        "calls": [[min(judged[each, fate], BYTE) for fate in FATES] for each in DETECTORS],
        "faults": [min(faults[reason], BYTE) for reason in FAULTS],
    }


def _level(entries: Sequence[Entry]) -> dict[str, Any]:
    checks = [entry.event for entry in entries if isinstance(entry.event, LevelCheck)]
    fields: dict[str, Any] = {"shifted": any(check.reason == "shift" for check in checks)}
    if tilt := next((check.reading.tilt for check in checks if check.reason == "game"), None):
        fields |= {"tilt_deg": (tilt.length_deg, tilt.width_deg), "tilt_error_deg": tilt.error_deg}
    return fields


def _add_rods(record: Records, summary: GameSummary) -> None:
    for side, seconds in summary.possession_s.items():
        record["possession_s"][SIDES.index(side)] = seconds
    for (side, figure), work in summary.rods.items():
        at = SIDES.index(side), FIGURES.index(figure)
        for field in ROD_WORK:
            record[field][at] = getattr(work, field)
        if work.places_s and len(work.places_s) == PLACES and (most_s := max(work.places_s)):
            record["places"][at] = [round(BYTE * seconds / most_s) for seconds in work.places_s]


def _goals(found: TableGame) -> Iterator[tuple[Any, ...]]:
    game, awarded = found.game, SEASON_RULES[found.game.rules].penalty_goals(found.game)
    speeds = {
        entry.stamp.call.id: entry.event.speed_mps
        for entry in found.log
        if entry.stamp.call and isinstance(entry.event, Goal)
    }
    retold = game.retold()
    for goal, penalty in zip(game.goals, awarded, strict=True):
        at_s = elapsed_s(game, goal.period, goal.clock_s)
        side, end = SIDES.index(goal.by), ENDS.index(goal.end)
        yield side, end, goal.period, at_s, speeds.get(retold.get(goal.id, goal.id)), penalty
