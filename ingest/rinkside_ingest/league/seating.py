"""Where and when a tournament's games are played, who referees, and the organiser's overrulings."""

from collections import Counter

from msgspec.structs import replace

from rinkside_core.errors import UserError
from rinkside_core.league.model import PlayerId, Season
from rinkside_core.league.referees import appoint, sittings, tie_to
from rinkside_ingest.league.results import change_fixture, correct_result
from rinkside_ingest.league.sightings import in_progress
from rinkside_ingest.league.store import League
from rinkside_ingest.league.tournament import Day, Match, amend, day_of


def seat_next(league: League, season: Season) -> None:
    """The earliest round's games that have no place yet."""
    new = [m for m in day_of(league, season).matches if not (m.result or m.sitting)]
    first = min((each.turn for each in new), default=None)
    _seat(league, season, [each for each in new if each.turn == first])


def reseat(league: League, season: Season) -> None:
    """The games whose table has gone."""
    day = day_of(league, season)
    homeless = [each for each in day.waiting if each.fixture.table not in day.plan.tables]
    for turn in sorted({each.turn for each in homeless}):
        _seat(league, season, [each for each in homeless if each.turn == turn])


def _seat(league: League, season: Season, games: list[Match]) -> None:
    plan = day_of(league, season).plan
    first, places = 1 + max(plan.sittings.values(), default=0), dict(plan.sittings)
    for match, (sitting, table) in zip(games, sittings(len(games), len(plan.tables)), strict=True):
        places[match.fixture.id] = first + sitting
        seated = match.fixture._replace(date=plan.date, table=plan.tables[table], referee=None)
        change_fixture(league, season, seated)
    amend(league, season, sittings=places, agreed=plan.agreed - {m.fixture.id for m in games})
    fill_referees(league, season)


def free_in(day: Day, sitting: int | None) -> list[PlayerId]:
    """Who is in the hall and not playing then."""
    playing = {coach for each in day.sitting(sitting) for coach in each.coaches if each.is_on}
    return [each.player for each in day.plan.entrants if each.player not in playing | day.withdrawn]


def bar(day: Day, match: Match, referee: PlayerId) -> str | None:
    players = day.record.players
    return tie_to(players[referee], *(players[each] for each in match.coaches))


def fill_referees(league: League, season: Season) -> None:
    """Those who may still referee their games keep them."""
    day = day_of(league, season)
    duties = Counter(m.fixture.referee or 0 for m in day.matches if m.is_on)
    for sitting in dict.fromkeys(each.sitting for each in day.waiting):
        free, games = free_in(day, sitting), [m for m in day.waiting if m.sitting == sitting]
        vacant = [each for each in games if not _refereed(day, each, free)]
        busy = {m.fixture.referee for m in day.sitting(sitting) if m.is_on and m not in vacant}
        players = day.record.players
        coaches = [(players[each.fixture.home], players[each.fixture.away]) for each in vacant]
        chosen = appoint(coaches, [players[each] for each in free if each not in busy], duties)
        for match, referee in zip(vacant, chosen, strict=True):
            change_fixture(league, season, match.fixture._replace(referee=referee))
        duties.update(filter(None, chosen))


def choose_referee(
    league: League, season: Season, fixture: int, referee: PlayerId, agreed: bool = False
) -> None:
    with league.changing(season):
        day = day_of(league, season)
        match, name = _waiting(day, fixture), day.name(referee)
        if referee not in free_in(day, match.sitting):
            raise UserError(f"{name} is playing then, or is not entered.")
        if (tie := bar(day, match, referee)) and not agreed:
            cited = day.rules.cited("neutral_referee")
            raise UserError(f"{name} is {tie}, so both {day.rules.players} must agree{cited}.")
        others = day.plan.agreed - {fixture}
        for each in day.waiting:
            if each.sitting == match.sitting and each.fixture.referee == referee:
                change_fixture(league, season, each.fixture._replace(referee=None))
                others -= {each.fixture.id}
        change_fixture(league, season, match.fixture._replace(referee=referee))
        coaches = " and ".join(map(day.name, match.coaches))
        words = f"{coaches} accepted {name}, {tie}, as referee." if tie else ""
        amend(league, season, words, agreed=others | {fixture} if tie else others)
        fill_referees(league, season)


def move_game(league: League, season: Season, fixture: int, table: str) -> None:
    """A game that was to be on that table takes this one's."""
    with league.changing(season):
        day = day_of(league, season)
        match = _waiting(day, fixture)
        if table not in day.plan.tables:
            raise UserError("That is not one of the tournament's tables.")
        for each in day.waiting:
            if each.sitting == match.sitting and each.fixture.table == table:
                change_fixture(league, season, each.fixture._replace(table=match.fixture.table))
        change_fixture(league, season, match.fixture._replace(table=table))


def swap_coaches(league: League, season: Season, one: PlayerId, other: PlayerId) -> None:
    """Each takes the other's place in this round: a game, the bye or a rest."""
    with league.changing(season):
        day, instead = day_of(league, season), {one: other, other: one}
        games = [each for each in day.latest if instead.keys() & set(each.coaches)]
        _check_swap(day, one, other, games)
        if in_progress(league).keys() & {each.fixture.id for each in games}:
            raise UserError(
                f"That game is open at its table, so its {day.rules.players} cannot change."
            )
        for match in games:
            home, away = (instead.get(each, each) for each in match.coaches)
            change_fixture(league, season, match.fixture._replace(home=home, away=away))
        if day.bye and day.bye.home in instead:
            correct_result(league, season, day.bye._replace(home=instead[day.bye.home]), "")
        group = {each.player: each.group for each in day.plan.entrants}
        entrants = tuple(
            replace(each, group=group[instead.get(each.player, each.player)])
            for each in day.plan.entrants
        )
        words = f"Round {day.round}: {day.name(one)} and {day.name(other)} changed places."
        agreed = day.plan.agreed - {each.fixture.id for each in games}
        amend(league, season, words, entrants=entrants, agreed=agreed)
        fill_referees(league, season)


def _check_swap(day: Day, one: PlayerId, other: PlayerId, games: list[Match]) -> None:
    players = day.rules.players
    if one == other or not {one, other} <= set(day.coaches):
        raise UserError(f"Choose two different {players} who are still in the tournament.")
    if not games or any(each.result for each in games):
        raise UserError("Only games of this round that have no result can be changed.")
    apart = day.groups and not any({one, other} <= set(each) for each in day.groups.values())
    if apart and any({one, other} & {each.home, each.away} for each in day.games):
        raise UserError(f"{players.capitalize()} can change groups only before their first games.")


def _waiting(day: Day, fixture: int) -> Match:
    if match := next((each for each in day.waiting if each.fixture.id == fixture), None):
        return match
    raise UserError("That game has a result by now, or the round was drawn again.")


def _refereed(day: Day, match: Match, free: list[PlayerId]) -> bool:
    referee = match.fixture.referee
    if referee is None or referee not in free:
        return False
    return match.fixture.id in day.plan.agreed or not bar(day, match, referee)
