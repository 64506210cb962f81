"""The table's own copy of everything it reports. It is never pruned, so any hub can refill."""

import logging
import queue
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rinkside_core.books.shelf import Call
from rinkside_core.errors import in_file
from rinkside_core.messages import Entry, Source
from rinkside_edge.unsettled import SETTLED, Unsettled
from rinkside_plumbing.storage import open_database, read
from rinkside_plumbing.threads import beside

log = logging.getLogger(__name__)

_FIRST = """
CREATE TABLE journals (
    id TEXT PRIMARY KEY, source TEXT NOT NULL,
    boot_id TEXT, wall_ns INTEGER NOT NULL, monotonic_ns INTEGER NOT NULL
);
CREATE TABLE entries (
    journal TEXT NOT NULL, seq INTEGER NOT NULL, game TEXT, payload BLOB NOT NULL,
    UNIQUE (journal, seq)
);
CREATE INDEX entries_by_game ON entries (game) WHERE game IS NOT NULL;
CREATE TABLE checkpoints (game TEXT PRIMARY KEY, t REAL NOT NULL);
"""
STEPS = (_FIRST, "ALTER TABLE checkpoints ADD COLUMN unsettled BLOB NOT NULL DEFAULT '{}'")
RETRY_S = 0.5
# In the loop's heartbeats, so that time in which the whole process stood still is not counted.
# A card can stall for seconds and recover, and a restart would lose what waits to be saved.
SLOW_BEATS, STUCK_BEATS = 6, 120
STOP_S = 4


class Checkpoint(NamedTuple):
    """How far a game's time had run."""

    game: str
    t: float
    unsettled: Unsettled = SETTLED


class SavedGame(NamedTuple):
    id: str
    log: list[Call]
    t: float
    unsettled: Unsettled = SETTLED


Item = Entry | Checkpoint


class Journal:
    """Each start of a table opens a new journal in the same file."""

    def __init__(self, folder: Path, source: Source) -> None:
        self.id = secrets.token_hex(8)
        self._failure: str | None = None
        # How many heartbeats the write in hand has taken, if there is one.
        self._write_beats: list[int] | None = None
        self._path, self._source = folder / "journal.sqlite", source
        self._reader = open_database(self._path, STEPS)
        self._reading = threading.Lock()
        self._queue: queue.SimpleQueue[tuple[Item, ...] | None] = queue.SimpleQueue()
        self._started = (self.id, source, _boot_id(), time.time_ns(), time.monotonic_ns())

    @property
    def trouble(self) -> str | None:
        slow = (beats := self._write_beats) and beats[0] >= SLOW_BEATS
        return self._failure or (
            "The table cannot save: its disk is not answering." if slow else None
        )

    def add(self, *items: Item) -> None:
        """They are saved together or not at all."""
        self._queue.put(items)

    def watch(self) -> None:
        """Call at each heartbeat. Raises once a write is past hoping for."""
        if beats := self._write_beats:
            beats[0] += 1
            if beats[0] == SLOW_BEATS and not self._failure:
                log.error("%s: a write has not finished. Still waiting.", self._path)
            if beats[0] >= STUCK_BEATS:
                raise in_file(self._path, None, "a write has hung for a minute. Check the disk.")

    def writing(self, saved: Callable[[list[Entry]], None]) -> AbstractContextManager[None]:
        """Write on a thread, so that a slow card never holds up the sensors."""
        database = open_database(self._path, STEPS)

        def work() -> None:
            with closing(database):
                self._write(database, saved)

        return beside(work, lambda: self._queue.put(None), STOP_S)

    def close(self) -> None:
        self._reader.close()

    def last_seqs(self) -> dict[str, int]:
        last = "SELECT max(seq) FROM entries WHERE journal = id"
        return dict(self._read(f"SELECT id, ({last}) AS last FROM journals WHERE last"))

    def after(self, journal: str, seq: int, limit: int) -> list[bytes]:
        query = "SELECT payload FROM entries WHERE journal = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [payload for (payload,) in self._read(query, journal, seq, limit)]

    def last_game(self) -> SavedGame | None:
        """The latest game from this kind of source: a simulated one never resumes as a real one."""
        # By when it was opened: the last entry of all may correct an older game.
        found = self._read(
            "SELECT game FROM (SELECT game, journal, min(rowid) AS opened FROM entries"
            " WHERE game IS NOT NULL GROUP BY game) JOIN journals ON journal = id"
            " WHERE source = ? ORDER BY opened DESC LIMIT 1",
            self._source,
        )
        return self.game(found[0][0]) if found else None

    def game(self, game: str) -> SavedGame | None:
        rows = self._read("SELECT payload FROM entries WHERE game = ? ORDER BY rowid", game)
        calls = [call for (payload,) in rows if (call := Entry.decode(payload).stamp.call)]
        if not calls:
            return None
        found = self._read("SELECT t, unsettled FROM checkpoints WHERE game = ?", game)
        t, kept = found[0] if found else (0, "{}")
        unsettled = msgspec.json.decode(kept, type=Unsettled)
        return SavedGame(game, calls, max(t, *(call.t for call in calls)), unsettled)

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._reading:
            return read(self._reader, self._path, query, values)

    def _write(self, database: sqlite3.Connection, saved: Callable[[list[Entry]], None]) -> None:
        batches: list[tuple[Item, ...] | None] = []
        while True:
            with suppress(queue.Empty):
                batches.append(self._queue.get(timeout=RETRY_S if batches else None))
                while True:
                    batches.append(self._queue.get_nowait())
            self._write_beats = [0]
            items = [item for batch in batches for item in batch or ()]
            entries = [item for item in items if isinstance(item, Entry)]
            checkpoints = [item for item in items if isinstance(item, Checkpoint)][-1:]
            stopping = None in batches
            if self._commit(database, entries, checkpoints):
                batches = []
                if entries:
                    saved(entries)
            else:
                batches = [(*entries, *checkpoints)]
            self._write_beats = None
            if stopping:
                return

    def _commit(
        self, database: sqlite3.Connection, entries: list[Entry], checkpoints: list[Checkpoint]
    ) -> bool:
        rows = [(e.stamp.journal, e.stamp.seq, e.stamp.game, e.encode()) for e in entries]
        marks = [(c.game, c.t, msgspec.json.encode(c.unsettled)) for c in checkpoints]
        try:
            with database:
                if rows:
                    database.execute(
                        "INSERT OR IGNORE INTO journals VALUES (?, ?, ?, ?, ?)", self._started
                    )
                database.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", rows)
                database.executemany("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)", marks)
        except sqlite3.Error as error:
            if not self._failure:
                log.error("%s cannot be written: %s. Still trying.", self._path, error)
            self._failure = f"The table cannot save: {error}."
            return False
        self._failure = None
        return True


def _boot_id() -> str | None:
    """Monotonic times can be compared only within one boot."""
    path = Path("/proc/sys/kernel/random/boot_id")
    return path.read_text().strip() if path.exists() else None
