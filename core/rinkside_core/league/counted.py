"""Which of a season's games count in its table, and at what score."""

from rinkside_core.books.season_shelf import SEASON_RULES, is_tournament
from rinkside_core.game import lost_by
from rinkside_core.league.model import Record, Result, Season


def counted(record: Record) -> list[Result]:
    """No playoff game. Of league nights, no bye either, and none that both players missed."""
    season = record.season
    if is_tournament(season.rules):
        return [as_counted(season, game) for game in record.results if game.stage == "league"]
    playoff_dates = {date for date, kind in record.dates.items() if kind == "playoff"}
    return [
        game
        for game in record.results
        if game.stage == "league"
        and game.ending != "double_forfeit"
        and game.date not in playoff_dates
        and game.away is not None
    ]


def as_counted(season: Season, result: Result) -> Result:
    """A bye or a forfeit at the book's score, whatever was played. A double forfeit is 0–0."""
    if loser := "away" if result.away is None else result.forfeited_by:
        home_goals, away_goals = lost_by(loser, SEASON_RULES[season.rules].forfeit_goals)
        return result._replace(home_goals=home_goals, away_goals=away_goals)
    if result.ending == "double_forfeit":
        return result._replace(home_goals=0, away_goals=0)
    return result
