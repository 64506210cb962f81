"""What is left of a season of league nights, and who may come and meet whom in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rinkside_core.league.attendance import Attendance
from rinkside_core.league.model import Date, Fixture, PlayerId, Record, Result
from rinkside_core.stats.games import Ints, Mask


class Remaining(NamedTuple):
    """Players are known here by their places in one list."""

    dates: int
    attended: Ints
    # The regular dates that each has missed since first coming.
    missed: Ints
    # For one who comes, on a date.
    games_each: float
    # Who is at the open night, and how many more games each of them is likely to get.
    here: Mask
    games_each_tonight: float
    # The make-up games that are planned: home in the first row, away in the second.
    planned: Ints

    @property
    def games(self) -> int:
        """About how many."""
        coming = np.sum((self.attended + 0.5) / (self.attended + self.missed + 1))
        sides = self.dates * coming * self.games_each + self.here.sum() * self.games_each_tonight
        return round(float(sides) / 2) + len(self.planned[0])

    def draw(self, runs: int, random: np.random.Generator) -> tuple[Ints, Ints]:
        """Dates attended, by run and player; and games, whose sides are run * players + player."""
        shape = (runs, len(self.attended))
        # Jeffreys's prior: even one who has never missed a date may miss the next.
        habit = random.beta(self.attended + 0.5, self.missed + 0.5, shape)
        coming = random.random((self.dates, *shape)) < habit
        games = [_night(there, self.games_each, random) for there in coming]
        games.append(_night(np.broadcast_to(self.here, shape), self.games_each_tonight, random))
        games.append((self.planned[:, None] + shape[1] * np.arange(runs)[:, None]).reshape(2, -1))
        return self.attended + coming.sum(0), np.concatenate(games, axis=1)


def remaining(
    record: Record,
    games: Iterable[Result],
    came: Attendance,
    today: Date | None,
    waiting: Iterable[Fixture],
    players: Sequence[PlayerId],
) -> Remaining:
    """`games` are those that count."""
    place = {player: n for n, player in enumerate(players)}
    attended = np.array([came.attended[each] for each in players], int)
    here = np.array([each in (came.today or ()) for each in players], bool)
    held = Counter[Date | None](game.date for game in games if game.date in came.held)
    tonight = 2 * held.pop(today, 0) / max(here.sum(), 1)
    # The open night is no measure of a whole one, unless it is the only one.
    usual = 2 * held.total() / max(attended.sum() - here.sum(), 1) or tonight
    planned = [
        (place[game.home], place[game.away])
        for game in waiting
        if game.stage == "league" and record.dates.get(game.date or "") == "make_up"
        if game.home in place and game.away in place and not record.season.closed
    ]
    chances = _dates_since_joining(record, came, players)
    missed, pairs = np.maximum(chances - attended, 0), np.array(planned, int).reshape(-1, 2).T
    return Remaining(came.left, attended, missed, usual, here, max(usual - tonight, 0), pairs)


def _dates_since_joining(record: Record, came: Attendance, players: Sequence[PlayerId]) -> Ints:
    seen = {(game.date, each) for game in record.results for each in game[:2]} | record.checked_in
    latest_first = sorted(came.held, reverse=True)
    since = {date: n for n, date in enumerate(latest_first, 1)}
    longest = Counter[PlayerId | None]()
    for date, player in seen:
        longest[player] = max(longest[player], since.get(date or "", 0))
    return np.array([longest[each] or len(since) for each in players], int)


def _night(there: Mask, games_each: float, random: np.random.Generator) -> Ints:
    """In each run, those who are there play round robins in a random order, as far as they get."""
    runs, players = there.shape
    order = np.argsort(np.where(there, random.random(there.shape), 2), axis=1)
    order += players * np.arange(runs)[:, None]
    sizes = there.sum(1)
    counts = np.where(sizes > 1, sizes * games_each / 2 + random.random(runs), 0).astype(int)
    run = np.repeat(np.arange(runs), counts)
    number = np.arange(len(run)) - np.repeat(counts.cumsum() - counts, counts)
    return np.asarray(order[run, _round_robin(sizes[run], number)])


def _round_robin(size: Ints, number: Ints) -> Ints:
    """The two seats of the game with this number. In an even field, the last seat stays put."""
    odd = size % 2
    circle, (turn, board) = size - 1 + odd, np.divmod(number, size // 2)
    board += odd
    return np.stack([(turn + board) % circle, np.where(board, (turn - board) % circle, circle)])
