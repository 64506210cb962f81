"""A trace file as records in time order, read a block at a time."""

from collections.abc import Iterator
from functools import lru_cache
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import msgspec
import numpy as np

from rinkside_core.errors import in_file, quoted
from rinkside_core.records import NO_RECORDS, Records, edge_ids, joined, make_records, split
from rinkside_core.table import Table
from rinkside_core.wiring import line_key
from rinkside_edge.sources.base import REORDER_NS
from rinkside_edge.sources.recording import MAGIC, CutShort, Recording, Start
from rinkside_edge.sources.rows import IGNORED, BadLine, Rows

SHOWN_NAMES = 8


class Trace:
    def __init__(self, path: Path, table: Table) -> None:
        self._path = path
        self.offsets = table.offsets()
        self._by_key = {line_key(line): offset for line, offset in self.offsets.items()}
        self._strangers: dict[str, None] = {}
        self._seen = np.zeros(IGNORED + 1, bool)
        self._cut_short = False
        self._start: Start | None = None
        self._begun: Iterator[Records] | None = None

    def __iter__(self) -> Iterator[Records]:
        blocks, self._begun = self._begun or self._blocks(), None
        return (records for records in blocks if len(records))

    @property
    def start(self) -> Start:
        """Only a game's recording has a lead-in, or the rods' zeroing."""
        if self._start is None:
            # The reading goes on from here later, as a pipe cannot be opened twice.
            self._begun = self._blocks()
            next(self._begun, None)
        return self._start or Start()

    def _blocks(self) -> Iterator[Records]:
        """The first is empty, and comes once the start is known."""
        try:
            # A byte that is not UTF-8 is harmless in a title, and is named in any cell that counts.
            with self._path.open(encoding="utf-8-sig", errors="replace") as file:
                raw = cast(BufferedReader, file.buffer)
                head = raw.peek(4096)
                if head.startswith(MAGIC):
                    yield from self._recorded(raw)
                else:
                    self._start = Start()
                    yield NO_RECORDS
                    yield from self._ordered(self._rows(file, head))
        except BadLine as bad:
            raise in_file(self._path, bad.number, bad.cause) from None
        except OSError as error:
            raise in_file(self._path, None, f"cannot be read: {error.strerror or error}.") from None
        if not self._seen[:IGNORED].any():
            has = f"It has {_listed(self._strangers)}." if self._strangers else "It has no rows."
            raise in_file(self._path, None, f"none of the table's lines is in this trace. {has}")

    def notes(self) -> list[str]:
        """After reading: a missing end, and lines that only the trace or the table file names."""
        absent = {str(line): None for line, n in self.offsets.items() if not self._seen[n]}
        notes = {"the table has no use for": self._strangers, "there are no rows for": absent}
        said = [f"{note} {_listed(names)}" for note, names in notes.items() if names]
        said += ["this recording was cut short, and is read as far as it goes"] * self._cut_short
        return [f"{self._path}: {note}." for note in said]

    def _recorded(self, file: BinaryIO) -> Iterator[Records]:
        try:
            recording = Recording(file)
            self._start = recording.header.start
            yield NO_RECORDS
            for records in recording.records(self._offset_of):
                self._seen[records["offset"]] = True
                yield records
        except CutShort:
            self._cut_short = True

    def _rows(self, file: TextIO, head: bytes) -> Iterator[Rows]:
        lookup = lru_cache(1024)(self._offset_of)
        if self._path.suffix.lower() == ".vcd" or b"$timescale" in head:
            from rinkside_edge.sources.vcd_trace import read_vcd

            return read_vcd(file, lookup)
        from rinkside_edge.sources.csv_trace import read_csv

        return read_csv(file, lookup)

    def _offset_of(self, name: str) -> int:
        offset = self._by_key.get(line_key(name), IGNORED)
        if offset == IGNORED and len(self._strangers) <= SHOWN_NAMES:
            self._strangers[name.strip()] = None
        return offset

    def _ordered(self, blocks: Iterator[Rows]) -> Iterator[Records]:
        held, latest_ns = NO_RECORDS, 0
        for rows in blocks:
            if not len(rows.t_ns):
                continue
            if rows.t_ns[0] < latest_ns or (rows.t_ns[1:] < rows.t_ns[:-1]).any():
                _check_order(rows, held, latest_ns)
            latest_ns = max(latest_ns, int(rows.t_ns.max()))
            self._seen[rows.offset] = True
            records = make_records(rows.t_ns, rows.offset, edge_ids(rows.level))
            ready, held = split(joined([held, records]), latest_ns - REORDER_NS - 1)
            if len(ready):
                yield ready
        if len(held):
            yield held


def table_in(path: Path) -> Table:
    """The settings that a recording was made with."""
    try:
        with path.open("rb") as file:
            recorded = file.peek().startswith(MAGIC)
            return msgspec.convert(Recording(file).header.table if recorded else None, Table)
    except OSError as error:
        raise in_file(path, None, f"cannot be read: {error.strerror or error}.") from None
    except BadLine as bad:
        raise in_file(path, bad.number, bad.cause) from None
    except (CutShort, msgspec.ValidationError):
        raise in_file(
            path, None, "this trace does not hold its table. Give --table FILE."
        ) from None


def _check_order(rows: Rows, held: Records, latest_ns: int) -> None:
    """Lines may overtake each other a little, as they do in Linux. No line may go back."""
    wrong = np.maximum.accumulate(np.maximum(rows.t_ns, latest_ns)) - rows.t_ns > REORDER_NS
    for offset in np.unique(rows.offset[rows.offset != IGNORED]):
        mine = np.flatnonzero(rows.offset == offset)
        before_ns = held["t_ns"][held["offset"] == offset].max(initial=0)
        wrong[mine] |= np.diff(rows.t_ns[mine], prepend=before_ns) < 0
    if wrong.any():
        first = wrong.argmax()
        cause = f"time goes back to {rows.t_ns[first]} ns. A trace must be in time order."
        raise BadLine(int(rows.number[first]), cause)


def _listed(names: dict[str, None]) -> str:
    shown = ", ".join(quoted(name) for name in list(names)[:SHOWN_NAMES])
    return f"the line{'s' * (len(names) > 1)} {shown}{' and more' * (len(names) > SHOWN_NAMES)}"
