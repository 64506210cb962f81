"""Beam edges from steady speeds and perfect receivers. Times in seconds."""

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.csv

from rinkside_core.events import Rods
from rinkside_core.records import edge_ids, joined, make_records
from rinkside_edge.replay import replay


class Play:
    def __init__(self, table, end="west"):
        self.table, self.end = table, end
        self._spans = {beam: [] for beam in table.beams}

    def _beams(self):
        return [beam for beam in self.table.beams if beam.end == self.end]

    def block(self, names, start, seconds=None):
        for beam in self._beams():
            if beam.line.partition(".")[2] in names.split():
                self._spans[beam].append((start, np.inf if seconds is None else start + seconds))
        return self

    def puck(self, start, *legs, y=0.0):
        """Legs are (where the leading edge goes in mm, m/s), or seconds of lying still."""
        t = start
        for leg in legs:
            to_y, seconds = (
                (y, leg) if np.isscalar(leg) else (leg[0], abs(leg[0] - y) / leg[1] / 1e3)
            )
            for beam in (beam for beam in self._beams() if beam.height_mm < 6):
                near, far = beam.depth_mm, beam.depth_mm + self.table.puck_mm
                if to_y == y:
                    self._spans[beam] += [(t, t + seconds)] * (near < y < far)
                else:
                    first, last = np.clip(sorted((np.array([near, far]) - y) / (to_y - y)), 0, 1)
                    self._spans[beam] += [(t + first * seconds, t + last * seconds)] * int(
                        last > first
                    )
            t, y = t + seconds, to_y
        return self

    def goal(self, start, mps=3.0, lies_s=1.5):
        return self.puck(start, (50, mps), lies_s)

    def bounce_out(self, start, mps=3.0):
        return self.puck(start, (55, mps), (-5, mps / 2))

    def blade(self, start):
        return self.block("G", start, 0.12).block("A", start + 0.03, 0.06)

    def chatter(self, name, start, seconds, hertz=25):
        for t in np.arange(start, start + seconds, 1 / hertz):
            self.block(name, t, 0.5 / hertz)
        return self

    def records(self):
        parts, offsets = [], self.table.offsets()
        for beam, spans in self._spans.items():
            times = []
            for start, stop in sorted(spans):
                if times and start <= times[-1] + 1e-9:
                    times[-1] = max(times[-1], stop)
                else:
                    times += [start, stop]
            times = [t for t in times if t != np.inf]
            times = times if times[:1] == [0] else [0, *times]
            starts_clear = not any(start == 0 for start, _ in spans)
            levels = beam.blocked ^ starts_clear ^ (np.arange(len(times)) & 1)
            t_ns = np.round(np.array(times) * 1e9).astype(np.int64)
            parts.append(make_records(t_ns, offsets[beam.line], edge_ids(levels)))
        return joined(parts)

    def events(self):
        events = replay(self.table, self.table.offsets(), [self.records()])
        return [event for event in events if not isinstance(event, Rods)]

    def calls(self):
        return [
            " ".join(filter(None, [event.__struct_config__.tag, getattr(event, "reason", None)]))
            for event in self.events()
        ]

    def files(self, folder):
        return write_table(folder / "table.toml", self.table), write_csv(
            folder / "trace.csv", self.table, self.records()
        )


def write_table(path, table):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(lines(value)) + "}"
        if isinstance(value, list | tuple):
            return "[\n" + "".join(f"{toml(item)},\n" for item in value) + "]"
        return msgspec.json.encode(value).decode()

    def lines(section):
        return [f"{key} = {toml(value)}" for key, value in section.items() if value is not None]

    path.write_text("\n".join(lines(msgspec.to_builtins(table))))
    return path


def write_csv(path, table, parts):
    """From records, or from one part of them after another."""
    names = pa.array([str(line) for line in table.offsets()])
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    with path.open("wb") as file:
        file.write(b"t_ns,line,level\n")
        for part in [parts] if isinstance(parts, np.ndarray) else parts:
            columns = [part["t_ns"].copy(), names.take(part["offset"].copy()), part["id"] & 1]
            pyarrow.csv.write_csv(pa.table(columns, names=["t", "l", "v"]), file, options)
    return path


def write_vcd(path, table, records):
    codes = [chr(33 + offset) for offset in table.offsets().values()]
    with path.open("w") as file:
        file.write("$timescale 1 ns $end\n$scope module table $end\n")
        for line, code in zip(table.offsets(), codes, strict=True):
            file.write(f"$var wire 1 {code} {line} $end\n")
        file.write("$upscope $end\n$enddefinitions $end\n")
        rows = zip(*(records[name].tolist() for name in ("t_ns", "id", "offset")), strict=True)
        file.writelines(f"#{t}\n{edge & 1}{codes[offset]}\n" for t, edge, offset in rows)
    return path
