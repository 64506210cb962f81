"""The latest goals and their speeds."""

from collections.abc import Mapping

import streamlit as st

from rinkside_core.plurals import counted_as
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.logs.goal_rows import GoalFigures, goal_figures, goal_rows, latest_goals
from rinkside_dashboard.logs.rows import Row
from rinkside_dashboard.logs.table_choice import choose_table
from rinkside_dashboard.stats import kit
from rinkside_ingest.history import History

GOALS = 500


def show(office: Office) -> None:
    kit.title("Goals", note="In games as they now stand, and in free play.")
    with kit.filters():
        table = choose_table(office.archive)
    _goals(office.history, table)


def ahead(office: Office, query: Mapping[str, str]) -> None:
    _latest(office.history, query.get("table") or None)


def _latest(history: History, table: str | None) -> tuple[GoalFigures, list[Row]]:
    def read() -> tuple[GoalFigures, list[Row]]:
        goals = latest_goals(history, GOALS, table)
        return goal_figures(goals), goal_rows(goals)

    return history.cached(("goals", table), read)


@st.fragment(run_every=5)
@kit.together()
def _goals(history: History, table: str | None) -> None:
    figures, rows = _latest(history, table)
    if not rows:
        return kit.empty("No goals yet.", "They appear here as soon as a table calls one.")
    kit.tiles(
        kit.Tile("Goals", figures.goals),
        kit.Tile("Taken back", figures.undone),
        kit.Tile("Fastest shot", _speed(max(figures.speeds_mps, default=None))),
        kit.Tile("Median shot", _speed(figures.median_mps)),
    )
    scope = f"The latest {GOALS} goals. " if len(rows) == GOALS else ""
    if figures.set_aside:
        scope += (
            f"The figures leave out {counted_as(figures.set_aside, 'goal')} of games that were"
            " corrected, forfeited or struck out. "
        )
    timed = len(figures.speeds_mps)
    speeds = f"Speeds are across the goal line, and rest on {timed} measured."
    kit.note(scope + (speeds if timed else "No goal was timed. That takes beams in the nets."))
    wide = ["Table", "Game", "Period", "Net", "From"]
    return kit.table(rows, "goals", wide_only=wide, sortable=True)


def _speed(mps: float | None) -> str | None:
    return None if mps is None else f"{mps:.1f} m/s"
