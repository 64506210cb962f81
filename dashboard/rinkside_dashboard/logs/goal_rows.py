"""The latest goals as their games now stand, as plain data."""

from statistics import median
from typing import NamedTuple

from rinkside_core.words import clock
from rinkside_dashboard.logs.rows import SOURCES, Row, when
from rinkside_dashboard.stats import kit
from rinkside_ingest.goals import GoalRecord, goals_touched
from rinkside_ingest.history import History
from rinkside_ingest.history.outcomes import Outcome, outcome_of

# With no outcome in free play.
Goals = list[tuple[GoalRecord, Outcome | None]]


class GoalFigures(NamedTuple):
    goals: int
    undone: int
    set_aside: int
    speeds_mps: list[float]

    @property
    def median_mps(self) -> float | None:
        return median(self.speeds_mps) if self.speeds_mps else None


def latest_goals(history: History, limit: int, table: str | None) -> Goals:
    goals = goals_touched(history.archive, history.archive.latest(("goal",), limit, table))
    pucks = (goal for goal in goals if not goal.retelling)
    goals = sorted(pucks, key=lambda goal: -goal.stamp.wall_ns)[:limit]
    games = {goal.stamp.game or "": goal.game for goal in goals if goal.game}
    outcomes = {name: outcome_of(history, name, game) for name, game in games.items()}
    return [(goal, outcomes[goal.stamp.game or ""] if goal.game else None) for goal in goals]


def goal_figures(goals: Goals) -> GoalFigures:
    called = [(goal, outcome) for goal, outcome in goals if not goal.voided]
    counted = [goal for goal, outcome in called if not (outcome and outcome.set_aside)]
    speeds = [goal.speed_mps for goal in counted if goal.speed_mps is not None]
    return GoalFigures(len(counted), len(goals) - len(called), len(called) - len(counted), speeds)


def goal_rows(goals: Goals) -> list[Row]:
    games = {goal.stamp.game for goal, _ in goals if goal.stamp.game}
    links = {game: kit.game_link("", game=game).href for game in games}
    return [
        {
            "When": when(goal.stamp, seconds=True)._replace(
                href=links.get(goal.stamp.game or "", "")
            ),
            "Table": goal.stamp.table,
            "Scorer": _scorer(goal, outcome),
            "Game": outcome.scoreline if outcome else "",
            "Period": goal.period,
            "Clock": None if goal.clock_s is None else clock(goal.clock_s),
            "Net": goal.end,
            "Speed (m/s)": goal.speed_mps,
            "From": SOURCES[goal.stamp.source],
        }
        for goal, outcome in goals
    ]


def _scorer(goal: GoalRecord, outcome: Outcome | None) -> str:
    if not (outcome and goal.by):
        return "(taken back)" if goal.voided else "(free play)"
    return f"({outcome.set_aside})" if outcome.set_aside else outcome.name(goal.by)
