"""rinkside's own trace: every record as the loop got it, losses included, in compressed blocks."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, BinaryIO

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from rinkside_core.records import FALLING, PLUGGED_IN, RECORD, RISING, Records
from rinkside_core.table import Table
from rinkside_core.wiring import Line
from rinkside_edge.sources.rows import IGNORED, MAX_T_NS, BadLine, Lookup

MAGIC = b"rinkside recording "
VERSION = 2
BLOCK_RECORDS = 1 << 14
# Each column's bytes, in the order of a block.
COLUMNS = {"offset": 1, "t_ns": 8, "seqno": 4, "id": 1, "line_seqno": 4, "counts": 4}
# These are regular along one line, so they are stored line by line.
_BY_LINE = ("id", "line_seqno", "counts")
_FIELDS_1 = ("t_ns", "id", "offset", "seqno", "line_seqno")
_MAX_BLOCK = BLOCK_RECORDS * 8 * len(_FIELDS_1)

Offset = Annotated[int, Meta(ge=0, le=IGNORED)]
Memory = dict[str, list[float]]


class CutShort(Exception):
    """The file stops before its closing block, as after a power cut."""


class Start(Struct, frozen=True):
    """What a recording needs to know if it begins while the table is running."""

    # Records before this time are a lead-in, which brings the detectors up to date.
    from_ns: Annotated[int, Meta(ge=0)] = 0
    # The rods' zeroing.
    memory: Memory = {}
    # The number of each line's last edge before the recording. Those edges were not lost.
    line_seqnos: dict[Offset, Annotated[int, Meta(ge=0, lt=1 << 32)]] = {}


class Header(Struct, frozen=True):
    lines: dict[Offset, str]
    start: Start = Start()
    # The table file's settings. Left loose, so that a recording never depends on them.
    table: dict[str, Any] | None = None


def opening(
    offsets: Mapping[Line, int], start: Start | None = None, table: Table | None = None
) -> bytes:
    lines = {offset: str(line) for line, offset in offsets.items()}
    header = Header(lines, start or Start(), msgspec.to_builtins(table))
    return b"%s%d\n%s" % (MAGIC, VERSION, _block(msgspec.json.encode(header)))


def packed(records: Records) -> bytes:
    firsts = range(0, len(records), BLOCK_RECORDS)
    return b"".join(_block(_planes(records[first : first + BLOCK_RECORDS])) for first in firsts)


def closing() -> bytes:
    return _block(b"")


class Recording:
    """An open file. Its header is read at once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        version = file.readline(64).removeprefix(MAGIC).strip()
        if version not in (b"1", b"2"):
            cause = f"this rinkside reads recordings up to version {VERSION}. Upgrade it."
            raise BadLine(None, cause)
        self._unpacked = _unpacked_1 if version == b"1" else _unpacked
        try:
            first = _read_block(file)
            self.header = (
                Header(msgspec.json.decode(first, type=dict[Offset, str]))
                if version == b"1"
                else msgspec.json.decode(first, type=Header)
            )
        except (zlib.error, msgspec.DecodeError, ValueError, RecursionError):
            raise _damaged(1) from None

    def records(self, lookup: Lookup) -> Iterator[Records]:
        names, line_seqnos = self.header.lines, self.header.start.line_seqnos
        renumbered = np.full(IGNORED + 1, IGNORED, np.uint32)
        renumbered[list(names)] = [lookup(name) for name in names.values()]
        before = np.zeros(IGNORED + 1, np.uint32)
        before[list(line_seqnos)] = list(line_seqnos.values())
        number = 2
        try:
            while block := _read_block(self._file):
                records = _checked(self._unpacked(block))
                if line_seqnos:
                    numbered = (records["id"] <= FALLING) & (records["line_seqno"] != 0)
                    records["line_seqno"] -= before[records["offset"]] * numbered
                records["offset"] = renumbered[records["offset"]]
                yield records
                number += 1
        except (zlib.error, ValueError, IndexError):
            raise _damaged(number) from None
        if self._file.read(1):
            cause = "there is more after the end of this recording. Keep one to a file."
            raise BadLine(None, cause)


def _damaged(number: int) -> BadLine:
    return BadLine(None, f"block {number} of this recording is damaged.")


def _block(content: bytes) -> bytes:
    # A block is runs of one value, and noise. Looking for longer matches would only cost time.
    deflater = zlib.compressobj(1, strategy=zlib.Z_RLE)
    squeezed = deflater.compress(content) + deflater.flush()
    return len(squeezed).to_bytes(4, "little") + squeezed


def _read_block(file: BinaryIO) -> bytes:
    head = file.read(4)
    size = int.from_bytes(head, "little")
    if size > 2 * _MAX_BLOCK:
        raise ValueError
    # After a power cut, some file systems fill the unwritten end with zeros.
    if size == 0 and not any(rest.strip(b"\0") for rest in iter(lambda: file.read(1 << 20), b"")):
        raise CutShort
    squeezed, inflater = file.read(size), zlib.decompressobj()
    content = inflater.decompress(squeezed, _MAX_BLOCK + 1)
    # A block that ends before its stated size has a damaged size; it was not cut.
    if len(head) < 4 or (len(squeezed) < size and not inflater.eof):
        raise CutShort
    if len(squeezed) < size or inflater.unused_data or not inflater.eof:
        raise ValueError
    return content


def _planes(records: Records) -> bytes:
    """Steps are small, so with like bytes side by side most of a block is runs of one value."""
    columns = {name: records[name].astype(f"<u{size}") for name, size in COLUMNS.items()}
    by_line = columns["offset"].argsort(kind="stable")
    for name in _BY_LINE:
        columns[name] = columns[name][by_line]
    for name in ("t_ns", "seqno", "line_seqno"):
        columns[name][1:] -= columns[name][:-1]
    columns["id"][1:] ^= columns["id"][:-1]
    return b"".join(
        column.view(np.uint8).reshape(len(records), -1).T.tobytes() for column in columns.values()
    )


def _unpacked(block: bytes) -> Records:
    planes = np.frombuffer(block, np.uint8).reshape(sum(COLUMNS.values()), -1)
    parts = np.split(planes, np.cumsum(list(COLUMNS.values()))[:-1])
    columns = {name: _column(part) for name, part in zip(COLUMNS, parts, strict=True)}
    for name in ("t_ns", "seqno", "line_seqno"):
        columns[name] = columns[name].cumsum(dtype=columns[name].dtype)
    columns["id"] = np.bitwise_xor.accumulate(columns["id"])
    records, by_line = np.zeros(planes.shape[1], RECORD), columns["offset"].argsort(kind="stable")
    for name, values in columns.items():
        records[name][by_line if name in _BY_LINE else slice(None)] = values
    return records


def _column(planes: NDArray[Any]) -> NDArray[Any]:
    return planes.T.copy().view(f"<u{len(planes)}")[:, 0]


def _unpacked_1(block: bytes) -> Records:
    planes = np.frombuffer(block, np.uint8).reshape(len(_FIELDS_1), 8, -1)
    records = np.zeros(planes.shape[2], RECORD)
    for name, part in zip(_FIELDS_1, planes, strict=True):
        records[name] = _column(part).cumsum()
    return records


def _checked(records: Records) -> Records:
    t_ns, ids = records["t_ns"], records["id"]
    if t_ns.min() < 0 or t_ns.max() > MAX_T_NS or ids.min() < RISING or ids.max() > PLUGGED_IN:
        raise ValueError
    return records
