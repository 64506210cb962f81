"""The horn, the goal lamp, the emitters' switch and the three buttons, through gpiozero."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import asdict

from rinkside_core.errors import UserError
from rinkside_core.table import End, Table
from rinkside_core.units import MS, NEVER, SECOND
from rinkside_core.wiring import Line

if TYPE_CHECKING:
    from gpiozero import Button, DigitalOutputDevice

GOAL_HORN_NS, GOAL_LAMP_NS, PERIOD_HORN_NS = 700 * MS, 3 * SECOND, 2 * SECOND
HOLD_S, BOUNCE_S = 1.0, 0.02
ButtonName = Literal["go"] | End


class Panel:
    """Outputs are switched off by the loop: gpiozero's own `beep` waits for a thread."""

    def __init__(
        self,
        horn: "DigitalOutputDevice | None" = None,
        lamp: "DigitalOutputDevice | None" = None,
        buttons: "dict[ButtonName, Button] | None" = None,
        emitters: "DigitalOutputDevice | None" = None,
    ) -> None:
        self._emitters = emitters
        self._horn, self._lamp, self._buttons = horn, lamp, buttons or {}
        self._down: dict[ButtonName, bool] = {}
        self._off_ns: dict[DigitalOutputDevice, int] = {}

    def listen(self, pressed: Callable[[ButtonName, bool], None]) -> None:
        """Report each press once, with whether it was a long one.

        gpiozero reports the release of a button that was down from the start, and it times a hold
        on another thread, so a release at the last moment can give both.
        """

        def wire(name: ButtonName, button: "Button") -> None:
            def ended(long: bool) -> None:
                if self._down.pop(name, False):
                    pressed(name, long)

            button.when_pressed = lambda: self._down.update({name: True})
            button.when_held, button.when_released = lambda: ended(True), lambda: ended(False)

        for name, button in self._buttons.items():
            wire(name, button)

    @property
    def wake_ns(self) -> int:
        return min(self._off_ns.values(), default=NEVER)

    def goal(self, now_ns: int) -> None:
        self._switch_on(self._horn, now_ns + GOAL_HORN_NS)
        self._switch_on(self._lamp, now_ns + GOAL_LAMP_NS)

    def period_over(self, now_ns: int) -> None:
        self._switch_on(self._horn, now_ns + PERIOD_HORN_NS)

    def pulse(self, output: Literal["horn", "lamp"], until_ns: int) -> None:
        self._switch_on(self._horn if output == "horn" else self._lamp, until_ns)

    def shine(self, on: bool) -> None:
        if self._emitters is not None:
            self._emitters.value = on

    def tick(self, now_ns: int) -> None:
        for device in [device for device, off_ns in self._off_ns.items() if off_ns <= now_ns]:
            device.off()
            del self._off_ns[device]

    def _switch_on(self, device: "DigitalOutputDevice | None", until_ns: int) -> None:
        if device is not None:
            device.on()
            self._off_ns[device] = max(until_ns, self._off_ns.get(device, 0))


def open_panel(
    table: Table, offsets: Mapping[Line, int], chip_path: str, stack: ExitStack
) -> Panel:
    if not table.panel():
        return Panel()
    from gpiozero import LED, Button, Buzzer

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
        lines: dict[Any, Line] = asdict(table.buttons) if table.buttons else {}
        buttons = {
            name: stack.enter_context(
                Button(offsets[line], bounce_time=BOUNCE_S, hold_time=HOLD_S, pin_factory=factory)
            )
            for name, line in lines.items()
        }
        emitters = opened(LED, table.emitters)
        panel = Panel(opened(Buzzer, table.horn), opened(LED, table.lamp), buttons, emitters)
        panel.shine(True)
        return panel
    except ImportError:
        raise UserError(
            'The horn, lamp, emitters and buttons need lgpio: pip install ".[pi]" in the checkout.'
        ) from None
    except Exception as error:  # lgpio's errors share no base with gpiozero's
        raise UserError(f"The horn, lamp or buttons cannot be opened: {error}.") from None


def _lgpio_factory(chip_path: str) -> Any:
    number = int(Path(chip_path).resolve().name.removeprefix("gpiochip"))
    # lgpio makes a pipe in the working directory as it is imported, and fails if it may not.
    with TemporaryDirectory() as scratch, chdir(scratch):
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory(chip=number)
