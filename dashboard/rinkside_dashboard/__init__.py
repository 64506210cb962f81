"""The Streamlit pages and the pushed scoreboard, on one port."""
