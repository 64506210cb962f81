"""The latest games, and each one's calls and corrections."""

import streamlit as st

from rinkside_core.nethl import NethlGame
from rinkside_core.words import scoreline
from rinkside_dashboard.rows import call_rows, game_rows, sheet_rows
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import latest_games

GAMES = 100
CALL_COLUMNS = ("When", "Period", "Clock", "Call", "Since", "From")


def show(archive: Archive) -> None:
    st.title("Games", anchor=False)
    records = latest_games(archive, GAMES)
    if not records:
        st.info("No games yet. Open one from a referee's console.")
        return
    st.dataframe(game_rows(records), hide_index=True)
    by_id = {record.id: record for record in records}
    labels = {name: f"{scoreline(record.game)} ({name})" for name, record in by_id.items()}
    chosen = st.selectbox("Game", by_id, format_func=labels.__getitem__, key="game")
    if isinstance(game := by_id[chosen].game, NethlGame):
        st.dataframe(sheet_rows(game), hide_index=True)
        st.caption("The score sheet: goals are numbered as they came, and P is a penalty shot.")
    st.dataframe(
        call_rows(by_id[chosen]), hide_index=True, column_order=CALL_COLUMNS, placeholder=""
    )
