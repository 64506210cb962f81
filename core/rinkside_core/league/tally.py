"""A season's games added up, in one pass: each player's line, and what each pair has played."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rinkside_core.calls import Side
from rinkside_core.league.model import PlayerId, Result, Settings, Totals

# Places in a line of wins, losses, ties, goals for and goals against.
_OUTCOMES = {"home": (0, 1), "away": (1, 0), None: (2, 2)}
_BOTH_LOSE = (1, 1)


class Tally(NamedTuple):
    lines: dict[PlayerId, Totals]
    # By home, away and winner.
    games: Counter[tuple[PlayerId, PlayerId | None, Side | None]]
    settings: Settings

    def between(self, one: PlayerId, other: PlayerId) -> tuple[int, int]:
        """How often they have met, and the points that `one` took."""
        games, worth = self.games, self.settings
        wins = games[one, other, "home"] + games[other, one, "away"]
        losses = games[one, other, "away"] + games[other, one, "home"]
        ties = games[one, other, None] + games[other, one, None]
        return wins + losses + ties, wins * worth.win + losses * worth.loss + ties * worth.tie


def tally(games: Iterable[Result], settings: Settings, also: Iterable[PlayerId] = ()) -> Tally:
    """Those in `also` get a line even with no game."""
    sums: defaultdict[PlayerId | None, list[int]] = defaultdict(lambda: [0] * 5)
    sums.update({player: [0] * 5 for player in also})
    outcomes = []
    for game in games:
        home, away, winner = game.home, game.away, game.winner
        ours, theirs = _BOTH_LOSE if game.ending == "double_forfeit" else _OUTCOMES[winner]
        _add(sums[home], ours, game.home_goals, game.away_goals)
        _add(sums[away], theirs, game.away_goals, game.home_goals)
        outcomes.append((home, away, winner))
    found = Tally({}, Counter(outcomes), settings)
    for player, (wins, losses, ties, scored, conceded) in sums.items():
        if player is not None:
            line = Totals(player, None, wins, losses, ties, scored, conceded)
            found.lines[player] = completed(line, settings)
    return found


def _add(sums: list[int], outcome: int, scored: int, conceded: int) -> None:
    sums[outcome] += 1
    sums[3] += scored
    sums[4] += conceded


def completed(line: Totals, settings: Settings) -> Totals:
    """With games played and points, where they are missing and follow from the rest."""
    counts = (line.wins, line.losses, line.ties)
    played = line.played if line.played is not None else _total(counts)
    worth = zip(counts, (settings.win, settings.loss, settings.tie), strict=True)
    earned = _total(None if count is None else count * each for count, each in worth if each)
    return line._replace(played=played, points=earned if line.points is None else line.points)


def added(first: Totals, second: Totals) -> Totals:
    return Totals(first.player, *map(_total, zip(first[1:-1], second[1:-1], strict=True)))


def _total(numbers: Iterable[int | None]) -> int | None:
    given = list(numbers)
    return None if None in given else sum(filter(None, given))
