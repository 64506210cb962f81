"""The latest overruns, faults and level checks, one by one, in free play too."""

from collections import defaultdict

from rinkside_core.events import Fault
from rinkside_core.words import MEANINGS
from rinkside_dashboard.logs.level_rows import level_rows
from rinkside_dashboard.logs.overrun_rows import overrun_rows
from rinkside_dashboard.logs.rows import Row, when
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.time_axis import time_ticks
from rinkside_ingest.alerts import OVERRUNS, latest_alerts
from rinkside_ingest.history import History

# Each overrun that is listed costs a fold of its game.
SHOWN, FAULTS_SHOWN, IN_THE_FILE = 30, 10, 500
SLOPES = {"Length (°)": "Along the rink, east high", "Width (°)": "Across the rink, north high"}
_LATEST = f"The CSV file has the latest {IN_THE_FILE}."


def overruns(history: History, table: str | None) -> None:
    def latest(limit: int) -> list[Row]:
        return overrun_rows(history, latest_alerts(history.archive, OVERRUNS, limit, table))

    if not (rows := history.cached(("overruns", table), lambda: latest(SHOWN))):
        kit.empty(
            "No overruns yet",
            "Call one from a referee's console, or list the rods in a table's file so that it times"
            " possession itself.",
        )
        return
    kit.section("The latest overruns", f"For totals, choose Calls. {_LATEST}")
    styles = {"Confidence": ".0%"}
    wide = ("Confidence", "Table", "Period", "Clock", "End", "From")
    kit.table(
        rows, "overruns", styles=styles, wide_only=wide, everything=lambda: latest(IN_THE_FILE)
    )


def faults(history: History, table: str | None) -> None:
    def latest(limit: int) -> list[Row]:
        return [
            {
                "Date": when(entry.stamp, seconds=True),
                "Table": entry.stamp.table + " (simulated)" * (entry.stamp.source == "simulator"),
                "Line or rod": str(fault.line),
                "Fault": MEANINGS[fault.reason].capitalize(),
            }
            for entry in history.archive.latest(("fault",), limit, table)
            if isinstance(fault := entry.event, Fault)
        ]

    if rows := latest(FAULTS_SHOWN):
        kit.section("The latest faults", f"Of any season, at start-up too. {_LATEST}")
        kit.table(
            rows, "latest-faults", wide_only=["Fault"], everything=lambda: latest(IN_THE_FILE)
        )
    kit.links(
        kit.Cell("Test a table", href=kit.address("doctor", table=table)),
        kit.Cell("Telemetry", href=kit.address("telemetry", table=table)),
    )


def level_checks(history: History, table: str | None) -> None:
    rows = history.cached(("level", table), lambda: level_rows(history.archive, IN_THE_FILE, table))
    level = kit.Cell("Level a table", href=kit.address("level", table=table))
    if not rows:
        advice = "Add [level] to a table's file, and calibrate its sensor."
        kit.empty("No level checks yet", advice, level)
        return
    kit.section("The latest level checks and shifts", _LATEST)
    if measured := [row for row in reversed(rows) if row["Length (°)"] is not None]:
        _slopes(measured)
    styles, wide = dict.fromkeys((*SLOPES, "± (°)"), "z.2f"), ("Why", "Found", "± (°)", "°C")
    kit.table(rows, "level-checks", styles=styles, wide_only=wide, limit=SHOWN)
    kit.links(level)


def _slopes(rows: list[Row]) -> None:
    times = [row["Date"].value.timestamp() for row in rows]
    ticks, tables = time_ticks(min(times) - 1, max(times) + 1), defaultdict(list)
    for at_s, row in zip(times, rows, strict=True):
        tables[row["Table"]].append((at_s, row))
    for (angle, title), column in zip(SLOPES.items(), kit.columns(2), strict=True):
        lines = [
            kit.Series(name, [t for t, _ in own], [row[angle] for _, row in own], shape="steps")
            for name, own in sorted(tables.items())
        ]
        with column:
            kit.line_chart(
                lines, title, y_title=title, x_ticks=ticks, y_style=lambda d: f"{d:g}°", level=0
            )
