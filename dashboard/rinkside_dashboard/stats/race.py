"""The Season race page: the points so far, and the playoff odds."""

from collections.abc import Mapping

import numpy as np

from rinkside_core.books.season_shelf import is_tournament
from rinkside_core.plurals import counted_as
from rinkside_core.stats.odds import has_odds
from rinkside_core.stats.race import Race, race
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.league.reading import Reading, reading
from rinkside_dashboard.stats import kit, playoff_odds
from rinkside_dashboard.stats.first_steps import no_results

LINES, TICKS = len(kit.COLOURS), 5
_AXES = {"Date": "", "Round": "Round", "Games": "Games, in the order they were entered"}


@kit.together()
def show(office: Office) -> None:
    with kit.filters():
        scope = kit.scope(office, all_seasons=False)
        read = reading(office.league, scope.season) if scope.season else None
        places = playoff_odds.choose_places(office, read) if read else None
    kit.title("Season race", scope.label if read else "", _progress(read) if read else "")
    if not (read and read.rows):
        no_results()
    elif read.record.totals:
        kit.empty(
            "Only totals were kept for this season",
            "Totals have no course over time. Import the season's games to see its race.",
            kit.Cell("See the table", href=kit.address("standings", scope)),
        )
    else:
        _leaders(read, scope)
        if has_odds(scope.rules):
            playoff_odds.show(office, read, scope, places)
        _points(_race(office, read), read)


def ahead(office: Office, query: Mapping[str, str]) -> None:
    if not (season := kit.likely_season(office, query)):
        return
    if (read := reading(office.league, season)).rows and not read.record.totals:
        playoff_odds.ahead(office, read, query)
        _race(office, read)


def _race(office: Office, read: Reading) -> Race:
    return office.history.cached_by_league(("race", read.key), lambda: race(read.record))


def _progress(read: Reading) -> str:
    came = read.attendance
    if read.season.closed:
        return "The season is over."
    if is_tournament(read.season.rules) or not came.held:
        return ""
    return f"{counted_as(len(came.held), 'regular date')} played, {came.left} to come."


def _leaders(read: Reading, scope: kit.Scope) -> None:
    top = read.rows[0].points or 0
    kit.tiles(
        *(
            kit.Tile(
                f"Rank {row.rank}",
                kit.player_link(row.player_id, row.player, scope),
                counted_as(row.points or 0, "point")
                + (f", {behind} behind" if (behind := top - (row.points or 0)) else ""),
            )
            for row in read.rows[:4]
        )
    )


def _points(found: Race, read: Reading) -> None:
    rows = [row for row in read.rows if row.player_id in found.points]
    if not rows:
        return
    kit.section("The points race", f"The first {min(LINES, len(rows))} in the table.")
    x, every = np.arange(len(found.steps) + 1), -(-len(found.steps) // TICKS)
    kit.line_chart(
        [kit.Series(r.player, x, np.append(0, found.points[r.player_id])) for r in rows[:LINES]],
        "The leaders' points as the season went on",
        x_title=_AXES[found.unit],
        y_title="Points",
        x_ticks={n: _tick(found, n) for n in range(len(found.steps), 0, -every)},
        height_px=300,
    )
    kit.download(
        lambda: (
            {found.unit: step, "Player": row.player, "Points": found.points[row.player_id][n]}
            for n, step in enumerate(found.steps)
            for row in rows
        ),
        "points-race",
    )
    kit.rests_on(found.games, "Forfeits and byes count as in the standings.")


def _tick(found: Race, number: int) -> str:
    step = found.steps[number - 1]
    return kit.day_words(step, short=True) if found.unit == "Date" and step[0].isdigit() else step
