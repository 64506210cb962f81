"""The GPIO chip of a table that is run or recorded."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING

from rinkside_core.table_file import TableFile
from rinkside_core.wiring import Line

if TYPE_CHECKING:
    import gpiod


def open_pins(file: TableFile, stack: ExitStack) -> tuple["gpiod.Chip | None", Mapping[Line, int]]:
    """A table whose only sensors are optical needs none."""
    if sys.platform != "linux":
        raise file.error((), "this table has sensors, which only Linux can read.")
    from rinkside_edge.sources.chip import find_lines, open_chip

    if not (any(file.table.wiring()) or file.table.panel()):
        return None, {}
    chip = stack.enter_context(open_chip(file))
    return chip, find_lines(file, chip)
