"""Playoff odds: the rest of a season of nights, played out many times under its own tiebreaks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rinkside_core.books.names import Rules
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.errors import UserError
from rinkside_core.league.attendance import Attendance, attendance
from rinkside_core.league.counted import counted
from rinkside_core.league.model import Date, Fixture, PlayerId, Record
from rinkside_core.league.tally import tally
from rinkside_core.stats.games import Floats
from rinkside_core.stats.remaining import Remaining, remaining
from rinkside_core.stats.runs import Runs
from rinkside_core.stats.strengths import Strengths

MOST_RUNS, FEWEST_RUNS, MAX_GAMES_LEFT = 1000, 200, 20_000
# Simulated games: in all, which sets the number of runs, and at a time, which bounds the memory.
_GAMES, _GAMES_AT_ONCE = 300_000, 50_000


class Odds(NamedTuple):
    """A chance is exactly 0 or 1 only if it is certain, not just because every run agreed."""

    player: PlayerId
    eligible: float
    playoffs: float
    top_seed: float
    # Final points: the 10th, 50th and 90th percentile.
    points: tuple[int, int, int]


class Outlook(NamedTuple):
    odds: list[Odds]
    runs: int
    left: Remaining


def has_odds(rules: Rules) -> bool:
    """A tournament's draws are not simulated, nor is a book's own order."""
    return SEASON_RULES[rules].format == "nights" and not SEASON_RULES[rules].own_order


def outlook(
    record: Record,
    strengths: Strengths,
    places: int | None,
    today: Date | None = None,
    waiting: Sequence[Fixture] = (),
    runs: int | None = None,
) -> Outlook:
    """The same for the same season. With no number of `places`, all who are eligible go through."""
    games, came = counted(record), attendance(record, today)
    so_far = tally(games, record.season.settings, (player for _, player in record.checked_in))
    players = sorted(so_far.lines)
    left = remaining(record, games, came, today, waiting, players)
    _check(record, left)
    work = left.games + left.dates * len(players) // 4 + 1
    runs = runs or min(max(_GAMES // work // 100 * 100, FEWEST_RUNS), MOST_RUNS)
    season, at_once = Runs(record, so_far, left, strengths), max(_GAMES_AT_ONCE // work, 1)
    batches = [season.played(min(at_once, runs - n), places) for n in range(0, runs, at_once)]
    points, *outcomes = (np.concatenate(each) for each in zip(*batches, strict=True))
    shares = np.mean(outcomes, axis=1)
    # With no play left there are only lots, of which so many runs show every side.
    if came.left or left.games or _has_a_night_left(record, today):
        shares = shares.clip(0.5 / runs, 1 - 0.5 / runs)
    _settle(shares, came, players, record.season.settings.dates_needed, places)
    bands = np.percentile(points, (10, 50, 90), axis=0, method="nearest").T.tolist()
    found = zip(players, shares.T.tolist(), bands, strict=True)
    return Outlook([Odds(one, a, b, c, tuple(band)) for one, (a, b, c), band in found], runs, left)


def _check(record: Record, left: Remaining) -> None:
    if record.totals:
        raise UserError("This season has totals, which say nothing of dates or attendance.")
    if not left.games_each:
        raise UserError("No game has been played on a regular date, so a night's size is unknown.")
    if left.games > MAX_GAMES_LEFT:
        raise UserError(
            f"About {left.games:,} games are left, and at most {MAX_GAMES_LEFT:,} are simulated."
        )


def _has_a_night_left(record: Record, today: Date | None) -> bool:
    """The open one, or a make-up date that is yet to come."""
    latest = max((game.date or "" for game in record.results), default="")
    waiting = any(kind == "make_up" and date > latest for date, kind in record.dates.items())
    return waiting or bool(today and record.dates.get(today) != "playoff")


def _settle(
    shares: Floats, came: Attendance, players: list[PlayerId], needed: int, places: int | None
) -> None:
    """A night has no limit on games, so while one is left only attendance makes anything sure."""
    able = np.array([came.at_most(each) >= needed for each in players])
    eligible = np.array([came.attended[each] >= needed for each in players])
    open_to_newcomers = came.left + (came.today is not None) >= max(needed, 1)
    shares[:, ~able], shares[0, eligible] = 0, 1
    for row, room in ((1, places), (2, 1)):
        if room is None or (able.sum() <= room and not open_to_newcomers):
            shares[row, eligible] = 1
