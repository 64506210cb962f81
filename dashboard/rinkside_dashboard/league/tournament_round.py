"""The round that is being played: its draw, its tables and its results."""

from functools import partial
from itertools import groupby

import streamlit as st

from rinkside_core.league.swiss import meetings
from rinkside_dashboard.league import tournament_clock, tournament_overrule
from rinkside_dashboard.league.acts import button
from rinkside_dashboard.league.backups import copy_button
from rinkside_dashboard.league.hall_clock import clock_name, read_clock
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.league.paper import paper_result
from rinkside_dashboard.league.tournament_entry import entry_form, set_up_form
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.paper import told
from rinkside_ingest.league.playoffs import bracket_of
from rinkside_ingest.league.rounds import draw_round, group_games
from rinkside_ingest.league.seating import bar, free_in
from rinkside_ingest.league.tournament import Day, Match

CARD_PX = 358
# More forms than this make each result slow to save.
MAX_FORMS = 16


def show(office: Office, day: Day, may_edit: bool) -> None:
    tournament_clock.follow(office, day)
    if day.waiting:
        _sittings(office, day, may_edit)
    elif may_edit and not day.plan.tables:
        st.info("First choose the format and the tables.")
        set_up_form(office, day, may_edit)
    elif may_edit and len(day.coaches) < 2:
        st.info(f"Now enter the {day.rules.players}.")
        entry_form(office, day)
    else:
        _between_rounds(office, day, may_edit)
    if day.plan.date:
        st.caption(f"Results are dated {kit.dated(day.plan.date)}, as under Set-up.")


def earlier(day: Day) -> None:
    """Every result, the latest round first."""
    if not day.record.results:
        st.info("No results yet.")
    latest = sorted(day.record.results, key=lambda g: (g.stage, g.round or 0), reverse=True)
    for (stage, number), games in groupby(latest, lambda each: (each.stage, each.round)):
        title = "Round" if stage == "league" else "Knockout, round"
        st.markdown(f"**{title} {number}**" if number else "**Other games**")
        st.text("\n".join(told(each, day.record.players) for each in games))


def _between_rounds(office: Office, day: Day, may_edit: bool) -> None:
    season = day.record.season
    rounds = bracket_of(office.league, season, "playoff")
    if rounds and (winner := rounds[-1][0].winner):
        st.success(literal(f"Winner: {day.name(winner)}"))
        copy_button(office)
        return
    if not rounds and day.groups and day.games and not group_games(day):
        st.info("The groups have played all their games. Next is the Knockout.")
        return
    if rounds:
        st.info("The knockout's results so far are in.")
    elif day.round:
        st.info(f"Round {day.round} is complete. Next is another round, or the Knockout.")
    else:
        players = day.rules.players.capitalize()
        st.info(f"No round is drawn yet. {players} entered: {len(day.coaches)}.")
    if may_edit:
        label = "Call the next games" if rounds else f"Draw round {day.round + 1}"
        button(label, "draw", partial(draw_round, office.league, season), primary=True)


def _sittings(office: Office, day: Day, may_edit: bool) -> None:
    typed, clock = _to_type(day) if may_edit else [], read_clock(office.league)
    for sitting in dict.fromkeys(each.sitting or 0 for each in day.waiting):
        st.subheader(day.title(sitting), anchor=False)
        tournament_clock.show(office, day, sitting, may_edit)
        if not (clock and clock.sitting == clock_name(day, sitting)):
            _unrefereed(day, sitting)
        with st.container(horizontal=True):
            for match in day.sitting(sitting):
                with st.container(border=True, width=CARD_PX, key=f"game-{match.fixture.id}"):
                    _card(office, day, match, match in typed)
    if day.waiting[0].fixture.stage == "league":
        playing = {coach for each in day.latest for coach in each.coaches}
        for coach in (each for each in day.coaches if each not in playing):
            bye = day.bye and day.bye.home == coach
            win = f"has the bye, which is a {day.rules.forfeit_score} win"
            words = win if bye else "has no game in this round"
            st.markdown(literal(f"{day.name(coach)} {words}."))
    if may_edit:
        tournament_overrule.show(office, day)


def _to_type(day: Day) -> list[Match]:
    if len(day.waiting) <= MAX_FORMS:
        return day.waiting
    games = {each.fixture.id: each for each in day.waiting}
    one = st.selectbox("Find a game", games, None, lambda each: day.label(games[each]))
    return [games[one]] if one else day.waiting[:MAX_FORMS]


def _card(office: Office, day: Day, match: Match, with_form: bool) -> None:
    fixture = match.fixture
    st.markdown(f"**{literal(day.label(match))}**")
    if match.result:
        st.markdown(f":green[{literal(told(match.result, day.record.players))}]")
        return
    notes = [fixture.slot, f"Referee: {day.name(fixture.referee)}" if fixture.referee else None]
    if fixture.referee and (tie := bar(day, match, fixture.referee)):
        notes.append(
            f"{tie}, {'accepted by both' if fixture.id in day.plan.agreed else 'NOT agreed'}"
        )
    if fixture.stage == "league" and meetings(day.games)[frozenset(match.coaches)]:
        notes.append("A rematch")
    if any(notes):
        st.markdown(literal(" · ".join(filter(None, notes))))
    if blank := any(each.fixture == fixture.id for each in office.board.lineup.unconfirmed):
        st.warning("Nobody made a call at its console. Type the result, even if it was 0–0.")
    if with_form and not blank and day.plan.has_console(fixture.table or ""):
        with st.expander("Its console sends the result. Or type it", key=f"result-of-{fixture.id}"):
            paper_result(office, day.record.season, fixture)
    elif with_form:
        paper_result(office, day.record.season, fixture)


def _unrefereed(day: Day, sitting: int) -> None:
    vacant = [m for m in day.waiting if m.sitting == sitting and not m.fixture.referee]
    if vacant:
        why = "Too few neutral people are free" if free_in(day, sitting) else "Everybody is playing"
        players = day.rules.players
        st.warning(
            f"{why}. Games with no referee: {len(vacant)}. Under {players.capitalize()}, you can"
            f" enter people who only referee. With fewer tables, {players} referee each other."
        )
