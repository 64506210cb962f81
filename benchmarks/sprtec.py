"""Simulated Šprtec on each kit, beside a detector that calls every break of the auxiliary beam."""

import time
from bisect import bisect_right
from collections import Counter
from itertools import islice, takewhile

import numpy as np

from benchmarks.report import row
from benchmarks.scoring import ON_TIME_NS, rinkside_calls
from rinkside_core.books.sprtec.field import PUCK_MM
from rinkside_core.events import Fault, Goal, Review
from rinkside_core.records import joined
from rinkside_core.units import MS, SECOND
from rinkside_simulator.kits import TWO_BEAMS
from rinkside_simulator.sprtec.coach import Style
from rinkside_simulator.sprtec.match import play, seen, sprtec_kit
from rinkside_simulator.sprtec.turns import Players

SIX, TWO = sprtec_kit("six"), sprtec_kit("two", TWO_BEAMS)
# The detector was developed on seeds below 9000.
GAME_SEEDS, DRILL_SEEDS, SHOTS = range(9000, 9100), range(9100, 9200), 100
HELD_OUT = (
    Style(aim_deg=1.8, shot_mps=(2.0, 4.5), keeper_mm=2.0, strays_mm=20, pulls=0.003, thinks_s=1.4),
    Style(aim_deg=0.7, shot_mps=(0.4, 1.6), keeper_mm=1.0, strays_mm=4, pulls=0.003, thinks_s=2.8),
    Style(aim_deg=1.0, shot_mps=(0.7, 3.2), keeper_mm=4.0, strays_mm=9, pulls=0.03, thinks_s=2.0),
)
GAME_NS = 18 * 60 * SECOND
# The puck's centre is this far past the line when its edge reaches N1.
N1_MM = 20 - PUCK_MM / 2


def game(seed, styles):
    return list(
        takewhile(lambda turn: turn.truth.start_ns < GAME_NS, Players(seed, styles).match())
    )


def drill(seed, styles, shots=SHOTS):
    return list(islice(Players(seed, styles).drill(), 2 * shots + 2))


def auxiliary_calls(table, records):
    """A break is a goal, and locks that end for 3 s. Levels that last under 1 ms are ignored."""
    calls = []
    for beam in (beam for beam in table.beams if beam.depth_mm):
        own = records[records["offset"] == table.offsets()[beam.line]]
        own = own[np.r_[np.diff(own["t_ns"]) >= MS, True]]
        blocked, open_ns = own["id"] & 1 == beam.blocked, 0
        for t_ns in own["t_ns"][1:][blocked[1:] & ~blocked[:-1]].tolist():
            if t_ns >= open_ns:
                calls.append(Goal(beam.end, t_ns))
                open_ns = t_ns + 3 * SECOND
    return calls


def outcomes(truths, events):
    """Each turn's truth, what became of its goal, and its false goals and needless reviews."""
    starts, calls = [truth.start_ns for truth in truths], [[] for _ in truths]
    for event in events:
        if isinstance(event, Goal | Review):
            calls[bisect_right(starts, event.t_ns) - 1].append(event)
    for truth, made in zip(truths, calls, strict=True):
        goals = [call for call in made if isinstance(call, Goal)]
        reviews = [call for call in made if isinstance(call, Review)]
        right = [
            goal
            for goal in goals
            if goal.end == truth.end and abs(goal.t_ns - truth.goal_ns) < ON_TIME_NS
        ][:1]
        asked = [review for review in reviews if review.end == truth.end][: not right]
        fate = "called" if right else "reviewed" if asked else "missed"
        yield truth, fate if truth.end else None, len(goals) - len(right), len(reviews) - len(asked)


def tally(table, turns, seed, detector=rinkside_calls):
    chunks, truths = zip(*seen(table, turns, seed), strict=True)
    events, count = detector(table, joined(list(chunks))), Counter()
    count["faults"] = sum(isinstance(event, Fault) for event in events)
    for truth, fate, false_goals, needless in outcomes(truths, events):
        count.update({"false": false_goals, "needless": needless, truth.kind: 1})
        count[f"needless in {truth.kind}"] += needless
        count.update(truth.notes)
        if fate:
            groups = ["all", "deep" if truth.deepest_mm >= N1_MM else "shallow", *truth.notes]
            groups += ["deep, net clear"] * ("deep" in groups and "piece_inside" not in groups)
            count.update((group, each) for group in groups for each in (fate, "goals"))
    return count


def _share(count, group, *fates):
    return sum(count[group, fate] for fate in fates) / max(count[group, "goals"], 1)


def _fates(count, group):
    shares = (f"{_share(count, group, fate):.1%}" for fate in ("called", "reviewed", "missed"))
    return f"{', '.join(shares)} of {count[group, 'goals']:,}"


def _report(name, counts, games):
    six = counts["six beams"]
    row(f"{name}: {six['move']:,} moves", f"{six['all', 'goals']:,} goals")
    notes = ("bounce_out", "stone_in", "both_goals")
    row("  bounce-outs; stones in; both goals", "; ".join(f"{six[note]:,}" for note in notes))
    blind = six["shallow", "goals"] / six["all", "goals"]
    row("  goals that stop short of N1: the blind spot", f"{blind:.1%}")
    found = _share(six, "deep", "called", "reviewed")
    row("  six beams: goals past N1, called or reviewed", f"{found:.2%}", "≥ 99%", found >= 0.99)
    row("    called, reviewed, missed", _fates(six, "deep"))
    clear = six["deep, net clear", "missed"]
    row(
        "    missed; of those, with no piece lying in the goal", f"{six['deep', 'missed']}; {clear}"
    )
    for kit, count in counts.items():
        target = ("0", not count["false"]) if count is six else ()
        row(f"  {kit}: false goals", f"{count['false']:,}", *target)
        row("    all goals: called, reviewed, missed", _fates(count, "all"))
        row("    with the keeper away", _fates(count, "keeper_away"))
        if games and kit != "plain":
            needless, in_moves = count["needless"] / games, count["needless in move"] / games
            row("    needless reviews a game; during moves", f"{needless:.1f}; {in_moves:.1f}")
            row("    faults", str(count["faults"]))


def run(_):
    kits = {"six beams": (SIX, rinkside_calls), "two beams": (TWO, rinkside_calls)}
    kits["plain"] = (TWO, auxiliary_calls)
    for make, seeds in ((game, GAME_SEEDS), (drill, DRILL_SEEDS)):
        counts = {kit: Counter() for kit in kits}
        for seed in seeds:
            turns = make(seed, HELD_OUT)
            for kit, (table, detector) in kits.items():
                counts[kit].update(tally(table, turns, seed, detector))
        _report(f"{len(seeds)} {make.__name__}s", counts, len(seeds) if make is game else 0)
    start_s = time.process_time()
    truths = [truth for _, truth in islice(play(SIX, GAME_SEEDS[0]), 1000)]
    speed = truths[-1].stop_ns / SECOND / (time.process_time() - start_s)
    row("the simulator, by CPU time", f"{speed:.0f}× real time", "≥ 20×", speed >= 20)
