"""Its seasons: league nights, with four points for a win."""

from rinkside_core.books.season_rules import SeasonRules
from rinkside_core.league import tiebreaks
from rinkside_core.league.model import Settings

SEASON = SeasonRules(
    format="nights",
    settings=Settings(win=4),
    tiebreaks=(tiebreaks.DIFFERENCE,),
    forfeit_goals=(3, 0),
    period="half",
)
