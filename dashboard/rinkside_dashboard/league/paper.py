"""A paper result's form and the list that corrects results, for any page."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date as Day
from typing import Any

import streamlit as st

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.calls import Side
from rinkside_core.errors import UserError
from rinkside_core.league.model import MAX_GOALS, Ending, Fixture, Player, PlayerId, Result, Season
from rinkside_dashboard.league.acts import button, fresh_key, show_leftovers, submit
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.night import attendance, tonight
from rinkside_ingest.league.paper import (
    LikelyDouble,
    amend_result,
    enter_result,
    reversed_score,
    told,
)
from rinkside_ingest.league.players import players
from rinkside_ingest.league.results import strike_result, struck_results

People = Mapping[PlayerId, Player]
ENDINGS: dict[str, tuple[Ending, Side | None]] = {
    "Mercy": ("mercy", None),
    "Overtime": ("overtime", None),
    "Incomplete": ("incomplete", None),
    "First forfeits": ("forfeit", "home"),
    "Second forfeits": ("forfeit", "away"),
    "Both forfeit": ("double_forfeit", None),
}
LISTED = 200


def paper_result(office: Office, season: Season, fixture: Fixture | None = None) -> None:
    """With a fixture, only the two numbers are asked for. Put it under `office.unlocked()`."""
    place = f"paper-{season.id}-{fixture.id if fixture else 0}"
    if doubted := st.session_state.get(f"{place}-doubted"):
        _ask_about(office, season, place, *doubted)
        return
    people, found = players(office.league), tonight(office.league)
    night = found[1] if found and found[0].id == season.id else None
    came = attendance(office.league, night) if night else {}
    ids = sorted(people, key=lambda each: (each not in came, people[each].name.casefold()))
    date = (night and night.date) or (fixture and fixture.date)
    key = f"{fresh_key(place)}-{date}"

    def save() -> str:
        result = _typed(key, fixture)._replace(fixture=fixture.id if fixture else None)
        return _enter(office, season, place, result._replace(date=result.date or date))

    with st.form(key, border=False):
        _fields(key, season, people, ids, fixture, None)
        if not (fixture and date):
            pick_day(
                "Played on", Day.fromisoformat(date) if date else Day.today(), key=f"{key}-date"
            )
        submit("Save the result", place, save)


def _enter(office: Office, season: Season, place: str, result: Result, again: bool = False) -> str:
    try:
        return f"Saved {enter_result(office.league, season, result, rematch=again)}."
    except LikelyDouble as double:
        st.session_state[f"{place}-doubted"] = (result, str(double))
        return "Not saved: that looks like a double entry."


def _ask_about(office: Office, season: Season, place: str, result: Result, why: str) -> None:
    def answer(rematch: bool) -> str:
        if not st.session_state.pop(f"{place}-doubted", None):
            return ""
        return _enter(office, season, place, result, True) if rematch else "Nothing was added."

    typed = told(result, players(office.league))
    st.warning(literal(f"{why} Is {typed} the same game?"))
    with st.container(horizontal=True):
        button("Same game: leave it", f"{place}-same", lambda: answer(False), primary=True)
        button("A rematch: add it", f"{place}-rematch", lambda: answer(True))


def _fields(
    key: str,
    season: Season,
    people: People,
    ids: list[PlayerId],
    fixture: Fixture | None,
    old: Result | None,
) -> None:
    for side, label in (("home", "First player"), ("away", "Second player")):
        align: Any = "center" if fixture else "bottom"
        with st.container(horizontal=True, vertical_alignment=align, wrap=False):
            if fixture:
                st.text(people[getattr(fixture, side)].name, width="stretch")
            else:
                at = ids.index(getattr(old, side)) if old else None
                pick_player(label, people, ids, key=f"{key}-{side}", index=at)
            st.number_input(
                f"{label}'s goals",
                min_value=0,
                max_value=MAX_GOALS,
                value=getattr(old, f"{side}_goals") if old else None,
                placeholder="Goals",
                key=f"{key}-{side}-goals",
                label_visibility="collapsed",
                width=100,
            )
    mercy = SEASON_RULES[season.rules].mercy_lead
    barred = {"Mercy": not mercy, "Overtime": fixture and fixture.stage == "league"}
    offered = [each for each in ENDINGS if not barred.get(each)]
    was = (each for each in offered if old and ENDINGS[each] == (old.ending, old.forfeited_by))
    st.pills(
        "If it did not end as usual",
        offered,
        default=next(was, None),
        format_func=lambda each: _ending_words(each, people, fixture),
        key=f"{key}-ending",
        label_visibility="collapsed",
        wrap=True,
    )


def _ending_words(ending: str, people: People, fixture: Fixture | None) -> str:
    if fixture and (loser := ENDINGS[ending][1]):
        return literal(f"{people[getattr(fixture, loser)].name} forfeits")
    return ending


def pick_player(label: str, people: People, ids: Sequence[PlayerId], **options: Any) -> Any:
    return st.selectbox(label, ids, format_func=lambda each: people[each].name, **options)


def pick_day(label: str, day: Day | None, **options: Any) -> Any:
    """Streamlit would allow only ten years either way, and a Pi may think that it is 1970."""
    first, last = min(day or Day.max, Day(1900, 1, 1)), max(day or Day.min, Day(2199, 12, 31))
    return st.date_input(label, day, first, last, format="YYYY-MM-DD", **options)


def _typed(key: str, fixture: Fixture | None) -> Result:
    def field(name: str) -> Any:
        return st.session_state.get(f"{key}-{name}")

    home, away = (fixture.home, fixture.away) if fixture else (field("home"), field("away"))
    ending, loser = ENDINGS.get(field("ending"), ("regular", None))
    goals = field("home-goals"), field("away-goals")
    if home is None or away is None:
        raise UserError("Choose both players.")
    if None in goals and not (goals == (None, None) and ending.endswith("forfeit")):
        raise UserError("Enter both players' goals.")
    date = field("date") and field("date").isoformat()
    return Result(home, away, goals[0] or 0, goals[1] or 0, date, ending, loser)


def result_editor(office: Office, season: Season, results: Sequence[Result]) -> None:
    """Newest first. Put it under `office.unlocked()`."""
    people, games = players(office.league), [each for each in results if each.away is not None]
    if games:
        _listed(office, season, games, people)
    else:
        st.caption("No results yet.")
    show_leftovers("edit-")
    dates = {each.date for each in games}
    struck = [e for e in struck_results(office.league, season, 20) if not dates or e.date in dates]
    for result in struck:
        words = f"Restored {told(result, people)}."
        restore = _striking(office, season, result, words, False)
        label = f"Restore {literal(told(result, people))}"
        button(label, f"restore-{games[0].id if games else 0}-{result.id}", restore)


def _listed(office: Office, season: Season, games: list[Result], people: People) -> None:
    """Only the one that is open gets a form, as a night has some fifty."""
    if len(games) > LISTED:
        ids = sorted(people, key=lambda each: people[each].name.casefold())
        who = pick_player("Games of", people, ids, index=None, key=f"games-of-{games[0].id}")
        games = [each for each in games if who in (None, each.home, each.away)]
        st.caption(f"The latest {min(LISTED, len(games))} of {len(games):,}.")
    dated = len({each.date for each in games}) > 1
    for result in reversed(games[-LISTED:]):
        label = (f"{kit.dated(result.date)} · " if dated else "") + told(result, people)
        opened = st.session_state.get("editing") == result.id
        st.button(
            literal(label),
            key=f"result-{result.id}",
            on_click=st.session_state.update,
            kwargs={"editing": result.id},
            icon=":material/edit:",
            type="tertiary",
        )
        if opened:
            with st.container(border=True):
                _editor(office, season, result, people)


def _editor(office: Office, season: Season, old: Result, people: People) -> None:
    def amend(new: Result) -> str:
        words = amend_result(office.league, season, old, new)
        st.session_state["editing"] = None
        return words

    def save() -> str:
        new = _typed(key, None)._asdict()
        return amend(old._replace(**{name: new[name] for name in Result._fields[:7]}))

    key = f"edit-{hash(old)}"
    strike = _striking(office, season, old, f"Struck out {told(old, people)}.", True)
    with st.container(horizontal=True):
        button("Swap the score", f"{key}-swap", lambda: amend(reversed_score(old)), primary=True)
        button("Strike it out", f"{key}-strike", strike)
        st.button("Close", on_click=st.session_state.update, kwargs={"editing": None})
    with st.form(key, border=False):
        _fields(key, season, people, sorted(people, key=lambda p: people[p].name), None, old)
        day = Day.fromisoformat(old.date) if old.date else None
        pick_day("Played on", day, key=f"{key}-date")
        submit("Correct it", key, save)


def _striking(
    office: Office, season: Season, result: Result, words: str, struck: bool
) -> Callable[[], str]:
    def act() -> str:
        strike_result(office.league, season, result.id, words, struck)
        return words

    return act
