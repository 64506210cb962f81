"""What the user must settle or should check, where a file's games are like stored ones."""

from collections.abc import Iterator, Sequence
from typing import Literal

from rinkside_core.errors import UserError
from rinkside_core.league.model import Result, Season
from rinkside_ingest.league.paper import told
from rinkside_ingest.league.players import players
from rinkside_ingest.league.results import results
from rinkside_ingest.league.sheets.leftovers import Pairs
from rinkside_ingest.league.sheets.matching import Version, game_key
from rinkside_ingest.league.sheets.reading import Reading
from rinkside_ingest.league.sheets.repeats import Repeats
from rinkside_ingest.league.sheets.rows import MAX_FAULTS, numbered
from rinkside_ingest.league.store import League

# The rows in doubt that are new games. None is no answer yet.
Rematches = frozenset[int] | Literal["all"] | None
NAMED = 5


class InDoubt(UserError):
    def __init__(self, rows: list[int], causes: list[str]) -> None:
        self.rows, more = rows, len(rows) - len(causes)
        self.causes = causes + [f"Rows like these below: {more:,}."] * bool(more)
        remedy = (
            "Give --rematches none if these are the stored games, --rematches all if they are new"
            f" ones, or the rows of the new ones, as in --rematches {','.join(map(str, rows[:2]))}."
        )
        super().__init__("\n".join([*self.causes, remedy, "Nothing was imported."]))


def settled(found: Reading, like: Repeats, stored: Sequence[Version], new: Rematches) -> Pairs:
    """Those in doubt that the user says are the stored games."""
    if not (doubtful := like.doubtful | like.changed) or new == "all":
        return {}
    rows = sorted(found.game_rows[n] for n in doubtful)
    if new is None:
        present = {each.id: each for each in reversed(stored)}
        some = sorted(doubtful.items())[:MAX_FAULTS]
        raise InDoubt(rows, [_cause(found, n, present[old], n in like.changed) for n, old in some])
    if others := sorted(new.difference(rows)):
        cause = f"it is not in doubt. --rematches chooses among the rows {numbered(rows)}"
        raise UserError(f"{found.file}, row {others[0]}: {cause}. Nothing was imported.")
    return {n: old for n, old in doubtful.items() if found.game_rows[n] not in new}


def _cause(found: Reading, n: int, old: Version, changed: bool) -> str:
    game = found.games[n]
    away = "(bye)" if game.away is None else found.names[game.away]
    words = f"{found.names[game.home]} {game.home_goals}–{game.away_goals} {away}"
    place = f"{found.file}, row {found.game_rows[n]}"
    if changed:
        return (
            f"{place}: {words} is like a stored game with another score, which the file lacks. It"
            " may be that game or a rematch. To change that score, correct the stored result or"
            " take back its import."
        )
    if not (game.date and old.date):
        why = f"of {old.date}, but the row has no date" if old.date else "that has no date"
    elif _other_round(game, old):
        why = f"of {old.date}, but in round {old.round}"
    else:
        why = f"of {old.date}, but most of that day's games differ"
    return f"{place}: {words} is like a stored game {why}. It may be that game or a rematch."


def undated(found: Reading, shared: Pairs, stored: Sequence[Version]) -> Iterator[str]:
    dated = {each.id for each in stored if each.date} if shared else set()
    places = sorted(n for n, old in shared.items() if found.games[n].date and old not in dated)
    if rows := [found.game_rows[n] for n in places]:
        yield (
            f"These rows are stored games that have no date: {numbered(rows)}. To give them the"
            " dates, take back their import first."
        )


def lookalikes(
    league: League, season: Season, rows: list[int], games: list[Result], there: Pairs
) -> Iterator[str]:
    """A score or a date that was changed in the file makes a new game beside the old one."""
    if not (new := [(rows[n], game) for n, game in enumerate(games) if n not in there]):
        return
    taken = set(there.values())
    spare = (each for each in results(league, season) if each.id not in taken)
    by_trait = {trait: each for each in spare for trait in _traits(each, bool(each.date))}
    if by_trait and (pairs := [(n, old) for n, game in new if (old := _like(game, by_trait))]):
        people = players(league)
        some = (f"row {n} and {told(r, people)}, {r.date or 'no date'}" for n, r in pairs[:NAMED])
        more = f"; and {len(pairs) - NAMED:,} more" * (len(pairs) > NAMED)
        yield (
            f"New rows resemble stored games that no row matched: {'; '.join(some)}{more}."
            " Both count. If they are one game, strike one out under Season, Results."
        )


def _traits(game: Result, dated: bool) -> list[object]:
    """The same two players, and: the date, the score, the round, or nothing more."""
    date, _, one, other, *score = game_key(game)
    known = [("date", date), ("score", *score), ("round", game.round)]
    return [(one, other, each) for each in (*known, ("dated", dated)) if each[1] is not None]


def _like(game: Result, by_trait: dict[object, Result]) -> Result | None:
    # A game with no date may be any meeting of the two.
    for trait in _traits(game, False) + ([] if game.date else _traits(game, True)):
        if (old := by_trait.get(trait)) and not _other_round(game, old):
            return old
    return None


def _other_round(one: Result, other: Result | Version) -> bool:
    return None not in (one.round, other.round) and one.round != other.round
