"""This folder's pages."""

from rinkside_dashboard.menu import Page
from rinkside_dashboard.stats import head_to_head, player, race, records, tables, telemetry, tonight
from rinkside_dashboard.stats.game import page as game

PAGES = (
    Page("Tonight", "live", "", 10, tonight.show),
    Page("Season race", "race", "", 30, race.show),
    Page("Players", "player", "", 40, player.show),
    Page("Head-to-head", "head-to-head", "", 50, head_to_head.show),
    Page("Records", "records", "", 60, records.show),
    Page("Games", "games", "", 70, game.show),
    Page("Tables", "tables", "Technician", 10, tables.show),
    Page("Telemetry", "telemetry", "Technician", 20, telemetry.show),
)
