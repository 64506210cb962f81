"""The playoffs, and the second event for those who are not in them."""

import streamlit as st

from rinkside_core.league.bracket import MAX_SEEDS, SERIES_LENGTHS, Seeding, bracket, strays
from rinkside_core.league.model import PlayerId, Season, Stage
from rinkside_core.league.seeds import entrants, undrawn_lots
from rinkside_core.plurals import counted_as
from rinkside_dashboard.league.bracket_drawing import bracket_html
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.league.paper import paper_result, result_editor
from rinkside_dashboard.league.reading import Reading, reading
from rinkside_ingest.league import playoffs
from rinkside_ingest.league.playoffs import EVENTS
from rinkside_ingest.league.results import results


def show(office: Office, season: Season) -> None:
    read = reading(office.league, season)
    stage = st.radio(
        "Event", EVENTS, 0, EVENTS.__getitem__, horizontal=True, label_visibility="collapsed"
    )
    if seeding := playoffs.seeding_of(office.league, season, stage):
        _follow(office, read, stage, seeding)
    elif season.closed:
        st.info("No bracket was drawn.")
    else:
        _draw(office, read, stage)


def _draw(office: Office, read: Reading, stage: Stage) -> None:
    other = playoffs.seeding_of(office.league, read.season, next(s for s in EVENTS if s != stage))
    taken = other.seeds if other else ()
    listed = entrants(read.rows, stage, taken)
    who = "eligible" if stage == "playoff" else "not eligible"
    st.info(f"No bracket is drawn yet. Players who are {who}: {len(listed)}.")
    if not office.unlocked():
        return
    free = [player for player in read.by_id if player not in taken]
    chosen = st.multiselect("Who is playing", free, listed[:MAX_SEEDS], read.name)
    if len(chosen) < 2:
        st.caption("Choose two or more players.")
        return
    if st.toggle("Seed by the standings", True, help="If not, in the order chosen above."):
        chosen = [player for player in free if player in chosen]
    most = min(len(chosen), MAX_SEEDS)
    with st.container(horizontal=True):
        size = st.number_input("Bracket size", 2, most, most, width=150)
        best_of = st.selectbox("Best of", SERIES_LENGTHS, width=150)
        final = st.selectbox("Final: best of", SERIES_LENGTHS, best_of // 2, width=150)
    seeding = Seeding(tuple(chosen[:size]), best_of, final)
    _warn(read, stage, chosen, size)
    st.html(bracket_html(bracket(seeding, stage, ()), seeding.seeds, read.name))
    if st.button("Draw this bracket", type="primary"):
        playoffs.draw_bracket(office.league, read.season, stage, seeding)
        st.rerun()


def _warn(read: Reading, stage: Stage, chosen: list[PlayerId], size: int) -> None:
    rows = [read.by_id[player] for player in chosen]
    if level := ", ".join(row.player for row in undrawn_lots(rows, size)):
        st.warning(literal(f"Sharing a rank: {level}. Record a draw by lot on the Standings page."))
    short = ", ".join(row.player for row in rows[:size] if row.eligible is False)
    if short and stage == "playoff":
        st.warning(literal(f"Not eligible: {short}."))


def _follow(office: Office, read: Reading, stage: Stage, seeding: Seeding) -> None:
    league, season = office.league, read.season
    games = results(league, season, stage=stage)
    rounds = bracket(seeding, stage, games)
    if champion := rounds[-1][0].winner:
        st.success(literal(f"Winner: {read.name(champion)}"))
    st.html(bracket_html(rounds, seeding.seeds, read.name))
    if unplaced := strays(rounds, stage, games):
        pairs = ", ".join(f"{read.name(g.home)} v {read.name(g.away or g.home)}" for g in unplaced)
        count = counted_as(len(unplaced), "game")
        st.warning(literal(f"Left out, as the bracket has no place for {count}: {pairs}."))
    if season.closed or not office.unlocked():
        return
    _enter(office, read, stage)
    if games:
        result_editor(office, season, games)
    with st.popover("Draw again"):
        st.caption("The results so far are kept, and count again wherever the same two meet.")
        if st.button("Withdraw this bracket"):
            playoffs.withdraw_bracket(league, season, stage)
            st.rerun()


def _enter(office: Office, read: Reading, stage: Stage) -> None:
    due = {f.id: f for f in playoffs.due_fixtures(office.league, read.season) if f.stage == stage}
    if not due:
        return
    st.subheader("Games due", anchor=False)
    st.caption("The Night page gives them tables. Level after three periods, they go to overtime.")
    labels = {n: f"{f.slot}: {read.name(f.home)} v {read.name(f.away)}" for n, f in due.items()}
    chosen = st.selectbox("Result from paper", due, format_func=labels.__getitem__)
    paper_result(office, read.season, due[chosen])
