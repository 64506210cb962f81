"""One tap opens a sitting's games on their tables, and starts them with the hall's clock."""

import secrets
import time
from collections.abc import Mapping

from msgspec.structs import replace

from rinkside_core.books.shelf import Call, book_of
from rinkside_core.calls import Go, Open
from rinkside_core.errors import UserError
from rinkside_core.game import Game
from rinkside_core.league.model import Season
from rinkside_core.messages import EXPIRY_NS, command
from rinkside_core.units import SECOND
from rinkside_dashboard.league.clerk import opening_of
from rinkside_dashboard.league.hall_clock import (
    HallClock,
    clock_name,
    read_clock,
    round_minutes,
    set_clock,
)
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.card import waits_for_round
from rinkside_dashboard.pushed.console import round_clock_s
from rinkside_ingest.league.table_games import catch_up
from rinkside_ingest.league.tournament import Day, Match, day_of

POLL_S = 0.02


def start_sitting(office: Office, season: Season, sitting: int) -> list[str]:
    """Once it is under way, this brings in any table that is not. Gives what went wrong."""
    catch_up(office.league, office.archive)
    day = day_of(office.league, season)
    games = {m.fixture.table or "": m for m in day.waiting if m.sitting == sitting}
    if not games:
        raise UserError("Those games have their results, or were drawn again.")
    _own_clock(office, day, sitting)
    consoles = {table: games[table] for table in games if day.plan.has_console(table)}
    opens = {
        table: _opening(day, match)
        for table, match in consoles.items()
        if not _is_at(office.board.table(table), day, match)
    }
    trouble = _call(office, opens)
    ready = [heard for table in consoles.keys() - trouble if (heard := office.board.table(table))]
    clock = _own_clock(office, day, sitting) or _new_clock(day, sitting)
    if not clock.running:
        # After a power cut, or a start from a console, the tables may have got further.
        games_s = (_reached_s(each.live.game) for each in ready)
        clock = replace(clock, elapsed_s=round_clock_s(ready) or max([clock.elapsed_s, *games_s]))
    set_clock(office.league, replace(clock, running=True))
    go = Go(elapsed_s=clock.elapsed_s or None)
    trouble |= _call(office, {h.live.table: go for h in ready if waits_for_round(h.live.game)})
    return [f"{table} did not start. {why}" for table, why in sorted(trouble.items())]


def start_sudden_death(office: Office, season: Season, sitting: int) -> None:
    """Only for paper tables. A console times its own, after its lot."""
    clock = read_clock(office.league)
    if not (clock and clock.sudden_death) or clock.over:
        clock = replace(_new_clock(day_of(office.league, season), sitting), sudden_death=True)
    set_clock(office.league, replace(clock, running=True))


def late_tables(office: Office, day: Day, games: list[Match]) -> list[str]:
    """Those with a console on which the round's clock is not running."""
    tables = [each.fixture.table or "" for each in games]
    heard = {table: office.board.table(table) for table in tables if day.plan.has_console(table)}
    return [t for t, each in heard.items() if not each or round_clock_s([each]) is None]


def _own_clock(office: Office, day: Day, sitting: int) -> HallClock | None:
    clock = read_clock(office.league)
    if clock and clock.sitting == clock_name(day, sitting):
        if clock.over or clock.sudden_death:
            raise UserError(
                f"Their {round_minutes(day)} are over. To play them again, clear the clock."
            )
        return clock
    unfinished = {clock_name(day, each.sitting or 0) for each in day.waiting}
    if clock and clock.running and clock.sitting in unfinished:
        raise UserError(f"The clock is still running for {clock.title}.")
    return None


def _new_clock(day: Day, sitting: int) -> HallClock:
    name, rules = clock_name(day, sitting), day.record.season.rules
    return HallClock(sitting=name, title=day.title(sitting), rules=rules, running=False)


def _reached_s(game: Game | None) -> float:
    clock = book_of(game).round_clock if game else None
    return clock.reached_s(game) if clock else 0


def _opening(day: Day, match: Match) -> Open:
    return opening_of(day.record.season, match.fixture, day.record.players)


def _is_at(heard: Heard | None, day: Day, match: Match) -> bool:
    """Its referee may have opened it already."""
    game = heard.live.game if heard and not heard.silent else None
    names = set(map(day.name, match.coaches))
    return bool(game and not game.result and {game.home, game.away} == names)


def _call(office: Office, calls: Mapping[str, Call]) -> dict[str, str]:
    """All at once. Gives why, for each table that did not take its call."""
    board, name = office.board, secrets.token_hex(8)
    asked = {t: heard for t in calls if (heard := board.table(t)) and not heard.silent}
    for table, heard in asked.items():
        office.link.send("command", command(heard.live, replace(calls[table], id=name)))
    last_s = time.monotonic() + EXPIRY_NS / SECOND
    while time.monotonic() < last_s and not all(board.reply(table, name) for table in asked):
        time.sleep(POLL_S)
    replies = {table: board.reply(table, name) for table in calls}
    whys = {t: reply.refused if reply else "It does not answer." for t, reply in replies.items()}
    return {table: why for table, why in whys.items() if why}
