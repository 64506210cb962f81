"""A table's finished game becomes a result, once, and follows what the table says of it later."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Go, Open
from rinkside_core.fold import standing, unconfirmed
from rinkside_core.game import Game, other
from rinkside_core.league.model import Result, Season
from rinkside_core.messages import Stamp
from rinkside_ingest.archive import FILE, Archive
from rinkside_ingest.games import calls_of, game_of
from rinkside_ingest.league.admission import admitted, players_of
from rinkside_ingest.league.night import season_by_id
from rinkside_ingest.league.paper import likely_double, told_with_source
from rinkside_ingest.league.players import players
from rinkside_ingest.league.results import (
    add_results,
    correct_result,
    fixture_by_id,
    result_of_game,
    settling,
)
from rinkside_ingest.league.sightings import Outcome, Sighting, entries_seen, remember, sighting
from rinkside_ingest.league.store import League


def catch_up(league: League, archive: Archive | Path, after: int = 0) -> int:
    """Gives an `after` that makes the next call on the same open archive quicker."""
    if isinstance(archive, Path):
        if not (archive / FILE).exists():
            return 0
        with closing(Archive(archive)) as opened:
            return catch_up(league, opened)
    last = archive.last_id()
    if last > after:
        known = {} if after else entries_seen(league)
        for game, entries in archive.games_since(after):
            if known.get(game) != entries:
                _read(league, archive, game, entries)
    return last


def _read(league: League, archive: Archive, name: str, entries: int) -> None:
    opened = next((entry.stamp for entry in archive.in_game(name, ("open",))), None)
    if not (opened and isinstance(opening := opened.call, Open)) or opened.source == "replay":
        return
    if opened.source == "simulator" and not opening.league:
        return
    log, aside = archive.calls(name)
    calls = len(log) + len(aside)
    # A refill brings calls in any order, and a log with a gap is no game that was ever played.
    if [entry.stamp.order for entry in log] != list(range(len(log))):
        return
    game = game_of(log)
    if game and _never_began(game, calls_of(log)):
        game = None
    in_doubt = game and unconfirmed(game, calls_of(log))
    with league.changing(None):
        old = sighting(league, name) or admitted(league, _first_sight(opened, opening), opening)
        # One that an earlier release has stored stays, until its table says more.
        if blank := bool(in_doubt and not (old.outcome and calls == old.calls)):
            game = None
        outcome = _outcome(game) if game else None
        new = replace(old, outcome=outcome, playing=bool(game and not outcome), unconfirmed=blank)
        # While it is being played, nothing is written for each goal.
        if calls >= old.calls and (new != old or not new.playing):
            if outcome != old.outcome:
                new = _followed(league, new, old.outcome)
            remember(league, replace(new, calls=calls, entries=entries))


def _first_sight(stamp: Stamp, opening: Open) -> Sighting:
    return Sighting(
        game=stamp.game or "",
        table=stamp.table,
        wall_ns=stamp.wall_ns,
        rules=opening.rules,
        simulated=stamp.source == "simulator",
        home=opening.home,
        away=opening.away,
    )


def _never_began(game: Game, calls: list[Call]) -> bool:
    """Opened by mistake and ended again. That is no 0–0 tie, and its fixture is still due."""
    blank = game.result == "incomplete" and game.score == (0, 0) and not game.corrections
    return blank and not any(isinstance(call, Go) for call in standing(calls))


def _outcome(game: Game) -> Outcome | None:
    """NETHL 5.g: a playoff game that was left tied has yet to be resumed or forfeited."""
    if not game.result or (game.playoff and not game.winner):
        return None
    loser = other(game.winner) if game.result == "forfeit" and game.winner else None
    return Outcome(*game.score, game.result, loser)


def _followed(league: League, seen: Sighting, was: Outcome | None) -> Sighting:
    season, (stored, struck) = season_by_id(league, seen.season), result_of_game(league, seen.game)
    if struck or not season or seen.standing in ("unclaimed", "left"):
        return seen
    if stored and _says(league, stored, seen, seen.outcome):
        return replace(seen, standing="counted", why="")
    if why := _obstacle(league, season, seen, stored, was):
        return replace(seen, standing="disputed" if stored else "unclaimed", why=why)
    return copied(league, season, seen)


def _obstacle(
    league: League, season: Season, seen: Sighting, stored: Result | None, was: Outcome | None
) -> str:
    if season.closed:
        return "Its season is closed."
    if stored:
        untouched = seen.standing == "counted" and _says(league, stored, seen, was)
        return "" if untouched else "The organiser has corrected it too."
    if seen.fixture and not fixture_by_id(league, season, seen.fixture):
        return "Its game was taken off the schedule."
    if not players_of(league, seen):
        return "Its names are not those of two players."
    double = double_of(league, season, seen)
    return doubt(league, double) if double else ""


def double_of(league: League, season: Season, seen: Sighting) -> Result | None:
    """The stored result that a finished game between two known players may repeat."""
    return likely_double(league, season, _result(league, season, seen), seen.off_schedule)


def doubt(league: League, double: Result) -> str:
    return f"It may be the same game as {told_with_source(double, players(league))}."


def _says(league: League, stored: Result, seen: Sighting, outcome: Outcome | None) -> bool:
    own = Outcome(stored.home_goals, stored.away_goals, stored.ending, stored.forfeited_by)
    return own == outcome and (stored.home, stored.away) == players_of(league, seen)


def _result(league: League, season: Season, seen: Sighting) -> Result:
    two = players_of(league, seen)
    assert two
    assert seen.outcome
    result = Result(*two, **seen.outcome._asdict(), source="table", game=seen.game)
    if not (fixture := fixture_by_id(league, season, seen.fixture)):
        return result._replace(date=seen.date)
    return settling(result, fixture)._replace(date=fixture.date or seen.date)


def copied(league: League, season: Season, seen: Sighting) -> Sighting:
    """Make the season say what the table says."""
    stored, _ = result_of_game(league, seen.game)
    if not seen.outcome:
        words = f"{seen.table} reopened {seen.words}, so its result is withdrawn."
        with league.changing(season, words) as database:
            database.execute("DELETE FROM results WHERE game = ?", (seen.game,))
    elif stored:
        home, away = _result(league, season, seen)[:2]
        new = stored._replace(home=home, away=away, **seen.outcome._asdict())
        was = f"{stored.home_goals}–{stored.away_goals}"
        correct_result(league, season, new, f"{seen.table} corrected {was} to {seen.words}.")
    else:
        add_results(league, season, [_result(league, season, seen)], f"{seen.table}: {seen.words}.")
    return replace(seen, standing="counted", why="", season=season.id)
