"""This folder's pages."""

from rinkside_core.books.season_shelf import TOURNAMENT_NAMES
from rinkside_dashboard.league import (
    backups,
    night,
    players,
    season,
    spreadsheets,
    standings,
    tournament,
)
from rinkside_dashboard.menu import Page

PAGES = (
    Page("Standings", "standings", "", 20, standings.show, standings.ahead),
    Page("Night", "night", "Organiser", 10, night.show),
    Page("Season", "season", "Organiser", 20, season.show),
    Page(f"{TOURNAMENT_NAMES} tournament", "tournament", "Organiser", 30, tournament.show),
    Page("Player list", "players", "Organiser", 40, players.show),
    Page("Spreadsheets and printing", "spreadsheets", "Organiser", 50, spreadsheets.show),
    Page("Backups", "backups", "Organiser", 60, backups.show),
)
