"""The hub's record: every table's entries, exactly as they were journalled."""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rinkside_core.calls import Open, Overrun
from rinkside_core.events import Called
from rinkside_core.messages import Entry
from rinkside_ingest.forks import untangled
from rinkside_plumbing.storage import open_database, read

_FIRST = """
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, table_id TEXT NOT NULL, journal TEXT NOT NULL, seq INTEGER NOT NULL,
    event TEXT NOT NULL, game TEXT, wall_ns INTEGER NOT NULL, payload TEXT NOT NULL,
    UNIQUE (table_id, journal, seq)
);
CREATE INDEX entries_by_game ON entries (game) WHERE game IS NOT NULL;
CREATE INDEX entries_by_time ON entries (wall_ns);
CREATE TABLE held (
    table_id TEXT NOT NULL, journal TEXT NOT NULL, seq INTEGER NOT NULL,
    PRIMARY KEY (table_id, journal)
);
CREATE TABLE cursors (target TEXT PRIMARY KEY, entry INTEGER NOT NULL);
"""
# Overruns are listed and forwarded from version 2 on, those already here too.
_OVERRUNS = """
UPDATE entries SET event = 'possession'
    WHERE event = 'call' AND json_extract(payload, '$.call.call') = 'overrun';
CREATE INDEX entries_by_kind ON entries (event, wall_ns, table_id);
DROP INDEX entries_by_time;
UPDATE cursors SET entry = min(
    entry, coalesce((SELECT min(id) - 1 FROM entries WHERE event = 'possession'), entry)
);
"""
STEPS = (_FIRST, _OVERRUNS)
FILE = "archive.sqlite"
_LATER = "SELECT seq FROM entries WHERE table_id = ? AND journal = ? AND seq > ? ORDER BY seq"


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / FILE
        self._database = open_database(self._path, STEPS)
        self._lock = threading.Lock()
        # The latest batch, by payload. Its reader goes on to read the games that it touches.
        self._batch: dict[str, Entry] = {}

    def close(self) -> None:
        self._database.close()

    def add(self, entries: Iterable[Entry]) -> None:
        """Store entries in one commit. One that is already here changes nothing."""
        rows = [_row(entry) for entry in entries]
        with self._lock, self._database as database:
            database.executemany(
                "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows
            )
            for journal in {row[:2] for row in rows}:
                held = self._held(*journal)
                for (seq,) in database.execute(_LATER, (*journal, held)):
                    if seq != held + 1:
                        break
                    held = seq
                database.execute("INSERT OR REPLACE INTO held VALUES (?, ?, ?)", (*journal, held))

    def held(self, table: str, journal: str) -> int:
        """How far a journal is here without a gap."""
        with self._lock:
            return self._held(table, journal)

    def table_of(self, game: str) -> str | None:
        rows = self._read("SELECT table_id FROM entries WHERE game = ? LIMIT 1", game)
        return str(rows[0][0]) if rows else None

    def after(self, entry_id: int, limit: int) -> list[tuple[int, Entry]]:
        query = "SELECT id, payload FROM entries WHERE id > ? ORDER BY id LIMIT ?"
        rows = self._read(query, entry_id, limit)
        self._batch = batch = {payload: _entry(payload) for _, payload in rows}
        return [(n, batch[payload]) for n, payload in rows]

    def last_id(self) -> int:
        return int(self._read("SELECT coalesce(max(id), 0) FROM entries")[0][0])

    def last_in_a_game(self, after: int) -> int:
        query = "SELECT id FROM entries WHERE id > ? AND +game NOT NULL ORDER BY id DESC LIMIT 1"
        rows = self._read(query, after)
        return int(rows[0][0]) if rows else 0

    def games_since(self, entry_id: int) -> list[tuple[str, int]]:
        """Each game with an entry after that one, and all its entries counted. Oldest first."""
        newer = (
            "IN (SELECT game FROM entries WHERE id > ?1)" if entry_id else "NOT NULL AND id > ?1"
        )
        query = f"SELECT game, count(*) FROM entries WHERE game {newer} GROUP BY 1 ORDER BY min(id)"
        return self._read(query, entry_id)

    def games_among(self, after: int, up_to: int) -> list[tuple[str, int]]:
        """Each game with an entry in this range of ids, and its last one there."""
        query = "SELECT game, max(id) FROM entries WHERE id > ? AND id <= ? AND +game NOT NULL"
        return self._read(f"{query} GROUP BY +game", after, up_to)

    def mark(self, entry_id: int) -> str:
        """Which entry has this id. In another copy of the archive, it may be another."""
        query = "SELECT table_id, journal, seq, wall_ns FROM entries WHERE id = ?"
        return str(self._read(query, entry_id))

    def whole_game(self, game: str) -> list[Entry]:
        """All of a game's entries, oldest first. A date may jump, so calls keep their order."""
        entries = self._as_arrived(game)
        calls = untangled([each for each in entries if each.stamp.call])[0]
        kept = [*calls, *(each for each in entries if not each.stamp.call)]
        kept.sort(key=lambda entry: (entry.stamp.wall_ns, entry.stamp.seq))
        in_order = iter(calls)
        return [next(in_order) if each.stamp.call else each for each in kept]

    def of_game(self, game: str) -> list[Entry]:
        """A game's calls in the table's order, however they arrived."""
        return self.calls(game)[0]

    def calls(self, game: str) -> tuple[list[Entry], list[Entry]]:
        """The same, and those that a table's return to an older journal has left aside."""
        return untangled([entry for entry in self._as_arrived(game) if entry.stamp.call])

    def _as_arrived(self, game: str) -> list[Entry]:
        rows = self._read("SELECT payload FROM entries WHERE game = ? ORDER BY id", game)
        return self._entries(rows)

    def _entries(self, rows: list[tuple[str]]) -> list[Entry]:
        return [self._batch.get(payload) or _entry(payload) for (payload,) in rows]

    def in_game(self, game: str, kinds: tuple[str, ...]) -> list[Entry]:
        """A game's entries of these kinds, oldest first."""
        # The + keeps SQLite on the game's index.
        query = f"SELECT payload FROM entries WHERE game = ? AND +{_among(kinds)} ORDER BY wall_ns"
        return self._entries(self._read(query, game, *kinds))

    def latest(
        self,
        kinds: tuple[str, ...],
        limit: int | None,
        table: str | None = None,
        before_ns: int | None = None,
    ) -> list[Entry]:
        """The newest entries of these kinds, or with no limit all of them. See `_kind`."""
        rows = self._read(
            f"SELECT payload FROM entries WHERE {_among(kinds)} AND wall_ns < ?"
            " AND table_id = coalesce(?, table_id) ORDER BY wall_ns DESC LIMIT ?",
            *(*kinds, before_ns or 2**63 - 1, table, limit or -1),
        )
        return [_entry(payload) for (payload,) in rows]

    def tables(self) -> list[str]:
        return [table for (table,) in self._read("SELECT DISTINCT table_id FROM held ORDER BY 1")]

    def cursor(self, target: str) -> int:
        """The last entry that a target has been sent."""
        rows = self._read("SELECT entry FROM cursors WHERE target = ?", target)
        return int(rows[0][0]) if rows else 0

    def move_cursor(self, target: str, entry_id: int) -> None:
        with self._lock, self._database as database:
            database.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (target, entry_id))

    def _held(self, table: str, journal: str) -> int:
        query = "SELECT seq FROM held WHERE table_id = ? AND journal = ?"
        row = self._database.execute(query, (table, journal)).fetchone()
        return int(row[0]) if row else 0

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return read(self._database, self._path, query, values)


def _among(kinds: tuple[str, ...]) -> str:
    return f"event IN ({', '.join('?' * len(kinds))})"


def _kind(entry: Entry) -> str:
    """The event's name. A referee's own goal or overrun is filed with the sensed ones."""
    match entry.event, entry.stamp.call:
        case _, Open():
            return "open"
        case Called(end=str()), _:
            return "goal"
        case Called(), Overrun(review=None):
            return "possession"
        case event, _:
            return str(event.__struct_config__.tag)


def _row(entry: Entry) -> tuple[Any, ...]:
    stamp, payload = entry.stamp, entry.encode().decode()
    return stamp.table, stamp.journal, stamp.seq, _kind(entry), stamp.game, stamp.wall_ns, payload


def _entry(payload: str) -> Entry:
    return Entry.decode(payload.encode())
