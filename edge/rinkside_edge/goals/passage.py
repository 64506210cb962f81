"""What went through the goal's mouth, told from the pulses of its front and back beams."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from rinkside_core.units import MS, US

# A receiver near its threshold can blink for this long as a puck leaves it.
FLICKER_NS = 3 * MS
# Two receivers do not answer equally fast.
SKEW_NS = 100 * US
# Slower than this, a fingertip and a puck give the same pulses.
SLOWEST_MPS, FASTEST_MPS = 0.15, 25.0
# Seen through two beams, a puck's length varies with its braking and with the mounts.
SHORTEST_SHARE, LONGEST_SHARE = 0.75, 1.45
# Friction on a dusty rink. More than this is noise, unless the leading edge bears it out.
BRAKING_MPS2 = 3.0


class Pulse(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


class Move(Enum):
    IN = auto()
    OUT = auto()
    IN_AND_OUT = auto()  # cleared the goal line, but turned before it cleared the back beam
    POKE = auto()  # reached the back beam and withdrew: a blade, or a puck turned back
    FRONT_ONLY = auto()
    BACK_ONLY = auto()
    ODD = auto()


@dataclass
class Passage:
    """The pulses from one mouth beam being blocked until both are clear."""

    start: int
    end: int
    front: deque[Pulse] = field(default_factory=lambda: deque(maxlen=32))
    back: deque[Pulse] = field(default_factory=lambda: deque(maxlen=32))


class Entry(NamedTuple):
    """A puck's pulses on its way in."""

    front: Pulse
    back: Pulse


@dataclass(frozen=True)
class Shape:
    """The puck, and the distance from the front beam to the back one."""

    puck_mm: float
    gap_mm: float

    @property
    def longest_pulse_ns(self) -> float:
        return self.puck_mm / SLOWEST_MPS * MS

    def could_be_puck(self, pulse: Pulse) -> bool:
        return self.puck_mm / FASTEST_MPS * MS <= pulse.length <= self.longest_pulse_ns

    def entry(self, passage: Passage) -> Entry | None:
        fits = [
            Entry(front, back)
            for front, back in product(_readings(passage.front), _readings(passage.back))
            if self._fits(front, back)
        ]
        return min(fits, key=lambda fit: abs(fit.front.length - fit.back.length), default=None)

    def move(self, passage: Passage) -> Move:
        front, back = passage.front, passage.back
        if not (front and back):
            return Move.FRONT_ONLY if front else Move.BACK_ONLY
        if self.entry(passage):
            return Move.IN
        if front[-1].end < back[-1].end:
            return Move.ODD
        if back[0].start < front[0].start:
            return Move.OUT
        if not back[0].start < front[0].end < back[-1].end:
            return Move.POKE
        # If the first pulses were a whole puck, a blade came after it and may hide its return.
        return Move.ODD if self._fits(front[0], back[0], slowing=1.2) else Move.IN_AND_OUT

    def _fits(self, front: Pulse, back: Pulse, slowing: float = 4.0) -> bool:
        lead = back.start - front.start
        expected = front.length * self.gap_mm / self.puck_mm
        return (
            self.could_be_puck(front)
            and lead > 0
            and back.end > front.end
            and expected / LONGEST_SHARE - SKEW_NS <= lead <= expected / SHORTEST_SHARE + SKEW_NS
            and 0.7 <= back.length / front.length <= slowing
        )

    def speed_mps(self, front: Pulse, back_start: int, back_end: int | None) -> float | None:
        """The speed across the goal line at the first edge, if two measures of it agree.

        The time that a beam is blocked gives the better one, as it needs no accurate mounts.
        The time from beam to beam checks it. `back_end` is None for a puck that stopped there.
        """
        lead_ms, front_ms = (back_start - front.start) / MS, front.length / MS
        if not 0 < lead_ms < front_ms:
            return None
        mean, leading = self.puck_mm / front_ms, self.gap_mm / lead_ms
        if back_end is None:
            braking = 2 * (leading - mean) / (front_ms - lead_ms)
        else:
            back_ms = (back_end - back_start) / MS
            braking = (mean - self.puck_mm / back_ms) / max(lead_ms + (back_ms - front_ms) / 2, 0.01)
        for assumed in (min(max(braking, 0), BRAKING_MPS2 / 1000), max(braking, 0)):
            speed = mean + assumed * front_ms / 2
            if abs((speed - assumed * lead_ms / 2) / leading - 1) < 0.09 + 0.05 / lead_ms:
                return round(speed, 3)
        return None


def _readings(pulses: deque[Pulse]) -> list[Pulse]:
    """The ways to read a beam's pulses as one object: flicker dropped, or drop-outs bridged."""
    if len(pulses) < 2:
        return list(pulses)
    main = max(pulses, key=lambda pulse: pulse.length)
    whole = Pulse(pulses[0].start, pulses[-1].end)
    readings = []
    if all(is_flicker(pulse, main) for pulse in pulses if pulse is not main):
        readings.append(main)
    if whole.length - sum(pulse.length for pulse in pulses) < whole.length / 4:
        readings.append(whole)
    return readings


def is_flicker(pulse: Pulse, beside: Pulse) -> bool:
    """Too brief to be the same puck again: it cannot come back faster than it went in."""
    return pulse.length < min(FLICKER_NS, 0.7 * beside.length)
