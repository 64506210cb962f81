"""Setting a tournament up, entering it and leaving it."""

from msgspec.structs import replace

from rinkside_core.errors import UserError, quoted
from rinkside_core.league.groups import NAMES
from rinkside_core.league.model import Date, PlayerId, Season
from rinkside_ingest.league.pasted import people_in
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.rounds import forfeit_withdrawn
from rinkside_ingest.league.seating import fill_referees, reseat
from rinkside_ingest.league.store import League
from rinkside_ingest.league.tournament import Entrant, Tournament, amend, day_of

MAX_ENTRANTS, MAX_TABLES = 256, 128


def set_up(
    league: League, season: Season, date: Date, groups: int, consoles: list[str], papers: int = 0
) -> None:
    """With no groups, the rounds are Swiss. A game whose table goes moves to a later sitting."""
    tables = Tournament(consoles=tuple(consoles), papers=min(papers, MAX_TABLES + 1)).tables
    if not tables:
        raise UserError("Tap a table, or give a number of paper tables.")
    if not 1 <= len(set(tables)) == len(tables) <= MAX_TABLES:
        raise UserError(f"Choose from 1 to {MAX_TABLES} different tables.")
    if not 0 <= groups <= len(NAMES):
        raise UserError(f"There can be up to {len(NAMES)} groups.")
    with league.changing(season) as database:
        day = day_of(league, season)
        if groups != day.plan.groups and (day.games or day.matches):
            raise UserError("The format cannot change once a round is drawn.")
        # A Pi's date may have been wrong.
        for table in ("fixtures", "results"):
            move = f"UPDATE {table} SET date = ? WHERE season = ? AND date = ?"
            database.execute(move, (date, season.id, day.plan.date))
        amend(league, season, date=date, groups=groups, consoles=tuple(consoles), papers=papers)
        reseat(league, season)


def enter(league: League, season: Season, text: str, plays: bool = True) -> int:
    """One person a line: name, club, family. Entering someone again updates them."""
    with league.changing(season) as database:
        day, new = day_of(league, season), dict[PlayerId, Entrant]()
        known = {each.player: each for each in day.plan.entrants}
        for line, name, ties in people_in(text, MAX_ENTRANTS):
            if (player := player_called(league, name)) in new:
                hint = "For a namesake, add something in brackets, such as their town."
                raise UserError(f"Line {line}: {quoted(name)} is in the list twice. {hint}")
            if not plays and any(player in each.coaches for each in day.matches):
                raise UserError(
                    f"Line {line}: {quoted(name)} is a {day.rules.player} in this tournament."
                )
            for column, value in ties.items():
                database.execute(f"UPDATE players SET {column} = ? WHERE id = ?", (value, player))
            entrant = known.get(player, Entrant(player, name))
            new[player] = replace(entrant, plays=plays, withdrawn=False)
        # Once play has begun, the order of a group's members is its schedule.
        kept = known if day.matches else {n: each for n, each in known.items() if n not in new}
        if not 1 <= len(new) <= len(kept | new) <= MAX_ENTRANTS:
            raise UserError(f"Enter from 1 to {MAX_ENTRANTS} people, one a line.")
        amend(league, season, entrants=tuple((kept | new).values()))
        fill_referees(league, season)
    return len(new)


def withdraw(league: League, season: Season, player: PlayerId) -> None:
    """Their results stand, and they forfeit what is fixed for them."""
    with league.changing(season):
        day = day_of(league, season)
        drawn = any(player in each.coaches for each in day.matches)
        involved = drawn or any(player in (each.home, each.away) for each in day.games)
        entrants = tuple(
            replace(each, withdrawn=True) if each.player == player else each
            for each in day.plan.entrants
            if involved or each.player != player
        )
        amend(league, season, f"{day.name(player)} withdrew.", entrants=entrants)
        forfeit_withdrawn(league, season)
        fill_referees(league, season)
