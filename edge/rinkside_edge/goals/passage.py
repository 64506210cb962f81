"""What went through the goal's mouth, told from the pulses of its front and back beams."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations, product
from typing import NamedTuple

from rinkside_core.units import MS, US

# A receiver near its threshold can blink for this long at each edge of a puck.
FLICKER_NS = 5 * MS
# More pulses than this in one passage are not one object.
MAX_PULSES = 6
# Two receivers do not answer equally fast.
SKEW_NS = 100 * US
# Slower than this, a fingertip and a puck give the same pulses.
SLOWEST_MPS, FASTEST_MPS = 0.15, 25.0
# Seen through two beams, a puck's length varies with its braking and with the mounts.
SHORTEST_SHARE, LONGEST_SHARE = 0.75, 1.45
# Friction on a dusty rink. More than this is noise, unless the leading edge bears it out.
BRAKING_MPS2 = 3.0
# How far two receivers may differ on a puck's length, and the mounts from the table file's gap.
RECEIVERS_DIFFER, MOUNTS_DIFFER = 0.03, 0.09


class Pulse(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


class Move(Enum):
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

    def since(self, t_ns: int) -> "Passage":
        front, back = (
            deque(p for p in each if p.start >= t_ns) for each in (self.front, self.back)
        )
        return Passage(t_ns, self.end, front, back)


class Entry(NamedTuple):
    """A puck's pulses on its way in."""

    front: Pulse
    back: Pulse
    speed_mps: float | None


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
        """The likeliest reading of a passage as one puck going in, if there is any."""
        fits = [
            (front, back)
            for front, back in product(_readings(passage.front), _readings(passage.back))
            if self._fits(front, back) and _only_back_blocked(passage, front.end, back.end)
        ]
        for hard_braking in (False, True):
            for front, back in fits:
                if speed := self._speed_mps(front, back, hard_braking):
                    return Entry(front, back, speed)
        # Flicker offers so many readings that a loose fit proves nothing.
        clean = len(passage.front) == len(passage.back) == 1
        return Entry(*fits[0], None) if fits and clean else None

    def move(self, passage: Passage) -> Move:
        """What a passage with no `entry` was."""
        if not (passage.front and passage.back):
            return Move.FRONT_ONLY if passage.front else Move.BACK_ONLY
        front, back = _steady(passage.front), _steady(passage.back)
        least_ns = self.gap_mm / FASTEST_MPS * MS
        inward = back[-1].end - front[-1].end > least_ns
        # What was taken for flicker may have been the tail of a puck, cut off by a drop-out.
        if inward or self._fits(_span(passage.front), _span(passage.back)):
            return Move.ODD
        if front[0].start - back[0].start > least_ns:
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

    def _speed_mps(self, front: Pulse, back: Pulse, hard_braking: bool) -> float | None:
        """The speed across the goal line at the first edge, if two measures of it agree.

        The time that each beam is blocked gives the better one, as it needs no accurate mounts.
        The time from beam to beam checks it.
        """
        lead_ms = (back.start - front.start) / MS
        front_ms, back_ms = front.length / MS, back.length / MS
        mean, leading = self.puck_mm / front_ms, self.gap_mm / lead_ms
        between_ms = lead_ms + (back_ms - front_ms) / 2
        slowed = mean - self.puck_mm / back_ms
        braking = min(max(slowed / between_ms, 0), BRAKING_MPS2 / 1000)
        unexplained = (slowed - braking * between_ms) / mean
        if abs(unexplained) > RECEIVERS_DIFFER + 0.04 / front_ms:
            if unexplained < 0 or not hard_braking:
                return None
            # The net slowed it: all the way in, or only after it had left the goal line.
            braking = min(
                (braking, slowed / between_ms),
                key=lambda each: abs(mean + each * (front_ms - lead_ms) / 2 - leading),
            )
        speed = mean + braking * front_ms / 2
        agrees = abs((speed - braking * lead_ms / 2) / leading - 1) < MOUNTS_DIFFER + 0.05 / lead_ms
        return round(speed, 3) if agrees else None


def _steady(pulses: deque[Pulse]) -> list[Pulse]:
    longest = max(pulses, key=lambda pulse: pulse.length)
    # A fast puck's first pulse can be as short as flicker, beside its slow return.
    return [
        pulse
        for pulse in pulses
        if not is_flicker(pulse, longest) or (pulse is pulses[0] and pulse.length > MS)
    ]


def _span(pulses: deque[Pulse]) -> Pulse:
    return Pulse(pulses[0].start, pulses[-1].end)


def _readings(pulses: deque[Pulse]) -> list[Pulse]:
    """A beam's pulses as one object, with flicker dropped and drop-outs bridged.

    Flicker follows a true edge more often than it leads it, so the earliest edges come first.
    """
    if not 0 < len(pulses) <= MAX_PULSES:
        return []
    readings, listed = [], list(pulses)
    for first, last in combinations(range(len(listed) + 1), 2):
        inside, outside = listed[first:last], listed[:first] + listed[last:]
        whole = Pulse(inside[0].start, inside[-1].end)
        gaps_ns = whole.length - sum(pulse.length for pulse in inside)
        bridged = gaps_ns < min(2 * FLICKER_NS, whole.length / 2)
        if bridged and all(is_flicker(pulse, whole) for pulse in outside):
            readings.append(whole)
    return readings


def _only_back_blocked(passage: Passage, start: int, end: int) -> bool:
    """Whether, for most of this time, the beams looked as they do behind a puck going in."""

    def blocked_ns(pulses: deque[Pulse]) -> int:
        return sum(max(0, min(end, pulse.end) - max(start, pulse.start)) for pulse in pulses)

    return blocked_ns(passage.back) - blocked_ns(passage.front) > (end - start) / 4


def is_flicker(pulse: Pulse, beside: Pulse) -> bool:
    """Too brief to be the same puck again: it cannot come back faster than it went in."""
    return pulse.length < min(FLICKER_NS, 0.7 * beside.length)
