"""Score sheets to print: blank, with the names in, or as the game went."""

from typing import NamedTuple

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import BOOKS, AnyGame, book_of
from rinkside_core.calls import SIDES, Side
from rinkside_core.league.model import Date, Fixture, PlayerId, Result, Season
from rinkside_dashboard.league.documents import names, occasion, remark, rendered
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import game_of
from rinkside_ingest.league.results import fixture_by_id, fixtures, results
from rinkside_ingest.league.store import League

MAX_SHEETS, PER_PAGE = 400, 4
Names = dict[PlayerId | None, str]


class Line(NamedTuple):
    name: str = ""
    # For each period.
    marks: tuple[str, ...] = ()
    goals: int | None = None


class Sheet(NamedTuple):
    lines: tuple[Line, ...] = (Line(), Line())
    date: Date | None = None
    occasion: str = ""
    table: str | None = None
    referee: str | None = None
    note: str = ""
    # Periods beyond the book's own.
    overtimes: int = 1


def blank_sheets(season: Season) -> str:
    return _page(season, [Sheet()] * PER_PAGE)


def waiting_sheets(league: League, season: Season) -> str:
    """Blank if no game is waiting."""
    waiting, name = fixtures(league, season), names(league)
    sheets = [_headed(each, name) for each in waiting[:MAX_SHEETS]]
    return _page(season, sheets, len(waiting) - len(sheets)) if sheets else blank_sheets(season)


def filled_sheets(league: League, archive: Archive, season: Season, date: Date | None) -> str:
    """None gives the games that have no date."""
    played = [game for game in results(league, season, date) if game.away and game.date == date]
    name, sheets = names(league), []
    for result in played[:MAX_SHEETS]:
        fixture = fixture_by_id(league, season, result.fixture)
        log = archive.of_game(result.game) if result.game else []
        sheet = _headed(fixture, name) if fixture else Sheet()
        sheet = sheet._replace(table=log[0].stamp.table) if log else sheet
        sheets.append(_filled(sheet, result, game_of(log) if log else None, name))
    return _page(season, sheets, len(played) - len(sheets))


def _page(season: Season, sheets: list[Sheet], more: int = 0) -> str:
    rules, periods = SEASON_RULES[season.rules], BOOKS[season.rules].periods
    return rendered("sheets", season, sheets=sheets, more=more, rules=rules, periods=periods)


def _headed(game: Fixture, name: Names) -> Sheet:
    lines = (Line(name[game.home]), Line(name[game.away]))
    extra = int(game.stage != "league")
    return Sheet(lines, game.date, occasion(game), game.table, name.get(game.referee), "", extra)


def _filled(sheet: Sheet, result: Result, game: AnyGame | None, name: Names) -> Sheet:
    score, marks = (result.home_goals, result.away_goals), dict[Side, list[str]]()
    if not game:
        note = "Only the final score is known."
    elif game.score != score:
        note = "The table had {}–{}, and the result was corrected.".format(*game.score)
    else:
        note, marks = "Goals are numbered in the order scored.", _marks(game)
    sides = zip(SIDES, result[:2], score, strict=True)
    lines = tuple(Line(name[who], tuple(marks.get(side, ())), goals) for side, who, goals in sides)
    note = ". ".join(filter(None, (remark(result).capitalize(), note)))
    extra = max(game.period - book_of(game).periods, 0) if game and marks else 0
    return sheet._replace(
        lines=lines, date=result.date, occasion=occasion(result), note=note, overtimes=extra
    )


def _marks(game: AnyGame) -> dict[Side, list[str]]:
    if marks := SEASON_RULES[game.rules].marks:
        return marks(game)
    goals = list(enumerate(game.goals, 1))
    return {
        side: [
            " ".join(str(n) for n, goal in goals if (goal.by, goal.period) == (side, period))
            for period in range(1, game.period + 1)
        ]
        for side in SIDES
    }
