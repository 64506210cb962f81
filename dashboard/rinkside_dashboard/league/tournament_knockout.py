"""A tournament's knockout."""

import streamlit as st

from rinkside_core.league.bracket import MAX_SEEDS, Seeding, bracket, strays
from rinkside_core.league.seeds import undrawn_lots
from rinkside_core.league.standings import standings
from rinkside_dashboard.league.acts import button
from rinkside_dashboard.league.bracket_drawing import bracket_html
from rinkside_dashboard.league.hall_clock import sudden_death_length
from rinkside_dashboard.league.office import Office, literal
from rinkside_ingest.league.paper import told
from rinkside_ingest.league.playoffs import seeding_of
from rinkside_ingest.league.rounds import draw_knockout, group_games, undraw, undrawable
from rinkside_ingest.league.tournament import Day

USUAL_SIZE = 8


def show(office: Office, day: Day, may_edit: bool) -> None:
    league, season, results = office.league, day.record.season, day.record.results
    if not (seeding := seeding_of(league, season, "playoff")):
        st.info("No knockout is drawn yet.")
        if may_edit and len(day.coaches) > 1:
            _draw(office, day)
        return
    rounds = bracket(seeding, "playoff", results)
    st.html(bracket_html(rounds, seeding.seeds, day.name))
    for game in strays(rounds, "playoff", results):
        st.warning(literal(f"{told(game, day.record.players)} no longer has a place here."))
    part = sudden_death_length(day)
    st.caption(f"Its games are under Round. A draw goes to sudden death, in parts of {part}.")
    if may_edit and undrawable(league, day):
        button("Take the knockout back", "undraw", lambda: undraw(league, season))


def _draw(office: Office, day: Day) -> None:
    order = day.seeds()
    most = min(len(order), MAX_SEEDS)
    size = st.number_input("How many go through", 2, most, min(most, USUAL_SIZE), width=300)
    seeds = st.multiselect("Seeds, the best first", day.coaches, order[:size], day.name)
    if group_games(day):
        st.warning("The groups still have games to play.")
    for record in [day.group_record(name) for name in day.groups] or [day.record]:
        rows = standings(record)
        through = sum(row.player_id in order[:size] for row in rows)
        if level := ", ".join(row.player for row in undrawn_lots(rows, through)):
            st.warning(literal(f"Sharing a rank: {level}. Draw lots, and set the seeds by hand."))
    if not 2 <= len(seeds) <= MAX_SEEDS:
        st.caption(f"Choose from 2 to {MAX_SEEDS} {day.rules.players}.")
        return

    def draw() -> str:
        draw_knockout(office.league, day.record.season, seeds)
        st.session_state["view"] = "Round"
        return "The knockout is drawn."

    button("Draw this knockout", "draw", draw, primary=True)
    st.html(bracket_html(bracket(Seeding(tuple(seeds)), "playoff", ()), seeds, day.name))
