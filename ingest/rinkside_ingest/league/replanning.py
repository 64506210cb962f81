"""Keeps the night's fixtures in step with the hall, and takes the organiser's overruling."""

from collections.abc import Collection

from msgspec.structs import replace

from rinkside_core.errors import UserError
from rinkside_core.league.lineup import Hall, on_tables, replanned
from rinkside_core.league.model import Fixture, Season
from rinkside_core.league.pairing import pair
from rinkside_core.league.planner import note_duties, tally_of
from rinkside_ingest.league.night import (
    OPEN,
    Night,
    check_in,
    save,
    the_night,
    tonight,
    who_is_here,
)
from rinkside_ingest.league.players import players
from rinkside_ingest.league.playoffs import due_fixtures
from rinkside_ingest.league.results import (
    add_fixture,
    add_fixtures,
    change_fixture,
    drop_fixtures,
    fixtures,
    played_fixtures,
    results,
    times_met,
)
from rinkside_ingest.league.seasons import dates
from rinkside_ingest.league.sightings import in_progress, remember
from rinkside_ingest.league.store import League


def due_tonight(league: League, season: Season, night: Night) -> list[Fixture]:
    return [each for each in fixtures(league, season) if each.date in (None, night.date)]


def begun(league: League, night: Night) -> set[int]:
    return {*night.started, *in_progress(league)}


def hall_of(league: League, season: Season, night: Night) -> Hall:
    games = results(league, season, night.date)
    tally = tally_of(times_met(league, season), games)
    sensors = {rink.id for rink in night.rinks if rink.sensors}
    for game in played_fixtures(league, season, night.date):
        note_duties(tally, game, sensors)
    return Hall(
        who_is_here(league, night),
        night.open_rinks,
        begun(league, night),
        tally,
        {two for two, after in night.declined if after == len(games)},
        night.proposing and dates(league, season).get(night.date) != "playoff",
    )


def replan(league: League) -> None:
    """Call it after any change. It writes only what differs."""
    if not tonight(league):
        return
    with league.changing(None):
        if not (found := tonight(league)):
            return
        season, night = found
        _carry_over(league, season, night, due_fixtures(league, season))
        old = {each.id: each for each in due_tonight(league, season, night)}
        new = replanned(list(old.values()), hall_of(league, season, night))
        new = [each._replace(date=night.date) if each.table else each for each in new]
        drop_fixtures(league, season, old.keys() - {each.id for each in new})
        add_fixtures(league, season, [each for each in new if not each.id])
        for each in new:
            if each.id and each != old[each.id]:
                change_fixture(league, season, each)


def _carry_over(league: League, season: Season, night: Night, due: list[Fixture]) -> None:
    """A bracket's game of an earlier night is due again if its result has been struck out."""
    for each in due:
        if each.date not in (None, night.date) and each.id not in in_progress(league):
            change_fixture(league, season, _uncalled(each))


def _uncalled(game: Fixture) -> Fixture:
    return game._replace(table=None, date=None, referee=None)


def propose_afresh(league: League) -> None:
    """Forget the proposals that have not begun."""
    with league.changing(None):
        season, night = the_night(league)
        save(league, replace(night, declined=(), proposing=True))
        _drop_proposals(league, season, night)


def stop_proposing(league: League) -> None:
    """For the end of the evening: the games in progress are the last."""
    with league.changing(None):
        season, night = the_night(league)
        save(league, replace(night, proposing=False))
        _drop_proposals(league, season, night)


def _drop_proposals(league: League, season: Season, night: Night) -> None:
    due, playing = due_tonight(league, season, night), begun(league, night)
    drop_fixtures(league, season, {f.id for f in due if f.table and not f.pinned} - playing)


def mark_begun(league: League, fixture: int) -> None:
    with league.changing(None):
        _, night = the_night(league)
        save(league, replace(night, started=night.started | {fixture}))


def overrule(league: League, game: Fixture) -> None:
    """Add a game, or change the one with its id. With no table, it takes the next that is free."""
    people = [each for each in (game.home, game.away, game.referee) if each is not None]
    if len(set(people)) < len(people):
        raise UserError("The two players and the referee must be different people.")
    with league.changing(None):
        season, night = the_night(league)
        due = {each.id: each for each in due_tonight(league, season, night)}
        if game.id:
            _check_change(league, due.pop(game.id, None), game)
        _check_referee(game, list(due.values()), begun(league, night))
        check_in(league, people if game.table else ())
        game = game._replace(pinned=True, date=night.date)
        # The organiser's latest word wins over a whistle given out earlier.
        for each in due.values():
            if game.referee is not None and each.referee == game.referee:
                change_fixture(league, season, each._replace(referee=None))
        (change_fixture if game.id else add_fixture)(league, season, game)
        _displace(league, season, game, list(due.values()), begun(league, night))


def _check_change(league: League, old: Fixture | None, new: Fixture) -> None:
    if not old:
        raise UserError("That game is no longer due. Look at the tables again.")
    same_two = {old.home, old.away} == {new.home, new.away}
    if old.slot and not same_two:
        raise UserError("The bracket chose these two. Change it on the Season page.")
    if old.id in in_progress(league) and not (same_two and old.table == new.table):
        raise UserError("That game is open at its table, so only its referee can change.")


def _check_referee(game: Fixture, others: list[Fixture], playing: set[int]) -> None:
    fixed = [f for f in on_tables(others, playing).values() if f.pinned or f.id in playing]
    if game.table and any(game.referee in (each.home, each.away) for each in fixed):
        raise UserError("That referee is playing at another table.")


def _displace(
    league: League, season: Season, game: Fixture, others: list[Fixture], playing: set[int]
) -> None:
    """Proposals that have its people, or any table if it has none, are made again round it."""
    people = {game.home, game.away, game.referee}
    loose = [f for f in others if f.table and not f.pinned and f.id not in playing]
    drop_fixtures(league, season, [f.id for f in loose if not game.table or people & {*f[:2]}])


def call_off(league: League, game: Fixture) -> None:
    """The pair is not proposed again until another game has finished."""
    if game.slot:
        raise UserError("A bracket's game cannot be called off. Record a forfeit instead.")
    with league.changing(None):
        season, night = the_night(league)
        played = len(results(league, season, night.date))
        declined = (*night.declined, (pair(game.home, game.away), played))
        save(league, replace(night, declined=tuple(d for d in declined if d[1] == played)))
        if any(each.id == game.id for each in fixtures(league, season)):
            drop_fixtures(league, season, [game.id])
        if seen := in_progress(league).get(game.id):
            remember(league, replace(seen, standing="unclaimed", why="It was called off."))


def unfinished(league: League, season: Season, night: Night) -> list[Fixture]:
    """Games that have started on paper and have no result. No table will send one."""
    on_paper = night.started - in_progress(league).keys()
    return [each for each in due_tonight(league, season, night) if each.id in on_paper]


def listed(league: League, games: list[Fixture]) -> str:
    people = players(league)
    return "; ".join(f"{people[f.home].name} v {people[f.away].name} at {f.table}" for f in games)


def end_night(league: League, without: Collection[int] = ()) -> None:
    """A game in progress at a running table still counts. A bracket's waits for another night.

    `without` has the unfinished games that the organiser has agreed to give up.
    """
    with league.changing(None):
        season, night = the_night(league)
        lost = unfinished(league, season, night)
        note = f" Started, with no result: {listed(league, lost)}." * bool(lost)
        if any(each.id not in without for each in lost):
            raise UserError(f"The night is still open.{note}")
        playing = in_progress(league)
        for each in fixtures(league, season):
            if each.date != night.date:
                continue
            if each.id in playing:
                change_fixture(league, season, each._replace(table=None))
            elif each.slot:
                change_fixture(league, season, _uncalled(each))
            else:
                drop_fixtures(league, season, [each.id])
        with league.changing(season, f"Ended the night of {night.date}.{note}"):
            league.file_paper(None, OPEN, None)
