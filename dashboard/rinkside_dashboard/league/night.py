"""The Night page: start a night, see the tables, and take results."""

from datetime import date as Day
from functools import partial
from urllib.parse import quote

import streamlit as st

from rinkside_core.league.model import DateKind, Season
from rinkside_core.league.planner import MAX_TABLES, Rink
from rinkside_dashboard.league import night_claims, night_hall, night_tables
from rinkside_dashboard.league.acts import button, show_leftovers, submit
from rinkside_dashboard.league.backups import copy_button
from rinkside_dashboard.league.office import Office, explained, literal
from rinkside_dashboard.league.paper import paper_result, pick_day, result_editor
from rinkside_dashboard.league.season import new_season_form
from rinkside_dashboard.stats import kit
from rinkside_ingest.league import night as nights
from rinkside_ingest.league.night import Night, tonight
from rinkside_ingest.league.paper import told
from rinkside_ingest.league.players import players
from rinkside_ingest.league.redating import move_night
from rinkside_ingest.league.replanning import due_tonight, end_night, listed, replan, unfinished
from rinkside_ingest.league.results import results
from rinkside_ingest.league.seasons import dates, last_played

KINDS: dict[DateKind, str] = {"regular": "Regular", "make_up": "Make-up", "playoff": "Playoff"}
# A season that has not met for this long is probably last year's.
LAPSED_DAYS = 100


def show(office: Office) -> None:
    with explained():
        replan(office.league)
        edition = office.league.edition()
        if found := tonight(office.league):
            _open(office, *found)
        else:
            _closed(office)
        show_leftovers()
        _watch(office, edition)


@st.fragment(run_every=1)
def _watch(office: Office, edition: tuple[int, int]) -> None:
    """Tables and other phones change the night too."""
    if office.league.edition() != edition:
        st.rerun()


def _closed(office: Office) -> None:
    st.title("Night", anchor=False)
    season = office.choose_season("nights")
    if not office.is_organiser():
        st.info("No night is open. The organiser starts one here.")
    if not office.unlocked():
        return
    if not season:
        st.info("A night belongs to a season. Start one here, or import one under Spreadsheets.")
        new_season_form(office, "nights")
    elif season.closed:
        st.info("This season is closed. Choose another, or start one on the Season page.")
    elif office.board.lineup.season == season.id:
        _going_home(office, season)
        with st.expander("Start another night, or carry this one on"):
            _start_form(office, season)
    else:
        _start_form(office, season)
    night_claims.show(office)


def _going_home(office: Office, season: Season) -> None:
    """For as long as the wall keeps the standings."""
    st.success("The night is over.")
    copy_button(office)
    kit.links(kit.Cell("See the standings", href=f"/standings?season={quote(season.name)}"))


def _start_form(office: Office, season: Season) -> None:
    day = pick_day("Tonight's date", Day.today(), width=300)
    st.caption("Check it: a Pi with no internet may not know the date.")
    date = day.isoformat()
    if nights.had_night(office.league, season, date):
        st.warning(
            f"{kit.dated(date)} has had a night. Change the date, unless this carries that one on."
        )
    last = last_played(office.league, season)
    if last and (day - Day.fromisoformat(last)).days > LAPSED_DAYS:
        words = f"{season.name} last met on {kit.dated(last)}, and tonight would count in it."
        st.warning(literal(f"{words} For a new season, go to Organiser → Season → New season."))
    planned = dates(office.league, season).get(date, "regular")
    kind = st.pills("Kind", KINDS, default=planned, required=True, format_func=KINDS.__getitem__)
    running = night_hall.running_tables(office, season)
    people, state = players(office.league), st.session_state

    def start() -> None:
        paper = (Rink(f"paper-{n + 1}") for n in range(state["paper-tables"]))
        with office.league.changing(season):
            nights.open_night(office.league, season, date, kind or planned)
            nights.check_in(office.league, night_hall.picked("arrived"))
            nights.check_in_named(office.league, state["newcomers"])
            for rink in (*running, *paper):
                nights.open_table(office.league, rink)

    with st.form("start-night", border=False):
        if people:
            night_hall.arrivals(office, season, "Who is here?", people.keys(), "arrived")
        label = "Anybody new? One name a line" if people else "Who is here? One name a line"
        st.text_area(label, key="newcomers", height=68 if people else 240)
        names = ", ".join(rink.id for rink in running) or "none"
        st.text(f"Running tables: {names}")
        st.number_input("Tables on paper", 0, MAX_TABLES, 0 if running else 2, key="paper-tables")
        submit("Start the night", "start-night", start)


def _open(office: Office, season: Season, night: Night) -> None:
    st.subheader(literal(f"{season.name}, {kit.dated(night.date)}"), anchor=False)
    if not office.is_organiser():
        night_tables.show(office, season, night, editable=False)
        people = players(office.league)
        games = reversed(results(office.league, season, night.date))
        st.text("\n".join(told(each, people) for each in games))
        office.unlocked()
        return
    if (Day.today() - Day.fromisoformat(night.date)).days > 1:
        st.caption(f"This machine says {Day.today()}. If that night is over, end it under Night.")
    games_tab, paper, people_tab, corrections, settings = st.tabs(
        ["Tables", "Paper", "People", "Results", "Night"]
    )
    with games_tab:
        with st.container():
            night_claims.notice(office)
            if not (night.proposing or due_tonight(office.league, season, night)):
                button("End the night", "all-in", partial(end_night, office.league), primary=True)
        night_tables.show(office, season, night, editable=True)
    with paper:
        paper_result(office, season)
    with people_tab:
        night_hall.people(office, season, night)
    with corrections:
        with st.container():
            night_claims.show(office)
        result_editor(office, season, results(office.league, season, night.date))
    with settings:
        night_hall.tables(office, season, night)
        _date(office, season, night)
        _end(office, season, night)


def _date(office: Office, season: Season, night: Night) -> None:
    league, state, key = office.league, st.session_state, f"night-{night.date}"

    def move() -> str:
        move_night(league, date := state[f"{key}-date"].isoformat(), state[f"{key}-kind"])
        return f"This is the night of {kit.dated(date)}."

    with st.form(key):
        day, kind = Day.fromisoformat(night.date), dates(league, season).get(night.date, "regular")
        pick_day("Tonight's date", day, key=f"{key}-date")
        st.radio(
            "Kind",
            KINDS,
            list(KINDS).index(kind),
            KINDS.__getitem__,
            f"{key}-kind",
            horizontal=True,
        )
        st.caption("The night's results and attendance move with it.")
        submit("Change the date", key, move)


def _end(office: Office, season: Season, night: Night) -> None:
    league = office.league
    st.caption("Enter any paper results first. Starting the same date again carries the night on.")
    if not (games := unfinished(league, season, night)):
        button("End the night", "end-night", partial(end_night, league))
        return
    words = f"Started, with no result: {listed(league, games)}. Enter the results under Tables."
    st.warning(literal(words))
    end = partial(end_night, league, {each.id for each in games})
    button("End the night without them", "end-night-without", end)
