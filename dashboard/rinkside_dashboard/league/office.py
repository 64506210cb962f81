"""What every league page needs: the stores, the season that is chosen, and who is asking."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from string import punctuation

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rinkside_core.books.season_rules import Format
from rinkside_core.books.season_shelf import played_as
from rinkside_core.errors import UserError
from rinkside_core.league.model import Season
from rinkside_dashboard.guard.connections import LOCAL
from rinkside_dashboard.guard.discreet import discreet
from rinkside_dashboard.guard.keys import COOKIE, Keys
from rinkside_dashboard.pushed.board import Board
from rinkside_ingest.archive import Archive
from rinkside_ingest.backups.keeper import Keeper
from rinkside_ingest.history import History
from rinkside_ingest.league.store import League
from rinkside_ingest.series import Series
from rinkside_plumbing.mqtt import Link

MAX_SESSIONS = 256


@dataclass(frozen=True)
class Office:
    league: League
    archive: Archive
    board: Board
    link: Link
    keys: Keys
    history: History
    # Why each part of the hub that has stopped did so.
    stopped: Callable[[], list[str]]
    # None without InfluxDB.
    series: Series | None = None
    # The key that each of the organiser's latest sessions has shown.
    _sessions: dict[str, str] = field(default_factory=dict)

    @cached_property
    def keeper(self) -> Keeper:
        return Keeper(self.league, self.archive)

    def is_organiser(self) -> bool:
        for key in (st.context.cookies.get(COOKIE, ""), st.session_state.get("organiser", "")):
            if self.keys.is_organiser(key, st.context.ip_address or LOCAL[0]):
                self._remember(key)
                return True
        return False

    def key_of_session(self, session: str) -> str:
        """For an upload, which is a request of its own."""
        return self._sessions.get(session, "")

    def _remember(self, key: str) -> None:
        if run := get_script_run_ctx():
            self._sessions[run.session_id] = key
        for old in list(self._sessions)[:-MAX_SESSIONS]:
            self._sessions.pop(old, None)

    def unlocked(self) -> bool:
        """Put what changes anything under this. For anyone else, it asks for the code."""
        if self.is_organiser():
            return True
        with st.expander("Organiser? Unlock this page"):
            st.caption(
                "Open the link that `rinkside join` prints on this device, or paste it here."
            )
            if link := st.text_input("The organiser's link", type="password"):
                st.session_state["organiser"] = link.rpartition("#")[2].strip()
                if self.is_organiser():
                    st.rerun()
                st.error("That is not the organiser's link.")
        return False

    def choose_season(self, format: Format | None = None) -> Season | None:
        """The choice is in the page's address, and follows the reader from page to page."""
        books = played_as(format)
        known = {each.name: each for each in self.history.seasons() if each.rules in books}
        if not known:
            return None
        wanted = (st.query_params.get("season"), st.session_state.get("season"), *known)
        if st.session_state.get("season_box") not in known or "season" not in st.query_params:
            st.session_state["season_box"] = next(name for name in wanted if name in known)
        name: str = st.selectbox("Season", list(known), key="season_box", width=300)
        st.session_state["season"] = st.query_params["season"] = name
        return known[name]


def literal(text: str) -> str:
    """For a label or message, which Streamlit reads as Markdown."""
    return "".join(f"&#{ord(each)};" if each in punctuation else each for each in text)


@contextmanager
def explained() -> Iterator[None]:
    """Show a refusal on the page."""
    try:
        yield
    except UserError as error:
        st.error(literal(discreet(str(error))))
