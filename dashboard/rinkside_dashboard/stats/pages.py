"""This folder's pages."""

from rinkside_dashboard.menu import Page
from rinkside_dashboard.stats import head_to_head, player, race, records, tables, telemetry, tonight
from rinkside_dashboard.stats.game import page as game
from rinkside_dashboard.stats.results import rate_ahead

PAGES = (
    Page("Tonight", "live", "", 10, tonight.show, tonight.ahead),
    Page("Season race", "race", "", 30, race.show, race.ahead),
    Page("Players", "player", "", 40, player.show, rate_ahead),
    Page("Head-to-head", "head-to-head", "", 50, head_to_head.show, rate_ahead),
    Page("Records", "records", "", 60, records.show),
    Page("Games", "games", "", 70, game.show, game.ahead),
    Page("Tables", "tables", "Technician", 10, tables.show),
    Page("Telemetry", "telemetry", "Technician", 20, telemetry.show),
)
