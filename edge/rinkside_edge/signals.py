"""The horn and the goal lamp."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from rinkside_core.errors import UserError
from rinkside_core.table import Line, Table
from rinkside_core.units import MS, NEVER, SECOND

if TYPE_CHECKING:
    from gpiozero import DigitalOutputDevice

GOAL_HORN_NS, GOAL_LAMP_NS, PERIOD_HORN_NS = 700 * MS, 3 * SECOND, 2 * SECOND


class Signals:
    """Switched off by the loop: gpiozero's own `beep` starts a thread, and waits for the last."""

    def __init__(
        self, horn: "DigitalOutputDevice | None" = None, lamp: "DigitalOutputDevice | None" = None
    ) -> None:
        self._horn, self._lamp = horn, lamp
        self._off_ns: dict[DigitalOutputDevice, int] = {}

    @property
    def wake_ns(self) -> int:
        return min(self._off_ns.values(), default=NEVER)

    def goal(self, now_ns: int) -> None:
        self._switch_on(self._horn, now_ns + GOAL_HORN_NS)
        self._switch_on(self._lamp, now_ns + GOAL_LAMP_NS)

    def period_over(self, now_ns: int) -> None:
        self._switch_on(self._horn, now_ns + PERIOD_HORN_NS)

    def tick(self, now_ns: int) -> None:
        for device in [device for device, off_ns in self._off_ns.items() if off_ns <= now_ns]:
            device.off()
            del self._off_ns[device]

    def _switch_on(self, device: "DigitalOutputDevice | None", until_ns: int) -> None:
        if device is not None:
            device.on()
            self._off_ns[device] = max(until_ns, self._off_ns.get(device, 0))


def open_signals(
    table: Table, offsets: Mapping[Line, int], chip_path: str, stack: ExitStack
) -> Signals:
    if not table.outputs():
        return Signals()
    from gpiozero import LED, Buzzer

    def opened(kind: Any, line: Line | None) -> Any:
        if line is None:
            return None
        device = stack.enter_context(kind(offsets[line], pin_factory=factory))
        # Closing only lets the pin float, which can leave a horn sounding.
        stack.callback(device.off)
        return device

    try:
        factory = None
        if "GPIOZERO_PIN_FACTORY" not in os.environ:
            factory = stack.enter_context(closing(_lgpio_factory(chip_path)))
        return Signals(opened(Buzzer, table.horn), opened(LED, table.lamp))
    except ImportError:
        raise UserError(
            'The horn and lamp need lgpio: pip install ".[pi]" in the checkout.'
        ) from None
    except Exception as error:  # lgpio's errors share no base with gpiozero's
        raise UserError(f"The horn or lamp cannot be switched: {error}.") from None


def _lgpio_factory(chip_path: str) -> Any:
    number = int(Path(chip_path).resolve().name.removeprefix("gpiochip"))
    # lgpio makes a pipe in the working directory as it is imported, and fails if it may not.
    with TemporaryDirectory() as scratch, chdir(scratch):
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory(chip=number)
