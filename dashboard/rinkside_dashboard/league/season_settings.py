"""A season's settings, the defaults behind them, and closing it."""

import streamlit as st
from msgspec.structs import asdict

from rinkside_core.books.names import Rules
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import BOOKS
from rinkside_core.league.model import Season, Settings
from rinkside_core.plurals import counted_as
from rinkside_dashboard.league.acts import submit
from rinkside_dashboard.league.office import Office, explained, literal
from rinkside_ingest.league import upkeep
from rinkside_ingest.league.results import fixtures


def show(office: Office, season: Season) -> None:
    unlocked = office.unlocked()
    _settings(office, season, unlocked and not season.closed)
    if silences := SEASON_RULES[season.rules].silences:
        st.subheader("Where the rule book is silent", anchor=False)
        st.markdown(silences)
    if unlocked:
        (_reopen if season.closed else _close)(office, season)


def _offered(rules: Rules) -> list[str]:
    dates = ["dates", "dates_needed"] if SEASON_RULES[rules].format == "nights" else []
    return ["win", "tie", "loss", *dates] + ["binding_overruns"] * bool(BOOKS[rules].rods)


def _settings(office: Office, season: Season, editable: bool) -> None:
    now, defaults = asdict(season.settings), asdict(SEASON_RULES[season.rules].settings)
    fields, key = _offered(season.rules), f"set-{hash(season)}"

    def save() -> str:
        typed = {field: st.session_state[f"{key}-{field}"] for field in fields}
        with office.league.changing(season):
            upkeep.change_settings(office.league, season, Settings(**now | typed))
            if (name := st.session_state[f"{key}-name"]) != season.name:
                name = upkeep.rename_season(office.league, season, name)
        st.session_state["season"] = st.query_params["season"] = name
        return "Saved. Other seasons keep their own settings."

    with st.form(key, width=500):
        st.text_input("Name", season.name, key=f"{key}-name", disabled=not editable)
        for field in fields:
            label, own = upkeep.SETTINGS[field], f"{key}-{field}"
            if isinstance(now[field], bool):
                st.toggle(f"{label} (default: off)", now[field], own, disabled=not editable)
            else:
                label = f"{label} (default: {defaults[field]})"
                st.number_input(label, 0, 366, now[field], key=own, disabled=not editable)
        if editable:
            submit("Save the settings", "settings", save)
        else:
            st.form_submit_button("Save the settings", disabled=True)


def _close(office: Office, season: Season) -> None:
    st.subheader("Close the season", anchor=False)
    st.caption("A closed season refuses every result, import and correction until it is reopened.")
    if waiting := len(fixtures(office.league, season)):
        st.warning(f"Still without a result: {counted_as(waiting, 'game')}.")
    if st.button("Close the season"):
        upkeep.close_season(office.league, season)
        st.rerun()
    if upkeep.is_empty(office.league, season):
        with st.popover("Started by mistake?"):
            st.caption("It has no results. Its dates, check-ins and settings go with it.")
            if st.button("Remove the season"):
                upkeep.remove_season(office.league, season)
                st.rerun()


def _reopen(office: Office, season: Season) -> None:
    with st.form("reopen", clear_on_submit=True, width=500), explained():
        typed = st.text_input(f"To reopen the season, type its name: {literal(season.name)}")
        if st.form_submit_button("Reopen the season"):
            upkeep.reopen_season(office.league, season, typed)
            st.rerun()
