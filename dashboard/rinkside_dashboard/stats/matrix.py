"""Who has beaten whom. A large league is shown a square at a time."""

from collections.abc import Iterator

from rinkside_core.league.model import PlayerId
from rinkside_core.stats.careers import Line
from rinkside_core.stats.meetings import pairs
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.ranking import choose_places
from rinkside_dashboard.stats.results import HINTS, LEFT_OUT, Results, line_cells, record_words

SIDE, _LETTERS = 16, 3
# A lead of one game in one is pale, and of ten in ten is strong.
_PALE_GAMES = 2


def show(results: Results) -> None:
    ranked = results.ranked
    with kit.filters():
        down = choose_places("Rows, by rating", "rows", range(len(ranked)), SIDE)
        across = choose_places("Columns", "columns", range(len(ranked)), SIDE)
    found = pairs(results.seen, [ranked[n] for n in down], [ranked[n] for n in across])
    met = {(player, opponent): line for player, opponent, line in found}
    headings = {f"{n + 1}. {results.names[ranked[n]][:_LETTERS]}": ranked[n] for n in across}
    rows = [
        {"#": n + 1, "Player": results.link(ranked[n])}
        | {
            h: _cell(results, ranked[n], who, met.get((ranked[n], who)))
            for h, who in headings.items()
        }
        for n in down
    ]
    hints = {heading: results.names[who] for heading, who in headings.items()}
    kit.note("The wins and losses of each row against each column. Blue is a lead. Tap one.")
    kit.table(rows, "head-to-head", hints=hints, everything=lambda: _every_pair(results))
    kit.rests_on(len(results.games), f"{LEFT_OUT} The CSV file has every pair.")


def show_row(results: Results, player: PlayerId) -> None:
    met = {other: line for _, other, line in pairs(results.seen, [player], results.ranked)}
    rows = [
        {"Opponent": kit.pair_link(player, other, results.names[other], results.scope)}
        | {**line_cells(met[other]), "Won": kit.share(met[other].share)}
        for other in results.ranked
        if other in met
    ]
    if not rows:
        kit.empty("No games here yet.", "Choose another player, season or rule book above.")
        return
    kit.table(rows, "opponents", hints=HINTS, wide_only=("GF", "GA"), sortable=True)
    kit.rests_on(len(results.seen.of(player)), f"{LEFT_OUT} The highest rated comes first.")


def _cell(results: Results, player: PlayerId, opponent: PlayerId, line: Line | None) -> kit.Cell:
    if not line:
        return kit.Cell(None, "·" if player == opponent else None)
    played, wins, losses = (each or 0 for each in line[:3])
    hint = f"{results.names[player]} v {results.names[opponent]}: {record_words(line)}"
    link = kit.pair_link(player, opponent, f"{wins}–{losses}", results.scope)
    return link._replace(heat=(wins - losses) / (played + _PALE_GAMES), hint=hint)


def _every_pair(results: Results) -> Iterator[kit.Row]:
    names = results.names
    for player, opponent, line in pairs(results.seen, results.ranked, results.ranked):
        yield {"Player": names[player], "Opponent": names[opponent], **line_cells(line)}
