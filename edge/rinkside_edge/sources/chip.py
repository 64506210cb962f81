"""Finding a table's lines on a GPIO chip."""

from pathlib import Path

import gpiod

from rinkside_core.errors import UserError, quoted
from rinkside_core.table_file import TableFile
from rinkside_core.wiring import KeyPath, Line, line_key

DEVICES = Path("/dev")
# The header's chip changes its number from kernel to kernel, so it is found by its label.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
HEADER_LINES = 28
MAX_LINES = 256


def open_chip(file: TableFile) -> gpiod.Chip:
    wanted = (file.table.chip,) if file.table.chip else HEADER_LABELS
    labels, closed = [], []
    for path in sorted(DEVICES.glob("gpiochip*")):
        try:
            chip = gpiod.Chip(str(path))
        except PermissionError:
            closed.append(path)
            continue
        except OSError:
            continue
        labels.append(chip.get_info().label)
        if labels[-1] in wanted:
            return chip
        chip.close()
    if closed:
        raise UserError(f"{closed[0]} may not be opened. Add this user to the group gpio.")
    found = f"Its chips are: {', '.join(labels)}." if labels else "It has no GPIO chip at all."
    raise file.error(
        ("chip",),
        f"this table has pins, but this machine has no chip labelled {' or '.join(wanted)}. {found}"
        " Run it on the table's Pi, or try `rinkside demo`.",
    )


def find_lines(file: TableFile, chip: gpiod.Chip) -> dict[Line, int]:
    """The offset of every line in the table file, the panel's too."""
    info = chip.get_info()
    count = min(info.num_lines, HEADER_LINES if info.label in HEADER_LABELS else MAX_LINES)
    lines = [chip.get_line_info(offset) for offset in range(count)]
    named = {line_key(line.name): line for line in lines if line.name}
    named |= {str(line.offset): line for line in lines}
    offsets: dict[Line, int] = {}
    path: KeyPath
    for path, wanted in [*file.table.panel(), *file.table.wiring()]:
        shown, line = quoted(str(wanted)), named.get(line_key(wanted))
        if line is None:
            raise file.error(path, f"there is no pin {shown}. {info.label} has 0 to {count - 1}.")
        if line.offset in offsets.values():
            raise file.error(path, f"{shown} is GPIO {line.offset}, which is used twice.")
        if line.used:
            raise file.error(path, f"pin {shown} is in use by {line.consumer or 'the system'}.")
        offsets[wanted] = line.offset
    return offsets
