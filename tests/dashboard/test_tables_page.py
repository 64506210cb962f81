"""The Tables and Telemetry pages, and a player's figures, from a running hub."""

import re
import time
from html import unescape

from rinkside_cli.league.demo import seed_demo_season
from rinkside_core.units import SECOND
from rinkside_ingest.series import Series
from rinkside_plumbing.address import influx_address
from tests.ingest.test_series import DAY, second, write
from tests.support.processes import eventually, free_port
from tests.support.viewer import Viewer

VIEWS = ("fairness", "sensors", "calls", "overruns", "level")


def hub(rinkside, *words):
    port = free_port()
    rinkside("run", "--host", "127.0.0.1", "--port", port, *words).says("Ctrl-C stops")

    def read(path, query="", views=False):
        with Viewer(f"http://127.0.0.1:{port}", path, query) as page:
            assert not page.elements("exception"), (path, query)
            if views:
                return [each.content for each in page.elements("button_group")[0].options]
            markup = " ".join(each.body for each in page.elements("html"))
        return " ".join(
            unescape(re.sub(r"<style.*?</style>|<.*?>", " ", markup, flags=re.S)).split()
        )

    return read


def test_an_empty_hub_says_what_to_do_next(rinkside):
    read = hub(rinkside)
    assert "add “--influx http://localhost:8086”" in read("telemetry")
    empty = ("No league games", "Nothing from a table", "Nothing from", "No overruns", "No level")
    for view, words in zip(VIEWS, empty, strict=True):
        assert words in read("tables", f"view={view}&table=gone&rules=sprtec")
    assert "Overruns" in read("tables", "rules=nethl", views=True)
    assert read("tables", "rules=sprtec", views=True)[1:] == ["Sensors", "Calls", "Level"]


def test_a_league_with_sensors_and_influxdb_has_every_figure(rinkside, influx, tmp_path):
    (data := tmp_path / "data").mkdir()
    seed_demo_season(data)
    ahead_ns = time.time_ns() + 180 * SECOND
    points = second(ahead_ns - SECOND, "ahead", lost=1) + second(ahead_ns, "ahead", lost=8)
    points += second(ahead_ns + 9000 * DAY, "ahead")
    write(Series(influx_address(influx.url), "rinkside"), points)
    read = hub(rinkside, "--influx", influx.url)

    eventually(lambda: "still being read" not in read("tables"))
    assert re.search(
        r"Is you-referee fair\?.*east net takes \d\d%", read("tables", "table=you-referee")
    )
    assert re.search(r"Overrun [\d.]+% \d+ of \d+ overruled", read("tables", "view=calls"))
    for query in ("rules=nethl", "rules=sprtec", "season=Demo+season+(simulated)"):
        for view in VIEWS[:3]:
            assert re.search(r"Rests on [\d,]+ games? from", read("tables", f"view={view}&{query}"))
    assert "a game opened" in read("tables", "view=level")
    player = read("player", "player=1")
    for figure in (r"Comeback wins \d", r"Fastest goal [\d.]+ m/s", r"Left wing \d+% \d+%"):
        assert re.search(figure, player)

    for span in ("15m", "1y", "nonsense"):
        page = read("telemetry", f"table=ahead&span={span}")
        assert "Lost edges 7" in page
        assert "Its clock has been wrong" in page
    assert "Nothing in this span" in read("telemetry", "table=ahead&day=2001-02-03")
    influx.kill()
    assert "it cannot be reached" in read("telemetry", "table=ahead&span=6h")
