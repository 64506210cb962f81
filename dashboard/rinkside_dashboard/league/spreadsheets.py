"""The Spreadsheets and printing page."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from rinkside_core.league.model import Season
from rinkside_dashboard.league import acts
from rinkside_dashboard.league.documents import season_page
from rinkside_dashboard.league.import_form import import_form
from rinkside_dashboard.league.office import Office, literal
from rinkside_ingest.league.seasons import record_of
from rinkside_ingest.league.sheets.cells import folded
from rinkside_ingest.league.sheets.export import as_csv, as_workbook
from rinkside_ingest.league.sheets.imports import take_back
from rinkside_ingest.league.sheets.ledger import imports
from rinkside_ingest.league.store import League


def show(office: Office) -> None:
    st.title("Spreadsheets and printing", anchor=False)
    season = office.choose_season()
    importing, exporting, printing = st.tabs(["Import", "Export", "Print"])
    with importing:
        if not season:
            st.info("No season yet. Import a list of games or a final table, and it makes one.")
        if office.unlocked():
            import_form(office.league, season)
            if season and not season.closed:
                _earlier(office.league, season)
    for tab, fill in ((exporting, _downloads), (printing, _prints)):
        with tab:
            if season:
                fill(office.league, season)
            else:
                st.info("No season yet. Import one, or start one on the Season page.")


def _earlier(league: League, season: Season) -> None:
    if not (done := {each.number: each for each in reversed(imports(league, season))}):
        return

    def undo() -> str:
        return f"Took back {take_back(league, season, number).file}."

    with st.expander("Take back an import"):
        labels = {n: f"{n}. {each.file}: {each.words}" for n, each in done.items()}
        number = st.selectbox("Import", labels, format_func=labels.__getitem__)
        st.caption(literal(f"Removes all that it added to {season.name}, corrected or not."))
        acts.button("Take it back", "take-back", undo)


def _downloads(league: League, season: Season) -> None:
    stem, record = folded(season.name).replace(" ", "-") or "season", partial(record_of, league)
    for label, file, make, words in (
        ("Results as CSV", f"{stem}.csv", lambda: as_csv(record(season)), "Import reads it back."),
        (
            "Everything as a workbook",
            f"{stem}.xlsx",
            lambda: as_workbook(record(season)),
            "Results, attendance, standings, players and dates.",
        ),
        (
            "A page for your website",
            "index.html",
            lambda: season_page(league, season),
            "Standings, brackets and results, in one file.",
        ),
    ):
        st.download_button(label, make, file, on_click="ignore", width=300)
        st.caption(words)


def _prints(league: League, season: Season) -> None:
    def link(label: str, page: str, **more: str) -> None:
        st.link_button(
            label, f"/print/{page}?{urlencode({'season': season.name} | more)}", width=300
        )

    st.caption("Each opens a page. Print it, or save it as PDF, from your browser's menu.")
    link("Standings", "standings")
    link("Schedule", "schedule")
    link("Score sheets for the next games", "sheets")
    link("Blank score sheets", "sheets", blank="1")
    query = "SELECT DISTINCT date FROM results WHERE season = ? AND NOT struck ORDER BY 1 DESC"
    if dates := [date or "" for (date,) in league.read(query, season.id)]:
        date = st.selectbox("Games of", dates, format_func=lambda day: day or "no date", width=300)
        link("Filled score sheets", "sheets", date=date)
