"""The pages' tables and figures, as plain data."""

from datetime import datetime
from statistics import median
from typing import Any, NamedTuple

from rinkside_core.calls import GoalCall
from rinkside_core.events import Called
from rinkside_core.messages import Stamp
from rinkside_core.units import SECOND
from rinkside_core.words import clock, told
from rinkside_dashboard.board import Heard
from rinkside_dashboard.card import warnings
from rinkside_ingest.archive import Archive
from rinkside_ingest.goals import GoalRecord, goals_touched

Row = dict[str, Any]
_SOURCES = {"sensor": "beams", "referee": "referee", "replay": "replay", "simulator": "simulated"}


class GoalFigures(NamedTuple):
    goals: int
    undone: int
    speeds_mps: list[float]

    @property
    def median_mps(self) -> float | None:
        return median(self.speeds_mps) if self.speeds_mps else None


def latest_goals(archive: Archive, limit: int, table: str | None) -> list[GoalRecord]:
    goals = goals_touched(archive, archive.latest(("goal",), limit, table))
    return sorted(goals, key=lambda goal: -goal.stamp.wall_ns)[:limit]


def goal_figures(goals: list[GoalRecord]) -> GoalFigures:
    counted = [goal for goal in goals if not goal.voided]
    speeds = [goal.speed_mps for goal in counted if goal.speed_mps is not None]
    return GoalFigures(len(counted), len(goals) - len(counted), speeds)


def goal_rows(goals: list[GoalRecord]) -> list[Row]:
    return [
        {
            "When": _when(goal.stamp, "%Y-%m-%d %H:%M:%S"),
            "Table": goal.stamp.table,
            "Scorer": goal.scorer or ("(undone)" if goal.voided else "(free play)"),
            "Period": goal.period,
            "Clock": None if goal.clock_s is None else clock(goal.clock_s),
            "Net": goal.end,
            "Speed (m/s)": goal.speed_mps,
            "From": _SOURCES[goal.stamp.source],
        }
        for goal in goals
    ]


def event_rows(archive: Archive, limit: int) -> list[Row]:
    rows = []
    for entry in archive.latest(("goal", "no_goal", "review", "fault"), limit):
        stamp, what = entry.stamp, told(entry.event)
        if isinstance(entry.event, Called) and isinstance(stamp.call, GoalCall):
            what = f"Goal in the {stamp.call.end} net, entered by the referee"
        rows.append({"When": _when(stamp, "%H:%M:%S"), "Table": stamp.table, "What": what})
    return rows


def health_rows(tables: list[Heard]) -> list[Row]:
    return [
        {
            "Table": heard.live.table,
            "State": _state(heard),
            "Beams": heard.live.health.beams,
            "Edges": heard.live.health.edges,
            "Lost": heard.live.health.lost,
            "Glitches": heard.live.health.glitches + heard.live.health.repeats,
        }
        for heard in tables
    ]


def _state(heard: Heard) -> str:
    if heard.silent:
        return f"Silent for {clock(heard.age_s)}"
    return " · ".join(warnings(heard.live)) or "Fine"


def _when(stamp: Stamp, form: str) -> str:
    return datetime.fromtimestamp(stamp.wall_ns / SECOND).strftime(form)
