"""The organiser's last word on a round's draw."""

from functools import partial

import streamlit as st

from rinkside_dashboard.league.acts import button, fresh_key
from rinkside_dashboard.league.office import Office, literal
from rinkside_ingest.league.rounds import redraw, undraw, undrawable
from rinkside_ingest.league.seating import bar, choose_referee, free_in, move_game, swap_coaches
from rinkside_ingest.league.tournament import Day


def show(office: Office, day: Day) -> None:
    league, season = office.league, day.record.season
    with st.expander("Change a referee or a table"):
        _game(office, day)
    if day.waiting[0].fixture.stage != "league":
        return
    with st.expander("Change the pairings"):
        key = fresh_key("swap")
        label = f"Two {day.rules.players} who change places"
        two = st.multiselect(label, day.coaches, None, day.name, key)
        if len(two) == 2:
            button("Change places", "swap", partial(swap_coaches, league, season, *two), True)
        if undrawable(league, day):
            st.caption("A new draw takes in late entries, withdrawals and corrected results.")
            button("Draw this round again", "redraw", partial(redraw, league, season))
            button("Take the draw back", "undraw", partial(undraw, league, season))


def _game(office: Office, day: Day) -> None:
    games = {each.fixture.id: each for each in day.waiting}
    number = st.selectbox("Game", games, format_func=lambda each: day.label(games[each]))
    match, where = games[number], (office.league, day.record.season, number)
    free = free_in(day, match.sitting)
    if referee := st.selectbox("New referee", free, None, day.name, fresh_key("referee")):
        tie = bar(day, match, referee)
        asking = f"Both {day.rules.players} accept {day.name(referee)}, {tie}"
        agreed = bool(tie) and st.checkbox(literal(asking), key=f"agreed-{number}-{referee}")
        button("Appoint", "referee", partial(choose_referee, *where, referee, agreed), True)
    tables = [each for each in day.plan.tables if each != match.fixture.table]
    if table := st.selectbox("New table", tables, None, key=fresh_key("move")):
        button("Move the game", "move", partial(move_game, *where, table), True)
