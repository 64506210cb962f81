"""Results that the organiser enters or corrects by hand."""

from collections.abc import Mapping

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.errors import UserError
from rinkside_core.game import lost_by, other
from rinkside_core.league.model import Fixture, Player, PlayerId, Result, Season
from rinkside_ingest.league.due import due_between
from rinkside_ingest.league.players import players
from rinkside_ingest.league.results import (
    add_results,
    checked,
    correct_result,
    meetings,
    settling,
)
from rinkside_ingest.league.store import League


class LikelyDouble(UserError):
    """Nothing was stored. Enter it as a rematch if that is what it was."""


def told(result: Result, people: Mapping[PlayerId, Player]) -> str:
    home = people[result.home].name
    away = "(bye)" if result.away is None else people[result.away].name
    ending = result.ending.replace("_", " ")
    if result.forfeited_by:
        ending += f" by {home if result.forfeited_by == 'home' else away}"
    note = "" if result.ending == "regular" else f" ({ending})"
    return f"{home} {result.home_goals}–{result.away_goals} {away}{note}"


def told_with_source(result: Result, people: Mapping[PlayerId, Player]) -> str:
    source = {"paper": "paper", "import": "a spreadsheet", "table": "a table"}[result.source]
    return f"{told(result, people)}, which is in from {source}"


def enter_result(league: League, season: Season, result: Result, rematch: bool = False) -> str:
    """It settles the fixture that it names, or else one that is due between the same two."""
    with league.changing(season):
        fixture = _settled(league, season, result)
        # A form that was drawn before its fixture got a result still names that fixture.
        if not rematch and (double := likely_double(league, season, result)):
            source = " from its table" if double.source == "table" else ""
            raise LikelyDouble(f"{told(double, players(league))} is already in{source}.")
        result = settling(result, fixture) if fixture else result._replace(fixture=None)
        result = _lawful(season, result)
        words = told(result, players(league))
        add_results(league, season, [result], f"Entered {words}.")
    return words


def _settled(league: League, season: Season, result: Result) -> Fixture | None:
    due = due_between(league, season, {result.home, result.away or 0}, result.date, result.fixture)
    return min(due, key=lambda each: (each.id != result.fixture, not each.table), default=None)


def likely_double(
    league: League, season: Season, result: Result, off_schedule: bool = False
) -> Result | None:
    """That fixture's result, or that day's game of the same two with the same numbers.

    A table's game is suspect whatever its score, unless the two are due to play again.
    """
    score, from_table = {result.home_goals, result.away_goals}, result.source == "table"
    drawn = result.fixture and not off_schedule
    unscheduled = not from_table and not _settled(league, season, result)
    for each in reversed(meetings(league, season, result.home, result.away)):
        if result.fixture and each.fixture == result.fixture:
            return each
        # Two tables' games are two games, as are two that were both on the schedule.
        if from_table and (each.source == "table" or (each.fixture and drawn)):
            continue
        alike = {each.home_goals, each.away_goals} == score
        if each.date == result.date and (alike or (unscheduled and each.source == "table")):
            return each
    return None


def _lawful(season: Season, result: Result) -> Result:
    """A forfeit with no goals gets its rule book's score."""
    rules, lead = SEASON_RULES[season.rules], abs(result.home_goals - result.away_goals)
    if result.forfeited_by and not (result.home_goals or result.away_goals):
        home_goals, away_goals = lost_by(result.forfeited_by, rules.forfeit_goals)
        result = result._replace(home_goals=home_goals, away_goals=away_goals)
    if result.ending == "mercy" and lead < (needed := rules.mercy_lead or 0):
        raise UserError(f"The mercy rule needs a lead of {needed} or more{rules.cited('mercy')}.")
    if not result.winner and (result.stage != "league" or result.ending == "overtime"):
        raise UserError("This game needs a winner: play overtime, or record a forfeit.")
    return checked(result)


def amend_result(league: League, season: Season, old: Result, new: Result) -> str:
    """Refused if `old` is out of date, so that a second tap cannot reverse the first."""
    with league.changing(season):
        if old not in meetings(league, season, old.home, old.away):
            raise UserError("That result has just been changed. Look at it again.")
        if {new.home, new.away} != {old.home, old.away} and (old.slot or old.round):
            raise UserError("The draw chose these two. Strike the result out instead.")
        new, people = _lawful(season, _walked_over(season, old, new)), players(league)
        moved = f", and from {old.date} to {new.date}" if new.date != old.date else ""
        words = f"Corrected {told(old, people)} to {told(new, people)}{moved}."
        if new != old:
            correct_result(league, season, new, words)
    return words


def _walked_over(season: Season, old: Result, new: Result) -> Result:
    """The goals of a game that was never played go with the forfeit when that changes sides."""
    goals = old.forfeited_by and lost_by(old.forfeited_by, SEASON_RULES[season.rules].forfeit_goals)
    if new.forfeited_by and goals == old[2:4] == new[2:4]:
        return new._replace(home_goals=0, away_goals=0)
    return new


def reversed_score(result: Result) -> Result:
    loser = other(result.forfeited_by) if result.forfeited_by else None
    return result._replace(
        home_goals=result.away_goals, away_goals=result.home_goals, forfeited_by=loser
    )
