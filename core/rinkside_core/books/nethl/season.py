"""A NETHL season: league nights, and then playoffs."""

from rinkside_core.books.nethl import statistics
from rinkside_core.books.nethl.clock import MERCY_LEAD, WALKOVER_GOALS
from rinkside_core.books.nethl.state import NethlGame
from rinkside_core.books.season_rules import SeasonRules
from rinkside_core.league import tiebreaks
from rinkside_core.league.model import Settings

# 13.b.
TIEBREAKS = (
    tiebreaks.WINS,
    tiebreaks.HEAD_TO_HEAD,
    tiebreaks.LOSSES,
    tiebreaks.DIFFERENCE,
    tiebreaks.SCORED,
    tiebreaks.CONCEDED,
)
_SILENCES = """
- **Attendance.** Being checked in counts, however briefly, and so does playing a game.
  A forfeit checks nobody in. The playoff date is not one of the regular dates.
- **Games that count.** Make-up games do, and games against guests. Playoff games do not.
- **A forfeit** is a full win and loss, and its goals count. If both are absent, it is unplayed.
- **An incomplete game** gives the usual points for its score.
- **Head-to-head** is points in games among the tied players. It is used only if they have all met,
  and equally often. After any split, those still level start again at head-to-head.
- **Fewest goals** means goals conceded. Players level on every step share the rank.
- **Balanced** means that each pair of core players has met equally often.
- **Playoff overtime** is sudden death, in periods of 3:00. A tied playoff game decides nothing.
"""

SEASON: SeasonRules[NethlGame] = SeasonRules(
    format="nights",
    settings=Settings(),
    tiebreaks=TIEBREAKS,
    forfeit_goals=WALKOVER_GOALS,
    mercy_lead=MERCY_LEAD,
    silences=_SILENCES,
    clauses={"mercy": "NETHL 5.e"},
    penalties=statistics.PENALTIES,
    called=statistics.called,
    penalty_goals=statistics.penalty_goals,
    marks=statistics.marks,
    retraction=statistics.retraction,
)
