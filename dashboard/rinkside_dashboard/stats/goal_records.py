"""The records that only a table can set."""

import numpy as np

from rinkside_core.stats import best_goals
from rinkside_core.stats.details import Details
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.backlog import note_backlog
from rinkside_dashboard.stats.results import Results

# The fastest goals and the earliest, and how many games each rests on.
Boards = tuple[list[kit.Row], int, list[kit.Row], int]


def show(results: Results, places: int) -> None:
    key = ("goal records", results.scope, results.games, places)
    fastest, timed, earliest, seen = results.history.cached(key, lambda: _boards(results, places))
    note_backlog(results.history)
    if not (fastest or earliest):
        step = "Score a night's games with the referee's console. Speeds also need beams."
        kit.empty("No table has seen a goal yet.", step, kit.Cell("Run the night", href="/night"))
    if fastest:
        kit.section("Fastest goals", "Timed as the puck crossed the beams.")
        kit.table(fastest, "fastest-goals", wide_only=("When",))
        kit.rests_on(timed, kind="with a timed goal")
    if earliest:
        kit.section("Earliest goals", "Playing time from the first face-off.")
        kit.table(earliest, "earliest-goals", wide_only=("When",))
        kit.rests_on(seen, kind="at a table")


def _boards(results: Results, places: int) -> Boards:
    details = results.history.details(results.games)
    goals = details.goals
    fastest = best_goals.fastest(goals, places).tolist()
    earliest = best_goals.earliest(goals, places).tolist()
    return (
        [_row(results, details, n, "m/s", goals.speed_mps[n]) for n in fastest],
        int(np.count_nonzero(np.bincount(goals.game[np.isfinite(goals.speed_mps)]))),
        [_row(results, details, n, "Seconds", goals.at_s[n]) for n in earliest],
        len(details),
    )


def _row(results: Results, details: Details, goal: int, unit: str, figure: float) -> kit.Row:
    games, row = results.games, details.rows[details.goals.game[goal]]
    sides = [(games.home[row], games.home_goals[row]), (games.away[row], games.away_goals[row])]
    (scorer, ours), (other, theirs) = sides[::-1] if details.goals.side[goal] else sides
    return {
        "Player": results.link(scorer),
        unit: kit.Cell(round(float(figure), 1), tone="strong"),
        "Score": results.score(row, ours, theirs),
        "Against": results.link(other),
        "When": results.when(row),
    }
