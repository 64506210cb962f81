"""The Season page."""

import streamlit as st

from rinkside_core.books.names import FULL_NAMES
from rinkside_core.books.season_rules import Format
from rinkside_core.books.season_shelf import is_tournament, played_as
from rinkside_core.league.model import Result, Season
from rinkside_core.units import SECOND
from rinkside_dashboard.league import brackets, make_ups, season_dates, season_settings
from rinkside_dashboard.league.acts import fresh_key, submit
from rinkside_dashboard.league.office import Office, explained
from rinkside_dashboard.league.paper import paper_result, result_editor
from rinkside_dashboard.league.reading import Reading, reading
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.paper import told
from rinkside_ingest.league.seasons import add_season

RESULTS_A_PAGE, CHANGES = 50, 500


def show(office: Office) -> None:
    st.title("Season", anchor=False)
    if not (season := office.choose_season()):
        st.info("No season yet. Start one here, or import one under Spreadsheets.")
        _new(office)
        return
    if season.closed:
        st.info("This season is closed, so nothing in it can change. Reopen it under Settings.")
    parts = {
        "Dates": season_dates.show,
        "Results": _results,
        "Balance": make_ups.show,
        "Playoffs": brackets.show,
        "Settings": season_settings.show,
        "Changes": _changes,
        "New season": _new,
    }
    if is_tournament(season.rules):
        # Its rounds and knockout are on the tournament's page.
        del parts["Dates"], parts["Balance"], parts["Playoffs"]
    part = st.pills(
        "Part",
        parts,
        default=next(iter(parts)),
        required=True,
        key="part",
        bind="query-params",
        label_visibility="collapsed",
    )
    with explained():
        parts[part](office, season)


def new_season_form(office: Office, format: Format | None = None) -> None:
    """Call it under `office.unlocked()`. The new season becomes the chosen one."""
    kind, key = "tournament" if format == "tournament" else "season", fresh_key("new-season")
    state, books = st.session_state, played_as(format)

    def start() -> str:
        rules = state[f"{key}-rules"] if len(books) > 1 else books[0]
        season = add_season(office.league, state[f"{key}-name"], rules)
        state["season"] = season.name
        st.query_params.pop("season", None)
        if "part" in state:
            state["part"] = "Settings"
        return f"Started {season.name}."

    with st.form(key, width=500):
        st.text_input(f"Name of the {kind}", key=f"{key}-name")
        if len(books) > 1:
            st.radio("Rules", books, 0, FULL_NAMES.__getitem__, f"{key}-rules")
        submit(f"Start the {kind}", "new-season", start)


def _new(office: Office, _: Season | None = None) -> None:
    if office.unlocked():
        new_season_form(office)


def _results(office: Office, season: Season) -> None:
    read = reading(office.league, season)
    editable = not season.closed and office.unlocked()
    if not read.record.results:
        totals = "Only totals are known of this season: see Standings."
        st.info(totals if read.record.totals else "No results yet. Enter them on the Night page.")
    games = _chosen_games(read) if read.record.results else []
    if editable:
        with st.expander("Add a result"):
            paper_result(office, season)
        result_editor(office, season, games)
    else:
        people = read.record.players
        st.text("\n".join(f"{kit.dated(g.date)}  {told(g, people)}" for g in reversed(games)))


def _chosen_games(read: Reading) -> list[Result]:
    left, right = st.columns(2)
    days = sorted((day or "" for day in read.games_on), reverse=True)
    day = left.selectbox("Date", days, None, kit.dated, placeholder="Every date")
    known = sorted(read.by_id, key=read.name)
    player = right.selectbox("Player", known, None, read.name, placeholder="Everyone")
    games = [
        game
        for game in read.record.results
        if day in (None, game.date or "") and player in (None, game.home, game.away)
    ]
    pages = -(-len(games) // RESULTS_A_PAGE)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, width=200) if pages > 1 else 1
    end = len(games) - (page - 1) * RESULTS_A_PAGE
    return games[max(end - RESULTS_A_PAGE, 0) : end]


def _changes(office: Office, season: Season) -> None:
    if not (changes := office.league.changes(season, CHANGES)):
        st.info("Nothing has been changed yet. Corrections and new settings are listed here.")
        return
    st.caption(f"The latest first, up to {CHANGES}. Times are by this machine's clock.")
    st.text(
        "\n\n".join(f"{kit.moment(wall_ns // SECOND).text}  {words}" for wall_ns, words in changes)
    )
