"""What went through the goal's mouth, told from the pulses of its front and back beams."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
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
        if passage.front and passage.back:
            entry = Entry(_one_object(passage.front), _one_object(passage.back))
            if self._fits(*entry):
                return entry
        return None

    def move(self, passage: Passage) -> Move:
        if not (passage.front and passage.back):
            return Move.FRONT_ONLY if passage.front else Move.BACK_ONLY
        if self.entry(passage):
            return Move.IN
        front, back = _steady(passage.front), _steady(passage.back)
        inward = back[-1].end - front[-1].end > self.gap_mm / FASTEST_MPS * MS
        # What was taken for flicker may have been the tail of a puck, cut off by a drop-out.
        if inward or self._fits(_span(passage.front), _span(passage.back)):
            return Move.ODD
        if back[0].start < front[0].start + SKEW_NS:
            return Move.OUT
        if not (len(front) > 1 and back[0].start < front[0].end < back[-1].end):
            return Move.POKE
        # If the first pulses were a whole puck, a blade came after it and may hide its return.
        return Move.ODD if self._fits(front[0], back[0], slowing=1.2) else Move.IN_AND_OUT

    def _fits(self, front: Pulse, back: Pulse, slowing: float = 4.0) -> bool:
        lead, trail = back.start - front.start, back.end - front.end
        expected = front.length * self.gap_mm / self.puck_mm
        return (
            self.could_be_puck(front)
            and expected / LONGEST_SHARE - SKEW_NS <= lead <= expected / SHORTEST_SHARE + SKEW_NS
            and min(lead, trail) > expected / 2
            and back.length <= slowing * front.length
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
            braking = (mean - self.puck_mm / back_ms) / max(
                lead_ms + (back_ms - front_ms) / 2, 0.01
            )
        for assumed in (min(max(braking, 0), BRAKING_MPS2 / 1000), max(braking, 0)):
            speed = mean + assumed * front_ms / 2
            if abs((speed - assumed * lead_ms / 2) / leading - 1) < 0.09 + 0.05 / lead_ms:
                return round(speed, 3)
        return None


def _steady(pulses: deque[Pulse]) -> list[Pulse]:
    longest = max(pulses, key=lambda pulse: pulse.length)
    # A fast puck's first pulse can be as short as flicker, beside its slow return.
    return [
        pulse
        for pulse in pulses
        if not is_flicker(pulse, longest) or (pulse is pulses[0] and pulse.length > MS)
    ]


def _span(pulses: Sequence[Pulse]) -> Pulse:
    return Pulse(pulses[0].start, pulses[-1].end)


def _one_object(pulses: deque[Pulse]) -> Pulse:
    """A beam's pulses as one, with flicker dropped and drop-outs bridged; else an empty one."""
    steady = _steady(pulses)
    span = _span(steady)
    gaps_ns = span.length - sum(pulse.length for pulse in steady)
    return span if gaps_ns < min(FLICKER_NS, span.length / 4) else Pulse(span.start, span.start)


def is_flicker(pulse: Pulse, beside: Pulse) -> bool:
    """Too brief to be the same puck again: it cannot come back faster than it went in."""
    return pulse.length < min(FLICKER_NS, 0.7 * beside.length)
