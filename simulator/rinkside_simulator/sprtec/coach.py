"""A coach's choice of move, and the error in carrying it out. Every habit is an estimate."""

import cmath
import math
from typing import NamedTuple

from numpy.random import Generator

from rinkside_core.books.sprtec import field as book
from rinkside_core.table import End
from rinkside_simulator.sprtec.field import OUTWARD, Field, Piece, before, depth_mm

TOUCH_MM = (book.PUCK_MM + book.STONE_MM) / 2
# Midway between a home keeper and the post.
GAP_MM = (book.STONE_MM + book.GOAL_WIDTH_MM) / 4
THINNEST_CUT = math.radians(70)


class Style(NamedTuple):
    aim_deg: float
    # The stone's speed at a shot, least and most.
    shot_mps: tuple[float, float]
    # How far from home the keeper is put down, and how far it may stray before it is put back.
    keeper_mm: float
    strays_mm: float
    # The chance at each move of playing the keeper out of its goal (13.2).
    pulls: float
    thinks_s: float


NOVICE = Style(2.5, (0.5, 2.0), 3.0, 12.0, 0.01, 3.0)
CLUB = Style(1.2, (0.8, 3.0), 1.5, 6.0, 0.005, 2.2)
CHAMPION = Style(0.5, (0.8, 3.5), 0.7, 3.0, 0.01, 1.6)
STYLES = (NOVICE, CLUB, CHAMPION)


class Coach:
    def __init__(self, style: Style, end: End, field: Field, rng: Generator) -> None:
        """`end` is the one that this coach defends."""
        self.style, self.end, self._field, self._rng = style, end, field, rng
        self.attacks: End = "east" if end == "west" else "west"
        self._keeper, self._stones = field.keepers[end], field.stones[end]

    def keeper_home(self) -> complex:
        return before(self.end, *self._rng.normal(0, self.style.keeper_mm, 2).clip(-9, 9))

    def basic_position(self) -> dict[Piece, complex]:
        """Šprtec 4.1."""
        way, between = OUTWARD[self.end], self._rng.uniform
        points = [way * cmath.rect(book.CIRCLE_MM, turn * math.pi / 3) for turn in (0, 1, -1)]
        defence = [before(self.end, between(90, 280), side * between(20, 150)) for side in (-1, 1)]
        stones = dict(zip(self._stones, [*points, *defence], strict=True))
        return stones | {self._keeper: self.keeper_home()}

    def resets_keeper(self) -> bool:
        """Šprtec 12.1 and 12.4."""
        keeper, home = self._keeper, before(self.end)
        allowed = self._in_crease(keeper) and not self._in_crease(self._field.puck)
        others = (piece for piece in self._field.pieces if piece is not keeper)
        room = all(abs(piece.at - home) > book.STONE_MM for piece in others)
        strayed = abs(keeper.at - home) > self.style.strays_mm
        return allowed and room and strayed and self._rng.random() < 0.8

    def _in_crease(self, piece: Piece) -> bool:
        radius_mm, out_mm = piece.size_mm / 2, -depth_mm(piece.at, self.end)
        beside = abs(piece.at.imag) < book.CREASE_WIDTH_MM / 2 + radius_mm
        ahead = beside and -radius_mm < out_mm < book.CREASE_LENGTH_MM + radius_mm
        return ahead or self._field.in_goal(piece, self.end)

    def start(self) -> tuple[Piece, complex]:
        """The centre attacker nudges the puck (5.5)."""
        stone = self._stones[0]
        return self._slide(stone, complex(0, self._rng.uniform(-20, 20)) - stone.at / 4)

    def move(self) -> tuple[Piece, complex]:
        field, rng = self._field, self._rng
        for stone in self._stones:
            for end in (self.end, self.attacks):
                if field.in_goal(stone, end) and rng.random() < 0.5:
                    return self._slide(stone, before(end, 150, rng.uniform(-30, 30)))
        if rng.random() < self.style.pulls:
            return self._slide(self._keeper, before(self.end, 130, rng.uniform(-120, 120)))
        if not self._in_crease(self._keeper) and rng.random() < 0.15:
            return self._slide(self._keeper, before(self.end))
        return self.shot() or self._approach()

    def shot(self) -> tuple[Piece, complex] | None:
        """With the stone that has the easiest line, if any is behind the puck."""
        puck, target = self._field.puck.at, self._target()
        way = (target - puck) / abs(target - puck)
        touch = puck - TOUCH_MM * way
        cuts = {stone: abs(cmath.phase((touch - stone.at) / way)) for stone in self._stones}
        able = [stone for stone in self._stones if cuts[stone] < THINNEST_CUT]
        if not able:
            return None
        stone = min(able, key=lambda each: abs(touch - each.at) / math.cos(cuts[each]))
        far = abs(touch - stone.at) * abs(target - puck) > 250**2
        if far and self._rng.random() < 0.5:
            return None
        return stone, self._struck(touch - stone.at, 1000 * self._rng.uniform(*self.style.shot_mps))

    def _target(self) -> complex:
        field, end = self._field, self.attacks
        if depth_mm(field.puck.at, end) > -10:  # no angle: bring it out in front
            return before(end, 150, field.puck.at.imag)
        keeper = field.keepers[end].at
        if abs(keeper - before(end)) > book.CREASE_LENGTH_MM:
            return before(end, 0, self._rng.uniform(-20, 20))
        side = keeper.imag + self._rng.normal(0, 4) - field.puck.at.imag / 20
        return before(end, 0, -math.copysign(GAP_MM, side))

    def _approach(self) -> tuple[Piece, complex]:
        puck, target = self._field.puck.at, self._target()
        behind = puck - self._rng.uniform(35, 90) * (target - puck) / abs(target - puck)
        return self._slide(min(self._stones, key=lambda each: abs(behind - each.at)), behind)

    def _slide(self, piece: Piece, to: complex) -> tuple[Piece, complex]:
        speed = math.sqrt(2 * self._field.braking_mmps2 * abs(to - piece.at))
        weight = self._rng.lognormal(0, self.style.aim_deg / 15)
        return piece, self._struck(to - piece.at, speed * weight)

    def _struck(self, way: complex, speed_mmps: float) -> complex:
        error = math.radians(self._rng.normal(0, self.style.aim_deg))
        return cmath.rect(speed_mmps, cmath.phase(way) + error)
