"""A table's game after every correction, the referee's and the league's."""

from typing import NamedTuple

from rinkside_core.calls import SIDES, Side
from rinkside_core.game import Game, scoreline
from rinkside_core.stats.details import bears_out
from rinkside_ingest.history import History
from rinkside_ingest.league.results import result_of_game


class Told(NamedTuple):
    """As the table has it."""

    home: str
    away: str
    score: tuple[int, int]
    # The goals that stand, which a correction or a forfeit may set apart from the score.
    scored: tuple[int, int]
    forfeit: bool


class Outcome(NamedTuple):
    """Home is whoever played as home at the table."""

    home: str
    away: str
    score: tuple[int, int]
    # Why the table's goals no longer say who scored, if they do not.
    set_aside: str = ""

    def name(self, side: Side) -> str:
        return self.home if side == "home" else self.away

    @property
    def scoreline(self) -> str:
        return scoreline(self.home, self.away, self.score)


def outcome_of(history: History, game_id: str, game: Game) -> Outcome:
    home, away = (sum(goal.by == side for goal in game.goals) for side in SIDES)
    told = Told(game.home, game.away, game.score, (home, away), game.result == "forfeit")
    return outcome(history, game_id, told)


def outcome(history: History, game_id: str, told: Told) -> Outcome:
    result, struck = result_of_game(history.league, game_id)
    if not (result and result.away):
        why = "forfeit" if told.forfeit else "score corrected"
        return Outcome(told.home, told.away, told.score, why * (told.score != told.scored))
    people, score = history.players(), (result.home_goals, result.away_goals)
    home, away = people[result.home].name, people[result.away].name
    same, mirrored = bears_out(told.scored, result)
    if mirrored:
        home, away, score = away, home, told.scored
    why = "forfeit" if "forfeit" in result.ending else "score corrected"
    return Outcome(home, away, score, "struck out" if struck else "" if same or mirrored else why)
