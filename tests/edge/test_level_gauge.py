"""The sensor's drivers, its calibration and its watch over the table, on virtual time."""

import sqlite3
from contextlib import ExitStack, closing

import pytest

from rinkside_core.errors import UserError
from rinkside_core.level.state import Calibrating
from rinkside_core.level.tilt import Tilt
from rinkside_core.table import Level, Table
from rinkside_edge.level.driver import Driver
from rinkside_edge.level.gauge import Gauge
from rinkside_edge.level.store import Store
from rinkside_edge.panel import open_panel
from rinkside_simulator.level import SimulatedLevel
from tests.support.level import FakeBus

CHIPS = pytest.mark.parametrize("chip", ["adxl355", "mpu6050"])


def driver(chip, wires, **settings):
    return Driver(Level(chip, **settings), wires, sleep=lambda _: None)


@CHIPS
def test_a_driver_reads_g_and_degrees_and_notices_a_loss_of_power(chip):
    felt = (-0.0213, 0.5, -0.987, 18.0)
    sensor = driver(chip, bus := FakeBus(chip, lambda: felt))
    for _ in range(2):
        sensor.start()
        assert sensor.read()[:3] == pytest.approx(felt[:3], abs=5e-5)
        assert sensor.read()[3] == pytest.approx(18, abs=0.1)
        sensor.start()
        bus.lose_power()
        with pytest.raises(UserError, match="lost power"):
            sensor.read()


def test_another_programs_offsets_and_self_test_are_cleared():
    bus, left = FakeBus("adxl355", None), (*range(0x1E, 0x24), 0x2B, 0x2E)
    for register in left:
        bus.registers[register] = 3
    driver("adxl355", bus).start()
    assert not any(bus.registers[register] for register in left)


def test_an_mpu6050_that_linux_left_on_standby_gets_its_gyroscopes_clock():
    (bus := FakeBus("mpu6050", None)).registers[0x6C] = 0x3F
    driver("mpu6050", bus).start()
    assert bus.registers[0x6B:0x6D] == b"\x01\x00"


def test_a_driver_that_cannot_start_names_the_fix():
    with pytest.raises(UserError, match=r"i2c-3 cannot be opened.*Turn I2C on"):
        driver("mpu6050", FakeBus("mpu6050", None), bus=3).start()
    with pytest.raises(UserError, match="at 0x69 on I2C bus 1 does not answer"):
        driver("mpu6050", FakeBus("mpu6050", None), address=0x69).start()
    with pytest.raises(UserError, match="another chip: its id is 0x00, not 0xAD"):
        driver("adxl355", FakeBus("mpu6050", None, 0x1D)).start()


class Bench:
    def __init__(self, chip, slope=(0.02, 0.01), calibrated=True):
        self.sensor, self.saved, self.reports = SimulatedLevel(chip, slope, 3), [], []
        calibration = self.sensor.calibration() if calibrated else None
        self.gauge = Gauge(
            Level(chip), calibration, self.saved.append, lambda why, _: self.reports.append(why)
        )

    def wait(self, seconds, **changes):
        vars(self.sensor).update(changes)
        for _ in range(round(seconds * 2.5)):
            self.gauge.feed([self.sensor.read() for _ in range(10)])
        return self.gauge.state

    def measure(self, step, seconds=32):
        self.wait(3, where=lambda: step)
        self.gauge.ask(step)
        return self.wait(seconds)


@CHIPS
def test_a_guided_calibration_finds_the_slope_from_under_the_table(chip):
    bench = Bench(chip, (0.3, -0.2), calibrated=False)
    assert bench.wait(2).check.unknown == "uncalibrated"
    bench.gauge.ask("begin")
    assert bench.measure("first").calibrating == Calibrating("turned")
    bench.gauge.ask("first")
    bench.gauge.ask("turned")
    assert "has not been turned" in bench.wait(1).trouble
    assert bench.measure("turned", 3).calibrating.done > 0
    assert bench.wait(1, shaking_g=0.1).calibrating.done == 0
    bench.wait(33, shaking_g=0)
    state = bench.measure("mounted")
    assert state.now.tilt.apart_deg(Tilt(0.3, -0.2)) < 0.03
    assert (len(bench.saved), bench.reports, state.check.level) == (1, ["calibrated"], False)


def test_a_calibration_that_is_refused_or_abandoned_keeps_the_old_one():
    bench = Bench("adxl355")
    bench.gauge.ask("begin")
    bench.gauge.ask("first")
    assert "upside down" in bench.wait(3).trouble
    assert bench.wait(600).check.level
    assert bench.saved == []


def test_a_noisy_sensor_is_still_settling_when_a_quiet_one_is_done():
    assert Bench("adxl355").wait(1.2).settled
    bench = Bench("mpu6050")
    early, late = bench.wait(2), bench.wait(13)
    assert (early.settled, early.check.unknown, late.settled) == (False, "moving", True)
    assert early.now.tilt.error_deg > 0.04 > late.now.tilt.error_deg


@CHIPS
def test_play_a_lean_and_warmth_raise_no_alert_but_a_shift_does(chip):
    bench = Bench(chip)
    bench.wait(20)
    assert bench.wait(20, shaking_g=0.05).check.level
    assert bench.wait(20).check.unknown == "moving"
    assert bench.gauge.state.last.level
    bench.wait(4, shaking_g=0, slope_deg=(0.4, 0))
    bench.wait(20, slope_deg=(0.02, 0.01))
    warm = {"adxl355": 0.05, "mpu6050": 0.13}[chip]
    assert not bench.wait(40, temperature_c=25, slope_deg=(warm, 0.01)).shifted
    assert bench.reports == ["start"]

    assert bench.wait(20, temperature_c=21, slope_deg=(0.02, -0.25)).shifted
    assert not bench.wait(20, slope_deg=(0, 0)).shifted
    assert bench.reports == ["start", "shift", "adjusted"]


def test_a_lean_that_vibration_hides_is_no_shift():
    bench = Bench("mpu6050", (0.08, 0))
    for _ in range(10):
        bench.wait(20, slope_deg=(0.08, 0), shaking_g=0.012)
        bench.wait(4, slope_deg=(0.55, 0))
    assert bench.reports == ["start"]


def test_five_degrees_or_leaving_the_mount_makes_the_level_unknown():
    bench = Bench("adxl355")
    assert bench.wait(20, temperature_c=16.2).check.level
    assert bench.wait(20, temperature_c=15.9).check.unknown == "temperature"
    assert bench.wait(20, temperature_c=21, where=lambda: "first").check.unknown == "unmounted"


def test_a_calibration_is_kept_for_its_own_sensor_and_a_newer_file_is_refused(tmp_path):
    calibration = SimulatedLevel("mpu6050", (0, 0), 1).calibration()
    Store(tmp_path, "sensor").save(calibration)
    assert Store(tmp_path, "sensor").load() == calibration
    assert Store(tmp_path, "simulator").load() is None
    assert not calibration.fits(Level("adxl355"))
    assert not calibration.fits(Level("mpu6050", x_points="west"))
    with closing(sqlite3.connect(tmp_path / "level.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(UserError, match="its format is version 2"):
        Store(tmp_path, "sensor").load()


def test_the_emitters_shine_while_the_table_runs(monkeypatch):
    from gpiozero import Device
    from gpiozero.pins.mock import MockFactory

    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setattr(Device, "pin_factory", MockFactory())
    with ExitStack() as stack:
        open_panel(Table("t", emitters=4), {4: 4}, "", stack)
        assert Device.pin_factory.pin(4).state
    assert not Device.pin_factory.pin(4).state
