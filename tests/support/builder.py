"""A simulated builder at a table whose real wiring may differ from its file."""

import heapq
import itertools
import os
import random
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import msgspec
import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from rinkside_core.doctor import Finding
from rinkside_core.messages import Checkup, HubCheck, Live, Pose, consult, decode, encode
from rinkside_core.records import edge_ids, make_records
from rinkside_core.table import Table
from rinkside_core.table_file import TableFile
from rinkside_core.units import MS, SECOND
from rinkside_edge import loop, reports
from rinkside_edge.panel import open_panel
from rinkside_edge.sources import gpio, optical
from rinkside_edge.sources.recording import Start
from tests.support.chip import Chip

# A guess at a practised builder: to read a prompt and reach, and the speeds of hand and rod.
REACT_S, PUCK_MM_S, HAND_MM_S, ROD_MM_S, TURN_S = 1.5, 400, 150, 800, 0.6
PUSH = {"x": (0, 1), "-x": (0, -1), "y": (1, 1), "-y": (1, -1)}
QUADRATURE = [(1, 1), (0, 1), (0, 0), (1, 0)]


class Builder:
    """`wired` is the truth. `broken` maps a line to "blocked", "lit", "reflects" or "flickers"."""

    def __init__(
        self, wired, usb, now_ns, broken=None, joined=(), seed=0, react_s=REACT_S, hands=2
    ):
        self.wired, self.now_ns, self.broken, self.joined = wired, now_ns, broken or {}, joined
        self.random, self.react_s, self.hands = random.Random(seed), react_s, hands
        self.lit, self.answer, self.asked, self.heard = True, None, None, set()
        self._todo, self._order, self._phase = [], itertools.count(), {}
        self.keepers = {b.line for b in wired.beams if wired.rules == "sprtec" and b.depth_mm < 14}
        self.covered, self.blocked = set(self.keepers), wired.switches()
        self.chip, self.told = Chip(), set()
        self.contacts = {contact.line for contact in wired.contacts()}
        for line in self.blocked:
            self.chip.levels[line] = self._level(line)
        self.usb = {}
        for device in [rod.optical.device for rod in wired.rods if rod.optical]:
            os.mkfifo(usb / device)
            self.usb[device] = os.open(usb / device, os.O_RDWR | os.O_NONBLOCK)

    def close(self):
        for fd in self.usb.values():
            os.close(fd)

    def at(self, t_ns, act, *args):
        heapq.heappush(self._todo, (round(t_ns), next(self._order), act, args))

    def work(self):
        while self._todo and self._todo[0][0] <= self.now_ns():
            t_ns, _, act, args = heapq.heappop(self._todo)
            act(t_ns, *args)
        pin = Device.pin_factory.pin
        self.heard |= {
            n for n in ("horn", "lamp") if self._fitted(n) and pin(self._fitted(n)).state
        }
        self.lit = self.wired.emitters is None or bool(pin(self.wired.emitters).state)
        self._settle(self.now_ns())

    def read(self, checkup):
        if not checkup.prompt or checkup.asked == self.asked:
            return
        self.asked, words = checkup.asked, checkup.prompt.headline
        t_ns = self.now_ns() + self.react_s * SECOND
        end = "west" if "west" in words else "east"
        beams = [beam for beam in self.wired.beams if beam.end == end]
        gate = next((gate for gate in self.wired.gates if gate.end == end), None)
        if words.startswith(("Take both", "Clear")):
            self.at(t_ns, self.cover, self.keepers, False)
            self.at(t_ns + SECOND, self._say, "ready", checkup.asked)
        elif words.startswith("Put both"):
            self.at(t_ns, self.cover, self.keepers, True)
        elif words.startswith("Slide the puck into"):
            self.slide(t_ns, {b.line: b.depth_mm for b in beams if b.height_mm < 6}, PUCK_MM_S)
        elif words.startswith("Reach"):
            self.slide(t_ns, {b.line: b.depth_mm + b.height_mm / 9 for b in beams}, HAND_MM_S)
        elif words.startswith("Slide the puck across"):
            self.slide(t_ns, {gate.outer: 0, gate.inner: 12}, PUCK_MM_S)
        elif words.startswith("Stand"):
            self.slide(t_ns, {gate.outer: 0, gate.high: 6, gate.inner: 12}, HAND_MM_S)
        elif words.endswith("in turn"):
            order = checkup.prompt.detail.replace("left ", "left_").replace("right ", "right_")
            rods = [rod for rod in self.wired.rods if rod.end == end and rod.figure in order]
            t_ns = self._work_row(sorted(rods, key=lambda rod: order.index(rod.figure)))
            self.at(t_ns, self._say, "ready", checkup.asked)
        elif words.startswith("Move"):
            rods = [rod for rod in self.wired.rods if rod.end == end]
            self._work_rod(t_ns, next(r for r in rods if r.figure.replace("_", " ") in words))
        elif contact := next((each for each in self.wired.contacts() if each.ask == words), None):
            if contact.line in self.blocked:
                self.slide(t_ns, {contact.line: 0}, HAND_MM_S)
            else:
                self.at(t_ns, self.press, contact.line)
        elif words.startswith("Does"):
            self.at(t_ns, self._report, words.split()[2], checkup.asked)

    def slide(self, t_ns, depths, mm_s):
        for line, depth_mm in depths.items():
            self.at(t_ns + depth_mm / mm_s * SECOND, self.cover, {line}, True)
            self.at(t_ns + (depth_mm + 24) / mm_s * SECOND, self.cover, {line}, False)

    def cover(self, t_ns, lines, covered):
        self.covered = self.covered | lines if covered else self.covered - lines
        self._settle(t_ns)

    def press(self, _, line):
        if line not in self.broken:
            Device.pin_factory.pin(line).drive_low()
            Device.pin_factory.pin(line).drive_high()

    def _fitted(self, name):
        return getattr(self.wired, name)

    def _say(self, _, answer, asked):
        self.answer = (answer, asked)

    def _report(self, t_ns, part, asked):
        # The horn is asked about first, so what is new by then is the answer.
        heard, self.heard = self.heard - self.told, set()
        self.told = heard
        self._say(t_ns, "yes" if part in heard else "other" if heard else "no", asked)

    def _level(self, line):
        if line in self.contacts:
            return int(line not in self.covered)
        lines = set(self.joined) if line in self.joined else {line}
        blocked = {
            None: bool(lines & self.covered) or not self.lit,
            "blocked": True,
            "lit": False,
            "reflects": not self.lit,
            "flickers": self.random.random() < 0.5,
        }[self.broken.get(line)]
        return self.blocked[line] if blocked else 1 - self.blocked[line]

    def _settle(self, t_ns):
        for line in self.blocked:
            self._edge(t_ns, line, self._level(line))

    def _edge(self, t_ns, line, level):
        if self.chip.levels[line] != level:
            self.chip.levels[line] = level
            for request in [each for each in self.chip.requests if line in each.offsets]:
                request.send(request.numbered(make_records(t_ns, line, edge_ids([level]))))

    def _work_row(self, rods):
        """One rod moves at a time. Each takes a whole reach, which the idle hand makes."""
        free_ns = [self.now_ns()] * self.hands
        for rod in rods:
            start_ns = max(free_ns[-self.hands] + self.react_s * SECOND, free_ns[-1])
            free_ns.append(self._work_rod(start_ns, rod))
        return free_ns[-1] + self.react_s * SECOND

    def _work_rod(self, t_ns, rod):
        moves = []
        if rod.per_count("slide"):
            moves += [("slide", rod.stroke_mm * self.random.random()), ("slide", -rod.stroke_mm)]
        moves += [("spin", 1)] * bool(rod.per_count("spin"))
        for axis, amount in moves:
            seconds = TURN_S if axis == "spin" else 0.2 + abs(amount) / ROD_MM_S
            counts, way = round(abs(amount) / rod.per_count(axis)), 1 if amount > 0 else -1
            parts = counts if axis in rod.axes else 12
            for n in range(parts):
                when_ns = t_ns + seconds * SECOND * n / parts
                if axis in rod.axes:
                    self.at(when_ns, self._count, rod.axes[axis], way)
                else:
                    self.at(when_ns, self._shift, rod.optical, axis, round(way * counts / parts))
            t_ns += (seconds + 0.15) * SECOND
        return t_ns

    def _count(self, t_ns, encoder, way):
        phase = self._phase[encoder] = self._phase.get(encoder, 0) + way
        for line, level in zip((encoder.a, encoder.b), QUADRATURE[phase % 4], strict=True):
            if line not in self.broken:
                self._edge(t_ns, line, level)

    def _shift(self, t_ns, eye, axis, counts):
        """Each direction leaks 4% into the other."""
        code, sign = PUSH[eye.slide]
        code ^= axis == "spin"
        for each, value in ((code, sign * counts), (code ^ 1, round(counts * 0.04))):
            event = optical.INPUT_EVENT.pack(t_ns // SECOND, t_ns % SECOND // 1000, 2, each, value)
            os.write(self.usb[eye.device], event)


def rewired(table, changes):
    """A table with some keys changed, as by an edit of its file."""
    given = msgspec.json.decode(msgspec.json.encode(table))
    for key, value in changes:
        section = given
        for part in key[:-1]:
            section = section[part]
        section[key[-1]] = value
    return msgspec.convert(given, Table)


def mock_pins(patch, usb):
    patch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    patch.setattr(Device, "pin_factory", MockFactory())
    patch.setattr(optical, "BY_PATH", usb)
    patch.setattr(optical, "_claim", lambda _: None)


def table_loop(file, chip, link, folder, stack, leveller=None):
    table = file.table
    offsets = {line: line for _, line in [*table.panel(), *table.wiring()]}
    panel, source = (
        open_panel(table, offsets, "", stack),
        gpio.GpioSource(chip, table, offsets, stack),
    )
    return loop.TableLoop(table, source, "sensor", panel, folder, link, Start(), leveller, file)


@contextmanager
def in_thread(run):
    stop = threading.Event()
    (thread := threading.Thread(target=run, args=(stop.is_set,))).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class Workshop:
    """The production reader and loop on virtual time. It stands in for the broker and the phone."""

    def __init__(self, patch, folder, file, wired=None, **faults):
        self.t_ns, self.live, self.checkup, self.entries = 1000 * SECOND, None, None, []
        self.watching, self.handlers, self._sent_ns = False, {}, 0
        self.connected = threading.Event()
        (usb := folder / "usb").mkdir(parents=True)
        mock_pins(patch, usb)
        clock = SimpleNamespace(
            monotonic_ns=lambda: self.t_ns,
            sleep=self._pass,
            time_ns=time.time_ns,
            process_time_ns=time.process_time_ns,
        )
        for module in (gpio, optical, loop, reports):
            patch.setattr(module, "time", clock)
        patch.setattr(gpio, "select", SimpleNamespace(select=lambda *a: self._pass(a[-1])))
        self.builder = Builder(wired or file.table, usb, clock.monotonic_ns, **faults)
        self._file, self._folder = file, folder

    def play(self, script):
        """`script` is a generator, and is stepped once for each turn of the loop."""
        with ExitStack() as stack:
            stack.callback(self.builder.close)
            table = table_loop(self._file, self.builder.chip, self, self._folder, stack)
            table.run(lambda: next(script, True))
        return self

    def wait(self, seconds=600, until=bool):
        end_ns = self.t_ns + seconds * SECOND
        while self.t_ns < end_ns and not until():
            yield False

    def begin(self, run="one"):
        yield from self.wait(1.2)
        self.run, self.watching, self.began_ns = run, True, self.t_ns
        self.tap("begin")
        hub = HubCheck(table="t", run=run, findings=[Finding("InfluxDB", "ok", "")])
        self.handlers["hub_check"](hub)

    def examine(self):
        yield from self.begin()
        yield from self.wait(until=lambda: self.checkup.state != "running")
        self.took_s = (self.t_ns - self.began_ns) / SECOND

    def tap(self, action, asked=0, run=None):
        self._sent_ns = self.t_ns
        self.handlers["consult"](consult(self.live, run or self.run, action, asked, time.time_ns()))

    def found(self, *statuses):
        return {each.part: each for each in self.checkup.findings if each.status in statuses}

    def _pass(self, seconds):
        self.t_ns += max(round(seconds * SECOND), 25 * MS)
        builder = self.builder
        builder.work()
        if self.watching:
            builder.read(self.checkup)
            if builder.answer or self.t_ns - self._sent_ns > SECOND:
                self.tap(*builder.answer or ("watch",))
                builder.answer = None

    def on(self, _table, name, _kind, handle):
        self.handlers[name] = handle

    def send(self, name, message):
        if kind := {"live": Live, "checkup": Checkup, "pose": Pose}.get(name):
            setattr(self, name, decode(encode(message), kind))

    def publish(self, _table, name, payload, qos=0):
        if name == "events":
            self.entries.append(msgspec.json.decode(payload))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


if __name__ == "__main__":
    for path, hands in itertools.product(sorted(Path("hardware/tables").glob("*.toml")), (2, 1)):
        with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as folder:
            file = TableFile(path.name, path.read_text())
            shop = Workshop(patch, Path(folder), file, hands=hands)
            shop.play(shop.examine())
        print(f"| {path.stem} | {hands} hands | {shop.checkup.steps} | {shop.took_s:.0f} |")
