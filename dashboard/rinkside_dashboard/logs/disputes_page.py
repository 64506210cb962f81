"""A disputed goal's beams on a timeline."""

from datetime import date, datetime, time

import streamlit as st

from rinkside_core.messages import Entry
from rinkside_core.units import SECOND
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.logs.disputes import KINDS, choices, dispute, label
from rinkside_dashboard.logs.evidence import dress, show_dispute
from rinkside_dashboard.logs.table_choice import choose_table
from rinkside_dashboard.stats import kit
from rinkside_ingest.archive import Archive

LISTED = 1000
FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2200, 1, 1)


def show(office: Office) -> None:
    archive = office.archive
    dress()
    kit.title("Disputes", note="What the beams saw of each goal, no-goal and review.")
    with kit.filters():
        table = choose_table(archive)
        day = st.date_input(
            "Up to", None, FIRST_DAY, LAST_DAY, "day", width=160, bind="query-params"
        )
    before_ns = round(datetime.combine(day, time.max).timestamp() * SECOND) if day else None
    if pucks := choices(archive.latest(KINDS, LISTED, table, before_ns)):
        _chosen(archive, pucks)
    elif day or table:
        kit.empty("Nothing was called there by then.", "Choose a later day, or another table.")
    else:
        kit.empty(
            "Nothing to dispute yet.", "Shoot at a net that has beams, then reload this page."
        )


@kit.together()
def _chosen(archive: Archive, pucks: dict[str, Entry]) -> None:
    labels = {name: label(entry) for name, entry in pucks.items()}
    entry = pucks[kit.choose("Goal, no-goal or review", "puck", labels, wide=True)]
    show_dispute(dispute(archive, entry))
    if entry.stamp.game:
        kit.links(kit.game_link("The whole game", game=entry.stamp.game))
