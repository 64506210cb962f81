"""The latest games, and each one's calls and corrections."""

import streamlit as st

from rinkside_core.words import scoreline
from rinkside_dashboard.rows import call_rows, game_rows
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
    chosen = st.selectbox("The calls of", by_id, format_func=labels.__getitem__, key="game")
    st.dataframe(
        call_rows(by_id[chosen]), hide_index=True, column_order=CALL_COLUMNS, placeholder=""
    )
