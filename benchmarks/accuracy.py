"""Simulated episodes on each kit, beside a plain one-beam detector."""

import numpy as np

from benchmarks.report import row
from benchmarks.scoring import plain_calls, rinkside_calls, score
from rinkside_simulator.episodes import HIDDEN_FROM_TWO_BEAMS, USUAL
from rinkside_simulator.kits import FIVE_BEAMS, TWO_BEAMS, kit

# The detector was developed on seeds below 6000.
SEEDS = range(7000, 7100)


def run(_):
    for name, beams in (("two beams", TWO_BEAMS), ("five beams", FIVE_BEAMS)):
        table = kit("bench", beams)
        ours, plain = score(table, USUAL, SEEDS, 100, (rinkside_calls, plain_calls))
        found, called = 1 - ours.missed / ours.goals, ours.called / ours.goals
        reviewed, errors = ours.reviewed / ours.episodes, np.array(ours.speed_errors)
        row(f"{name}: {ours.episodes:,} episodes", f"{ours.goals:,} goals")
        row("  false goals", str(ours.false_goals), "0", not ours.false_goals)
        row("  goals found: called or sent to review", f"{found:.2%}", "≥ 99.9%", found >= 0.999)
        row("  goals called with no referee", f"{called:.2%}")
        row("  episodes sent to review", f"{reviewed:.2%}", "≤ 2%", reviewed <= 0.02)
        figure = "{:.1%}, {:.1%}, {:.1%}".format(*np.percentile(errors, [50, 99, 100]))
        row("  speed error: median, p99, worst", figure, "≤ 5%", errors.max() <= 0.05)
        row(
            "  called goals with no speed; over 5% out",
            f"{ours.called - len(errors)}; {(errors > 0.05).sum()}",
        )
        row(
            "  plain detector: false goals; goals called",
            f"{plain.false_goals:,}; {plain.called / plain.goals:.2%}",
        )
        for kind in HIDDEN_FROM_TWO_BEAMS:
            [hard] = score(table, {kind: 1}, SEEDS[:10], 100)
            figure = f"{hard.called}, {hard.reviewed}, {hard.missed}, {hard.false_goals}"
            row(f"  1,000 × {kind.__name__}: called, review, missed, false", figure)
