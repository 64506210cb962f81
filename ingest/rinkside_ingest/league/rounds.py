"""Drawing a tournament's rounds and its knockout."""

from collections import Counter
from random import Random

from msgspec.structs import replace

from rinkside_core.errors import UserError
from rinkside_core.league.bracket import Seeding
from rinkside_core.league.counted import as_counted
from rinkside_core.league.groups import NAMES, group_of, group_round
from rinkside_core.league.model import Fixture, PlayerId, Result, Season
from rinkside_core.league.standings import places
from rinkside_core.league.swiss import swiss_round
from rinkside_ingest.league.playoffs import draw_bracket, due_fixtures, seeding_of, withdraw_bracket
from rinkside_ingest.league.results import add_fixtures, add_results, drop_fixtures
from rinkside_ingest.league.seating import seat_next
from rinkside_ingest.league.store import League
from rinkside_ingest.league.tournament import Day, Entrant, Match, amend, day_of


def draw_round(league: League, season: Season, lot: Random | None = None) -> None:
    """The next Swiss or group round, or once there is a knockout, its games that are due."""
    with league.changing(season):
        due = due_fixtures(league, season)
        day = _ready(day_of(league, season))
        if seeding_of(league, season, "playoff"):
            if not due:
                raise UserError("The knockout is over.")
        elif any(not each.result for each in day.matches):
            pass  # a forfeit was struck out, so that game is owed first
        elif day.plan.groups:
            _draw_groups(league, season, amend(league, season, entrants=_grouped(day)))
        else:
            _draw_swiss(league, season, day, lot or Random())
        forfeit_withdrawn(league, season)
        seat_next(league, season)


def draw_knockout(league: League, season: Season, seeds: list[PlayerId]) -> None:
    with league.changing(season):
        day = _ready(day_of(league, season))
        if seeding_of(league, season, "playoff"):
            raise UserError("The knockout is drawn already.")
        if not set(seeds) <= set(day.coaches):
            raise UserError(
                f"Only {day.rules.players} who are still in the tournament can be in its knockout."
            )
        draw_bracket(league, season, "playoff", Seeding(tuple(seeds)))
        seat_next(league, season)


def undrawable(league: League, day: Day) -> list[Match]:
    """The latest draw's games, unless one has been played. A withdrawal's forfeit is not play."""
    knockout = seeding_of(league, day.record.season, "playoff")
    drawn = (
        [each for each in day.matches if each.fixture.stage == "playoff"]
        if knockout
        else day.latest
    )
    played = any(
        each.result and day.withdrawn.isdisjoint(_forfeiters(each.result)) for each in drawn
    )
    return [] if played else drawn


def undraw(league: League, season: Season) -> None:
    """Take back the latest round, or the knockout."""
    with league.changing(season) as database:
        day = day_of(league, season)
        if not (drawn := undrawable(league, day)):
            raise UserError("A round can be drawn again only until it has a result.")
        unplayed = [each.result for each in drawn]
        if drawn[0].fixture.stage == "playoff":
            withdraw_bracket(league, season, "playoff")
        else:
            unplayed.append(day.bye)
            amend(league, season, f"Took back the draw of round {day.round}.")
        database.executemany("DELETE FROM results WHERE id = ?", [(r.id,) for r in unplayed if r])
        drop_fixtures(league, season, (each.fixture.id for each in drawn))


def redraw(league: League, season: Season, lot: Random | None = None) -> None:
    with league.changing(season):
        undraw(league, season)
        draw_round(league, season, lot)


def forfeit_withdrawn(league: League, season: Season) -> None:
    """Whoever has withdrawn loses each game that is drawn for them."""
    day = day_of(league, season)
    lost = [m for m in day.matches if not m.result and not day.withdrawn.isdisjoint(m.coaches)]
    add_results(league, season, [as_counted(season, _forfeit(day, each.fixture)) for each in lost])


def group_games(day: Day) -> list[Fixture]:
    """The next round's."""
    return [
        Fixture(*pair, day.plan.date, round=day.round + 1, slot=f"Group {name}", pinned=True)
        for name, members in day.groups.items()
        for pair in group_round(members, day.games)
    ]


def _ready(day: Day) -> Day:
    if day.waiting:
        raise UserError(f"Enter this round's results first. Still to come: {len(day.waiting)}.")
    if not day.plan.tables:
        raise UserError("Choose the tables first.")
    return day


def _draw_swiss(league: League, season: Season, day: Day, lot: Random) -> None:
    if len(day.coaches) < 2:
        raise UserError(f"A round takes at least two {day.rules.players}.")
    order = [each for each in places(day.record, day.coaches) if each.player in day.coaches]
    (pairs, bye), date, number = swiss_round(order, day.games, lot), day.plan.date, day.round + 1
    add_fixtures(league, season, [Fixture(*p, date, round=number, pinned=True) for p in pairs])
    byes = [as_counted(season, Result(bye, None, 0, 0, date, round=number))] if bye else []
    add_results(league, season, byes, f"Drew round {number}.")


def _draw_groups(league: League, season: Season, day: Day) -> None:
    if not day.games and len(day.coaches) < 2 * day.plan.groups:
        raise UserError(
            f"Each group takes at least two {day.rules.players}. Enter more, or have fewer groups."
        )
    if not (games := group_games(day)):
        raise UserError("The groups have played all their games.")
    with league.changing(season, f"Drew round {day.round + 1}."):
        add_fixtures(league, season, games)


def _grouped(day: Day) -> tuple[Entrant, ...]:
    """By seed at the start. A late entry joins the smallest group."""
    count = day.plan.groups
    if day.games:
        group = {player: name for name, members in day.groups.items() for player in members}
    else:
        group = {player: group_of(seed, count) for seed, player in enumerate(day.coaches)}
    for late in [each for each in day.coaches if each not in group]:
        group[late] = min(NAMES[:count], key=Counter(group.values()).__getitem__)
    return tuple(replace(each, group=group.get(each.player)) for each in day.plan.entrants)


def _forfeit(day: Day, fixture: Fixture) -> Result:
    home, away, _, stage, number, slot = fixture[:6]
    result = Result(home, away, 0, 0, day.plan.date, "forfeit", None, stage, number, slot)
    result = result._replace(fixture=fixture.id)
    # A knockout needs a winner, even one who then forfeits the next game.
    if stage == "league" and {home, away} <= day.withdrawn:
        return result._replace(ending="double_forfeit")
    return result._replace(forfeited_by="away" if away in day.withdrawn else "home")


def _forfeiters(result: Result) -> list[PlayerId | None]:
    if result.ending == "double_forfeit":
        return [result.home, result.away]
    return [getattr(result, result.forfeited_by)] if result.forfeited_by else []
