"""Win probability's calibration on simulated games, each forecast from earlier games only.

`python -m benchmarks.win_probability ROUNDS` plays more games on the physics simulator.
"""

import sys
from collections import Counter
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.report import row
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.league.model import Result, Season
from rinkside_core.stats.games import Games
from rinkside_core.stats.ratings import rate
from rinkside_core.stats.win_probability import outlook, win_chances
from rinkside_core.units import SECOND
from rinkside_simulator.benej.match import Match
from rinkside_simulator.benej.styles import TUNING
from rinkside_simulator.kits import benej_kit
from rinkside_simulator.seasons.hall import Hall
from rinkside_simulator.seasons.people import club

TABLE = benej_kit("bench", "optical")
GAME_S, NIGHTS, GAMES_A_NIGHT, ROUNDS = 540, 40, 50, 3
# The shares of a game at which it is forecast.
MOMENTS = np.arange(0, 1, 1 / 9)
BANDS = np.array([0, 0.1, 0.3, 0.5, 0.7, 0.9])
RESAMPLES = 1000


class Game(NamedTuple):
    result: Result
    # Each goal's share of the game's length, and whether it was away's.
    goals: list[tuple[float, bool]]


def drawn_nights(rules):
    """Played by the real rule book, with stoppages, penalty shots, mercy and drifting skills."""
    chance, met = Random(1), Counter()
    people, season = (
        dict(enumerate(club(14, chance), 1)),
        Season(1, "", rules, SEASON_RULES[rules].settings),
    )
    for night in range(NIGHTS):
        hall = Hall(season, date(2020, 1, 1) + timedelta(14 * night), people, [TABLE], chance)
        results = [each for each in hall.pick_up_games(GAMES_A_NIGHT, met) if each.game]
        yield [Game(each, goals_of(log.game)) for each, log in zip(results, hall.logs, strict=True)]
        for person in people.values():
            person.drift(chance)


def goals_of(game):
    return [((g.period - g.clock_s / game.period_s) / 3, g.by == "away") for g in game.goals]


def physics_rounds(rounds):
    """No rate is set anywhere: goals come of rods, a puck and each style's habits."""
    styles = len(TUNING)
    for number in range(rounds):
        pairs = [(n, (n + 1 + number % (styles - 1)) % styles) for n in range(styles)]
        yield [physics_game(number * styles + n, *pair) for n, pair in enumerate(pairs)]


def physics_game(seed, west, east):
    styles = list(TUNING.values())
    match = Match(TABLE, seed, styles[west], styles[east])
    while match.world.now < GAME_S:
        match.tick()
        if match.world.ticks % 1000 == 0:
            match.world.take_logs()
    goals = [(goal.t_ns / SECOND / GAME_S, goal.end == "west") for goal in match.referee.goals]
    away = sum(by_away for _, by_away in goals)
    return Game(Result(west + 1, east + 1, len(goals) - away, away), goals)


def forecasts(sittings):
    """By game, moment and outcome: with ratings, and from the score and clock alone."""
    past, rated, unrated, outcomes = [], [], [], []
    for games in sittings:
        known = rate(Games.of(past)).now
        for result, goals in games:
            score = [[sum(at < t for at, by in goals if by == s) for t in MOMENTS] for s in (0, 1)]
            for kept, players in ((rated, result[:2]), (unrated, (10**6, 10**6))):
                kept.append(
                    np.transpose(win_chances(outlook(known, *players), *score, 1 - MOMENTS))
                )
            outcomes.append([result.winner == each for each in ("home", None, "away")])
        past += [game.result for game in games]
    return np.array(rated), np.array(unrated), np.array(outcomes)[:, None]


def calibration(name, sittings):
    rated, unrated, outcomes = forecasts(sittings)
    row(name, f"{len(rated):,} games, {len(MOMENTS)} moments each")
    constant = np.broadcast_to(outcomes.mean(0), rated.shape)
    losses = [-np.log((p * outcomes).sum(-1)).mean() for p in (rated, unrated, constant)]
    row("  log loss; without ratings; a constant guess", "{:.3f}; {:.3f}; {:.3f}".format(*losses))
    said, won = rated[..., ::2], np.broadcast_to(outcomes, rated.shape)[..., ::2]
    for band, low in enumerate(BANDS, 1):
        if (within := np.digitize(said, BANDS) == band).any():
            band_row(low, said[within].mean(), (won & within).sum((1, 2)), within.sum((1, 2)))
    row("  a tie: said, happened", f"{rated[..., 1].mean():.1%}, {outcomes[..., 1].mean():.1%}")


def band_row(low, said, wins, counts):
    """A game's moments are not independent, so whole games are resampled."""
    picks = np.random.default_rng(0).integers(len(wins), size=(RESAMPLES, len(wins)))
    shares = wins[picks].sum(1) / np.maximum(counts[picks].sum(1), 1)
    least, most = np.quantile(shares, [0.025, 0.975])
    figure = f"{said:.1%}, {wins.sum() / counts.sum():.1%} ({least:.1%} to {most:.1%})"
    row(f"  a win, from {low:.0%}: said, happened (95% interval)", figure)


def run(_):
    calibration("NETHL, drawn from rates", drawn_nights("nethl"))
    calibration("Šprtec, drawn from rates", drawn_nights("sprtec"))
    calibration("NETHL, on the physics simulator", physics_rounds(ROUNDS))


if __name__ == "__main__":
    calibration("NETHL, on the physics simulator", physics_rounds(int(sys.argv[1])))
