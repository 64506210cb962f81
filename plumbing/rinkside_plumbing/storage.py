"""SQLite files that survive a power cut, each with one writer and a format version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rinkside_core.errors import UserError, in_file


def open_database(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """Open a file, or make it. One from a newer rinkside is refused untouched."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(path, timeout=10, check_same_thread=False)
        found = database.execute("PRAGMA user_version").fetchone()[0]
        if found > version:
            database.close()
            cause = f"its format is version {found}, and this rinkside reads {version}. Upgrade."
            raise in_file(path, None, cause)
        if found == 0:
            database.execute("PRAGMA journal_mode = WAL")
            database.executescript(
                f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT;"
            )
        database.execute("PRAGMA synchronous = FULL")
    except (OSError, sqlite3.Error) as error:
        raise in_file(path, None, f"cannot be opened: {_cause(error)}.") from None
    return database


def read(
    database: sqlite3.Connection, path: Path, query: str, values: tuple[object, ...]
) -> list[Any]:
    try:
        return database.execute(query, values).fetchall()
    except sqlite3.Error as error:
        raise in_file(path, None, f"cannot be read: {error}.") from None


@contextmanager
def sole_use(folder: Path, part: str) -> Iterator[None]:
    """Hold a part's place in a data folder. The system lets go of it if the process dies."""
    lock = FileLock(folder / f"{part}.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        cause = f"Another rinkside {part} is using {folder}. Stop it, or give another --data."
        raise UserError(cause) from None
    except OSError as error:
        raise in_file(folder, None, f"cannot store data here: {_cause(error)}.") from None
    try:
        yield
    finally:
        lock.release()


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
