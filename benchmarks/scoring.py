"""A detector's calls set against the simulator's truth."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from rinkside_core.events import Fault, Goal, Review
from rinkside_core.records import joined
from rinkside_core.units import MS, SECOND
from rinkside_edge.replay import replay
from rinkside_simulator.play import play

# A call this far from the puck's entry is some other thing taken for the goal.
ON_TIME_NS = 150 * MS


@dataclass
class Score:
    episodes: int = 0
    goals: int = 0
    called: int = 0
    goals_reviewed: int = 0
    false_goals: int = 0
    reviewed: int = 0
    faults: int = 0
    speed_errors: list = field(default_factory=list)
    mistakes: Counter = field(default_factory=Counter)

    @property
    def missed(self):
        return self.goals - self.called - self.goals_reviewed

    def add(self, truths, events):
        starts = [truth.start_ns for truth in truths]
        seen = [[] for _ in truths]
        for event in events:
            if isinstance(event, Goal | Review):
                seen[bisect_right(starts, event.t_ns) - 1].append(event)
            self.faults += isinstance(event, Fault)
        for truth, calls in zip(truths[1:], seen[1:], strict=True):
            self._episode(truth, calls)

    def _episode(self, truth, calls):
        goals = [call for call in calls if isinstance(call, Goal)]
        reviews = [call for call in calls if isinstance(call, Review)]
        right = [
            goal
            for goal in goals
            if truth.goal_ns
            and goal.end == truth.end
            and abs(goal.t_ns - truth.goal_ns) < ON_TIME_NS
        ][:1]
        self.episodes += 1
        self.reviewed += bool(reviews)
        self.false_goals += len(goals) - len(right)
        self.mistakes.update(f"{truth.kind}: review, {review.reason}" for review in reviews)
        self.mistakes.update([f"{truth.kind}: false goal"] * (len(goals) - len(right)))
        if truth.goal_ns:
            self.goals += 1
            self.called += len(right)
            self.goals_reviewed += bool(reviews and not right)
            self.mistakes.update([f"{truth.kind}: missed"] * (not right and not reviews))
            self.speed_errors += [
                abs(goal.speed_mps / truth.speed_mps - 1) for goal in right if goal.speed_mps
            ]


def rinkside_calls(table, records):
    return replay(table, table.offsets(), [records])


def plain_calls(table, records):
    """A smart foosball table's way: one beam, a 1 ms filter and a 3 s lock-out."""
    calls = []
    for beam in table.beams:
        if beam.depth_mm == 0:
            t_ns = records["t_ns"][records["offset"] == table.offsets()[beam.line]][1:].tolist()
            open_ns = 0
            for start, stop in zip(t_ns[::2], t_ns[1::2], strict=True):
                if stop - start >= MS and start >= open_ns:
                    calls.append(Goal(beam.end, start))
                    open_ns = start + 3 * SECOND
    return calls


def score(table, mix, seeds, episodes_each, detectors=(rinkside_calls,)):
    """Each seed is a new build of the table, with its own mounting and receiver errors."""
    scores = [Score() for _ in detectors]
    for seed in seeds:
        chunks, truths = zip(*islice(play(table, seed, mix), episodes_each + 1), strict=True)
        records = joined(list(chunks))
        for total, detector in zip(scores, detectors, strict=True):
            total.add(truths, detector(table, records))
    return scores
