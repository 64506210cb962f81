"""A tournament's set-up and its list of coaches."""

from collections import Counter
from datetime import date

import streamlit as st

from rinkside_core.league.groups import NAMES
from rinkside_dashboard.league.acts import button, fresh_key, submit
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.league.season_dates import EARLIEST, LATEST
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.entrants import MAX_TABLES, enter, set_up, withdraw
from rinkside_ingest.league.tournament import Day

POLICY = (
    "A late entry starts with no points and joins the next draw. Whoever withdraws keeps their"
    " results, and forfeits {} each game that is fixed for them: the round that is drawn, the"
    " rest of their group, or the knockout."
)


def set_up_form(office: Office, day: Day, may_edit: bool) -> None:
    plan, season = day.plan, day.record.season
    if not may_edit:
        st.info(f"{plan.groups or 'No'} groups, {len(plan.tables)} tables.")
        return
    lives = [heard.live for heard in office.board.tables()]
    fitting = [each.table for each in lives if each.rules == season.rules]
    key = f"{fresh_key('set-up')}-{season.id}"

    def save() -> str:
        when, groups, tables, papers = (st.session_state[f"{key}-{n}"] for n in range(4))
        set_up(office.league, season, when.isoformat(), groups, tables, papers)
        return "The set-up is saved."

    with st.form(key):
        when = plan.date or date.today()
        st.date_input("Date", when, EARLIEST, LATEST, f"{key}-0", format="YYYY-MM-DD")
        formats = range(len(NAMES) + 1)
        fixed = bool(day.matches or day.games)
        st.selectbox("Format", formats, plan.groups, _format, f"{key}-1", disabled=fixed)
        st.pills(
            "Tap each table that will use its console",
            sorted({*plan.consoles, *(each.table for each in lives)}),
            selection_mode="multi",
            default=plan.consoles if plan.tables else fitting,
            format_func=literal,
            key=f"{key}-2",
            wrap=True,
        )
        st.number_input("Paper tables", 0, MAX_TABLES, plan.papers, key=f"{key}-3")
        st.caption("With fewer tables than games, a round is played in several sittings.")
        submit("Save the set-up", "set-up", save)


def coaches(office: Office, day: Day, may_edit: bool) -> None:
    if day.plan.entrants:
        kit.table(_rows(day), day.rules.players, limit=len(day.plan.entrants))
    else:
        st.info("Nobody is entered yet.")
    st.caption(POLICY.format(day.rules.forfeit_score))
    if may_edit:
        entry_form(office, day)
        _withdrawal(office, day)


def entry_form(office: Office, day: Day) -> None:
    key = fresh_key("entry")

    def save() -> str:
        text, referees = st.session_state[f"{key}-list"], st.session_state[f"{key}-referees"]
        return f"Entered {enter(office.league, day.record.season, text, not referees)}."

    with st.form(key):
        st.text_area("One a line: name, club, family", key=f"{key}-list", height=160)
        st.caption(
            "Paste from a spreadsheet, or type. Put the best seed first. Give relatives the same"
            " family. To change someone's club or family, enter them again."
        )
        st.checkbox("They only referee", key=f"{key}-referees")
        submit("Enter them", "entry", save)


def _withdrawal(office: Office, day: Day) -> None:
    here = [each.player for each in day.plan.entrants if not each.withdrawn]
    if here and (
        player := st.selectbox("Withdraw someone", here, None, day.name, fresh_key("withdraw"))
    ):
        button("Withdraw", "withdraw", lambda: withdraw(office.league, day.record.season, player))


def _format(groups: int) -> str:
    return {0: "Swiss rounds", 1: "One group"}.get(groups, f"{groups} groups")


def _rows(day: Day) -> list[dict[str, object]]:
    duties = Counter(each.fixture.referee for each in day.matches if each.is_on)
    return [
        {
            "Name": each.name,
            "Club": day.record.players[each.player].club,
            "Family": day.record.players[each.player].family,
            "Part": "withdrew" if each.withdrawn else day.rules.player if each.plays else "referee",
            **({"Group": each.group} if day.groups else {}),
            "Refereed": duties[each.player],
        }
        for each in day.plan.entrants
    ]
