"""A player's penalties and rod work, beside the league's."""

from typing import NamedTuple

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import BOOKS
from rinkside_core.rink import Figure
from rinkside_core.stats import habits, scoring
from rinkside_core.stats.details import Column, Details
from rinkside_dashboard.stats import kit
from rinkside_ingest.history import History

# The league's averages are of its latest games at a table, which keeps a page quick.
LEAGUE_GAMES = 5000
_BARS = "▁▂▃▄▅▆▇█"
_HINTS = {
    "Moving": "The share of the time in which the rod moved",
    "m/min": "Metres slid in a minute of play",
    "Turns/min": "Turns spun in a minute of play",
    "Where": "Time in each tenth of the slot, from pulled out to pushed in",
}


class League(NamedTuple):
    games: int
    median_mps: float | None
    penalties: dict[str, float]
    rods: dict[Figure, habits.RodStyle]


def league_of(history: History, scope: kit.Scope) -> League:
    def averages() -> League:
        games = history.games(scope.rules, scope.season)
        details = history.details(games[games.from_table.nonzero()[0][-LEAGUE_GAMES:]])
        penalties = habits.penalties_a_game(details, scope.rules, None)
        median_mps = scoring.speeds(details).median_mps
        return League(len(details), median_mps, penalties, habits.rod_styles(details, None))

    return history.cached(
        ("league habits", *scope.query.items(), history.digests.edition), averages
    )


def show(details: Details, side: Column, scope: kit.Scope, league: League) -> None:
    kit.section("Penalties", "Calls against this player that stand.")
    rows = [
        {
            "Call": SEASON_RULES[scope.rules].penalties[kind],
            "Total": round(rate * len(details)),
            "A game": rate,
            "League": league.penalties[kind] if league.games else None,
        }
        for kind, rate in habits.penalties_a_game(details, scope.rules, side).items()
    ]
    kit.table(rows, "penalties", styles=dict.fromkeys(("A game", "League"), ".2f"))
    kit.rests_on(len(details), f"The league's figures rest on {league.games:,}.", "at a table")
    if BOOKS[scope.rules].rods:
        _rods(details, side, league)


def _rods(details: Details, side: Column, league: League) -> None:
    kit.section("Style by rod")
    if not (styles := habits.rod_styles(details, side)):
        kit.note("No rods were sensed. List them in a table's file to see how each is played.")
        return
    places = habits.rod_places(details, side)
    rows = [
        {
            "Rod": figure.replace("_", " ").capitalize(),
            "Moving": kit.share(style.moving),
            "League": league.rods[figure].moving if figure in league.rods else None,
            "m/min": style.slide_m_a_minute,
            "Turns/min": style.turns_a_minute,
            "Where": _where(places.get(figure)),
            "Games": style.games,
        }
        for figure, style in styles.items()
    ]
    kit.table(rows, "style-by-rod", styles={"League": ".0%"}, hints=_HINTS, wide_only=("Games",))
    games = max(style.games for style in styles.values())
    kit.rests_on(games, "Where runs from pulled out to pushed in.", "with sensed rods")


def _where(shares: list[float] | None) -> kit.Cell:
    if not shares:
        return kit.Cell(None)
    bars = (_BARS[round(share / max(shares) * (len(_BARS) - 1))] for share in shares)
    return kit.Cell(" ".join(f"{share:.0%}" for share in shares), "".join(bars))
