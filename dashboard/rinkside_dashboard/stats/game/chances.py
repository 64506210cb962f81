"""What was expected of a game, and how that changed as it went."""

from collections.abc import Callable

import numpy as np

from rinkside_core.books.shelf import book_of
from rinkside_core.calls import SIDES, Side
from rinkside_core.game import Game
from rinkside_core.stats.digest import Digest
from rinkside_core.stats.strengths import Strengths
from rinkside_core.stats.win_probability import Outlook, outlook, through_game, win_chances
from rinkside_core.words import clock
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game.play import period_name
from rinkside_ingest.history import History
from rinkside_ingest.history.one_game import OneGame
from rinkside_ingest.league.players import find_player

STEPS = 60
COLOURS = (kit.HOME, kit.AWAY)


def show(history: History, found: OneGame) -> None:
    result, game = found.result, found.table.game if found.table else None
    if (result and not result.was_played) or (not result and game and game.result == "forfeit"):
        return
    known, earlier = _known(history, found)
    home, away = _players(history, found)
    before = outlook(known, home, away, game.playoff if game else _is_playoff(found))
    kit.section("Win probability")
    if game and found.digest and (found.agrees or not (result or game.corrections)):
        length = game.period_s / book_of(game).period_s
        before = before._replace(goals_per_game=before.goals_per_game * length)
        _chart(game, found.digest, before, (result or game).winner)
    names = [history.players()[p].name for p in (home, away)] if result else _names(game)
    words = _expected(names, known, [home, away], before)
    counted = found.listed and not found.listed.struck
    when = "from before this night or round" if counted else "as they are today"
    kit.rests_on(earlier, f"{words}, {when}.", "of the league")


def time_ticks(game: Game) -> dict[float, str]:
    """Each period is named at its middle."""
    return {(n - 0.5) * game.period_s: period_name(game, n) for n in range(1, _periods(game) + 1)}


def period_ends(game: Game) -> list[float]:
    return [n * game.period_s for n in range(_periods(game) + 1)]


def _periods(game: Game) -> int:
    return game.period if game.result else max(game.period, book_of(game).periods)


def goal_marks(game: Game, digest: Digest, height: Callable[[int], float]) -> list[kit.Mark]:
    """At each goal whose height is known."""
    marks = []
    for n, (goal, at_s) in enumerate(zip(game.goals, digest.goals["at_s"].tolist(), strict=True)):
        hint = f"{game.name(goal.by)}, period {goal.period}, {clock(goal.clock_s)} left"
        marks.append(kit.Mark(at_s, height(n), hint, COLOURS[SIDES.index(goal.by)]))
    return [mark for mark in marks if np.isfinite(mark.y)]


def _chart(game: Game, digest: Digest, before: Outlook, winner: Side | None) -> None:
    at_s, sides = digest.goals["at_s"].astype(float), digest.goals["side"]
    length_s, until_s = book_of(game).periods * game.period_s, float(digest.record["played_s"])
    times_s, chances = through_game(before, at_s, sides, length_s, until_s, STEPS)
    lines = np.array([chances.home, chances.away])
    if game.result:
        times_s = np.append(times_s, times_s[-1])
        lines = np.column_stack([lines, [winner == side for side in SIDES]])

    def after(goal: int) -> float:
        return float(lines[sides[goal], np.searchsorted(times_s, at_s[goal], "right") - 1])

    kit.line_chart(
        [
            kit.Series(name, times_s, lines[n], colour=COLOURS[n])
            for n, name in enumerate(_names(game))
        ],
        "Each player's chance of winning, through the game",
        x_title="A dot is a goal." + " What is left of 100% is a tie." * (not game.playoff),
        x_ticks=time_ticks(game),
        x_lines=period_ends(game),
        y_range=(0, 1),
        y_style=".0%",
        marks=goal_marks(game, digest, after),
    )


def _expected(names: list[str], known: Strengths, players: list[int], before: Outlook) -> str:
    """Gives the words that go under it."""
    home, tie, away = map(float, win_chances(before, 0, 0, 1))
    ratings, doubts = known.rating(players).tolist(), known.doubt(players).tolist()
    lines = [kit.Versus("To win, at the start", home, away, ".0%")]
    kit.versus(names[0], names[1], [*lines, kit.Versus("Rating", ratings[0], ratings[1], ".0f")])
    tied = "" if before.playoff else f"A tie had {tie:.0%}. "
    return tied + "The ratings are good to ± {:.0f} and ± {:.0f}".format(*doubts)


def _known(history: History, found: OneGame) -> tuple[Strengths, int]:
    """And how many games that rests on."""
    ratings = history.ratings(found.rules, found.listed.season if found.listed else None)
    known = ratings.before(found.result.id) if found.result else ratings.now
    return known, int(ratings.rows[ratings.steps.index(known)])


def _players(history: History, found: OneGame) -> tuple[int, int]:
    if result := found.result:
        return result.home, result.away or 0
    assert found.table
    # Nobody has the id 0, so it is rated as a newcomer.
    home, away = (find_player(history.league, name) or 0 for name in _names(found.table.game))
    return home, away


def _is_playoff(found: OneGame) -> bool:
    return bool(found.result and found.result.stage != "league")


def _names(game: Game | None) -> list[str]:
    return [game.home, game.away] if game else []
