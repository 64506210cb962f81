"""Pairing a file's games off with the stored results that are like them.

Each stored result stands for one row at most, so a rematch with the same score is still new. A
result stands for what it says now or said before a correction, and does so even when struck.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import msgspec

from rinkside_core.league.model import Date, PlayerId, Result, Season
from rinkside_ingest.league.store import League

_COLUMNS = "{0}.home, {0}.away, {0}.home_goals, {0}.away_goals, {0}.date, {0}.round"
_STORED = f"""
SELECT json_group_array(json_array(id, {_COLUMNS.format("results")}, struck))
FROM results NOT INDEXED WHERE season = ?
"""
_FORMER = f"""
SELECT id, {_COLUMNS.format("former")}, struck FROM former_results AS former
JOIN results ON id = result WHERE season = ? ORDER BY former.rowid DESC
"""


class Version(NamedTuple):
    id: int
    home: PlayerId
    away: PlayerId | None
    home_goals: int
    away_goals: int
    date: Date | None
    round: int | None
    struck: int = 0


Game = Result | Version
# Whether a game has a date, and whether a round.
Known = tuple[bool, bool]


def versions(league: League, season: Season) -> list[Version]:
    """The present ones, and then back in time."""
    [(text,)] = league.read(_STORED, season.id)
    present = sorted(msgspec.json.decode(text, type=list[Version]))
    return present + list(map(Version._make, league.read(_FORMER, season.id)))


def game_key(game: Game, dated: bool = True, by_round: bool = False) -> tuple[object, ...]:
    """The same whoever is written first."""
    when = dated and game.date, by_round and game.round
    if game.away is None or game.home < game.away:
        return *when, game.home, game.away, game.home_goals, game.away_goals
    return *when, game.away, game.home, game.away_goals, game.home_goals


def matches(games: Mapping[int, Game], stored: Sequence[Version]) -> dict[int, int]:
    """By each game's number, a result that agrees with it in all that both of them say."""
    if not (games and stored):
        return {}
    rows, results = defaultdict[Known, list[int]](list), defaultdict[Known, list[Version]](list)
    for n, game in games.items():
        rows[game.date is not None, game.round is not None].append(n)
    for each in stored:
        results[each.date is not None, each.round is not None].append(each)
    found: dict[int, int] = {}
    for ours, theirs in sorted(product(rows, results), key=_closeness, reverse=True):
        (dated, by_round), taken = _both(ours, theirs), set(found.values())
        keys = {n: game_key(games[n], dated, by_round) for n in rows[ours] if n not in found}
        said = [(v.id, game_key(v, dated, by_round)) for v in results[theirs] if v.id not in taken]
        found |= _paired(keys, said)
    return found


def _both(ours: Known, theirs: Known) -> Known:
    return ours[0] and theirs[0], ours[1] and theirs[1]


def _closeness(kinds: tuple[Known, Known]) -> tuple[object, ...]:
    return kinds[0] == kinds[1], _both(*kinds), kinds


def _paired(keys: Mapping[int, object], said: Sequence[tuple[int, object]]) -> dict[int, int]:
    """Of games that are alike, the earlier ones get the results."""
    times, corrected = Counter(result for result, _ in said), defaultdict[int, list[object]](list)
    holders: dict[object, list[int]] = defaultdict(list)
    for result, key in reversed(said):
        if times[result] == 1:
            holders[key].append(result)
        else:
            corrected[result].insert(0, key)
    rows = Counter(keys.values() if corrected else ())
    for result in list(corrected):
        _seat(result, corrected, rows, holders, set())
    return {n: waiting.pop() for n, key in keys.items() if (waiting := holders.get(key))}


def _seat(
    result: int,
    claims: dict[int, list[object]],
    rows: Counter[object],
    holders: dict[object, list[int]],
    tried: set[object],
) -> bool:
    """Give a result a row, moving a corrected one to its other row if need be (Kuhn's matching)."""
    for key in claims[result]:
        if len(holders[key]) < rows[key]:
            holders[key].append(result)
            return True
    for key in set(claims[result]) - tried:
        tried.add(key)
        for place, holder in enumerate(holders[key]):
            if holder in claims and _seat(holder, claims, rows, holders, tried):
                holders[key][place] = result
                return True
    return False
