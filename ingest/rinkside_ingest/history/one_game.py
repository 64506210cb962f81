"""One game as the league has it and as its table tells it. Either may be missing."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from rinkside_core.books.names import Rules
from rinkside_core.calls import Open
from rinkside_core.league.model import PlayerId, Result, Season
from rinkside_core.messages import Entry
from rinkside_core.stats.details import bears_out
from rinkside_core.stats.digest import RULES, Digest
from rinkside_ingest.history import History
from rinkside_ingest.history.digesting import TableGame, digest, table_game
from rinkside_ingest.league.night import season_by_id
from rinkside_ingest.league.paper import reversed_score
from rinkside_ingest.league.store import League

_RESULT = f"SELECT {', '.join(Result._fields)}, season, struck FROM results WHERE"
_VERSIONED = ("home", "away", "home_goals", "away_goals", "date")
_FORMER = f"SELECT {', '.join(_VERSIONED)} FROM former_results WHERE result = ? ORDER BY rowid"


class Listed(NamedTuple):
    result: Result
    season: Season
    struck: bool


class OneGame(NamedTuple):
    listed: Listed | None
    table: TableGame | None = None
    digest: Digest | None = None
    # The table's goals add up to the league's result. It then goes by the league's names.
    agrees: bool = False
    swapped: bool = False

    @property
    def rules(self) -> Rules:
        if self.digest:
            return RULES[int(self.digest.record["rules"])]
        assert self.listed
        return self.listed.season.rules

    @property
    def result(self) -> Result | None:
        """With home as the table has it."""
        if not (self.listed and self.swapped):
            return self.listed.result if self.listed else None
        result = reversed_score(self.listed.result)
        return result._replace(home=result.away or 0, away=result.home)


def one_game(history: History, result_id: int | None, game_id: str | None) -> OneGame | None:
    listed = _listed(history.league, result_id, game_id)
    game_id = listed.result.game if listed else game_id
    entries = history.archive.whole_game(game_id) if game_id else []
    if not (table := table_game(entries)):
        return OneGame(listed) if listed else None
    found = OneGame(listed, table, summed := digest(table))
    if not listed:
        return found
    same, mirrored = bears_out(summed.record["scored"], listed.result)
    if not (same or mirrored):
        return found
    found = found._replace(agrees=True, swapped=not same)
    assert found.result
    names = (history.players()[each or 0].name for each in found.result[:2])
    return found._replace(table=table_game(_renamed(entries, *names)))


def amendments(history: History, result: Result) -> list[tuple[Result, Result]]:
    """Each version of it with the next. A merge of two players is no correction."""
    known: set[PlayerId | None] = {None, *history.players()}
    rows = history.league.read(_FORMER, result.id)
    former = [Result._make((*row, *Result(0, 0, 0, 0)[5:])) for row in rows]
    versions = [_with_players(each, result, known) for each in (*former, result)]
    return [(was, now) for was, now in pairwise(versions) if was[:5] != now[:5]]


def _with_players(version: Result, latest: Result, known: set[PlayerId | None]) -> Result:
    """A player who has been merged away is whoever now stands in that place."""
    return version._replace(
        home=version.home if version.home in known else latest.home,
        away=version.away if version.away in known else latest.away,
    )


def _listed(league: League, result_id: int | None, game_id: str | None) -> Listed | None:
    where, key = ("id", result_id) if result_id else ("game", game_id)
    for *fields, season_id, struck in league.read(f"{_RESULT} {where} = ?", key):
        if season := season_by_id(league, season_id):
            return Listed(Result._make(fields), season, bool(struck))
    return None


def _renamed(entries: list[Entry], home: str, away: str) -> list[Entry]:
    return [
        replace(entry, stamp=replace(entry.stamp, call=replace(call, home=home, away=away)))
        if isinstance(call := entry.stamp.call, Open)
        else entry
        for entry in entries
    ]
