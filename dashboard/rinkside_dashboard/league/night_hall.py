"""The Night page's people and tables: who is here, and what is open."""

from collections.abc import Iterable, Set
from functools import partial
from itertools import count

import streamlit as st

from rinkside_core.books.names import NAMES
from rinkside_core.errors import UserError
from rinkside_core.league.model import GUEST_WORDS, PlayerId, Season, marked
from rinkside_core.league.planner import Rink
from rinkside_dashboard.league.acts import button, fresh_key, submit
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.league.paper import People, pick_player
from rinkside_dashboard.stats import kit
from rinkside_ingest.league import night as nights
from rinkside_ingest.league.night import Night
from rinkside_ingest.league.players import add_player, find_player, outsiders, players
from rinkside_ingest.league.replanning import hall_of

# Beyond this many names, a list to search is quicker than a screen of buttons.
MAX_PILLS = 60


def running_tables(office: Office, season: Season) -> list[Rink]:
    """Not a replay, nor a simulated table that plays by itself or would spoil a real season."""
    return [
        Rink(live.table, bool(live.health.beams or live.health.rods))
        for live in (heard.live for heard in office.board.tables() if not heard.silent)
        if live.source != "replay"
        if live.source != "simulator" or (nights.is_simulated(season) and not live.health.beams)
    ]


def name_pills(label: str, known: People, ids: Iterable[PlayerId], key: str) -> None:
    ids = sorted(ids, key=lambda each: known[each].name.casefold())
    if len(ids) > MAX_PILLS:
        st.multiselect(label, ids, format_func=lambda each: known[each].name, key=key)
    else:
        shown = {each: literal(known[each].name) for each in ids}
        st.pills(
            label, ids, selection_mode="multi", format_func=shown.__getitem__, key=key, wrap=True
        )


def arrivals(office: Office, season: Season, label: str, away: Set[PlayerId], key: str) -> None:
    """Whoever has only played another game is in a list to search, under the regulars' buttons."""
    league = office.league
    known, rare = players(league), outsiders(league, season.rules) & away
    if len(rare) == len(away):
        rare = set()
    name_pills(label, known, away - rare, key)
    if rare:
        names = " or ".join(NAMES[rules] for rules in NAMES if rules != season.rules)
        st.multiselect(
            f"Anybody who has only played {names}?",
            sorted(rare, key=lambda each: known[each].name.casefold()),
            format_func=lambda each: known[each].name,
            placeholder="Find a name",
            key=f"{key}-others",
        )


def picked(key: str) -> list[PlayerId]:
    return [*st.session_state.get(key, ()), *st.session_state.get(f"{key}-others", ())]


def people(office: Office, season: Season, night: Night) -> None:
    league = office.league
    known, came = players(league), nights.attendance(league, night)
    here = {player for player, still in came.items() if still}

    def ticked(key: str) -> str:
        if not picked(key):
            raise UserError("Tap their names first.")
        return ", ".join(known[each].name for each in picked(key))

    def arrive(key: str) -> str:
        nights.check_in(league, picked(key))
        return f"Checked in {ticked(key)}."

    def leave(key: str) -> str:
        with league.changing(season):
            for player in picked(key):
                nights.check_out(league, player)
        return f"Checked out {ticked(key)}."

    if away := known.keys() - here:
        with st.form(key := fresh_key("check-in")):
            arrivals(office, season, "Who has arrived?", away, f"{key}-names")
            submit("Check in", "check-in", partial(arrive, f"{key}-names"))
    _newcomer(office)
    if here:
        with st.form(key := fresh_key("check-out")):
            name_pills("Who is leaving?", known, here, f"{key}-names")
            submit("Check out", "check-out", partial(leave, f"{key}-names"))
    if came:
        _shares(office, season, night, known, came)


def _newcomer(office: Office) -> None:
    league, state, key = office.league, st.session_state, fresh_key("newcomer")

    def add() -> str:
        name = state[f"{key}-name"]
        with league.changing(None):
            known = find_player(league, name)
            player = known or add_player(league, name, guest=state[f"{key}-guest"])
            nights.check_in(league, [player])
        note = ", who was on the list already" if known else ""
        return f"Checked in {players(league)[player].name}{note}."

    with st.form(key):
        st.text_input("Somebody new", placeholder="Name", key=f"{key}-name")
        st.checkbox("A guest", key=f"{key}-guest")
        st.caption(GUEST_WORDS)
        submit("Add and check in", "newcomer", add)


def _shares(
    office: Office, season: Season, night: Night, known: People, came: dict[PlayerId, bool]
) -> None:
    tally = hall_of(office.league, season, night).tally
    ids = sorted(came, key=lambda each: known[each].name.casefold())
    rows = [
        {
            "Player": marked(known[each].name, known[each].guest)
            + ("" if came[each] else " (left)"),
            "Games": tally.games[each],
            "Refereed": tally.refereed[each],
            "At sensors": tally.sensed[each],
        }
        for each in ids
    ]
    kit.table(rows, "shares", limit=len(rows))
    if unplayed := [each for each in ids if not tally.games[each]]:
        with st.expander("Checked in by mistake?"):
            who = pick_player("Who never came?", known, unplayed, index=None)
            if who:
                undo = partial(nights.check_out, office.league, who, never_came=True)
                button("Take back their attendance", "never-came", undo)


def tables(office: Office, season: Season, night: Night) -> None:
    league = office.league
    rinks = {rink.id: rink for rink in (*night.rinks, *running_tables(office, season))}
    opened = {rink.id for rink in night.open_rinks}
    paper = next(name for n in count(1) if (name := f"paper-{n}") not in rinks)
    st.caption("A game in progress stays at a table that closes.")
    with st.container(horizontal=True):
        for name, rink in rinks.items():
            if name in opened:
                close = partial(nights.close_table, league, name)
                button(literal(f"Close {name}"), f"close-{name}", close)
            else:
                reopen = partial(nights.open_table, league, rink)
                button(literal(f"Open {name}"), f"open-{name}", reopen, primary=True)
        button("Add a paper table", "add-paper", partial(nights.open_table, league, Rink(paper)))
