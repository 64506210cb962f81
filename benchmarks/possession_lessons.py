"""What the possession filter is fitted to: tuning games and drills, on all sorts of kit."""

import pickle
from itertools import islice, product
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.possession_drills import any_drill
from rinkside_core.rink import RODS
from rinkside_core.units import SECOND
from rinkside_edge.possession.signs import Signs, frees_the_puck
from rinkside_edge.rods.motion import STEP_NS
from rinkside_edge.rods.sensors import sensor_watches
from rinkside_edge.sensing import Sensing
from rinkside_simulator.benej.match import play
from rinkside_simulator.benej.styles import TUNING
from rinkside_simulator.kits import benej_kit

PAIRS = list(product(TUNING.values(), repeat=2))
CHUNKS, KIT_STEPS = 600, 600
TABLE = benej_kit("fit", "optical", gates=True)
# A hold that a game's end cut short is not in its truth.
UNTOLD_STEPS = 90


class Lesson(NamedTuple):
    """A row for each step. `rod` is -1 while nobody has the puck."""

    signs: np.ndarray
    marks: np.ndarray
    reset: np.ndarray
    rod: np.ndarray
    steps_held: np.ndarray
    weight: np.ndarray


class Listener:
    """Stands in for the detector, and keeps what it is given."""

    count = holder = None
    faults = ()

    def __init__(self):
        self.steps, self._faced_off = [], False

    def face_off(self, _):
        self._faced_off = True

    def step(self, motion, changes, verdicts):
        self.steps.append((motion, changes, any(map(frees_the_puck, verdicts)), self._faced_off))
        self._faced_off = False


def game(seed, cache):
    path = cache / f"{seed}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(_play(seed)))
    return pickle.loads(path.read_bytes())


def _play(seed):
    table, listener = benej_kit("fit", ("optical", "quadrature")[seed % 2], gates=True), Listener()
    with patch("rinkside_edge.rods.watch.PossessionDetector", return_value=listener):
        sensing = Sensing(table, table.offsets())
    holds, stoppages = [], []
    for records, truth in islice(play(table, seed, *PAIRS[seed % len(PAIRS)]), CHUNKS):
        sensing.feed(records, truth.stop_ns)
        holds += [(RODS.index(hold[:2]), hold.start_ns, hold.stop_ns) for hold in truth.holds]
        stoppages += truth.stoppages
    return listener.steps, holds, stoppages


def from_game(steps, holds, stoppages, rng, worn):
    """The kit changes every minute. A `worn` one lacks sensors, and misjudges distances."""
    signs, seen = Signs(TABLE), []
    for n, (motion, changes, freed, faced_off) in enumerate(steps):
        if n % KIT_STEPS == 0:
            gates, wear = _some_gates(rng, 0.55), _wear(signs, rng) if worn else None
        for gate in gates:
            if freed or faced_off:
                gate.forget()
            gate.step(motion.t_ns, changes)
        seen.append(signs.step(wear(motion) if wear else motion, gates))
    t_ns = np.array([step[0].t_ns for step in steps])
    weight = np.full(len(steps), 0.5 if worn else 1.0)
    for stoppage in stoppages:
        weight[(t_ns > stoppage.start_ns) & (t_ns <= stoppage.stop_ns)] *= 0.4
    weight[-UNTOLD_STEPS:] = 0
    return _lesson(seen, [step[2] for step in steps], t_ns, holds, weight)


def from_drill(seed):
    drill, signs = any_drill(seed), Signs(TABLE)
    rng = drill.rng
    signs.senses = senses = _some_senses(rng)
    moved = drill.slide_mm.any(axis=0) | drill.spin_turns.any(axis=0)
    senses[0 if senses[0].any() else 1] |= moved & ~senses.any(axis=0)
    zeroed = rng.random(len(RODS)) < rng.choice([0, 0, 0.5, 1])
    motions = drill.roughen().motions(*senses, senses.any(axis=0), zeroed)
    gates = _some_gates(rng, 0.3)
    seen = [signs.step(motion, gates) for motion in motions]
    holds = [(rod, start * SECOND, stop * SECOND) for rod, start, stop in drill.possessions()]
    t_ns = np.array([motion.t_ns for motion in motions])
    return _lesson(seen, np.zeros(len(seen)), t_ns, holds, np.full(len(seen), 0.7))


def _lesson(seen, resets, t_ns, holds, weight):
    rods, steps_held, resets = np.full(len(t_ns), -1), np.zeros(len(t_ns)), np.array(resets, bool)
    resets[0] = True
    for rod, start_ns, stop_ns in holds:
        during = (t_ns > start_ns) & (t_ns <= stop_ns)
        rods[during], steps_held[during] = rod, (t_ns[during] - start_ns) / STEP_NS
    signs, marks = (np.array(each, np.float16) for each in zip(*seen, strict=True))
    return Lesson(signs, marks, resets, rods, steps_held, weight)


def _some_gates(rng, chance):
    return sensor_watches(TABLE, for_possession=True) * (rng.random() < chance)


def _some_senses(rng):
    """For slide and then spin, which rods have a sensor."""
    mixed = rng.random((2, len(RODS))) < 0.75
    axes = ([[True], [True]], [[True], [False]], [[False], [True]], mixed)
    fitted = rng.random(len(RODS)) < (rng.uniform(0.2, 0.95) if rng.random() < 0.3 else 1)
    return axes[rng.choice(len(axes), p=[0.55, 0.22, 0.16, 0.07])] & fitted


def _wear(signs, rng):
    signs.senses = senses = _some_senses(rng)
    slide, spin = senses * rng.lognormal(0, 0.3, (2, 1))
    unzeroed = (rng.random() < 0.3) | ~senses[0]
    return lambda motion: motion._replace(
        slide_mm=motion.slide_mm * slide,
        spin_turns=motion.spin_turns * spin,
        slack=np.where(unzeroed, 0.5, motion.slack),
        working=motion.working & senses.any(axis=0),
    )
