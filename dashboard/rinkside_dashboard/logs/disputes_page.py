"""A disputed goal's beams on a timeline."""

from collections.abc import Mapping
from datetime import date, datetime, time

import streamlit as st

from rinkside_core.messages import Entry
from rinkside_core.units import SECOND
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.logs.disputes import KINDS, choices, dispute, label
from rinkside_dashboard.logs.evidence import dress, show_dispute
from rinkside_dashboard.logs.table_choice import choose_table
from rinkside_dashboard.stats import kit
from rinkside_ingest.history import History

LISTED = 1000
# The entries and their labels, by their names in the address.
Listed = tuple[dict[str, Entry], dict[str, str]]
FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2200, 1, 1)


def show(office: Office) -> None:
    history = office.history
    dress()
    kit.title("Disputes", note="What the beams saw of each goal, no-goal and review.")
    with kit.filters():
        table = choose_table(office.archive)
        day = st.date_input(
            "Up to", None, FIRST_DAY, LAST_DAY, "day", width=160, bind="query-params"
        )
    before_ns = round(datetime.combine(day, time.max).timestamp() * SECOND) if day else None
    pucks, labels = _listed(history, table, before_ns)
    if pucks:
        _chosen(history, pucks, labels)
    elif day or table:
        kit.empty("Nothing was called there by then.", "Choose a later day, or another table.")
    else:
        kit.empty(
            "Nothing to dispute yet.", "Shoot at a net that has beams, then reload this page."
        )


def ahead(office: Office, query: Mapping[str, str]) -> None:
    if "day" not in query:
        _listed(office.history, query.get("table") or None, None)


def _listed(history: History, table: str | None, before_ns: int | None) -> Listed:
    def read() -> Listed:
        pucks = choices(history.archive.latest(KINDS, LISTED, table, before_ns))
        return pucks, {name: label(entry) for name, entry in pucks.items()}

    return history.cached(("disputes", table, before_ns), read)


@kit.together()
def _chosen(history: History, pucks: dict[str, Entry], labels: dict[str, str]) -> None:
    entry = pucks[kit.choose("Goal, no-goal or review", "puck", labels, wide=True)]
    show_dispute(dispute(history, entry))
    if entry.stamp.game:
        kit.links(kit.game_link("The whole game", game=entry.stamp.game))
