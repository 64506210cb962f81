"""The round's clock, as the tournament's page starts and shows it."""

from functools import lru_cache, partial

import streamlit as st

from rinkside_core.errors import UserError
from rinkside_dashboard.league.acts import button, show_refusal
from rinkside_dashboard.league.hall_clock import (
    clock_name,
    read_clock,
    round_minutes,
    set_clock,
    sudden_death_length,
)
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.league.round_start import (
    late_tables,
    start_sitting,
    start_sudden_death,
)
from rinkside_ingest.league.tournament import Day, day_of

FOLLOW_S, CLOCK_PX = 2, 170


def follow(office: Office, day: Day) -> None:
    """Draw the page again when a table or another phone has changed something."""
    shown = _state(office, day)
    latest = lru_cache(1)(lambda _edition: day_of(office.league, day.record.season))

    @st.fragment(run_every=FOLLOW_S)
    def watch() -> None:
        if _state(office, latest(office.league.edition())) != shown:
            st.rerun()

    watch()


def show(office: Office, day: Day, sitting: int, may_edit: bool) -> None:
    clock, place = read_clock(office.league), f"start-{sitting}"
    where = (office, day.record.season, sitting)

    def start() -> None:
        if trouble := start_sitting(*where):
            raise UserError(" ".join(trouble))

    if not (clock and clock.sitting == clock_name(day, sitting)):
        if may_edit:
            button(
                f"Start the {round_minutes(day)}", place, start, sitting == day.waiting[0].sitting
            )
        return
    st.iframe("/clock", height=CLOCK_PX)
    st.caption("For the wall, with the horn: [the big clock](/clock).")
    if not may_edit:
        return
    show_refusal(place)
    with st.container(horizontal=True):
        if clock.over and day.sitting(sitting)[0].fixture.stage != "league":
            label = f"Start {sudden_death_length(day)} of sudden death"
            button(label, "sudden", partial(start_sudden_death, *where))
        elif not (clock.running or clock.over):
            resume = partial(start_sudden_death, *where) if clock.sudden_death else start
            button("Carry on after the power cut", place, resume, primary=True)
        elif late := _late(office, day):
            button(f"Bring in the tables that are not running ({late})", place, start)
        with st.popover("False start?"):
            cited = day.rules.cited("round_clock")
            st.caption(f"This clears the big clock. Nothing stops a console's{cited}.")
            button("Clear the clock", "clear", partial(set_clock, office.league, None))


def _late(office: Office, day: Day) -> int:
    clock = read_clock(office.league)
    if not clock or not clock.running or clock.sudden_death:
        return 0
    timed = [m for m in day.waiting if clock_name(day, m.sitting or 0) == clock.sitting]
    return len(late_tables(office, day, timed))


def _state(office: Office, day: Day) -> object:
    clock = read_clock(office.league)
    tables = _late(office, day), office.board.lineup.unconfirmed
    return day.plan, day.matches, clock and (clock.sitting, clock.running), tables
