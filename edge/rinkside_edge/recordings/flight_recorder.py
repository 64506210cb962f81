"""Every game's raw records, kept beside the live loop without ever making it wait."""

import logging
import queue
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rinkside_core.records import GAP, RECORD, make_records, split
from rinkside_core.table import Table
from rinkside_core.units import SECOND, US
from rinkside_core.wiring import Line
from rinkside_edge.recordings.lead_in import LeadIn, Stretch, latest
from rinkside_edge.recordings.shelf import NoRoom, Shelf, Tape
from rinkside_edge.rods.motion import STEP_NS
from rinkside_edge.sources import recording
from rinkside_edge.sources.base import Batch
from rinkside_edge.sources.recording import Memory
from rinkside_plumbing.threads import beside

log = logging.getLogger(__name__)

# The loop hands over this much at a time. It is also about what a power cut loses.
CHUNK_NS, CHUNK_BYTES = SECOND, 2 * recording.BLOCK_RECORDS * RECORD.itemsize
# At 100,000 edges a second, the disk may stall for 10 s. That takes 50 MB of memory.
QUEUE_CHUNKS = 32
# Longer than any `hold_ms`, so that a last goal's verdict is in.
TAIL_NS = 6 * SECOND
RETRY_NS = 10 * SECOND
# A table that is told to stop does not wait longer than this for a dead disk.
STOP_S = 3


class _Chunk(NamedTuple):
    start_ns: int
    # Any later records among its parts belong to the next chunk.
    until_ns: int
    # As they stood at `start_ns`.
    memory: Memory
    game_id: str | None
    parts: list[bytes]


class FlightRecorder:
    """The loop's side. Only `game` and `trouble` may be used from another thread."""

    def __init__(
        self, folder: Path, table: Table, offsets: Mapping[Line, int], memory: Callable[[], Memory]
    ) -> None:
        self._offsets, self._memory = list(offsets.values()), memory
        self._lag_ns = 2 * table.detection.glitch_us * US
        self._on = bool(table.recordings_mb and offsets)
        self._writer = _Writer(Shelf(folder, table.recordings_mb), table, offsets)
        self._queue: queue.SimpleQueue[_Chunk | None] = queue.SimpleQueue()
        self._game_id: str | None = None
        self._chunk: _Chunk | None = None
        self._until_ns = self._size = 0
        self._behind = False

    @property
    def trouble(self) -> str | None:
        if self._behind:
            return "The disk is too slow, so this game's recording has a gap."
        return self._writer.trouble

    def game(self, game_id: str | None) -> None:
        self._game_id = game_id

    def add(self, batch: Batch) -> None:
        """Take a batch that the detectors have not had yet."""
        if not self._on:
            return
        records, until_ns = batch
        chunk = self._chunk
        if chunk is None:
            self._until_ns = int(records["t_ns"][0]) if len(records) else until_ns
            chunk = self._begin(self._until_ns, [])
        elif (
            self._until_ns - chunk.start_ns >= CHUNK_NS
            or self._size >= CHUNK_BYTES
            or chunk.game_id != self._game_id
        ):
            # The rods' memory is as their last step left it, so the cut is made there.
            cut_ns = max(chunk.start_ns, (self._until_ns - self._lag_ns) // STEP_NS * STEP_NS)
            chunk = self._begin(cut_ns, self._hand_over(chunk._replace(until_ns=cut_ns)))
        self._until_ns = until_ns
        if len(records):
            chunk.parts.append(records.tobytes())
            self._size += records.nbytes

    def running(self) -> AbstractContextManager[None]:
        return beside(self._write, self._stop, STOP_S)

    def _stop(self) -> None:
        if self._chunk:
            self._queue.put(self._chunk._replace(until_ns=self._until_ns + 1))
        self._queue.put(None)

    def _begin(self, start_ns: int, parts: list[bytes]) -> _Chunk:
        self._chunk, self._size = _Chunk(start_ns, 0, self._memory(), self._game_id, parts), 0
        return self._chunk

    def _hand_over(self, chunk: _Chunk) -> list[bytes]:
        """Returns what the next chunk must start with."""
        self._behind = self._queue.qsize() >= QUEUE_CHUNKS
        if not self._behind:
            self._queue.put(chunk)
            return []
        # As when Linux loses edges: a gap on every line, and then where each has got to.
        dropped = np.frombuffer(b"".join(chunk.parts), RECORD)
        if not len(dropped):
            return []
        gap, kept = make_records(dropped["t_ns"][0], self._offsets, GAP), latest(dropped)
        kept["t_ns"] = self._until_ns
        return [gap.tobytes(), kept.tobytes()]

    def _write(self) -> None:
        while chunk := self._queue.get():
            self._writer.write(chunk)
        self._writer.close()


class _Writer:
    """The thread's side: a file for the game in play, and for any that has only just ended."""

    def __init__(self, shelf: Shelf, table: Table, offsets: Mapping[Line, int]) -> None:
        self.trouble: str | None = None
        self._shelf = shelf
        self._lead_in = LeadIn(table, offsets, shelf.tape_bytes // 2)
        self._tapes: dict[str, Tape] = {}
        self._ends_ns: dict[str, int] = {}
        self._retry_ns, self._held = 0, b""

    def write(self, chunk: _Chunk) -> None:
        records = np.frombuffer(b"".join([self._held, *chunk.parts]), RECORD)
        records, later = split(records, chunk.until_ns - 1)
        self._held = later.tobytes()
        start_ns = min([chunk.start_ns, *records["t_ns"][:1].tolist()])
        stretch = self._lead_in.add(start_ns, chunk.memory, records)
        try:
            self._save(chunk, stretch)
        except (OSError, NoRoom) as error:
            trouble = f"This game is not being recorded: {getattr(error, 'strerror', error)}."
            if trouble != self.trouble:
                log.warning("%s: %s", self._shelf.folder, trouble)
            self.trouble, self._retry_ns = trouble, chunk.until_ns + RETRY_NS
            self.close()

    def close(self) -> None:
        while self._tapes:
            with suppress(OSError):
                self._tapes.popitem()[1].close()

    def _save(self, chunk: _Chunk, stretch: Stretch) -> None:
        game_id = chunk.game_id
        if game_id:
            self._ends_ns[game_id] = chunk.until_ns + TAIL_NS
        for each, tape in list(self._tapes.items()):
            full = each == game_id and tape.size + len(stretch.blocks) > self._shelf.tape_bytes
            if not full:
                tape.write(stretch.blocks)
            if full or chunk.until_ns >= self._ends_ns[each]:
                self._tapes.pop(each).close()
        if not game_id:
            self.trouble = None
        elif game_id not in self._tapes and chunk.until_ns >= self._retry_ns:
            self._tapes[game_id] = self._shelf.new(game_id, self._lead_in.opening())
            self.trouble = None
