"""The rods' optical sensors, through Linux's evdev. Any of them may come and go."""

import errno
import fcntl
import logging
import os
import select
import struct
import time
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rinkside_core.records import GAP, MOTION, NO_RECORDS, PLUGGED_IN, RECORD, UNPLUGGED, Records
from rinkside_core.table import Optical, Rod, Table
from rinkside_core.units import SECOND, US
from rinkside_core.wiring import Line

log = logging.getLogger(__name__)

# Named by the socket that they are in, since every sensor of one make has the same name.
BY_PATH = Path("/dev/input/by-path")
# From Linux's input.h.
INPUT_EVENT = struct.Struct("LLHHi")
EV_SYN, EV_REL, SYN_DROPPED, REL_X, REL_Y = 0, 2, 3, 0, 1
EVIOCGRAB, EVIOCSCLOCKID, EVIOCGBIT_REL = 0x40044590, 0x400445A0, 0x80084522
# The code and sign of slide and of spin, for each way that a sensor can be mounted.
MOUNTINGS = {
    "y": {"slide": (REL_Y, 1), "spin": (REL_X, 1)},
    "-y": {"slide": (REL_Y, -1), "spin": (REL_X, -1)},
    "x": {"slide": (REL_X, 1), "spin": (REL_Y, -1)},
    "-x": {"slide": (REL_X, -1), "spin": (REL_Y, 1)},
}
READ_BYTES = 1024 * INPUT_EVENT.size
RETRY_NS = SECOND
Row = tuple[int, int, int, int, int, int]


class _Sensor:
    def __init__(self, rod: Rod, optical: Optical, offsets: Mapping[Line, int]) -> None:
        self.rod, self.path = rod.name, BY_PATH / optical.device
        self.trouble: str | None = None
        self._axes = {}
        for axis, line in rod.optical_lines.items():
            code, sign = MOUNTINGS[optical.slide][axis]
            self._axes[code] = (offsets[line], sign)

    def marks(self, t_ns: int, kind: int) -> list[Row]:
        return [(t_ns, kind, offset, 0, 0, 0) for offset, _ in self._axes.values()]

    def rows(self, events: bytes, earliest_ns: int) -> list[Row]:
        rows: list[Row] = []
        for seconds, us, kind, code, value in INPUT_EVENT.iter_unpack(events):
            if kind == EV_REL and code in self._axes:
                offset, sign = self._axes[code]
                t_ns = max(seconds * SECOND + us * US, earliest_ns)
                rows.append((t_ns, MOTION, offset, 0, 0, sign * value))
            elif kind == EV_SYN and code == SYN_DROPPED:
                # Linux advises dropping the rest of this packet too, but it is real motion.
                rows += self.marks(earliest_ns, GAP)
        return rows


class OpticalSensors:
    # Unlike a GPIO queue, evdev says at once when it has dropped something.
    missing_since = None

    def __init__(self, table: Table, offsets: Mapping[Line, int]) -> None:
        self._poll = select.epoll()
        self.fd = self._poll.fileno()
        self._open: dict[int, _Sensor] = {}
        self._absent = [
            _Sensor(rod, rod.optical, offsets)
            for rod in table.rods
            if rod.optical and rod.optical_lines
        ]
        self._retry_ns = 0

    def close(self) -> None:
        for fd in self._open:
            os.close(fd)
        self._poll.close()

    def levels(self) -> Records:
        return np.array(self._plug_in(time.monotonic_ns()), RECORD)

    def read(self, now_ns: int, whole_until_ns: int) -> Records:
        rows: list[Row] = []
        for fd, _ in self._poll.poll(0):
            try:
                events = os.read(fd, READ_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                events = b""
            sensor = self._open[fd]
            rows += sensor.rows(events, whole_until_ns + 1) if events else self._unplug(fd, now_ns)
        if self._absent and now_ns >= self._retry_ns:
            rows += self._plug_in(now_ns)
        return np.array(rows, RECORD) if rows else NO_RECORDS

    def _unplug(self, fd: int, now_ns: int) -> list[Row]:
        sensor = self._open.pop(fd)
        self._poll.unregister(fd)
        os.close(fd)
        self._absent.append(sensor)
        return self._fail(sensor, now_ns, os.strerror(errno.ENODEV))

    def _plug_in(self, now_ns: int) -> list[Row]:
        self._retry_ns, rows = now_ns + RETRY_NS, []
        for sensor in list(self._absent):
            try:
                fd = _open(sensor.path)
            except OSError as error:
                rows += self._fail(sensor, now_ns, _cause(error))
                continue
            self._absent.remove(sensor)
            self._open[fd], sensor.trouble = sensor, None
            self._poll.register(fd, select.EPOLLIN)
            rows += sensor.marks(now_ns, PLUGGED_IN)
        return rows

    def _fail(self, sensor: _Sensor, now_ns: int, cause: str) -> list[Row]:
        before, sensor.trouble = sensor.trouble, cause
        if cause != before:
            log.warning("The rod %s is not sensed. %s: %s.", sensor.rod, sensor.path, cause)
        return [] if before else sensor.marks(now_ns, UNPLUGGED)


def _open(path: Path) -> int:
    fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        _claim(fd)
    except OSError:
        os.close(fd)
        raise
    return fd


def _claim(fd: int) -> None:
    """Grabbed, so that a rod does not move the pointer; and stamped on the beams' clock."""
    both = 1 << REL_X | 1 << REL_Y
    if fcntl.ioctl(fd, EVIOCGBIT_REL, bytes(8))[0] & both != both:
        raise OSError(errno.ENOTTY, "")
    fcntl.ioctl(fd, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
    fcntl.ioctl(fd, EVIOCGRAB, 1)


def _cause(error: OSError) -> str:
    causes = {
        errno.ENOENT: "nothing is plugged in there",
        errno.EACCES: "it may not be opened. Add this user to the group input",
        errno.EBUSY: "another program has it",
        errno.ENOTTY: "it is no mouse's sensor. Use a name that ends in -event-mouse",
    }
    return causes.get(error.errno or 0, error.strerror or str(error))
