"""The pages' tables and figures, as plain data."""

from datetime import datetime
from typing import Any

from rinkside_core.events import Called
from rinkside_core.messages import Entry, Stamp
from rinkside_core.units import SECOND
from rinkside_core.words import clock, told
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.bubble import console_level
from rinkside_dashboard.pushed.card import warnings
from rinkside_dashboard.stats import kit
from rinkside_ingest.alerts import ALERTS
from rinkside_ingest.archive import Archive

Row = dict[str, Any]
SOURCES = {"sensor": "beams", "referee": "referee", "replay": "replay", "simulator": "simulated"}


def event_rows(archive: Archive, limit: int) -> list[Row]:
    rows = []
    for entry in archive.latest(("goal", "no_goal", "review", "fault", *ALERTS), limit):
        stamp, what = entry.stamp, entry_words(entry)
        rows.append({"When": time_of_day(stamp), "Table": stamp.table, "What": what})
    return rows


def entry_words(entry: Entry) -> str:
    if not isinstance(entry.event, Called):
        return told(entry.event)
    if entry.event.end:
        return f"Goal in the {entry.event.end} net, entered by the referee"
    return "Over 4 seconds, called by the referee"


def health_rows(tables: list[Heard]) -> list[Row]:
    return [
        {
            "Table": heard.live.table,
            "State": _state(heard),
            "Beams": heard.live.health.beams,
            "Edges": heard.live.health.edges,
            "Lost": heard.live.health.lost,
            "Glitches": heard.live.health.glitches + heard.live.health.repeats,
        }
        for heard in tables
    ]


def _state(heard: Heard) -> str:
    if heard.silent:
        return f"Silent for {clock(heard.age_s)}"
    level = console_level(heard.live.level)
    crooked = [level["label"]] if level and level["warn"] else []
    return " · ".join(warnings(heard.live) or crooked) or "Fine"


def whole_percent(share: float | None) -> float | None:
    """Still a share, from 0 to 1."""
    return None if share is None else round(share, 2)


def when(stamp: Stamp, seconds: bool = False) -> kit.Cell:
    return kit.moment(stamp.wall_ns / SECOND, seconds)


def time_of_day(stamp: Stamp) -> str:
    return f"{datetime.fromtimestamp(stamp.wall_ns / SECOND):%H:%M:%S}"
