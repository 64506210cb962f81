"""A season as HTML that needs no other file: to print, or for a league's website."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rinkside_core.league import reasons
from rinkside_core.league.columns import shown
from rinkside_core.league.model import Fixture, PlayerId, Record, Result, Season
from rinkside_core.league.standings import standings
from rinkside_dashboard.league.bracket_drawing import bracket_html
from rinkside_ingest.league.players import players
from rinkside_ingest.league.playoffs import EVENTS, bracket_of, seeding_of
from rinkside_ingest.league.results import fixtures
from rinkside_ingest.league.seasons import record_of
from rinkside_ingest.league.store import League
from rinkside_ingest.league.upkeep import open_date

G = TypeVar("G", Fixture, Result)
_TEMPLATES = Environment(
    loader=PackageLoader("rinkside_dashboard.league"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=lambda value: "" if value is None else value,
)


def rendered(template: str, season: Season, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(season=season, **values)


def standings_page(league: League, season: Season) -> str:
    return rendered("standings", season, **_standings(league, record_of(league, season)))


def season_page(league: League, season: Season) -> str:
    record = record_of(league, season)
    latest_first = sorted(record.results, key=lambda game: game.date or "", reverse=True)
    values = {"results": _by_occasion(latest_first), "name": names(league).get, "remark": remark}
    return rendered("season", season, **_standings(league, record), **values)


def schedule_page(league: League, season: Season) -> str:
    waiting = sorted(fixtures(league, season), key=lambda game: game.date or "")
    return rendered("schedule", season, schedule=_by_occasion(waiting), name=names(league).get)


def names(league: League) -> dict[PlayerId | None, str]:
    return {player.id: player.name for player in players(league).values()}


def occasion(game: Fixture | Result) -> str:
    """Without its date."""
    if game.stage in EVENTS:
        return ", ".join(filter(None, (EVENTS[game.stage], (game.slot or "").partition(" #")[0])))
    return "" if game.round is None else f"Round {game.round}"


def remark(game: Result) -> str:
    if game.forfeited_by:
        return f"forfeited by the {game.forfeited_by} player"
    return "" if game.ending == "regular" else game.ending.replace("_", " ")


def _by_occasion(games: Iterable[G]) -> dict[str, list[G]]:
    """A night's rounds are of no interest once they are played."""
    groups = defaultdict(list)
    for game in games:
        played = isinstance(game, Result) and game.date and game.stage == "league"
        words = (game.date, None if played else occasion(game))
        groups[", ".join(filter(None, words)) or "No date"].append(game)
    return groups


def _standings(league: League, record: Record) -> dict[str, object]:
    season, brackets = record.season, {}
    for stage, event in EVENTS.items():
        if seeding := seeding_of(league, season, stage):
            rounds = bracket_of(league, season, stage)
            # The drawing escapes its own names.
            drawing = bracket_html(rounds, seeding.seeds, lambda n: record.players[n].name)
            brackets[event] = Markup(drawing)
    return {
        "table": shown(standings(record, open_date(league, season)), season),
        "order": reasons.order_of(record),
        "notes": list(reasons.notes(record)),
        "brackets": brackets,
    }
