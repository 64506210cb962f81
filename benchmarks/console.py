"""A referee's tap, the screens' clocks, and the fold behind them."""

import random
from contextlib import ExitStack

import numpy as np

from benchmarks.live import spread
from benchmarks.report import median_seconds, row
from rinkside_core.books.sprtec.calls import Move, Reduce
from rinkside_core.calls import Go, Open
from rinkside_core.fold import fold
from tests.support.games import random_game
from tests.support.hall import THUMB_MS, Hall
from tests.support.processes import Rinkside
from tests.support.servers import chromium

TAPS = 60
TIME_TAPS = """() => {
    window.taps = [];
    let tappedMs = null;
    addEventListener("click", (event) => (tappedMs = event.timeStamp), true);
    const status = document.querySelector("#status");
    new MutationObserver(() => {
        if (!tappedMs || status.textContent !== "Saved") return;
        taps.push(performance.now() - tappedMs);
        tappedMs = null;
    }).observe(status, { childList: true });
}"""
TIME_CLOCK = """(clock) => {
    window.shown = {};
    const note = () => (shown[clock.textContent] ??= Date.now());
    new MutationObserver(note).observe(clock, { childList: true });
}"""


def folds():
    for rules, pace_s, again in (("nethl", 9, False), ("sprtec", 19, False), ("sprtec", 19, True)):
        logs = [random_game(random.Random(seed), rules, 60, pace_s, False) for seed in range(50)]
        # Random taps reduce or back-date far more calls than a referee would, and each is a replay.
        logs = [
            [c for c in log if again or not (c.period or isinstance(c, Reduce))] for log in logs
        ]
        ms = [1000 * median_seconds(lambda log=log: fold(log), 9) for log in logs]
        what = f"folding 60 random {rules} taps" + ", reduced and late ones too" * again
        row(what, spread(ms, 95), "≤ 1 ms", np.percentile(ms, 95) <= 1)
    log = [Open(rules="sprtec"), Go(), *(Move(t=2.8 * n, id=str(n)) for n in range(400))]
    ms = 1000 * median_seconds(lambda: fold(log), 51)
    row("folding a Šprtec game with all 400 moves entered", f"{ms:.2f} ms", "≤ 1 ms", ms <= 1)


def run(folder):
    folds()
    with ExitStack() as stack:

        def rinkside(*words):
            return stack.enter_context(Rinkside(folder, *words, "--data", folder / "data"))

        hall = Hall(rinkside, stack.enter_context(chromium()), folder / "data").start()
        phone = hall.phone().new_game("Red", "Blue").call("#go")
        clocks = [phone["time"], hall.open("/scoreboard").locator("article time")]
        for clock in clocks:
            clock.evaluate(TIME_CLOCK)
        phone.page.evaluate(TIME_TAPS)
        for n in range(TAPS):
            phone.page.wait_for_timeout(THUMB_MS)
            phone[("#goal-west", "#goal-east", "#undo", "#go")[n % 4]].tap()
        phone.page.wait_for_timeout(THUMB_MS)
        ms = phone.page.evaluate("taps")
        first, second = (clock.page.evaluate("shown") for clock in clocks)
    assert len(ms) == TAPS
    row(
        f"tap to confirmed as saved, {TAPS} taps",
        spread(ms, 95),
        "≤ 50 ms",
        np.percentile(ms, 95) <= 50,
    )
    apart = max(abs(first[text] - second[text]) for text in first.keys() & second.keys())
    row(
        "console's and scoreboard's clocks, worst second",
        f"{apart} ms apart",
        "≤ 100 ms",
        apart <= 100,
    )
