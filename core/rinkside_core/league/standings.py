"""A season's table, under any rule book."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.league.attendance import attendance
from rinkside_core.league.counted import counted
from rinkside_core.league.model import Date, PlayerId, Record, Result, Season, name_key
from rinkside_core.league.tally import Tally, added, completed, tally
from rinkside_core.league.tiebreaks import LOT, POINTS, PUBLISHED, Place, Step, Tiebreaks


class Standing(NamedTuple):
    """None is unknown, as in a season of which only totals were kept."""

    rank: int
    player: str
    played: int | None
    wins: int | None
    losses: int | None
    ties: int | None
    goals_for: int | None
    goals_against: int | None
    points: int | None
    attended: int | None
    eligible: bool | None
    # The last step that it took to place this player: "points" if there was no tie.
    decided_by: str
    can_qualify: bool | None
    player_id: PlayerId
    # Further columns by heading, such as the opponents' points.
    extra: dict[str, int]
    steps: tuple[Step, ...]
    guest: bool = False


def standings(record: Record, today: Date | None = None) -> list[Standing]:
    """In rank order. `today` is a night still open, at which anyone may yet arrive."""
    came, needed = attendance(record, today), record.season.settings.dates_needed
    from_totals = {line.player for line in record.totals}
    games = counted(record)
    sums = tally(games, record.season.settings, (player for _, player in record.checked_in))
    placed = _with_totals(record, sums) if record.totals else _by_games(record, games, sums)
    rows = []
    for player, rank, decided_by, _, extra, steps in placed:
        attended = None if player in from_totals else came.attended[player]
        eligible = None if attended is None else attended >= needed
        can_qualify = None if attended is None else came.at_most(player) >= needed
        after = (attended, eligible, decided_by, can_qualify, player, extra, steps)
        who = record.players[player]
        rows.append(Standing(rank, who.name, *sums.lines[player][1:8], *after, who.guest))
    return sorted(rows, key=lambda row: (row.rank, name_key(row.player)))


def places(record: Record, entered: Iterable[PlayerId] = ()) -> list[Place]:
    """For a draw: everyone who has a game or is `entered`, by their games alone."""
    games = counted(record)
    found = _by_games(record, games, tally(games, record.season.settings, entered))
    return sorted(found, key=lambda each: (each.rank, name_key(record.players[each.player].name)))


def steps_of(season: Season) -> tuple[str, ...]:
    return POINTS, *SEASON_RULES[season.rules].tiebreaks, LOT


def _by_games(record: Record, games: list[Result], sums: Tally) -> Iterable[Place]:
    if own := SEASON_RULES[record.season.rules].own_order:
        return own.places(games, sums)
    return Tiebreaks(sums, record.lots).places(steps_of(record.season))


def _with_totals(record: Record, sums: Tally) -> Iterable[Place]:
    """It adds them to `sums`."""
    for line in record.totals:
        line, later = completed(line, sums.settings), sums.lines.get(line.player)
        sums.lines[line.player] = added(line, later) if later and later.played else line
    # Totals hide who met whom.
    sums.games.clear()
    steps = [PUBLISHED] if _has_ranks(sums) else steps_of(record.season)
    return Tiebreaks(sums, record.lots).places(steps)


def _has_ranks(sums: Tally) -> bool:
    """An old table keeps its order, unless its points contradict it, as ranks in divisions do."""
    if any(line.rank is None for line in sums.lines.values()):
        return False
    known = sorted(
        (line.rank, line.points) for line in sums.lines.values() if line.points is not None
    )
    return all(above[1] >= below[1] for above, below in pairwise(known))
