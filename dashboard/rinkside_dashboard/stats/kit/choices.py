"""Choices that live in the page's address, so that a link or the back button sets them too."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rinkside_core.books.names import NAMES, USUAL_RULES, Rules
from rinkside_core.league.model import Season
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.stats.kit.markup import send_gathered

K = TypeVar("K")
ALL_SEASONS = "All seasons"
_WIDTH_PX = 210


class Scope(NamedTuple):
    rules: Rules
    # None is every season under these rules.
    season: Season | None = None

    @property
    def label(self) -> str:
        return f"{NAMES[self.rules]} · {self.season.name if self.season else ALL_SEASONS}"

    @property
    def query(self) -> dict[str, object]:
        return {"season": self.season.name} if self.season else {"rules": self.rules}


def filters() -> DeltaGenerator:
    """`with filters():` puts the choices in it side by side."""
    send_gathered()
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def choose(
    label: str,
    name: str,
    options: Mapping[K, str],
    default: K | None = None,
    pin: bool = True,
    wide: bool = False,
) -> K:
    """One key of the options, kept in the address as name=key. The default is else the first.

    Pinned, even the default goes into the address, for a default that will be another one day.
    """
    by_word, key = _from_address(name, options, default, pin)
    shown = {word: options[option] for word, option in by_word.items()}
    width = _WIDTH_PX * (3 if wide else 1)
    st.selectbox(label, shown, 0, shown.__getitem__, key, None, _keep, (name,), width=width)
    return by_word[st.session_state[key]]


def switch(label: str, name: str, options: Mapping[K, str], default: K | None = None) -> K:
    """As choose, for a few options side by side. Unlike tabs, only the chosen one is worked out."""
    by_word, key = _from_address(name, options, default, False)
    st.segmented_control(
        label,
        by_word,
        format_func=lambda word: literal(options[by_word[word]]),
        key=key,
        required=True,
        on_change=_keep,
        args=(name,),
        label_visibility="collapsed",
    )
    return by_word[st.session_state[key]]


def scope(
    office: Office, all_seasons: bool = True, default: Season | None = None, pin: bool = True
) -> Scope:
    """The rule book and the season. Without all_seasons, only a league with none gives None."""
    known = {each.name: each for each in office.history.seasons()}
    if not known:
        return Scope(USUAL_RULES)
    followed = None if all_seasons else default or known.get(st.session_state.get("season", ""))
    named = known.get(st.query_params.get("season", ""))
    if named and st.query_params.get("rules", named.rules) != named.rules:
        del st.query_params["rules"]
    books = {rules: NAMES[rules] for rules in sorted({each.rules for each in known.values()})}
    rules = (named or followed or next(iter(known.values()))).rules
    if len(books) > 1:
        rules = switch("Rule book", "rules", books, rules)
    ours = {name: name for name, each in known.items() if each.rules == rules}
    options = ({"": ALL_SEASONS} if all_seasons else {}) | ours
    season = known.get(choose("Season", "season", options, followed and followed.name, pin))
    if season and pin:
        # The organiser's pages open on it too.
        st.session_state["season"] = season.name
    return Scope(rules, season)


def likely_season(office: Office, query: Mapping[str, str]) -> Season | None:
    """The one that an address names, or else the latest of its rule book."""
    seasons = office.history.seasons()
    named = [each for each in seasons if each.name == query.get("season")]
    of_book = [each for each in seasons if each.rules == query.get("rules")]
    return next(iter(named or of_book or seasons), None)


def _from_address(
    name: str, options: Mapping[K, str], default: K | None, pin: bool
) -> tuple[dict[str, K], str]:
    send_gathered()
    by_word, key = {str(option): option for option in options}, f"choice_{name}"
    wanted = (st.query_params.get(name), None if default is None else str(default), *by_word)
    st.session_state[key] = word = next(word for word in wanted if word in by_word)
    if word != st.query_params.get(name, "" if pin else word):
        _write(name, word)
    return by_word, key


def _keep(name: str) -> None:
    if name == "rules":
        _write("season", "")
    _write(name, st.session_state[f"choice_{name}"] or "")


def _write(name: str, word: str) -> None:
    if word:
        st.query_params[name] = word
    elif name in st.query_params:
        del st.query_params[name]
