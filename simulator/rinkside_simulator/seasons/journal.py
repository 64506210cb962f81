"""A table's journal for one date, and a game in it that the real rule book keeps."""

from collections.abc import Callable
from datetime import date, datetime, time
from random import Random

from msgspec.structs import replace

from rinkside_core.books.shelf import BOOKS, AnyGame, Call
from rinkside_core.calls import Open, Tick, Undo
from rinkside_core.events import Called, Event
from rinkside_core.level.tilt import Tilt
from rinkside_core.messages import Entry, Stamp
from rinkside_core.table import Table
from rinkside_core.units import SECOND
from rinkside_simulator.seasons import readings

STARTS, BETWEEN_GAMES_S = time(18), 60


class Journal:
    def __init__(self, table: Table, day: date, chance: Random) -> None:
        self.table, self.id, self.chance = table, f"simulated-{day}", chance
        self.tilt: Tilt = readings.tilt_of(table, chance)
        self.started_ns = int(datetime.combine(day, STARTS).timestamp()) * SECOND
        self.now_ns = self.seq = 0


class Log:
    """A call that the rule book refuses raises, so no game here is one that cannot be played."""

    def __init__(self, journal: Journal, opening: Open) -> None:
        self.journal, self.id = journal, f"{journal.chance.getrandbits(64):016x}"
        self.entries: list[Entry] = []
        self._book, self._opened_ns, self._calls = BOOKS[opening.rules], journal.now_ns, 0
        self.game: AnyGame = self._book.open(opening)
        # Told the period and the seconds, each time that the clock stops.
        self.stopped: Callable[[int, float], None] = lambda period, seconds: None
        self._running_since: float | None = None
        self.note_call(opening)
        if journal.table.level:
            self.note(readings.level_check(journal.table.level, journal.tilt, self.now_ns))

    @property
    def now_ns(self) -> int:
        return self.journal.now_ns

    def wait(self, seconds: float) -> None:
        """No further than the horn."""
        game = self.game
        t = round(game.t + (min(seconds, game.clock_s) if game.running else seconds), 6)
        self._book.run_clock(game, t)
        game.t, self.journal.now_ns = t, self._opened_ns + round(t * SECOND)
        self._follow_clock()

    def call(self, call: Call, event: Event | None = None) -> None:
        self._book.apply(self.game, self.note_call(call, event))
        self._follow_clock()

    def undone(self, call: Call, event: Event) -> None:
        """A call that the referee takes back at once."""
        wrong = self.note_call(call, event)
        self.wait(3)
        self.note_call(Undo(of=wrong.id or ""))

    def note_call(self, call: Call, event: Event | None = None) -> Call:
        """Only journalled: for a call that changes nothing in the game."""
        call = replace(call, t=self.game.t, id=f"{self.id}-{self._calls}")
        self.note(event or Called(), call)
        self._calls += 1
        return call

    def note(self, event: Event, call: Call | None = None) -> None:
        journal = self.journal
        journal.seq += 1
        stamp = Stamp(
            table=journal.table.id,
            journal=journal.id,
            seq=journal.seq,
            wall_ns=journal.started_ns + journal.now_ns,
            source="simulator",
            game=self.id,
            order=self._calls if call else None,
            call=call,
        )
        self.entries.append(Entry(stamp, event))

    def close(self) -> None:
        self.note_call(Tick())
        self.journal.now_ns += BETWEEN_GAMES_S * SECOND

    def _follow_clock(self) -> None:
        game, since = self.game, self._running_since
        if since is not None and not game.running:
            self._running_since = None
            self.stopped(game.period, round(game.t - since, 1))
        elif since is None and game.running:
            self._running_since = game.t
