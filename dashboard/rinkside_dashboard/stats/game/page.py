"""/games?result=7 or /games?game=ID. With neither, a list to choose from."""

from collections.abc import Mapping

import streamlit as st

from rinkside_dashboard.league.office import Office
from rinkside_dashboard.logs.evidence import dress
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game import chances, corrections, head, lists, play, sensed
from rinkside_dashboard.stats.results import rate_ahead
from rinkside_ingest.history import History
from rinkside_ingest.history.one_game import OneGame, one_game

LIVE_EVERY_S = 5
_ID_DIGITS = 18


def show(office: Office) -> None:
    result, game_id = st.query_params.get("result", ""), st.query_params.get("game")
    if not (result or game_id):
        return lists.show(office)
    dress()
    result_id = int(result) if result.isdecimal() and len(result) <= _ID_DIGITS else None
    found = one_game(office.history, result_id, game_id)
    if found and found.table and not found.table.game.result:
        return _live(office.history, result_id, game_id)
    return _game(office.history, found)


def ahead(office: Office, query: Mapping[str, str]) -> None:
    if "result" in query or "game" in query:
        rate_ahead(office, query)


@st.fragment(run_every=LIVE_EVERY_S)
def _live(history: History, result_id: int | None, game_id: str | None) -> None:
    _game(history, one_game(history, result_id, game_id))


@kit.together()
def _game(history: History, found: OneGame | None) -> None:
    if not found:
        kit.title("No such game")
        why = "Its table may have reopened it, or the address may be mistyped."
        return kit.empty("This hub has no game at that address.", why, head.ALL_GAMES)
    head.show(history, found)
    if found.table:
        play.score_sheet(found.table.game)
    chances.show(history, found)
    if found.table and found.digest:
        sensed.comparison(found.table, found.digest)
        play.timeline(found.table)
        sensed.shot_speeds(found.table.game, found.digest)
        sensed.rods(found.table, found.digest)
        sensed.level(found.table, found.digest)
        play.evidence(history, found.table)
    else:
        head.meetings(history, found)
    corrections.show(history, found)
    if found.table and found.digest:
        sensed.missing(found.table, found.digest)
        kit.note(f"Its id at the table is {found.table.log[0].stamp.game}.")
    return None
