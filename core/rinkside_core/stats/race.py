"""A season's table as time goes by."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rinkside_core.books.season_shelf import is_tournament
from rinkside_core.league.counted import counted
from rinkside_core.league.model import Date, PlayerId, Record, Result
from rinkside_core.league.standings import Standing, standings
from rinkside_core.league.tally import tally
from rinkside_core.stats.games import Ints

# Games with neither dates nor rounds are taken in this many parts, in the order of their entry.
PARTS = 20


class Race(NamedTuple):
    # "Date", "Round" or "Games".
    unit: str
    steps: list[str]
    # After each step.
    points: dict[PlayerId, Ints]
    games: int


class Move(NamedTuple):
    row: Standing
    # Up is more than 0. None for one who was not in the table before.
    places: int | None
    # The night's own.
    wins: int
    losses: int
    ties: int
    points: int


def race(record: Record) -> Race:
    """Of the games that count. Imported totals have no course, and are left out."""
    games = counted(record)
    unit, steps = _steps(games, is_tournament(record.season.rules))
    earned: defaultdict[PlayerId, Ints] = defaultdict(lambda: np.zeros(len(steps), int))
    for n, some in enumerate(steps.values()):
        for player, line in tally(some, record.season.settings).lines.items():
            earned[player][n] = line.points or 0
    return Race(unit, list(steps), {one: each.cumsum() for one, each in earned.items()}, len(games))


def moves(record: Record, date: Date) -> list[Move]:
    """The table as that night left it. Games with no date are taken to be earlier."""
    before = {row.player_id: row.rank for row in standings(_until(record, date, False))}
    night = record._replace(results=[game for game in record.results if game.date == date])
    lines = tally(counted(night), record.season.settings).lines
    found = []
    for row in standings(_until(record, date, True)):
        was, line = before.get(row.player_id), lines.get(row.player_id)
        own = (line.wins, line.losses, line.ties, line.points) if line else (0,) * 4
        found.append(Move(row, was and was - row.rank, *(each or 0 for each in own)))
    return found


def _until(record: Record, date: Date, inclusive: bool) -> Record:
    def kept(day: Date | None) -> bool:
        return not day or day < date or (inclusive and day == date)

    results = [game for game in record.results if kept(game.date)]
    later = any(not kept(game.date) for game in counted(record))
    return record._replace(
        results=results,
        checked_in={each for each in record.checked_in if kept(each[0])},
        # Lots are drawn on the final table.
        lots=() if later else record.lots,
    )


def _steps(games: list[Result], rounds_first: bool) -> tuple[str, dict[str, list[Result]]]:
    by_date, by_round = defaultdict(list), defaultdict(list)
    for game in games:
        by_date[game.date or ""].append(game)
        by_round[game.round].append(game)
    has_rounds = len(by_round) > 1 and None not in by_round
    if len(by_date) > 1 and not (rounds_first and has_rounds):
        return "Date", {date or "No date": by_date[date] for date in sorted(by_date)}
    if has_rounds:
        return "Round", {str(n): by_round[n] for n in sorted(by_round, key=lambda n: n or 0)}
    size = -(-len(games) // PARTS) or 1
    starts = range(0, len(games), size)
    return "Games", {str(min(n + size, len(games))): games[n : n + size] for n in starts}
