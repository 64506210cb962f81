"""Play, one turn after another: what is before each goal's beams, and the truth."""

import cmath
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from rinkside_core.books.sprtec.field import GOAL_LINE_MM, STONE_MM, WIDTH_MM
from rinkside_core.table import ENDS, End
from rinkside_core.units import SECOND
from rinkside_simulator.bodies import Body
from rinkside_simulator.sprtec import shadows
from rinkside_simulator.sprtec.coach import STYLES, Coach, Style
from rinkside_simulator.sprtec.field import Field, Piece, before
from rinkside_simulator.sprtec.truth import Kind, Truth, judged

# A puck that is hit harder than this sometimes stands up and rolls.
HARD_MMPS, UPRIGHT_SHARE = 1500, 0.03
SET_UP_S = (8.0, 16.0)


class Turn(NamedTuple):
    bodies: dict[End, list[Body]]
    truth: Truth


class Players:
    """Two coaches at one field. A seed gives the field, the coaches' styles and all their luck."""

    def __init__(
        self, seed: int, styles: Sequence[Style] = STYLES, bounce_outs: bool = True
    ) -> None:
        rng = self._rng = np.random.default_rng(seed)
        self._field, self._bounce_outs, self._now_ns = Field(rng), bounce_outs, 0
        self._coaches = {
            end: Coach(styles[rng.choice(len(styles))], end, self._field, rng) for end in ENDS
        }

    def match(self) -> Iterator[Turn]:
        """Alternate moves (6.1), and a restart after each goal (5.3). Nobody calls violations."""
        yield self._at_rest()
        coach = self._coaches[ENDS[self._rng.integers(2)]]
        turn = self._move(coach, *coach.start())
        while True:
            yield turn
            if turn.truth.end:
                coach = self._coaches[turn.truth.end]
                yield self._carry("set_up", self._basic_position())
                turn = self._move(coach, *coach.start())
                continue
            coach = self._coaches[coach.attacks]
            if coach.resets_keeper():
                keeper = self._field.keepers[coach.end]
                turn = self._carry("keeper_reset", {keeper: coach.keeper_home()})
            else:
                turn = self._move(coach, *coach.move())

    def drill(self) -> Iterator[Turn]:
        """Shots from close by, set up afresh each time, with keepers at home, astray or pulled."""
        yield self._at_rest()
        for coach in cycle(self._coaches.values()):
            yield self._carry("set_up", self._basic_position() | self._chance(coach))
            yield self._move(coach, *(coach.shot() or coach.move()))

    def _basic_position(self) -> dict[Piece, complex]:
        west, east = (coach.basic_position() for coach in self._coaches.values())
        return west | east | {self._field.puck: 0j}

    def _chance(self, coach: Coach) -> dict[Piece, complex]:
        field, between, end = self._field, self._rng.uniform, coach.attacks
        # Along the axis at two empty goals, a bounce-out can reach the other one.
        empty = self._rng.random() < 0.25
        puck = before(end) - before(end) / GOAL_LINE_MM * cmath.rect(
            between(60, 220), between(-0.7, 0.7) * (0.05 if empty else 1)
        )
        back = (puck - before(end)) / abs(puck - before(end))
        # The rest line the boards, out of the way.
        aside = [*field.stones[end], *field.stones[coach.end], *field.keepers.values()]
        places = {
            piece: complex((n - 6) * 2 * STONE_MM, WIDTH_MM / 2 - STONE_MM)
            for n, piece in enumerate(aside if empty else aside[:-2])
        }
        if not empty and self._rng.random() < 0.3:
            places[field.keepers[end]] = before(end, between(-10, 20), between(-22, 22))
        shooter = puck + back * cmath.rect(between(40, 90), between(-0.5, 0.5))
        return places | {field.puck: puck, field.stones[coach.end][0]: shooter}

    def _at_rest(self) -> Turn:
        for piece, place in self._basic_position().items():
            piece.at = place
        return self._carry("at_rest", {})

    def _move(self, coach: Coach, piece: Piece, velocity_mmps: complex) -> Turn:
        field, rng = self._field, self._rng
        start_s = 0.8 + rng.gamma(3, (coach.style.thinks_s - 0.8) / 3)
        bodies = {
            end: shadows.stick(rng, piece, end, start_s)
            if field.in_goal(piece, end) and piece not in field.keepers.values()
            else []
            for end in ENDS
        }
        hard = abs(velocity_mmps) > HARD_MMPS
        flat = any(field.in_goal(field.puck, end) for end in ENDS)
        upright = hard and not flat and rng.random() < UPRIGHT_SHARE
        stroke = field.strike(piece, velocity_mmps)
        for end in ENDS:
            bodies[end] += shadows.struck(field, end, stroke, start_s, upright)
        truth = self._truth("move", start_s + stroke.t_s[-1] + rng.uniform(0.2, 0.6))
        truth = truth._replace(notes=frozenset(["upright"] * upright))
        truth = judged(truth, field, stroke, start_s, self._bounce_outs)
        return self._turn(bodies, truth)

    def _carry(self, kind: Kind, to: dict[Piece, complex]) -> Turn:
        rng = self._rng
        bodies = {
            end: shadows.carried(rng, self._field, end, to, rng.uniform(0.5, 3)) for end in ENDS
        }
        for piece, place in to.items():
            piece.at = place
        done_s = max([0, *(body.now for each in bodies.values() for body in each)])
        seconds = max(done_s + 0.5, rng.uniform(*SET_UP_S) * (kind == "set_up"))
        return self._turn(bodies, self._truth(kind, seconds))

    def _truth(self, kind: Kind, seconds: float) -> Truth:
        start_ns, self._now_ns = self._now_ns, self._now_ns + int(seconds * SECOND)
        return Truth(kind, start_ns, self._now_ns)

    def _turn(self, bodies: dict[End, list[Body]], truth: Truth) -> Turn:
        until_s = (truth.stop_ns - truth.start_ns) / SECOND + shadows.BEYOND_S
        for body in (body for each in bodies.values() for body in each):
            body.reach(until_s - body.now)
        return Turn(bodies, truth)
