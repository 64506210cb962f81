"""Any of the level's chips, over I2C."""

import errno
import time
from collections.abc import Callable

from smbus2 import SMBus

from rinkside_core.errors import UserError
from rinkside_core.table import Level
from rinkside_edge.level.sensor import Sample

# For a chip to wake, and then for its filter to fill.
WAKE_S = 0.3


class Driver:
    """Nothing is opened until it is started."""

    def __init__(
        self, level: Level, bus: SMBus | None = None, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._chip = chip = level.chip
        self._number, self._address, self._bus = level.bus, level.i2c_address, bus or SMBus()
        self._sleep = sleep
        self._name = f"The {chip.name} at 0x{self._address:02X} on I2C bus {level.bus}"
        self._first = min(number.register for number in chip.sample)
        self._length = max(number.end for number in chip.sample) - self._first

    def start(self) -> None:
        self._open()
        try:
            for register, value in self._chip.identity.items():
                if (found := self._bus.read_byte_data(self._address, register)) != value:
                    cause = f"its id is 0x{found:02X}, not 0x{value:02X}"
                    raise UserError(f"{self._name} is another chip: {cause}. Check [level].")
            for register, value in self._chip.settings:
                self._bus.write_byte_data(self._address, register, value)
                self._sleep(WAKE_S / len(self._chip.settings))
        except OSError as error:
            raise self._silent(error) from None
        self._sleep(WAKE_S)

    def read(self) -> Sample:
        register, value = self._chip.awake
        try:
            data = bytes(self._bus.read_i2c_block_data(self._address, self._first, self._length))
            awake = self._bus.read_byte_data(self._address, register)
        except OSError as error:
            raise self._silent(error) from None
        if awake != value:
            raise UserError(f"{self._name} lost power for a moment. Check its wires.")
        x_g, y_g, z_g, celsius = (number.value(data, self._first) for number in self._chip.sample)
        return x_g, y_g, z_g, celsius

    def close(self) -> None:
        self._bus.close()

    def _open(self) -> None:
        self._bus.close()
        try:
            self._bus.open(self._number)
        except OSError as error:
            denied = error.errno == errno.EACCES
            fix = "Add this user to the group i2c" if denied else "Turn I2C on with raspi-config"
            cause = f"/dev/i2c-{self._number} cannot be opened: {error.strerror}"
            raise UserError(f"{cause}. {fix}.") from None

    def _silent(self, error: OSError) -> UserError:
        low, high = self._chip.addresses
        nets = {"address": f"ground for 0x{low:02X} or to 3.3 V for 0x{high:02X}"}
        wires = ", ".join(f"{pin} to {nets.get(net, net)}" for pin, net in self._chip.pins.items())
        cause = f"{self._name} does not answer: {error.strerror}"
        return UserError(f"{cause}. Check its wires: {wires}.")
