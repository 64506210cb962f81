"""The archive into InfluxDB, behind a durable cursor. Writing a point twice changes nothing."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from influxdb_client import Point

from rinkside_core.errors import UserError
from rinkside_core.events import Fault, NoGoal, Review
from rinkside_core.messages import Entry, Stamp
from rinkside_ingest.archive import Archive
from rinkside_ingest.goals import GoalRecord, goals_touched
from rinkside_ingest.influx import Influx, InfluxError

log = logging.getLogger(__name__)

BATCH = 5000
RETRY_S = 1.0


class Forwarder:
    def __init__(self, archive: Archive, influx: Influx) -> None:
        self._archive, self._influx = archive, influx
        self._news = threading.Event()
        self._stopping = self._checked = False
        self._complaint: str | None = None

    def nudge(self) -> None:
        self._news.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Forward on a thread, so that a dead InfluxDB never holds up the archive."""
        thread = threading.Thread(target=self._run, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping = True
            self._news.set()
            thread.join(2)

    def _run(self) -> None:
        while True:
            stopping = self._stopping
            self._news.clear()
            try:
                self._catch_up()
            except (InfluxError, UserError, sqlite3.Error) as error:
                if str(error) != self._complaint:
                    log.warning("InfluxDB at %s: %s. Still trying.", self._influx.name, error)
                self._complaint, self._checked = str(error), False
            if stopping:
                return
            self._news.wait(RETRY_S if self._complaint else None)

    def _catch_up(self) -> None:
        archive, influx = self._archive, self._influx
        if not self._checked and not influx.has_database():
            # The cursor goes back first: a crash in between must not leave the new database empty.
            archive.move_cursor(influx.name, 0)
            influx.create_database()
        self._checked = True
        while numbered := archive.after(archive.cursor(influx.name), BATCH):
            entries = [entry for _, entry in numbered]
            points = [*map(_goal_point, goals_touched(archive, entries)), *_other_points(entries)]
            if points:
                self._write(points)
            archive.move_cursor(influx.name, numbered[-1][0])
        if self._complaint:
            log.info("InfluxDB at %s has caught up.", influx.name)
        self._complaint = None

    def _write(self, points: list[Point]) -> None:
        try:
            self._influx.write(points)
        except InfluxError as error:
            # It has stored the rest. Sending the refused ones again would block all that follow.
            if error.status != 400 or "partial write" not in str(error):
                raise
            log.warning("InfluxDB at %s refused some points: %s.", self._influx.name, error)


def _point(measurement: str, stamp: Stamp) -> Point:
    point = Point(measurement).tag("table", stamp.table).tag("source", stamp.source)
    return point.time(stamp.wall_ns).field("game", stamp.game)


def _goal_point(goal: GoalRecord) -> Point:
    point = _point("goal", goal.stamp).tag("end", goal.end)
    return point.field("voided", goal.voided).field("speed_mps", goal.speed_mps)


def _other_points(entries: list[Entry]) -> Iterator[Point]:
    for entry in entries:
        event = entry.event
        if isinstance(event, NoGoal | Review | Fault):
            point = _point(str(event.__struct_config__.tag), entry.stamp).field(
                "reason", event.reason
            )
            if isinstance(event, Fault):
                # A field, as a name can hold what a tag cannot; line protocol has no line break.
                yield point.field("line", " ".join(str(event.line).split()))
            else:
                yield point.tag("end", event.end)
