"""rinkside's own trace: every record as the loop got it, losses included, in compressed blocks."""

import zlib
from collections.abc import Iterator, Mapping
from typing import BinaryIO

import msgspec
import numpy as np

from rinkside_core.records import GAP, RECORD, RISING, Records
from rinkside_core.table import Line
from rinkside_edge.sources.rows import IGNORED, BadLine, Lookup

MAGIC = b"rinkside recording "
VERSION = 1
FIELDS = ("t_ns", "id", "offset", "seqno", "line_seqno")
BLOCK_RECORDS = 1 << 14
_RECORD_BYTES = 8 * len(FIELDS)
_MAX_BLOCK = BLOCK_RECORDS * _RECORD_BYTES


class CutShort(Exception):
    """The file stops before its closing block, as after a power cut."""


def opening(offsets: Mapping[Line, int]) -> bytes:
    names = {offset: str(line) for line, offset in offsets.items()}
    return b"%s%d\n%s" % (MAGIC, VERSION, _block(msgspec.json.encode(names)))


def packed(records: Records) -> bytes:
    blocks = []
    for first in range(0, len(records), BLOCK_RECORDS):
        part = records[first : first + BLOCK_RECORDS]
        steps = np.diff(np.array([part[name] for name in FIELDS], "<i8"), prepend=0)
        # Steps are small, so with like bytes side by side most of a block is runs of one value.
        planes = (
            steps.astype("<i8", copy=False)
            .view(np.uint8)
            .reshape(len(FIELDS), -1, 8)
            .swapaxes(1, 2)
        )
        blocks.append(_block(planes.tobytes()))
    return b"".join(blocks)


def closing() -> bytes:
    return _block(b"")


def read_recording(file: BinaryIO, lookup: Lookup) -> Iterator[Records]:
    version = file.readline(64).removeprefix(MAGIC).strip()
    if version != b"%d" % VERSION:
        raise BadLine(
            None, f"this rinkside reads recordings of version {VERSION} only. Upgrade it."
        )
    number = 1
    try:
        names = msgspec.json.decode(_read_block(file), type=dict[int, str])
        renumbered = np.full(IGNORED + 1, IGNORED, np.uint32)
        renumbered[list(names)] = [lookup(name) for name in names.values()]
        number = 2
        while block := _read_block(file):
            records = _unpacked(block)
            records["offset"] = renumbered[records["offset"]]
            yield records
            number += 1
    except (zlib.error, msgspec.DecodeError, ValueError, IndexError):
        raise BadLine(None, f"block {number} of this recording is damaged.") from None
    if file.read(1):
        raise BadLine(None, "there is more after the end of this recording. Keep one to a file.")


def _block(content: bytes) -> bytes:
    squeezed = zlib.compress(content, 1)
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


def _unpacked(block: bytes) -> Records:
    planes = np.frombuffer(block, np.uint8).reshape(len(FIELDS), 8, -1)
    columns = planes.swapaxes(1, 2).copy().view("<i8")[..., 0].cumsum(axis=1)
    records = np.zeros(columns.shape[1], RECORD)
    for name, values in zip(FIELDS, columns, strict=True):
        records[name] = values
    if columns.min() < 0 or not ((records["id"] >= RISING) & (records["id"] <= GAP)).all():
        raise ValueError
    return records
