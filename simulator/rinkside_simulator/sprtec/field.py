"""The field and its pieces in motion. A place is x + yj in mm from the centre point; x is east.

Sizes are the book's. Friction and bounce are estimates, drawn once for each field.
"""

import cmath
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numpy.random import Generator
from numpy.typing import NDArray

from rinkside_core.books.sprtec import field as book
from rinkside_core.table import ENDS, End
from rinkside_simulator.bodies import Floats

Places = NDArray[np.complex128]
OUTWARD: dict[End, int] = {"west": -1, "east": 1}
GRAVITY_MMPS2 = 9810.0
FRAME_MM, BOARD_MM = 1.5, 20.0
# How far the fastest piece moves in one step: near a goal, and elsewhere.
FINE_MM, COARSE_MM = 1.0, 3.0
STILL_MMPS, LONGEST_STEP_S = 2.0, 0.01


class Piece:
    def __init__(self, size_mm: float, height_mm: float, end: End | None = None) -> None:
        """`end` is the one that its coach defends."""
        self.size_mm, self.height_mm, self.end = size_mm, height_mm, end
        self.body = pymunk.Body(size_mm**2 * height_mm / 1000, float("inf"))

    @property
    def at(self) -> complex:
        return complex(*self.body.position)

    @at.setter
    def at(self, place: complex) -> None:
        self.body.position = place.real, place.imag


class Stroke(NamedTuple):
    """Every piece's places, from the stroke until all is still."""

    t_s: Floats
    places: dict[Piece, Places]


def depth_mm(place: Any, end: End) -> Any:
    """How far a place, or each of an array of them, is behind that end's goal line."""
    return OUTWARD[end] * place.real - book.GOAL_LINE_MM


def before(end: End, out_mm: float = 0, aside_mm: float = 0) -> complex:
    """The place this far in front of that end's goal line."""
    return complex(OUTWARD[end] * (book.GOAL_LINE_MM - out_mm), aside_mm)


class Field:
    def __init__(self, rng: Generator) -> None:
        self._space = pymunk.Space()
        self.goal_depth_mm = rng.uniform(*book.GOAL_DEPTH_MM)
        self.braking_mmps2 = rng.uniform(0.15, 0.3) * GRAVITY_MMPS2
        self.puck = Piece(book.PUCK_MM, book.PUCK_HEIGHT_MM)
        self.keepers = {end: Piece(book.STONE_MM, book.KEEPER_HEIGHT_MM, end) for end in ENDS}
        self.stones = {
            end: [Piece(book.STONE_MM, book.STONE_HEIGHT_MM, end) for _ in range(5)] for end in ENDS
        }
        self.pieces = [
            self.puck,
            *self.keepers.values(),
            *self.stones["west"],
            *self.stones["east"],
        ]
        for piece in self.pieces:
            self._add(piece)
        self._build(_boards(), BOARD_MM, rng.uniform(0.65, 0.85))
        # From a slack net to one that lets the puck strike the frame behind it.
        bounce = rng.uniform(0.05, 0.65)
        for end in ENDS:
            aside_mm = book.GOAL_WIDTH_MM / 2 + FRAME_MM
            back_mm = -self.goal_depth_mm - FRAME_MM
            corners = [(0, 1), (back_mm, 1), (back_mm, -1), (0, -1)]
            self._build([before(end, y, side * aside_mm) for y, side in corners], FRAME_MM, bounce)
            for side in (-1, 1):
                post = before(end, 0, side * aside_mm)
                self._build([post, post + OUTWARD[end] * 0.1], FRAME_MM + 0.1, 0.8)

    def _add(self, piece: Piece) -> None:
        shape = pymunk.Circle(piece.body, piece.size_mm / 2)
        shape.elasticity, shape.friction = 0.9, 0.2
        # A joint that can only brake, with a bounded force, is sliding friction.
        drag = pymunk.PivotJoint(self._space.static_body, piece.body, (0, 0), (0, 0))
        drag.max_bias, drag.max_force = 0, piece.body.mass * self.braking_mmps2
        self._space.add(piece.body, shape, drag)

    def _build(self, points: list[complex], radius_mm: float, bounce: float) -> None:
        for a, b in pairwise(points):
            ends = (a.real, a.imag), (b.real, b.imag)
            wall = pymunk.Segment(self._space.static_body, *ends, radius_mm)
            wall.elasticity, wall.friction = bounce, 0.3
            self._space.add(wall)

    def in_lane(self, place: Any, end: End) -> Any:
        """Whether a place is in that goal, or straight in front of it."""
        inside = abs(place.imag) < book.GOAL_WIDTH_MM / 2
        return inside & (depth_mm(place, end) < self.goal_depth_mm)

    def in_goal(self, piece: Piece, end: End) -> bool:
        """Whether any of it is over that goal's line."""
        return bool(self.in_lane(piece.at, end) and depth_mm(piece.at, end) > -piece.size_mm / 2)

    def strike(self, piece: Piece, velocity_mmps: complex) -> Stroke:
        piece.body.velocity = velocity_mmps.real, velocity_mmps.imag
        times, rows, t_s = [], [], 0.0
        while True:
            speeds = [abs(each.body.velocity) for each in self.pieces]
            row = [each.at for each in self.pieces]
            times.append(t_s)
            rows.append(row)
            if max(speeds) < STILL_MMPS:
                break
            room_mm = min(_room_mm(at) for at, speed in zip(row, speeds, strict=True) if speed > 1)
            steps, step_mm = (
                (int(room_mm / 2 / COARSE_MM), COARSE_MM) if room_mm > 6 else (1, FINE_MM)
            )
            step_s = min(step_mm / max(speeds), LONGEST_STEP_S)
            for _ in range(min(steps, 8)):
                self._space.step(step_s)
                t_s += step_s
        for each in self.pieces:
            each.body.velocity = 0, 0
        return Stroke(np.array(times), dict(zip(self.pieces, np.array(rows).T, strict=True)))


def _room_mm(place: complex) -> float:
    """How far a piece can go before it, or one that it hits, may be in a beam."""
    return abs(complex(abs(place.real) - book.GOAL_LINE_MM - 10, place.imag)) - 70


def _boards() -> list[complex]:
    x, y = book.LENGTH_MM / 2 - book.CORNER_MM, book.WIDTH_MM / 2 - book.CORNER_MM
    centres = (complex(x, y), complex(-x, y), complex(-x, -y), complex(x, -y))
    points = [
        centre + cmath.rect(book.CORNER_MM + BOARD_MM, (quarter + share) * np.pi / 2)
        for quarter, centre in enumerate(centres)
        for share in np.linspace(0, 1, 9)
    ]
    return [*points, points[0]]
