"""The tournament's page."""

import streamlit as st

from rinkside_core.books.season_shelf import SEASON_RULES, TOURNAMENT_NAMES
from rinkside_core.league.reasons import order_of
from rinkside_core.league.standings import standings
from rinkside_dashboard.league import tournament_entry, tournament_knockout, tournament_round
from rinkside_dashboard.league.office import Office, explained
from rinkside_dashboard.league.paper import result_editor
from rinkside_dashboard.league.season import new_season_form
from rinkside_dashboard.league.standings import show_table
from rinkside_ingest.league.playoffs import due_fixtures
from rinkside_ingest.league.tournament import Day, day_of


def show(office: Office) -> None:
    st.title("Tournament", anchor=False)
    if not (season := office.choose_season("tournament")):
        st.info(f"No {TOURNAMENT_NAMES} tournament yet. The organiser starts one here.")
        if office.unlocked():
            new_season_form(office, "tournament")
        return
    parts = {
        "Round": tournament_round.show,
        "Standings": _standings,
        "Knockout": tournament_knockout.show,
        "Results": _results,
        SEASON_RULES[season.rules].players.capitalize(): tournament_entry.coaches,
        "Set-up": tournament_entry.set_up_form,
        "New": _new,
    }
    part = st.pills(
        "Part",
        parts,
        default="Round",
        required=True,
        key="view",
        bind="query-params",
        label_visibility="collapsed",
        wrap=True,
    )
    if season.closed:
        st.info("This tournament is closed. Reopen it on the Season page.")
    may_edit = office.unlocked() and not season.closed
    with explained():
        due_fixtures(office.league, season)
        parts[part](office, day_of(office.league, season), may_edit)


def _standings(_: Office, day: Day, __: bool) -> None:
    season = day.record.season
    if not (day.games or day.record.totals):
        st.info("No results yet.")
        return
    for name in day.groups:
        st.subheader(f"Group {name}", anchor=False)
        show_table(standings(day.group_record(name)), season, name)
    if not day.groups:
        show_table(standings(day.record), season)
    order = ", ".join(order_of(day.record))
    st.caption(f"Order: {order}. A bye or a forfeit is {day.rules.forfeit_score}.")


def _results(office: Office, day: Day, may_edit: bool) -> None:
    tournament_round.earlier(day)
    if may_edit and day.record.results:
        st.subheader("Correct a result", anchor=False)
        result_editor(office, day.record.season, day.record.results)


def _new(office: Office, _: Day, __: bool) -> None:
    if office.is_organiser():
        new_season_form(office, "tournament")
