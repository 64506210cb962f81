"""A season's results, and the fixtures that wait for one."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from operator import attrgetter

import msgspec

from rinkside_core.errors import UserError
from rinkside_core.league.model import MAX_GOALS, Date, Fixture, PlayerId, Result, Season, Stage
from rinkside_ingest.league.store import League

_COLUMNS = ", ".join(Result._fields)
# One JSON text reads a whole season in a third of the time that rows take.
_RESULTS = f"SELECT json_group_array(json_array({_COLUMNS})) FROM"
_OF_SEASON = "WHERE season = ?1 AND NOT struck"
_ROWS_AT_ONCE = 200
_FIXTURE_COLUMNS = "home, away, date, stage, round, slot, table_id, referee, pinned"
_FIXTURES = f"SELECT {_FIXTURE_COLUMNS}, id FROM fixtures WHERE season = ?"
_SETTLED = "EXISTS (SELECT 1 FROM results WHERE fixture = fixtures.id AND NOT struck)"


def results(
    league: League, season: Season, date: Date | None = None, stage: Stage | None = None
) -> list[Result]:
    """In the order that they were stored."""
    where = f"{_OF_SEASON} AND stage = coalesce(?2, stage)"
    if date:
        return _read(league, f"results {where} AND date = ?3", season.id, stage, date)
    return _read(league, f"results NOT INDEXED {where}", season.id, stage)


def _read(league: League, source: str, *values: object) -> list[Result]:
    [(text,)] = league.read(f"{_RESULTS} {source}", *values)
    return sorted(msgspec.json.decode(text, type=list[Result]), key=attrgetter("id"))


def meetings(league: League, season: Season, one: PlayerId, other: PlayerId | None) -> list[Result]:
    both = "(home = ?2 AND away IS ?3 OR home IS ?3 AND away = ?2)"
    return _read(league, f"results {_OF_SEASON} AND {both}", season.id, one, other)


def result_of_fixture(league: League, fixture: int) -> Result | None:
    return next(iter(_read(league, "results WHERE fixture = ? AND NOT struck", fixture)), None)


def times_met(league: League, season: Season) -> Counter[tuple[PlayerId, PlayerId]]:
    """By pair, the lower id first. A forfeit is a meeting, but a game that both missed is owed."""
    query = (
        "SELECT min(home, away), max(home, away), count(*) FROM results WHERE season = ?"
        " AND NOT struck AND stage = 'league' AND away NOT NULL AND ending != 'double_forfeit'"
        " GROUP BY 1, 2"
    )
    return Counter({(one, other): count for one, other, count in league.read(query, season.id)})


def struck_results(league: League, season: Season, limit: int) -> list[Result]:
    latest = "(SELECT * FROM results WHERE season = ? AND struck ORDER BY id DESC LIMIT ?)"
    return _read(league, latest, season.id, limit)[::-1]


def result_of_game(league: League, game: str) -> tuple[Result | None, bool]:
    """And whether it is struck."""
    rows = league.read(f"SELECT {_COLUMNS}, struck FROM results WHERE game = ?", game)
    return (Result._make(rows[0][:-1]), bool(rows[0][-1])) if rows else (None, False)


def settling(result: Result, fixture: Fixture) -> Result:
    return result._replace(
        fixture=fixture.id, stage=fixture.stage, round=fixture.round, slot=fixture.slot
    )


def add_results(league: League, season: Season, new: Iterable[Result], words: str = "") -> None:
    """Many to a statement, and without their empty columns: sqlite3 is slow to bind None."""
    games = list(map(checked, new))
    with league.changing(season, words) as database:
        for start in range(0, len(games), _ROWS_AT_ONCE):
            some = games[start : start + _ROWS_AT_ONCE]
            columns = zip(Result._fields[:-1], zip(*some, strict=True), strict=False)
            filled = {name: cells for name, cells in columns if cells.count(None) < len(some)}
            rows = ", ".join([f"({'?, ' * len(filled)}{season.id:d})"] * len(some))
            values = list(chain.from_iterable(zip(*filled.values(), strict=True)))
            database.execute(
                f"INSERT INTO results ({', '.join(filled)}, season) VALUES {rows}", values
            )


def correct_result(league: League, season: Season, result: Result, words: str) -> None:
    columns = ", ".join(f"{name} = ?" for name in Result._fields[:-1])
    with league.changing(season, words) as database:
        update = f"UPDATE results SET {columns} WHERE id = ? AND season = ?"
        database.execute(update, (*checked(result), season.id))


def strike_result(
    league: League, season: Season, result_id: int, words: str, struck: bool = True
) -> None:
    """It stays in the file, so that it can be restored, and so that nothing brings it back."""
    with league.changing(season, words) as database:
        if not struck:
            _check_restorable(league, season, result_id)
        update = "UPDATE results SET struck = ? WHERE id = ? AND season = ?"
        database.execute(update, (struck, result_id, season.id))
        # A draw's game is due again. One that a night made up is not.
        own = "id = (SELECT fixture FROM results WHERE id = ? AND struck) AND season = ?"
        made_up = "coalesce(round, slot) IS NULL"
        drop = f"DELETE FROM fixtures WHERE {own} AND {made_up} AND NOT {_SETTLED}"
        database.execute(drop, (result_id, season.id))


def _check_restorable(league: League, season: Season, result_id: int) -> None:
    """Since it was struck, its players may have been merged, or its game replayed or redrawn."""
    for result in map(checked, _read(league, "results WHERE id = ? AND struck", result_id)):
        # A bracket counts only the games that a series needs.
        if result.stage != "league" or not result.fixture:
            continue
        if result_of_fixture(league, result.fixture):
            raise UserError("That game has another result now. Strike that one out first.")
        drawn = fixture_by_id(league, season, result.fixture)
        if result.round and not (drawn and {*drawn[:2]} == {*result[:2]}):
            raise UserError("The draw has changed since, and no longer has that game.")


def checked(result: Result) -> Result:
    if result.home == result.away:
        raise UserError("Nobody can play against themselves.")
    if not (0 <= result.home_goals <= MAX_GOALS and 0 <= result.away_goals <= MAX_GOALS):
        raise UserError(f"Goals are whole numbers from 0 to {MAX_GOALS}.")
    return result


def fixtures(league: League, season: Season) -> list[Fixture]:
    """Those with no result yet, in the order of play."""
    rows = league.read(f"{_FIXTURES} AND NOT {_SETTLED} ORDER BY round, id", season.id)
    return list(map(Fixture._make, rows))


def played_fixtures(league: League, season: Season, date: Date) -> list[Fixture]:
    rows = league.read(f"{_FIXTURES} AND date = ? AND {_SETTLED}", season.id, date)
    return list(map(Fixture._make, rows))


def fixture_by_id(league: League, season: Season, number: int | None) -> Fixture | None:
    rows = league.read(f"{_FIXTURES} AND id = ?", season.id, number)
    return Fixture._make(rows[0]) if rows else None


def add_fixture(league: League, season: Season, fixture: Fixture) -> int:
    with league.changing(season):
        add_fixtures(league, season, [fixture])
        return int(league.read("SELECT last_insert_rowid()")[0][0])


def change_fixture(league: League, season: Season, fixture: Fixture) -> None:
    update = f"UPDATE fixtures SET ({_FIXTURE_COLUMNS}) = ({', '.join('?' * (len(fixture) - 1))})"
    with league.changing(season) as database:
        database.execute(f"{update} WHERE id = ? AND season = ?", (*fixture, season.id))


def add_fixtures(league: League, season: Season, new: Iterable[Fixture]) -> None:
    insert = f"INSERT INTO fixtures VALUES ({'?, ' * (len(Fixture._fields) - 1)} NULL, ?)"
    with league.changing(season) as database:
        database.executemany(insert, ((*each[:-1], season.id) for each in new))


def drop_fixtures(league: League, season: Season, ids: Iterable[int]) -> None:
    with league.changing(season) as database:
        rows = ((each, season.id) for each in ids)
        database.executemany("DELETE FROM fixtures WHERE id = ? AND season = ?", rows)
