"""Accelerometers at the level of their registers, and recordings of them."""

import errno
import struct

import numpy as np

# From the datasheets: the registers that are not 0 at power-on.
POWER_ON = {
    "adxl355": {0x00: 0xAD, 0x01: 0x1D, 0x02: 0xED, 0x2C: 0x81, 0x2D: 0x01},
    "mpu6050": {0x6B: 0x40, 0x75: 0x68},
}


class FakeBus:
    """smbus2's SMBus, with one chip on bus 1. `feel` gives x, y and z in g, and °C."""

    def __init__(self, chip, feel, address=None):
        self.chip, self.feel, self.plugged, self.is_open = chip, feel, True, False
        self.address = address or {"adxl355": 0x1D, "mpu6050": 0x68}[chip]
        self.lose_power()

    def lose_power(self):
        self.registers = bytearray(POWER_ON[self.chip].get(n, 0) for n in range(256))

    def open(self, bus):
        if bus != 1:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        self.is_open = True

    def close(self):
        self.is_open = False

    def read_byte_data(self, address, register):
        return self.read_i2c_block_data(address, register, 1)[0]

    def read_i2c_block_data(self, address, register, length):
        self._reach(address)
        if length > 1:
            self._adxl355() if self.chip == "adxl355" else self._mpu6050()
        return list(self.registers[register : register + length])

    def write_byte_data(self, address, register, value):
        self._reach(address)
        if self.chip == "adxl355" and register in (0x28, 0x2C):
            assert self.registers[0x2D] & 1, "settings may change only on standby"
        if self.chip == "mpu6050" and register == 0x6B and value & 7:
            running = not (self.registers[0x6B] & 0x40 or self.registers[0x6C] & 7)
            assert running, "only a gyroscope that runs may be the clock"
        self.registers[register] = value

    def _reach(self, address):
        assert self.is_open
        if address != self.address or not self.plugged:
            raise OSError(errno.EIO, "Input/output error")

    def _adxl355(self):
        if not self.registers[0x2D] & 1:
            *axes, celsius = self.feel()
            per_g = 512_000 >> (self.registers[0x2C] & 3)
            self.registers[0x06:0x08] = round(1885 - 9.05 * (celsius - 25)).to_bytes(2)
            counts = (round(g * per_g) << 4 for g in axes)
            self.registers[0x08:0x11] = b"".join(n.to_bytes(3, signed=True) for n in counts)

    def _mpu6050(self):
        if not self.registers[0x6B] & 0x40:
            *axes, celsius = self.feel()
            per_g = 16_384 >> (self.registers[0x1C] >> 3 & 3)
            counts = [round(g * per_g) for g in axes]
            self.registers[0x3B:0x43] = struct.pack(
                ">4h", *counts, round((celsius - 35) * 340) - 521
            )


def write_recording(path, samples, rate_hz=50):
    rows = np.column_stack([np.arange(len(samples)) / rate_hz, samples])
    np.savetxt(path, rows, "%.6f", ",", header="t_s,ax_g,ay_g,az_g", comments="")
    return path
