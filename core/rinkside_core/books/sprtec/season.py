"""A Šprtec season, which is one tournament."""

from rinkside_core.books.nethl.season import TIEBREAKS
from rinkside_core.books.season_rules import SeasonRules
from rinkside_core.books.sprtec import statistics
from rinkside_core.books.sprtec.calls import Move
from rinkside_core.books.sprtec.order import ORDER
from rinkside_core.books.sprtec.rules import FORFEIT_GOALS
from rinkside_core.books.sprtec.state import SprtecGame
from rinkside_core.league.model import Settings

_SILENCES = """
- **Points and order** are those in common use, as the book has none.
- **A bye or a forfeit** is 5–0. In a double forfeit both lose.
"""

SEASON: SeasonRules[SprtecGame] = SeasonRules(
    format="tournament",
    settings=Settings(win=3, dates=1, dates_needed=0),
    own_order=ORDER,
    # Totals hide who met whom, so they are split as NETHL's are.
    tiebreaks=TIEBREAKS,
    forfeit_goals=(FORFEIT_GOALS, 0),
    silences=_SILENCES,
    clauses={"neutral_referee": "Šprtec 16.2", "round_clock": "Šprtec 3.1"},
    player="coach",
    players="coaches",
    period="third",
    penalties=statistics.PENALTIES,
    called=statistics.called,
    penalty_goals=statistics.penalty_goals,
    retraction=statistics.retraction,
    routine=(Move,),
)
