"""The latest goals and their speeds."""

import streamlit as st

from rinkside_dashboard.league.office import Office
from rinkside_dashboard.logs.rows import goal_figures, goal_rows, latest_goals
from rinkside_dashboard.logs.table_choice import choose_table
from rinkside_dashboard.stats import kit
from rinkside_ingest.archive import Archive

GOALS = 500


def show(office: Office) -> None:
    kit.title("Goals", note="As the tables called them, in games and in free play.")
    with kit.filters():
        table = choose_table(office.archive)
    _goals(office.archive, table)


@st.fragment(run_every=5)
@kit.together()
def _goals(archive: Archive, table: str | None) -> None:
    goals = latest_goals(archive, GOALS, table)
    if not goals:
        return kit.empty("No goals yet.", "They appear here as soon as a table calls one.")
    figures = goal_figures(goals)
    kit.tiles(
        kit.Tile("Goals", figures.goals),
        kit.Tile("Taken back", figures.undone),
        kit.Tile("Fastest shot", _speed(max(figures.speeds_mps, default=None))),
        kit.Tile("Median shot", _speed(figures.median_mps)),
    )
    scope = f"The latest {GOALS} goals. " if len(goals) == GOALS else ""
    timed = len(figures.speeds_mps)
    speeds = f"Speeds are across the goal line, and rest on {timed} measured."
    kit.note(scope + (speeds if timed else "No goal was timed. That takes beams in the nets."))
    return kit.table(goal_rows(goals), "goals", wide_only=["Table", "Period", "Net", "From"])


def _speed(mps: float | None) -> str | None:
    return None if mps is None else f"{mps:.1f} m/s"
