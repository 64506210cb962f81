"""The record book."""

from collections.abc import Iterator

import numpy as np

from rinkside_core.stats.appearances import Runs, highest, runs
from rinkside_core.stats.careers import whole_seasons
from rinkside_core.stats.games import Ints
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import goal_records, kit
from rinkside_dashboard.stats.results import HINTS, LEFT_OUT, Results

PLACES = 10
_KINDS = {"players": "Players", "streaks": "Streaks", "games": "Games", "goals": "Goals"}
# A heading, and its rows.
Board = tuple[str, list[kit.Row]]


@kit.together()
def show(office: Office) -> None:
    with kit.filters():
        results = Results(office.history, kit.scope(office))
    kit.title("Records", results.label)
    if not results.careers:
        results.nothing_yet()
        return
    kind = kit.switch("Records of", "of", _KINDS)
    if kind != "players" and not len(results.games):
        results.nothing_yet()
        return
    if kind == "goals":
        goal_records.show(results, PLACES)
        return
    boards = {"players": _players, "streaks": _streaks, "games": _games}[kind](results)
    _lay_out([board for board in boards if board[1]], 1 if kind == "games" else 2)
    kit.rests_on(len(results.games), f"{LEFT_OUT} {_caveat(results, kind)}")


def _lay_out(boards: list[Board], across: int) -> None:
    if not boards:
        kit.empty("Nobody holds one of these yet.", "Come back after a few more games.")
    for start in range(0, len(boards), across):
        for column, (heading, rows) in zip(kit.columns(across), boards[start:], strict=False):
            with column:
                kit.section(heading)
                name = heading.lower().replace(" ", "-")
                kit.table(_placed(rows), name, hints=HINTS, wide_only=("From", "By", "When"))


def _placed(rows: list[kit.Row]) -> list[kit.Row]:
    """A row's second cell is its figure. Equal figures share a place."""
    figures = [list(row.values())[1] for row in rows]
    return [{"#": figures.index(n) + 1, **row} for n, row in zip(figures, rows, strict=True)]


def _caveat(results: Results, kind: str) -> str:
    if kind == "players":
        return "What is known of imported totals is added." * bool(results.lines.from_totals.any())
    if kind == "streaks" and np.isnat(results.games.day).any():
        return "Games with no date are taken by round, and then in the order of entry."
    return "Of equal ones, the earlier comes first."


def _figure(number: object) -> kit.Cell:
    return kit.Cell(number, f"{number:,}", tone="strong")


def _players(results: Results) -> Iterator[Board]:
    players, careers = list(results.careers), list(results.careers.values())
    for word, field in (("Wins", "wins"), ("Goals", "goals_for"), ("Games", "played")):
        values = np.array([getattr(line, field) or 0 for line in careers])
        rows: list[kit.Row] = [
            {"Player": results.link(players[n]), word: _figure(int(values[n]))}
            | ({} if field == "played" else {"GP": careers[n].played})
            for n in highest(values, PLACES)
        ]
        yield f"Most {word.lower()}", rows
    yield "Most shutouts", _shutouts(results)
    if not results.scope.season:
        yield "Most wins in a season", _best_seasons(results, "Wins", "wins")
        yield "Most goals in a season", _best_seasons(results, "Goals", "goals_for")


def _shutouts(results: Results) -> list[kit.Row]:
    counts = np.bincount(results.seen.player[results.seen.conceded == 0])
    return [
        {"Player": results.link(n), "Shutouts": _figure(int(counts[n]))}
        | {"GP": len(results.seen.of(n))}
        for n in highest(counts, PLACES).tolist()
    ]


def _best_seasons(results: Results, word: str, field: str) -> list[kit.Row]:
    lines = whole_seasons(results.lines)
    values = np.nan_to_num(lines.figure(field)).astype(int)
    return [
        {"Player": results.link(lines.player[n]), word: _figure(int(values[n]))}
        | {"GP": lines.line(n).played, "Season": results.seasons[lines.season[n]]}
        for n in highest(values, PLACES).tolist()
    ]


def _streaks(results: Results) -> Iterator[Board]:
    seen = results.seen

    def longest() -> dict[str, Runs]:
        wins = runs(seen, seen.won)
        found = {
            "Wins in a row": wins,
            "Winning runs still alive": wins[wins.alive],
            "Games unbeaten": runs(seen, ~seen.lost),
            "Shutouts in a row": runs(seen, seen.conceded == 0),
        }
        return {h: each[np.flatnonzero(each.length > 1)[:PLACES]] for h, each in found.items()}

    for heading, best in results.history.cached_by_results(("streaks", seen), longest).items():
        rows: list[kit.Row] = [
            {"Player": results.link(best.player[n]), "Games": _figure(int(best.length[n]))}
            | {"From": results.when(best.first[n]), "To": results.when(best.last[n])}
            for n in range(len(best))
        ]
        yield heading, rows


def _games(results: Results) -> Iterator[Board]:
    games = results.games
    goals, margin = games.home_goals + games.away_goals, abs(games.margin)
    yield "Widest wins", _game_rows(results, "By", margin)
    yield "Most goals in a game", _game_rows(results, "Goals", goals)
    yield "Highest ties", _game_rows(results, "Goals", np.where(margin == 0, goals, 0))


def _game_rows(results: Results, word: str, values: Ints) -> list[kit.Row]:
    """The winner is named first."""
    games, rows = results.games, []
    for n in highest(values, PLACES).tolist():
        sides = [(games.home[n], games.home_goals[n]), (games.away[n], games.away_goals[n])]
        (one, ours), (other, theirs) = sorted(sides, key=lambda side: -side[1])
        row: kit.Row = {
            "Player": results.link(one),
            word: _figure(int(values[n])),
            "Score": results.score(n, ours, theirs),
            "Against": results.link(other),
            "When": results.when(n),
        }
        rows.append(row)
    return rows
