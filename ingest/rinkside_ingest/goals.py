"""Goals as they now stand, derived from the archive for InfluxDB and the dashboard alike."""

from collections.abc import Iterable
from typing import NamedTuple

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import Call
from rinkside_core.calls import Side, Undo
from rinkside_core.events import Called, Goal
from rinkside_core.fold import fold
from rinkside_core.game import Game
from rinkside_core.messages import Entry, Stamp
from rinkside_core.table import End
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import calls_of, game_of


class GoalRecord(NamedTuple):
    stamp: Stamp
    end: End
    speed_mps: float | None
    voided: bool = False
    by: Side | None = None
    period: int | None = None
    clock_s: float | None = None
    game: Game | None = None
    # The referee's account of a sensed goal, whose own record says whether it counts.
    retelling: bool = False

    @property
    def scorer(self) -> str | None:
        """As the table has it."""
        return self.game.name(self.by) if self.game and self.by else None


def goals_touched(archive: Archive, entries: Iterable[Entry]) -> list[GoalRecord]:
    """The free-play goals among these entries, and every goal of each game that they call in."""
    goals, games = list[GoalRecord](), dict[str, None]()
    for entry in entries:
        if entry.stamp.call and entry.stamp.game:
            games[entry.stamp.game] = None
        elif isinstance(entry.event, Goal):
            goals.append(GoalRecord(entry.stamp, entry.event.end, entry.event.speed_mps))
    return goals + [goal for game in games for goal in _goals_of(*archive.calls(game))]


def _goals_of(entries: list[Entry], aside: list[Entry]) -> Iterable[GoalRecord]:
    game = game_of(entries)
    counted, retold = (game.goals_by_puck(), game.retold()) if game else ({}, {})
    nets = _nets_ever_counted(game, calls_of(entries)) if game else {}
    for entry in (*entries, *aside):
        stamp, event = entry.stamp, entry.event
        if not (stamp.call and isinstance(event, Goal | Called)):
            continue
        if end := event.end or nets.get(stamp.call.id):
            speed_mps = event.speed_mps if isinstance(event, Goal) else None
            if goal := counted.get(stamp.call.id):
                yield GoalRecord(
                    stamp, end, speed_mps, False, goal.by, goal.period, goal.clock_s, game
                )
            else:
                told = stamp.call.id in retold
                yield GoalRecord(stamp, end, speed_mps, True, game=game, retelling=told)


def _nets_ever_counted(game: Game, log: list[Call]) -> dict[str | None, End]:
    """A call that names no net may score only once an earlier one is undone, and then stop again.

    Its point must be written, and voided, as any other goal's is.
    """
    retraction = SEASON_RULES[game.rules].retraction
    changes = [n for n, call in enumerate(log) if type(call) is Undo or retraction(call)]
    states = (game, *(fold(log[:n]) for n in reversed(changes)))
    return {
        puck: goal.end for each in states if each for puck, goal in each.goals_by_puck().items()
    }
