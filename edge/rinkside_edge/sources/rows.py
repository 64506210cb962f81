"""What the trace formats have in common."""

from collections.abc import Callable
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

# Far above any real line. Past it a file is refused instead of being held in memory.
MAX_LINE_BYTES = 1 << 22
BLOCK_BYTES = 1 << 21
MAX_T_NS = 2**62

# A line's name to its offset, or to IGNORED if the table does not use it.
Lookup = Callable[[str], int]
IGNORED = 255


class Rows(NamedTuple):
    """Levels as a file gives them, each with the file's line number."""

    t_ns: NDArray[np.int64]
    offset: NDArray[Any]
    level: NDArray[Any]
    number: NDArray[Any]


class BadLine(Exception):
    def __init__(self, number: int | None, cause: str) -> None:
        self.number, self.cause = number, cause


def column(array: Any) -> NDArray[Any]:
    """An Arrow column as numpy. Arrow's own `to_numpy` spends 0.2 s importing pandas."""
    return np.from_dlpack(array)


def read_block(file: TextIO, number: int) -> str:
    """The next whole lines of a file, starting at line `number`."""
    block, rest = file.read(BLOCK_BYTES), file.readline(MAX_LINE_BYTES)
    if len(rest) == MAX_LINE_BYTES:
        raise BadLine(number + block.count("\n"), "this line is over 4 MB long.")
    return block + rest
