"""The part of the Player page that only a table can tell."""

import numpy as np

from rinkside_core.books.shelf import BOOKS
from rinkside_core.league.model import PlayerId
from rinkside_core.plurals import counted_as
from rinkside_core.stats import habits, scoring
from rinkside_core.stats.details import Column, Details
from rinkside_core.stats.games import Games
from rinkside_core.words import clock
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import kit, player_habits
from rinkside_dashboard.stats.backlog import note_backlog

SPEED_BARS = 10


def show(office: Office, scope: kit.Scope, player: PlayerId) -> None:
    """Goals by period, comebacks, shot speeds, time on the puck, penalties and style by rod."""
    history = office.history
    games = history.games(scope.rules, scope.season).of_player(player)
    note_backlog(history)
    details = history.details(games)
    if history.digests.progress() is None:
        _note_left_out(int(games.from_table.sum()) - len(details))
    has_rods = bool(BOOKS[scope.rules].rods)
    if not len(details):
        sensed = "Shot speeds, possession and rod work" if has_rods else "Shot speeds"
        kit.note(
            "Goals by period, comebacks and penalties need games scored with a referee's console."
            f" {sensed} also need a table with sensors."
        )
        return
    side = (games.away[details.rows] == player).astype(int)
    league = player_habits.league_of(history, scope)
    left, right = kit.columns(2)
    with left:
        _periods(details, side, BOOKS[scope.rules].periods)
    with right:
        _comebacks(scoring.comebacks(details, side), games[details.rows])
    _shots(details, side, games[details.rows], league, has_rods)
    player_habits.show(details, side, scope, league)


def _note_left_out(games: int) -> None:
    if games:
        kit.note(
            f"The figures from the tables leave out {counted_as(games, 'game')} whose goals"
            " on record do not add up to the score, as after a correction."
        )


def _periods(details: Details, side: Column, count: int) -> None:
    labels = ["1st", "2nd", "3rd"][:count] + [f"{n}th" for n in range(4, count + 1)] + ["Overtime"]
    labelled = zip(labels, scoring.by_period(details, side, count), strict=True)
    periods = {label: period for label, period in labelled if period.games}
    _, scored, conceded = np.array([*periods.values()]).reshape(-1, 3).T
    kit.section("Goals by period")
    kit.bar_chart(list(periods), {"Scored": scored, "Conceded": conceded}, "Goals by period")
    rows = [{"period": label, **period._asdict()} for label, period in periods.items()]
    kit.download(lambda: rows, "goals-by-period")
    fewer = (f"{label}: {p.games:,}." for label, p in periods.items() if p.games < len(details))
    kit.rests_on(len(details), " ".join(fewer), "at a table")


def _comebacks(found: scoring.Comebacks, games: Games) -> None:
    kit.section("Comebacks")
    deepest = kit.Cell("None yet", tone="muted")
    if found.deepest_row is not None:
        deepest = kit.game_link(f"{found.deepest} down", int(games.id[found.deepest_row]))
    kit.tiles(
        kit.Tile("Comeback wins", found.trailed.won, f"of {found.trailed.games:,} games behind"),
        kit.Tile("Deepest", deepest, "and still won" * bool(found.deepest)),
    )
    labels = ("Scored first", "Conceded first", "Led at some time", "Trailed at some time")
    rows = [
        {"When": label, "Games": each.games, "W": each.won, "L": each.lost, "T": each.drawn}
        | {"Wins": kit.share(each.won / each.games if each.games else None)}
        for label, each in zip(labels, found[:4], strict=True)
    ]
    kit.table(rows, "comebacks", hints={"W": "Won", "T": "Tied", "L": "Lost"})
    kit.rests_on(len(games), kind="at a table")


def _shots(
    details: Details, side: Column, games: Games, league: player_habits.League, has_rods: bool
) -> None:
    speeds, puck = scoring.speeds(details, side), habits.on_the_puck(details, side)
    kit.section("Shots and possession" if has_rods else "Shots")
    tiles = [*_speed_tiles(speeds, games, league.median_mps), *_puck_tiles(puck)]
    if tiles:
        kit.tiles(*tiles)
    if len(speeds.mps):
        _speed_chart(speeds)
    else:
        kit.note("No goal was timed. That takes a table with beams in its nets.")
    if has_rods and not puck:
        kit.note("Possession was not estimated. That takes a table with sensors on its rods.")


def _speed_tiles(speeds: scoring.Speeds, games: Games, usual: float | None) -> list[kit.Tile]:
    if speeds.fastest_row is None:
        return []
    fastest = kit.game_link(f"{speeds.mps.max():.1f} m/s", int(games.id[speeds.fastest_row]))
    league = f"league {usual:.1f} m/s" if usual else ""
    return [
        kit.Tile("Fastest goal", fastest, f"of {len(speeds.mps):,} timed"),
        kit.Tile("Median goal", f"{speeds.median_mps:.1f} m/s", league),
    ]


def _puck_tiles(puck: habits.OnThePuck | None) -> list[kit.Tile]:
    if not puck:
        return []
    note = f"estimated in {counted_as(puck.games, 'game')}"
    return [
        kit.Tile("On the puck", clock(round(puck.seconds_a_game)), f"a game, {note}"),
        kit.Tile("Possession", f"{puck.share:.0%}", "of both players' time"),
    ]


def _speed_chart(speeds: scoring.Speeds) -> None:
    counts = speeds.spread(SPEED_BARS)
    labels = [*map(str, range(len(counts)))]
    labels[-1] += "+" * (len(counts) > SPEED_BARS)
    kit.bar_chart(
        labels, {"Goals": counts}, "Goals by speed", x_title="Goals by speed, in whole m/s"
    )
    rows = [{"m/s": label, "goals": count} for label, count in zip(labels, counts, strict=True)]
    kit.download(lambda: rows, "shot-speeds")
    kit.rests_on(
        speeds.games, "Only goals are timed, as they cross the beams.", "with a timed goal"
    )
