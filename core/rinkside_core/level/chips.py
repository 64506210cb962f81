"""The accelerometers that a level can use. Each is set to ±2 g, for 25 readings a second."""

from typing import Literal, NamedTuple

ChipName = Literal["adxl355", "mpu6050"]
# What a pin of the chip's board is joined to. The address pin goes to ground or to the supply.
Net = Literal["3.3 V", "ground", "address", "SDA", "SCL"]


class Number(NamedTuple):
    """Where a value is in the registers, and its scale."""

    register: int
    bits: int
    counts_per_unit: float
    # The unused low bits.
    shift: int = 0
    signed: bool = True
    order: Literal["big", "little"] = "big"
    # The value that reads as 0.
    zero: float = 0

    @property
    def end(self) -> int:
        return self.register + (self.shift + self.bits + 7) // 8

    def value(self, data: bytes, first: int) -> float:
        """`data` holds the registers from `first` on."""
        word = int.from_bytes(data[self.register - first : self.end - first], self.order)
        counts = word >> self.shift & (1 << self.bits) - 1
        if self.signed and counts >> self.bits - 1:
            counts -= 1 << self.bits
        return counts / self.counts_per_unit + self.zero


class Chip(NamedTuple):
    name: str
    # With its address pin low, and high.
    addresses: tuple[int, int]
    # These three hold registers, each with its value.
    identity: dict[int, int]
    # Written in this order.
    settings: tuple[tuple[int, int], ...]
    # One of those. It holds until the chip loses power, which then still answers, but asleep.
    awake: tuple[int, int]
    # x, y and z in g, and °C. They are read in one burst, of up to 32 registers.
    sample: tuple[Number, ...]
    # How long each step of a calibration takes.
    step_s: float
    drift_deg_per_c: float
    # What to buy, and its estimated price in US dollars.
    part: tuple[str, float]
    pins: dict[str, Net]


CHIPS: dict[ChipName, Chip] = {
    "adxl355": Chip(
        name="ADXL355",
        addresses=(0x1D, 0x53),
        identity={0x00: 0xAD, 0x01: 0x1D, 0x02: 0xED},
        settings=(
            (0x2D, 0x01),  # POWER_CTL: standby, the only time that settings may change
            (0x2C, 0x81),  # RANGE: ±2 g, the rest as at reset
            # Offsets, outside clock and self-test: another program's would last until a power cut.
            *((register, 0x00) for register in (*range(0x1E, 0x24), 0x2B, 0x2E)),
            (0x28, 0x07),  # FILTER: 31.25 samples a second, no high-pass
            (0x2D, 0x04),  # POWER_CTL: measuring, temperature on, the DRDY pin off
        ),
        awake=(0x2D, 0x04),
        sample=(
            *(Number(register, 20, 256_000, shift=4) for register in (0x08, 0x0B, 0x0E)),
            Number(0x06, 12, -9.05, signed=False, zero=25 + 1885 / 9.05),
        ),
        step_s=5,
        drift_deg_per_c=0.009,  # the datasheet's 0.15 mg a degree at most
        part=("ADXL355 board with I2C pins", 45),
        pins={
            "VDD": "3.3 V",
            "VDDIO": "3.3 V",
            "GND": "ground",
            "SCLK/VSSIO": "ground",
            "MISO/ASEL": "address",
            "MOSI/SDA": "SDA",
            "CS/SCL": "SCL",
        },
    ),
    "mpu6050": Chip(
        name="MPU-6050",
        addresses=(0x68, 0x69),
        identity={0x75: 0x68},
        settings=(
            (0x6B, 0x00),  # PWR_MGMT_1: awake, on its own oscillator
            (0x6C, 0x00),  # PWR_MGMT_2: no axis on standby
            (0x1A, 0x06),  # CONFIG: a 5 Hz low-pass
            (0x19, 0x09),  # SMPLRT_DIV: 100 samples a second
            (0x1C, 0x00),  # ACCEL_CONFIG: ±2 g, no self-test
            (0x6B, 0x01),  # PWR_MGMT_1: the gyroscope's steadier clock, now that it runs
        ),
        awake=(0x6B, 0x01),
        sample=(
            *(Number(register, 16, 16_384) for register in (0x3B, 0x3D, 0x3F)),
            Number(0x41, 16, 340, zero=36.53),
        ),
        step_s=30,
        drift_deg_per_c=0.029,  # the datasheet's typical 35 mg over 70 °C
        part=("MPU-6050 board", 4),
        pins={"VCC": "3.3 V", "GND": "ground", "AD0": "address", "SDA": "SDA", "SCL": "SCL"},
    ),
}
