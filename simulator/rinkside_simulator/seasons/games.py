"""One game at a table: shots at the nets under either rule book."""

import math
from collections.abc import Callable
from functools import partial

from rinkside_core.books.sprtec.calls import Violation
from rinkside_core.calls import SIDES, Dismiss, Go, GoalCall, Open, Side
from rinkside_core.events import Called, Fault, Goal, NoGoal, Review
from rinkside_core.game import other
from rinkside_core.table import End
from rinkside_simulator.seasons import readings
from rinkside_simulator.seasons.journal import Journal, Log
from rinkside_simulator.seasons.people import Person

# How often something happens in an hour of play, and what it is.
Happening = tuple[float, Callable[[], None]]
# The net at the low end gets this much more of the goals for each degree.
DOWNHILL = 0.9
# Of the pucks that go in, the share that the beams put to the referee, and that they miss.
DOUBTED, MISSED = 0.03, 0.005


class Play:
    """What both games share. Each says how often its things happen."""

    GOALS_AN_HOUR: float
    RESTART_S: float
    PACE = 1.0

    def __init__(self, journal: Journal, opening: Open, home: Person, away: Person) -> None:
        self.log, self.table, self.chance = Log(journal, opening), journal.table, journal.chance
        self.game, self.people = self.log.game, dict(zip(SIDES, (home, away), strict=True))

    def played(self) -> Log:
        by_period: dict[int, tuple[list[float], list[Callable[[], None]]]] = {}
        while not self.game.result:
            if not self.game.running:
                self.restart()
                continue
            if self.game.period not in by_period:
                both = [each for side in SIDES for each in self.happenings(side)]
                by_period[self.game.period] = [rate for rate, _ in both], [act for _, act in both]
            rates, acts = by_period[self.game.period]
            self.log.wait(self.chance.expovariate(sum(rates) / 3600))
            if self.game.running:
                self.chance.choices(acts, rates)[0]()
        self.log.close()
        return self.log

    def restart(self) -> None:
        self.log.wait(self.chance.uniform(5, 15))
        self.log.call(Go())
        if not self.game.penalty_shot:
            # The puck has to be won and brought up the rink.
            self.log.wait(self.chance.uniform(0.6, 1.4) * self.RESTART_S)

    def happenings(self, side: Side) -> list[Happening]:
        end = self.game.defended_by(other(side))
        downhill_deg = self.log.journal.tilt.length_deg * (1 if end == "west" else -1)
        edge = self.people[side].edge_over(self.people[other(side)])
        goals = self.GOALS_AN_HOUR * edge * math.exp(DOWNHILL * downhill_deg)
        sensed: list[Happening] = [
            (0.1 * goals, partial(self._bounce_out, end)),
            (0.02 * goals, partial(self._doubt, end, False)),
            (0.004 * goals, partial(self._false_goal, end)),
            (0.002 * goals, partial(self._fault, end)),
        ]
        return [(goals, partial(self.goal, end)), *(sensed if self.table.beams else ())]

    def goal(self, end: End) -> None:
        luck, call = self.chance.random(), GoalCall(end=end, during=self.game.period)
        if luck < MISSED or not self.table.beams:
            self.log.call(call, Called(end))
        elif luck < DOUBTED:
            self._doubt(end, True)
        else:
            self.log.call(self._sensed(end), self.seen_goal(end))
        self.log.wait(self.RESTART_S)

    def seen_goal(self, end: End) -> Goal:
        usual_mps = self.PACE * self.people[self.game.attacker_of(end)].shot_mps
        speed_mps = round(usual_mps * self.chance.lognormvariate(0, 0.3), 2)
        return Goal(end, self.log.now_ns, speed_mps, readings.evidence(self.table, end, speed_mps))

    def _sensed(self, end: End) -> GoalCall:
        return GoalCall(end=end, sensed=True, during=self.game.period)

    def _bounce_out(self, end: End) -> None:
        edges = readings.evidence(self.table, end, self.chance.uniform(1, 4), stays=False)
        self.log.note(NoGoal(end, self.log.now_ns, "bounce_out", edges))

    def _doubt(self, end: End, was_in: bool) -> None:
        edges = readings.evidence(self.table, end, self.chance.uniform(0.3, 2), stays=was_in)
        self.log.note(review := Review(end, self.log.now_ns, "no_hold", edges))
        if was_in:
            call = GoalCall(end=end, review=str(review.t_ns), during=self.game.period)
            self.log.call(call, Called(end))
        else:
            self.log.note_call(Dismiss(review=str(review.t_ns)))

    def _false_goal(self, end: End) -> None:
        self.log.undone(self._sensed(end), self.seen_goal(end))

    def _fault(self, end: End) -> None:
        beam = self.chance.choice([each for each in self.table.beams if each.end == end])
        self.log.note(Fault(beam.line, self.log.now_ns, "chattering"))


class SprtecPlay(Play):
    GOALS_AN_HOUR, RESTART_S, PACE = 10.0, 20.0, 0.4

    def restart(self) -> None:
        """The round's clock runs on through a break."""
        if self.game.next_t is None:
            super().restart()
        else:
            self.log.wait(self.game.next_t - self.game.t)

    def happenings(self, side: Side) -> list[Happening]:
        return [*super().happenings(side), (6, partial(self._foul, side))]

    def _foul(self, side: Side) -> None:
        self.log.call(Violation(by=side, offences=1, during=self.game.period))
        self.log.wait(self.RESTART_S)
