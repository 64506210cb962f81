"""The Players page: spellings, namesakes, clubs and families."""

from functools import partial

import streamlit as st

from rinkside_core.books.season_shelf import TOURNAMENT_NAMES
from rinkside_core.league.model import GUEST_WORDS, Player, PlayerId, name_key
from rinkside_core.plurals import counted_as
from rinkside_dashboard.league import acts
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.stats import kit
from rinkside_ingest.league import merging, namesakes
from rinkside_ingest.league import players as stored
from rinkside_ingest.league.seasons import seasons
from rinkside_ingest.league.store import League

SUGGESTED = 5
People = dict[PlayerId, Player]


def show(office: Office) -> None:
    st.title("Player list", anchor=False)
    league = office.league
    people = dict(sorted(stored.players(league).items(), key=lambda each: name_key(each[1].name)))
    if not people:
        st.info("No players yet. Add them on the Night page, or import a spreadsheet.")
        return
    games = stored.games_played(league)
    if office.unlocked():
        # In a box of their own, so that answering one does not redraw the tabs.
        with st.container():
            _suggestions(league, people, games)
        for tab, fill in zip(st.tabs(["Edit", "Merge", "Namesakes"]), _TABS, strict=True):
            with tab:
                fill(league, people)
    rows = [
        {
            "Name": p.name,
            "Games": games[p.id],
            "Club": p.club,
            "Family": p.family,
            "Guest": "yes" * p.guest,
        }
        for p in people.values()
    ]
    st.subheader("Everyone, in all seasons", anchor=False)
    kit.table(rows, "players", limit=1000)


def _suggestions(league: League, people: People, games: dict[PlayerId, int]) -> None:
    for pair in merging.suggestions(league)[:SUGGESTED]:
        one, other = sorted(pair, key=lambda player: -games[player])
        both = (f"{people[n].name} ({counted_as(games[n], 'game')})" for n in (one, other))
        with st.container(border=True):
            st.markdown(literal(f"Are {' and '.join(both)} one player?"))
            with st.container(horizontal=True):
                for kept, gone in ((one, other), (other, one)):
                    label, act = f"Yes: {people[kept].name}", partial(_merged, league, gone, kept)
                    acts.button(literal(label), f"merge-{gone}-{kept}", act)
                apart = partial(merging.keep_apart, league, one, other)
                acts.button("No, two people", f"apart-{one}-{other}", apart)


def _edit(league: League, people: People) -> None:
    if not (player := _choose("Player", people, "edited")):
        st.caption("Choose a player to rename, or to give a club or a family.")
        return
    key, state = f"edit-{player}", st.session_state

    def save() -> str:
        typed = (state[f"{key}-{field}"] for field in Player._fields[1:])
        stored.edit_player(league, Player(player.id, *typed))
        return "Saved."

    with st.form(key):
        st.text_input("Name", player.name, key=f"{key}-name")
        st.text_input("Club", player.club, key=f"{key}-club")
        st.text_input("Family", player.family, key=f"{key}-family")
        st.caption(
            f"In {TOURNAMENT_NAMES}, those who share a club or a family do not referee each other."
        )
        st.checkbox("Guest", player.guest, key=f"{key}-guest", help=GUEST_WORDS)
        acts.submit("Save", "edit", save)
    for spelling in stored.other_spellings(league, player):
        act = partial(stored.free_spelling, league, player, spelling)
        acts.button(literal(f"Stop reading “{spelling}” as {player.name}"), f"free-{spelling}", act)


def _merge(league: League, people: People) -> None:
    st.caption("One spelling's games become the other's, and later imports follow.")
    gone = _choose("This spelling", people, acts.fresh_key("merge") + "gone")
    kept = _choose("is really", people, acts.fresh_key("merge") + "kept")
    if gone and kept:
        acts.button("Merge", "merge", partial(_merged, league, gone.id, kept.id), primary=True)
    done = {m.gone.id: m for m in reversed(merging.merges(league)) if m.kept in people}
    if done:
        labels = {n: f"{m.gone.name} into {people[m.kept].name}" for n, m in done.items()}
        chosen = st.selectbox("Merged so far", labels, format_func=labels.__getitem__)
        acts.button("Undo this merge", "unmerge", partial(merging.undo_merge, league, chosen))


def _merged(league: League, gone: PlayerId, kept: PlayerId) -> str:
    done = merging.merge(league, gone, kept)
    twice = f" Struck {counted_as(len(done.struck), 'game')} that two files gave." * bool(
        done.struck
    )
    return f"Merged {done.gone.name}.{twice}"


def _split(league: League, people: People) -> None:
    st.caption("Two people under one name? Give one of them another name, and their own games.")
    key = acts.fresh_key("split")
    if not (player := _choose("The shared name", people, f"{key}-who")):
        return
    key, titles = f"{key}-{player.id}", {season.id: season.name for season in seasons(league)}
    games, totals = namesakes.games_of(league, player.id), namesakes.totals_of(league, player.id)
    name = st.text_input("The namesake's name", f"{player.name} (2)", key=f"{key}-name")
    theirs = sorted({season for season, _ in games}.union(totals))
    whole = st.multiselect("Whole seasons", theirs, None, titles.__getitem__, f"{key}-seasons")
    labels = {
        game.id: f"{kit.day(game.date).text or titles[season]}: {people[game.home].name}"
        f" {game.home_goals}–{game.away_goals} {people[game.away].name if game.away else 'bye'}"
        for season, game in games
        if season not in whole
    }
    single = st.multiselect("Single games", labels, None, labels.__getitem__, f"{key}-games")

    def split() -> str:
        given = {game.id for season, game in games if season in whole}.union(single)
        namesakes.split(league, player.id, name, given, set(whole).intersection(totals))
        return f"{name} has {counted_as(len(given), 'game')} now."

    acts.button("Give them to the namesake", "split", split, primary=True)


def _choose(label: str, people: People, key: str) -> Player | None:
    chosen = st.selectbox(label, people, None, lambda player: people[player].name, key)
    return None if chosen is None else people.get(chosen)


_TABS = (_edit, _merge, _split)
