"""Everyone, by rating."""

from rinkside_core.league.model import PlayerId
from rinkside_core.stats.careers import Line
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.results import HINTS, LEFT_OUT, Results, line_cells

PLACES_SHOWN = 50


def show(results: Results) -> None:
    if not results.careers:
        results.nothing_yet()
        return
    unrated = results.careers.keys() - results.ranked
    players = [*results.ranked, *(each for each in results.names if each in unrated)]
    rows = results.history.cached_by_league(
        ("ranking", results.scope, results.games),
        lambda: [_row(results, place, player) for place, player in enumerate(players)],
    )
    kit.table(
        rows,
        "ratings",
        hints=HINTS,
        wide_only=("GP", "W", "L", "T", "GF", "GA"),
        part=choose_places("Places", "places", range(len(rows))),
        sortable=True,
    )
    kit.rests_on(len(results.games), f"{LEFT_OUT} {_explanation(results)}")


def choose_places(label: str, name: str, places: range, size: int = PLACES_SHOWN) -> range:
    """Asks only if there are more than fit."""
    parts = {start + 1: places[start : start + size] for start in places[::size]}
    if len(parts) < 2:
        return places
    return parts[kit.choose(label, name, {n: f"{n} to {part.stop}" for n, part in parts.items()})]


def _row(results: Results, place: int, player: PlayerId) -> kit.Row:
    rated, now = place < len(results.ranked), results.strengths
    return {
        "#": place + 1 if rated else None,
        "Player": results.link(player),
        "Rating": kit.Cell(round(float(now.rating(player))), tone="strong") if rated else None,
        "±": kit.Cell(round(float(now.doubt(player))), tone="muted") if rated else None,
        **line_cells(results.careers.get(player, Line())),
        "Form": kit.form(results.seen.of(player).form()),
    }


def _explanation(results: Results) -> str:
    words = "A newcomer is rated 1500. Whoever is 100 points ahead scores about 64% of the goals."
    if results.scope.season:
        words += " Ratings are as this season left them, and carry on from earlier ones."
    if results.lines.from_totals.any():
        words += " Imported totals add to the record, but not to the rating."
    return words
