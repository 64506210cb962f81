"""The Telemetry page's figures and charts. A step with no point is a gap."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from rinkside_core.rink import ENDS, FIGURES, ROD_NAMES
from rinkside_core.table import TOLERANCE_DEG
from rinkside_core.units import SECOND
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.kit.axes import axis
from rinkside_dashboard.stats.time_axis import time_ticks
from rinkside_ingest.series import Row, Traces, Window

MOTIONS = {"slide_m": "Metres slid", "turns": "Turns spun"}
SLOPES = {"length": "Along the rink, east high", "width": "Across the rink, north high"}
# The least that an axis spans, so that noise does not fill a chart.
_LEVEL = (-TOLERANCE_DEG, TOLERANCE_DEG)
_LOAD, _COUNT = ((0, 0.05), lambda share: f"{100 * share:g}%"), ((0, 4), ",.0f")


def show(traces: Traces, window: Window, step: str) -> None:
    _tiles(traces)
    _rods(traces.rods, window, step)
    _tilt(traces, window)
    _health(traces.health, window, step)


def _tiles(traces: Traces) -> None:
    seconds = _total(traces.health, "seconds")
    peak = max((row["peak_cpu"] for row in traces.health), default=None)
    slid_m, lost = _total(traces.rods, "slide_m"), _total(traces.health, "lost")
    kit.tiles(
        kit.Tile("Heard for", seconds and f"{seconds / 60:,.1f} min", "one report a second"),
        kit.Tile("Rods slid", None if slid_m is None else f"{slid_m:,.0f} m", "all together"),
        kit.Tile("Peak load", None if peak is None else f"{peak:.0%}", "of one core"),
        kit.Tile("Lost edges", kit.Cell(lost, tone="bad" if lost else ""), "should be none"),
    )


def _rods(rows: list[Row], window: Window, step: str) -> None:
    kit.section("Rod motion")
    if not rows:
        kit.note("No rod was sensed moving. Rods need sensors, listed in the table's file.")
        return
    sensed = {field: words for field, words in MOTIONS.items() if _total(rows, field) is not None}
    field = kit.switch("Motion", "motion", sensed or MOTIONS)
    by_rod = {name: [row for row in rows if row["rod"] == name] for name in ROD_NAMES}
    # One scale for both ends.
    scale = (0, max(row[field] or 0 for row in rows))
    for end, column in zip(ENDS, kit.columns(2), strict=True):
        lines = [
            _line(figure.replace("_", " "), own, field, window)._replace(colour=colour)
            for figure, colour in zip(FIGURES, kit.COLOURS, strict=False)
            if _total(own := by_rod[f"{end}.{figure}"], field) is not None
        ]
        with column:
            _chart(lines, window, f"{end.title()}: {MOTIONS[field].lower()} each {step}", scale)
    _download(rows, "rod-motion")


def _tilt(traces: Traces, window: Window) -> None:
    kit.section("Tilt", "Read as a game opens, and whenever the table shifts or is adjusted.")
    if not (traces.tilt or traces.tilt_before):
        kit.note("No tilt was measured. Add [level] to the table's file, and calibrate its sensor.")
        return
    for (way, title), column in zip(SLOPES.items(), kit.columns(2), strict=True):
        last, low, high = (f"{way}{part}_deg" for part in ("", "_min", "_max"))
        held = [traces.tilt_before | {"time": window.start_ns}] if traces.tilt_before else []
        times = [row["time"] / SECOND for row in held + traces.tilt]
        slopes = [row[last] for row in held + traces.tilt]
        steps = kit.Series(
            "", [*times, window.end_ns / SECOND], slopes + slopes[-1:], shape="steps"
        )
        read = _line("", traces.tilt, last, window)._replace(
            low=_line("", traces.tilt, low, window).y,
            high=_line("", traces.tilt, high, window).y,
            colour=kit.COLOURS[0],
            shape="whiskers",
        )
        with column:
            _chart([steps, read], window, title, _LEVEL, y_style=lambda d: f"{d:g}°", level=0)
    _download(traces.tilt, "tilt")


def _health(rows: list[Row], window: Window, step: str) -> None:
    kit.section("Loop health")
    if not rows:
        kit.note("The table sent no reports in this span.")
        return
    charts = {
        "Load, as a share of one core": {"cpu": "mean", "peak_cpu": "peak"},
        "Sensors at fault": {"faults": ""},
        f"Edges read each {step}": {"edges": ""},
        f"Bad edges each {step}": {"glitches": "glitches, filtered out", "lost": "lost"},
    }
    for (title, fields), column in zip(
        charts.items(), [*kit.columns(2), *kit.columns(2)], strict=True
    ):
        lines = [_line(name, rows, field, window) for field, name in fields.items()]
        scale, style = _LOAD if "cpu" in fields else _COUNT
        with column:
            _chart(lines, window, title, scale, y_style=style, height_px=140)
    _download(rows, "loop-health")


def _line(name: str, rows: list[Row], field: str, window: Window) -> kit.Series:
    steps = range(window.start_ns, window.end_ns, window.step_s * SECOND)
    values = {row["time"]: row[field] for row in rows}
    y = np.array([values.get(step) for step in steps], float)
    return kit.Series(name, [step / SECOND for step in steps], y)


def _chart(
    lines: Sequence[kit.Series],
    window: Window,
    title: str,
    scale: tuple[float, float],
    height_px: int = 180,
    **looks: Any,
) -> None:
    ticks = time_ticks(window.start_ns / SECOND, window.end_ns / SECOND)
    parts = [part for line in lines for part in (line.y, line.low, line.high) if part is not None]
    up = axis([scale, *parts], "g")
    looks |= {"x_ticks": ticks, "y_range": (up.low, up.high), "height_px": height_px}
    kit.line_chart(lines, title, y_title=title, **looks)


def _total(rows: list[Row], field: str) -> float | None:
    known = [row[field] for row in rows if row[field] is not None]
    return sum(known) if known else None


def _download(rows: list[Row], name: str) -> None:
    if rows:
        kit.download(
            lambda: (r | {"time": datetime.fromtimestamp(r["time"] // SECOND)} for r in rows), name
        )
