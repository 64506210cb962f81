"""The hub's own clock of a tournament's round, for the tables that are scored on paper."""

import secrets
import time
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from rinkside_core import words
from rinkside_core.books.names import Rules
from rinkside_core.books.shelf import BOOKS, AnyGame, Call
from rinkside_core.calls import Go, Open, Pause
from rinkside_core.errors import UserError
from rinkside_core.fold import fold
from rinkside_ingest.league.store import League
from rinkside_ingest.league.tournament import Day

PAPER = "sprtec clock"
# A power cut sets the clock back by at most this much.
SAVE_S = 5.0
AGREE_S = 2.0
_PROCESS = secrets.token_hex(8)


class HallClock(Struct, frozen=True, kw_only=True):
    # The sitting that it times.
    sitting: str
    title: str
    # A stored clock that names no book is this one's.
    rules: Rules = "sprtec"
    elapsed_s: float = 0
    sudden_death: bool = False
    running: bool = True
    # Who saved it, and when by both of the machine's clocks.
    process: str = ""
    monotonic_s: float = 0
    wall_s: float = 0

    @property
    def length_s(self) -> float:
        return BOOKS[self.rules].period_s if self.sudden_death else round_length_s(self.rules)

    @property
    def over(self) -> bool:
        return self.elapsed_s >= self.length_s

    def as_game(self) -> AnyGame:
        """The rule book knows the periods, the breaks and the signals."""
        calls: list[Call] = [Open(rules=self.rules, playoff=self.sudden_death), Go()]
        t = self.elapsed_s
        if self.sudden_death:
            calls.append(go := Go(t=round_length_s(self.rules)))
            t += go.t
        if not (self.running or self.over):
            calls.append(Pause(t=t, power_cut=True))
        game = fold(calls, t)
        assert game
        return game


def round_length_s(rules: Rules) -> float:
    clock = BOOKS[rules].round_clock
    assert clock, "a tournament's rule book has a round's clock"
    return clock.length_s


def round_minutes(day: Day) -> str:
    return f"{round_length_s(day.record.season.rules) / 60:.3g} minutes"


def sudden_death_length(day: Day) -> str:
    return words.clock(BOOKS[day.record.season.rules].period_s)


def clock_name(day: Day, sitting: int) -> str:
    return f"{day.record.season.id}-{sitting}"


def set_clock(league: League, clock: HallClock | None) -> None:
    if clock:
        clock = replace(clock, process=_PROCESS, monotonic_s=time.monotonic(), wall_s=time.time())
    league.file_paper(None, PAPER, clock)


def read_clock(league: League) -> HallClock | None:
    """It runs on through a restart of rinkside. After one of the machine it waits where it was."""
    saved = league.paper(None, PAPER, HallClock)
    if not (saved and saved.running):
        return saved
    passed_s = time.monotonic() - saved.monotonic_s
    # A reboot resets the monotonic clock alone, so the two no longer agree.
    if saved.process != _PROCESS and abs(time.time() - saved.wall_s - passed_s) > AGREE_S:
        return replace(saved, running=False)
    elapsed_s = min(saved.elapsed_s + passed_s, saved.length_s)
    return replace(saved, elapsed_s=elapsed_s, running=elapsed_s < saved.length_s)


def keep_clock(league: League) -> None:
    """Save how far it has run, now and then."""
    saved = league.paper(None, PAPER, HallClock)
    if saved and saved.running and abs(time.monotonic() - saved.monotonic_s) >= SAVE_S:
        # A full disk must not stop the round.
        with suppress(UserError), league.changing(None):
            set_clock(league, read_clock(league))
