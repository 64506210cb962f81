"""Every Streamlit page in Chromium beside an empty one, and the scoreboard among twenty viewers."""

import re
import threading
import time
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks.big_league import build_league
from benchmarks.live import ROOT, Referee, delays_ms, module, spread, streamlit, watch
from benchmarks.report import row
from rinkside_cli.league.demo import SEASON
from rinkside_cli.referee import named
from rinkside_core.calls import GoalCall
from rinkside_core.league.model import Result
from rinkside_core.messages import command, encode
from rinkside_core.table import ENDS
from rinkside_ingest.archive import Archive
from rinkside_ingest.history.digests import Digests
from rinkside_ingest.league.results import add_results
from rinkside_ingest.league.seasons import dates, season_called
from rinkside_ingest.league.store import League
from rinkside_plumbing.threads import beside
from tests.support.drawn import WATCH, drawn_ms
from tests.support.processes import Rinkside, eventually, free_port, listening
from tests.support.servers import Mosquitto, chromium
from tests.support.viewer import menu

# Games, players, seasons, one game in how many is from a table, and the seconds allowed.
SIZES = ((20_000, 60, 10, 4, 0.3), (200_000, 300, 20, 10, 1.0))
RUNS, QUIET_MS = 3, 250
# How many viewers, and how long each reads a page.
CROWDS = ((0, 0), (20, 3), (20, 0))
GOAL_S = 0.55
WINDOW = {"width": 1280, "height": 900}


def run(folder):
    with chromium() as browser, Mosquitto(folder / "broker") as broker:
        for games, *shape, limit_s in SIZES:
            build(data := folder / str(games), games, *shape)
            with serving(data, broker) as (hub, site):
                pages(browser, data, site, limit_s)
                crowd(browser, data, site, broker)
                memory(hub)


@contextmanager
def serving(data, broker):
    (table := data / "bench.toml").write_text('id = "bench"')
    words = ("--host", "127.0.0.1", "--port", port := free_port(), "--broker", broker.url)
    with Rinkside(data, "run", "--table", table, "--data", data, *words) as hub:
        yield hub.says("Ctrl-C stops"), f"http://127.0.0.1:{port}"


def build(data, games, *shape):
    start = time.perf_counter()
    build_league(data, games, *shape)
    built = time.perf_counter()
    with closing(League(data)) as league, closing(Archive(data)) as archive:
        [(stored, sensed)] = league.read("SELECT count(*), count(game) FROM results")
        Digests(archive).catch_up()
    print()
    row(f"{stored:,} games, {sensed / stored:.0%} from tables", f"built in {built - start:.0f} s")
    row("digesting them all, once", f"{time.perf_counter() - built:.0f} s")


def pages(browser, data, site, limit_s):
    with (
        streamlit(data, ROOT / "benchmarks/empty_page.py", port := free_port()),
        browser.new_context(viewport=WINDOW) as context,
    ):
        context.add_init_script(WATCH)
        page, empty = context.new_page(), f"http://127.0.0.1:{port}"
        eventually(lambda: listening(port))
        load_s, filter_s = empty_s(page, empty)
        row("an empty Streamlit page; a choice on one", f"{load_s:.2f}; {filter_s:.2f} s")
        # At any address but /, Streamlit's script looks for its server there first, and then waits.
        inner_s = median(opened_s(page, f"{empty}/page") for _ in range(3 * RUNS))
        row("the same empty page at an address of its own", f"{inner_s:.2f} s")
        cold_s = median(uncached_s(browser, empty) for _ in range(RUNS))
        row("the same at /, in a browser with nothing cached", f"{cold_s:.2f} s")
        row("seconds more than the page at /:", "first, again, new result; filter")
        for path in paths(data, site):
            views, changes = page_s(page, data, f"{site}/{path}")
            # Only the first view of all has to fetch Streamlit's scripts.
            views = np.subtract(views, [load_s if path else cold_s, load_s, load_s])
            changes = np.subtract(changes, filter_s)
            figure = ", ".join(f"{each:+.2f}" for each in views)
            figure += f"; {changes.max():+.2f}" if len(changes) else ""
            row(f"  /{path}", figure, f"≤ {limit_s} s", max(*views, *changes) <= limit_s)


def page_s(page, data, url):
    views = [opened_s(page, url), median(opened_s(page, url) for _ in range(RUNS))]
    add_a_result(data)
    return [*views, opened_s(page, url)], filters_s(page)


def paths(data, site):
    """Asking for the menu works out the first page, so that is timed before."""
    yield ""
    yield from filter(None, menu(site))
    with closing(League(data)) as league:
        [(result, home, away)] = league.read(
            "SELECT max(id), home, away FROM results WHERE game > ''"
        )
    yield f"player?player={home}"
    yield f"head-to-head?player={home}&opponent={away}"
    yield f"games?result={result}"


def empty_s(page, url):
    load_s = median(opened_s(page, url) for _ in range(3 * RUNS))
    opened_s(page, f"{url}/?filter")
    return load_s, median(filters_s(page)[0] for _ in range(RUNS))


def uncached_s(browser, url):
    with browser.new_context(viewport=WINDOW) as context:
        context.add_init_script(WATCH)
        return opened_s(context.new_page(), url)


def opened_s(page, url):
    page.goto(url)
    seconds = drawn_ms(page, QUIET_MS) / 1000
    assert not page.get_by_test_id("stException").count(), f"{url} shows an exception"
    return seconds


def filters_s(page):
    """Each list in turn, and then each row of buttons, gets a choice that it has not had."""
    seconds, lists, rows = [], page.locator(".stSelectbox:visible"), page.locator(".stButtonGroup")
    for number in range(RUNS):
        if number < lists.count():
            # A list closes if the page is still scrolling.
            lists.nth(number).scroll_into_view_if_needed()
            page.wait_for_timeout(QUIET_MS)
            lists.nth(number).get_by_role("combobox").click()
            page.get_by_role("listbox").wait_for()
            seconds += chosen_s(page, page.locator("[role=option]:not([aria-selected=true])"))
    for number in reversed(range(rows.count())):
        seconds += chosen_s(page, rows.nth(number).locator("[aria-checked=false]:visible"))
    return seconds


def chosen_s(page, others):
    if not (count := others.count()):
        page.keyboard.press("Escape")
        return []
    others.nth(min(1, count - 1)).click()
    return [drawn_ms(page, QUIET_MS) / 1000]


def add_a_result(data):
    with closing(League(data)) as league:
        season = season_called(league, SEASON)
        add_results(league, season, [Result(1, 2, 3, 2, max(dates(league, season)))])


class Scorer(Referee):
    """It enters each goal itself, so the time includes the call's way through the table."""

    def play(self, data, stop):
        """Two goals a second, and a new result in the league for every ten."""
        for number, end in enumerate(cycle(ENDS)):
            if stop.wait(GOAL_S):
                return
            if live := self.live:
                goal, self._sent_ns = command(live, named(GoalCall(end=end))), time.monotonic_ns()
                self.client.publish("rinkside/bench/command", encode(goal))
            if number % 10 == 0:
                add_a_result(data)

    def scored_ns(self, live):
        return self._sent_ns


def crowd(browser, data, site, broker):
    stop = threading.Event()
    with Scorer(broker.port) as referee, beside(lambda: referee.play(data, stop), stop.set, None):
        for count, pause_s in CROWDS:
            with module(data, "benchmarks.viewers", site, data, count, pause_s) as viewers:
                seen = watch(browser, f"{site}/scoreboard?table=bench", ".goals")
                views = [float(line) for line in viewers.output.split()]
            ms = delays_ms(seen, referee)
            what = f"scoreboard, {len(ms)} goals: {count} viewers, {pause_s} s a page"
            row(what, spread(ms, 95), "≤ 50 ms", np.percentile(ms, 95) <= 50)
            if views:
                row(f"  their {len(views)} pages, in the server", spread(np.array(views) * 1e3, 95))


def memory(hub):
    parts = psutil.Process(hub.popen.pid).children(recursive=True)
    megabytes = max(map(peak_mb, parts))
    row("the dashboard's peak memory", f"{megabytes:.0f} MB", "≤ 600 MB", megabytes <= 600)


def peak_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
