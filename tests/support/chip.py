"""A GPIO chip made of pipes, which carry Linux's own 48-byte records to the production reader."""

import fcntl
import os
import termios
from types import SimpleNamespace

import numpy as np
from gpiod.line import Value

from rinkside_core.records import RECORD


class Request:
    def __init__(self, offsets, levels):
        self.offsets, self._levels = list(offsets), levels
        self.fd, self._writer = os.pipe()
        self._seqno, self._line_seqnos = 0, np.zeros(256, np.uint32)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.fd)
        os.close(self._writer)

    def get_values(self, offsets):
        return [Value(self._levels[offset]) for offset in offsets]

    def numbered(self, records):
        """This request's share of the records, numbered as Linux would."""
        mine = records[np.isin(records["offset"], self.offsets)].astype(RECORD)
        mine["seqno"] = self._seqno + 1 + np.arange(len(mine))
        self._seqno += len(mine)
        for offset in self.offsets:
            places = np.flatnonzero(mine["offset"] == offset)
            mine["line_seqno"][places] = self._line_seqnos[offset] + 1 + np.arange(len(places))
            self._line_seqnos[offset] += len(places)
        return mine

    def queued(self):
        return int.from_bytes(fcntl.ioctl(self._writer, termios.FIONREAD, bytes(4)), "little") // 48

    def send(self, records):
        os.write(self._writer, records.view((np.void, 48)).tobytes())


class Chip:
    def __init__(self, label="pinctrl-rp1", lines=54, used=(), levels=None):
        self.label, self.lines, self.used, self.path = label, lines, used, "/dev/gpiochip0"
        self.levels = [1] * 256 if levels is None else levels
        self.requests, self.asked = [], []

    def close(self):
        pass

    def get_info(self):
        return SimpleNamespace(label=self.label, num_lines=self.lines)

    def get_line_info(self, offset):
        name = "ID_SDA" if offset == 0 else f"GPIO{offset}"
        return SimpleNamespace(offset=offset, name=name, used=offset in self.used, consumer="spi0")

    def request_lines(self, config, **options):
        self.asked.append((config, options))
        self.requests.append(Request(config, self.levels))
        return self.requests[-1]
