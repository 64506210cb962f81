"""The Tables page: is each table fair, do its sensors work, and do referees believe them?"""

import streamlit as st

from rinkside_core.books.names import NAMES
from rinkside_core.books.shelf import BOOKS
from rinkside_core.stats.details import Details
from rinkside_core.stats.sensors import kept_apart, opened_among
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import kit, table_fairness, table_logs, table_sensors
from rinkside_dashboard.stats.backlog import note_backlog
from rinkside_ingest.history import History

VIEWS = {
    "fairness": "Fair?",
    "sensors": "Sensors",
    "calls": "Calls",
    "overruns": "Overruns",
    "level": "Level",
}
LOGS = {"overruns": table_logs.overruns, "level": table_logs.level_checks}
REFRESH_S = 5


def show(office: Office) -> None:
    history = office.history
    kit.title("Tables", "Equipment", "Is each table fair, and can its sensors be trusted?")
    view = kit.switch("View", "view", _views(office))
    with kit.filters():
        scope = None if view in LOGS else _scope(office)
        tables = {"": "All tables"} | {table: table for table in office.archive.tables()}
        table = kit.choose("Table", "table", tables) or None
    if not scope:
        st.fragment(LOGS[view], run_every=REFRESH_S)(history, table)
    else:
        _figures(history, view, scope, table)


def _views(office: Office) -> dict[str, str]:
    """A book with no rods has no overruns. Their address still works, as they need no season."""
    query = st.query_params
    season = kit.likely_season(office, query)
    rules = season.rules if season else query.get("rules")
    rodless = any(name == rules and not book.rods for name, book in BOOKS.items())
    hidden = "overruns" if rodless and query.get("view") != "overruns" else None
    return {view: label for view, label in VIEWS.items() if view != hidden}


@kit.together()
def _figures(history: History, view: str, scope: kit.Scope, table: str | None) -> None:
    note_backlog(history)
    if view == "fairness":
        table_fairness.show(history, scope, table)
    elif view == "calls":
        table_sensors.calls(_every_game(history, scope), scope, table)
    else:
        table_sensors.health(_every_game(history, scope), scope, table)
        table_logs.faults(history, table)


def _scope(office: Office) -> kit.Scope:
    """Tables are tried out before there is a season to give the rule book."""
    if office.history.seasons():
        return kit.scope(office)
    return kit.Scope(kit.switch("Rule book", "rules", NAMES))


def _every_game(history: History, scope: kit.Scope) -> Details:
    """Practice, struck and corrected games too, as that is where a detector's mistakes are."""
    every = history.digests.every(scope.rules)
    if scope.season:
        opened = history.details(history.games(scope.rules, scope.season))["opened_ns"]
        every = opened_among(every, opened)
    return kept_apart(every, history.simulated(scope.season))
