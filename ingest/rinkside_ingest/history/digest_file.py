"""The digests on disk, so that a start folds no game. It may be deleted at any time."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from rinkside_core.errors import UserError
from rinkside_core.stats.digest import GAME, GOAL, PENALTIES, RULES
from rinkside_plumbing.storage import open_database

FILE = "digests.sqlite"
# Raise it whenever the same entries would give another digest. Any other version is rebuilt.
VERSION = 3
# A new rule book may change what a code or a column means, and leave the sizes as they were.
_FORMAT = f"{VERSION} {GAME.descr} {GOAL.descr} {RULES} {PENALTIES}"
_FIRST = """
CREATE TABLE digests (
    game TEXT NOT NULL UNIQUE, last_entry INTEGER NOT NULL, table_id TEXT NOT NULL,
    home TEXT NOT NULL, away TEXT NOT NULL, phase TEXT NOT NULL, record BLOB NOT NULL,
    goals BLOB NOT NULL
);
CREATE TABLE span (
    format TEXT PRIMARY KEY, after INTEGER NOT NULL, up_to INTEGER NOT NULL, mark TEXT NOT NULL,
    games INTEGER NOT NULL
);
"""
# Another process may have stored a later one.
_NEWER = (
    "INSERT OR REPLACE INTO digests SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8"
    " WHERE NOT EXISTS (SELECT 1 FROM digests WHERE game = ?1 AND last_entry > ?2)"
)
# If the file was deleted under a running hub, it lacks the games from before that.
_SPAN = (
    "SELECT after, up_to, mark FROM span"
    " WHERE format = ? AND games <= (SELECT count(*) FROM digests)"
)
CHUNK = 1000


class Stored(NamedTuple):
    game: str
    # The id in the archive of the last entry that it rests on.
    last_entry: int
    table: str
    home: str
    away: str
    phase: str
    record: bytes
    goals: bytes


class Span(NamedTuple):
    """The archive's entries whose games are all digested."""

    after: int
    up_to: int
    # What entry `up_to` is, which tells a restored or refilled archive from this one.
    mark: str


class DigestFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def span(self) -> Span | None:
        with self._opened() as database:
            found = database.execute(_SPAN, (_FORMAT,)).fetchone()
        return Span(*found) if found else None

    def chunks(self) -> Iterator[list[Stored]]:
        with self._opened() as database:
            rows = database.execute("SELECT * FROM digests")
            while chunk := rows.fetchmany(CHUNK):
                yield list(map(Stored._make, chunk))

    def save(self, digests: Sequence[Stored], span: Span, games: int) -> None:
        with self._opened() as database, database:
            database.executemany(_NEWER, digests)
            database.execute("REPLACE INTO span VALUES (?, ?, ?, ?, ?)", (_FORMAT, *span, games))

    def remove(self) -> None:
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def _opened(self) -> closing[sqlite3.Connection]:
        return closing(open_database(self._path, (_FIRST,)))


TROUBLES = (UserError, sqlite3.Error, OSError, ValueError)
