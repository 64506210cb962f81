"""The goal detectors for a table's rule book."""

from collections.abc import Callable

from rinkside_core.books.shelf import BOOKS
from rinkside_core.events import Event
from rinkside_core.table import ENDS, End, Table
from rinkside_edge.goals.base import Detector
from rinkside_edge.goals.detector import GoalDetector
from rinkside_edge.goals.sprtec.detector import SprtecDetector


def goal_detectors(table: Table, emit: Callable[[Event], None]) -> dict[End, Detector]:
    if not BOOKS[table.rules].keeper_in_beams:
        return {end: GoalDetector(table, end, emit) for end in ENDS}
    west, east = SprtecDetector(table, "west", emit), SprtecDetector(table, "east", emit)
    west.opposite, east.opposite = east, west
    return {"west": west, "east": east}
