"""A season's brackets: their seedings, and the fixtures that follow from them."""

from rinkside_core.league.bracket import Seeding, Series, bracket, checked_seeding, due
from rinkside_core.league.model import Fixture, Season, Stage
from rinkside_ingest.league.results import add_fixtures, drop_fixtures, fixtures, results
from rinkside_ingest.league.store import League

EVENTS: dict[Stage, str] = {"playoff": "Playoffs", "second": "Second event"}


def seeding_of(league: League, season: Season, stage: Stage) -> Seeding | None:
    return league.paper(season, f"seeding {stage}", Seeding)


def draw_bracket(league: League, season: Season, stage: Stage, seeding: Seeding) -> None:
    words = f"{EVENTS[stage]}: drew a bracket of {len(checked_seeding(seeding).seeds)}."
    with league.changing(season):
        league.file_paper(season, f"seeding {stage}", seeding, words)
        due_fixtures(league, season)


def withdraw_bracket(league: League, season: Season, stage: Stage) -> None:
    """Its results stay, and count again in a bracket where the same two meet."""
    with league.changing(season):
        league.file_paper(
            season, f"seeding {stage}", None, f"{EVENTS[stage]}: withdrew the bracket."
        )
        due_fixtures(league, season)


def bracket_of(league: League, season: Season, stage: Stage) -> list[list[Series]]:
    """Empty if none is drawn."""
    seeding = seeding_of(league, season, stage)
    return bracket(seeding, stage, results(league, season, stage=stage)) if seeding else []


def due_fixtures(league: League, season: Season) -> list[Fixture]:
    """Store the games now due, and drop those that a correction undid. Call it at any time."""
    if not season.closed and any(_out_of_step(league, season)):
        with league.changing(season):
            missing, undone = _out_of_step(league, season)
            drop_fixtures(league, season, undone)
            add_fixtures(league, season, missing)
    return [each for each in fixtures(league, season) if each.stage in EVENTS]


def _out_of_step(league: League, season: Season) -> tuple[list[Fixture], list[int]]:
    games = (each for stage in EVENTS for each in due(bracket_of(league, season, stage), stage))
    wanted = {_key(each): each for each in games}
    # Of two for one series, the one that has a table may be under way.
    waiting = sorted(fixtures(league, season), key=lambda each: each.table is None)
    undone = [f.id for f in waiting if f.stage in EVENTS and not wanted.pop(_key(f), None)]
    return list(wanted.values()), undone


def _key(fixture: Fixture) -> object:
    return fixture.stage, fixture.slot, frozenset((fixture.home, fixture.away))
