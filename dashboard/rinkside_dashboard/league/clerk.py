"""The thread that keeps the league up with the tables, whether or not a page is open."""

import logging
import math
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager

from rinkside_core.books.season_shelf import is_tournament
from rinkside_core.calls import Occasion, Open
from rinkside_core.errors import UserError
from rinkside_core.league.lineup import on_tables, waiting
from rinkside_core.league.model import Fixture, Player, PlayerId, Season
from rinkside_core.league.standings import standings
from rinkside_dashboard.league.hall_clock import clock_name, keep_clock, read_clock
from rinkside_dashboard.league.lineup import Call, Lineup, Unconfirmed
from rinkside_dashboard.league.office import Office
from rinkside_ingest.league.night import season_by_id, tonight
from rinkside_ingest.league.paper import told_with_source
from rinkside_ingest.league.players import players
from rinkside_ingest.league.playoffs import bracket_of
from rinkside_ingest.league.replanning import due_tonight, hall_of, replan
from rinkside_ingest.league.results import fixtures, result_of_fixture
from rinkside_ingest.league.seasons import record_of, seasons
from rinkside_ingest.league.sightings import Sighting, awaiting_score, being_played, in_progress
from rinkside_ingest.league.store import League
from rinkside_ingest.league.table_games import catch_up
from rinkside_ingest.league.tournament import day_of
from rinkside_plumbing.threads import beside

log = logging.getLogger(__name__)
TURN_S, LEADERS = 0.25, 20
# How long the standings stay on the wall once a night or a tournament's round is over.
LINGER_S = 3 * 3600
_GO_ON = "To free the console, tap More… and End unfinished."


def clerk(office: Office) -> AbstractContextManager[None]:
    stop = threading.Event()
    return beside(lambda: _work(office, stop), stop.set, None)


def _work(office: Office, stop: threading.Event) -> None:
    league, after, edition, trouble = office.league, 0, None, ""
    busy_s = -math.inf
    while not stop.wait(TURN_S):
        if (posted := office.board.lineup).occasion or posted.calls or posted.unconfirmed:
            busy_s = time.monotonic()
        last = posted.season if time.monotonic() - busy_s < LINGER_S else None
        try:
            keep_clock(league)
            after = catch_up(league, office.archive, after)
            # Read first, so that a change made meanwhile gets a turn of its own.
            if (now := (league.edition(), last)) != edition:
                replan(league)
                office.board.post(lineup_of(league, last))
            edition, trouble = now, ""
        except Exception as error:
            # The consoles share this process. They go on, and the archive keeps the games.
            if trouble != (trouble := str(error)):
                bug = not isinstance(error, UserError)
                log.warning("The league is not up to date: %s", trouble, exc_info=bug)


def lineup_of(league: League, last: int | None = None) -> Lineup:
    """The night's tables are its own. Any other table goes to the newest season that wants it.

    With no games to call, the standings are those of the season `last`.
    """
    lineup, people, playing = Lineup(), players(league), set(in_progress(league))
    found, shown, calls, taken = tonight(league), None, [], set()
    if found:
        shown, night = found
        hall, due = hall_of(league, shown, night), due_tonight(league, shown, night)
        calls = _calls(shown, due, set(hall.begun), people)
        taken = {rink.id for rink in night.open_rinks}
        lineup = Lineup(
            occasion=Occasion(shown.name, night.date),
            binding_overruns=shown.settings.binding_overruns,
            here=tuple(sorted((people[each].name for each in hall.here), key=str.casefold)),
            waiting=tuple(people[each].name for each in waiting(due, hall) if night.proposing),
        )
    blank, unconfirmed = awaiting_score(league), list[Unconfirmed]()
    for season in seasons(league):
        if not season.closed and not (found and season.id == found[0].id):
            taken |= {call.table for call in calls}
            unplayed = {each.id: each for each in fixtures(league, season)}
            over = sorted(unplayed.keys() & blank.keys() - playing)
            unconfirmed += (_unconfirmed(unplayed.pop(n), blank[n], people) for n in over)
            due = [each for each in unplayed.values() if each.table not in taken]
            begun = playing | _timed_on_paper(league, season) if due else playing
            calls += (more := _calls(season, due, begun, people))
            shown = shown or (season if more or over else None)
    shown = shown or season_by_id(league, last)
    return lineup._replace(
        calls=tuple(calls),
        unconfirmed=tuple(unconfirmed),
        leaders=_leaders(league, shown) if shown else (),
        season=shown.id if shown else None,
        winner=_winner(league, shown, people) if shown and not calls else None,
        overtaken=tuple(_overtaken(league, people)),
    )


def _leaders(league: League, season: Season) -> tuple[tuple[int, str, int | None], ...]:
    """From the first result on. Those yet to play are listed, or the ranks would skip them."""
    rows = standings(record_of(league, season))
    top = rows[:LEADERS] if any(row.played for row in rows) else []
    return tuple((row.rank, row.player, row.points) for row in top)


def _unconfirmed(due: Fixture, seen: Sighting, people: Mapping[PlayerId, Player]) -> Unconfirmed:
    names = f"{people[due.home].name} v {people[due.away].name}"
    return Unconfirmed(seen.game, due.id, seen.table, names)


def _timed_on_paper(league: League, season: Season) -> set[int]:
    """A tournament's paper tables begin with the hall's clock."""
    if not (is_tournament(season.rules) and (clock := read_clock(league))):
        return set()
    day = day_of(league, season)
    timed = (m.fixture for m in day.waiting if clock_name(day, m.sitting or 0) == clock.sitting)
    return {each.id for each in timed if not day.plan.has_console(each.table or "")}


def _winner(league: League, season: Season, people: Mapping[PlayerId, Player]) -> str | None:
    rounds = bracket_of(league, season, "playoff")
    return people[winner].name if rounds and (winner := rounds[-1][0].winner) else None


def _overtaken(league: League, people: Mapping[PlayerId, Player]) -> Iterator[tuple[str, str]]:
    for seen in being_played(league):
        if seen.fixture and (stored := result_of_fixture(league, seen.fixture)):
            if stored.game != seen.game:
                yield seen.game, f"Its result is {told_with_source(stored, people)}. {_GO_ON}"
        elif seen.fixture and seen.standing == "unclaimed":
            yield seen.game, f"{seen.why} {_GO_ON}"


def opening_of(season: Season, fixture: Fixture, people: Mapping[PlayerId, Player]) -> Open:
    return Open(
        rules=season.rules,
        home=people[fixture.home].name,
        away=people[fixture.away].name,
        playoff=fixture.stage != "league",
        binding_overruns=season.settings.binding_overruns,
        league=Occasion(season.name, fixture.date, fixture.id),
    )


def _calls(
    season: Season,
    due: list[Fixture],
    begun: set[int],
    people: Mapping[PlayerId, Player],
) -> list[Call]:
    calls, busy = [], set[PlayerId]()
    for table, game in on_tables(due, begun).items():
        opening = opening_of(season, game, people)
        referee = people[game.referee].name if game.referee else None
        late = next((people[p].name for p in (game.home, game.away) if p in busy), None)
        calls.append(Call(table, opening, referee, game.id in begun, late))
        busy |= {game.home, game.away}
    return calls
