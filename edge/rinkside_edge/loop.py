"""One table, running: sensors in; horn, live state and journal out, in that order."""

import threading
import time
from collections.abc import Callable
from contextlib import closing

from rinkside_core.calls import Call, GoalCall, standing
from rinkside_core.events import Called, Event, Goal, NoGoal, Review, Rods, Verdict
from rinkside_core.game import Game
from rinkside_core.messages import Command, Entry, Live, Reply, Source, Stamp
from rinkside_core.table import Table
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND
from rinkside_edge.journal import Checkpoint, Journal
from rinkside_edge.scorekeeper import Scorekeeper
from rinkside_edge.sensing import Sensing
from rinkside_edge.signals import Signals
from rinkside_edge.sources import base
from rinkside_edge.uplink import Uplink
from rinkside_plumbing.mqtt import Link

# Also the clock's checkpoint: a power cut puts back less than a second.
HEARTBEAT_NS = 500 * MS
VERDICT_SHOWN_NS = 5 * SECOND


class TableLoop:
    """The sensors' thread, the broker's and the journal's each call in, under one lock."""

    def __init__(
        self,
        table: Table,
        source: base.Source,
        kind: Source,
        signals: Signals,
        journal: Journal,
        link: Link,
    ) -> None:
        self._table, self._source, self._kind = table, source, kind
        self._signals, self._journal, self._link = signals, journal, link
        self._lock = threading.Lock()
        self._sensing = Sensing(table, source.offsets)
        self._keeper = Scorekeeper(table.rules, self._record, self._sensing.emptied_ns)
        self._uplink = Uplink(table.id, journal, link)
        self._fresh: list[Entry] = []
        self._seq = self._saved_seq = self._wall_ns = 0
        self._unsaved_calls: set[str | None] = set()
        self._verdict: tuple[Verdict | None, int] = (None, LONG_AGO)
        self._game: Game | None = None
        self._was_running = False
        self._heartbeat_ns, self._game_ns = 0, NEVER
        if kind != "replay":
            link.on(table.id, "command", Command, self._on_command)

    def run(self, stopping: Callable[[], bool]) -> None:
        if last := self._journal.last_game():
            self._keeper.resume(last, self._source.now_ns())
        with closing(self._journal), self._link, self._journal.writing(self._on_saved):
            while not stopping():
                self._turn()
            with self._lock:
                self._checkpoint(self._source.now_ns())

    def _turn(self) -> None:
        source, sensing = self._source, self._sensing
        timer_ns = min(self._game_ns, self._signals.wake_ns)
        batch = source.read(
            min(sensing.wake_ns, timer_ns), self._heartbeat_ns - time.monotonic_ns()
        )
        with self._lock:
            events = sensing.finish() if batch is None else sensing.feed(*batch)
            now_ns = source.now_ns()
            for event in events:
                self._sensed(event, now_ns)
            if now_ns >= self._signals.wake_ns:
                self._signals.tick(now_ns)
            beat = time.monotonic_ns() >= self._heartbeat_ns
            if events or beat or now_ns >= self._game_ns:
                self._publish(now_ns)
            if beat:
                self._heartbeat_ns = time.monotonic_ns() + HEARTBEAT_NS
                self._checkpoint(now_ns)
        if beat:
            self._uplink.offer()

    def _sensed(self, event: Event, now_ns: int) -> None:
        event = self._keeper.sensed(event)
        if isinstance(event, Goal):
            self._signals.goal(now_ns)
        if isinstance(event, Goal | NoGoal | Review):
            self._verdict = (event, time.monotonic_ns())

    def _on_command(self, command: Command) -> None:
        call_id = command.call.id or ""
        with self._lock:
            if call_id in self._unsaved_calls:
                return
            refused = None
            if all(call.id != call_id for call in self._keeper.log):
                refused = self._obey(command, self._source.now_ns())
                if not refused:
                    return  # the reply waits for the journal
        self._link.send("reply", Reply(table=self._table.id, id=call_id, refused=refused))

    def _obey(self, command: Command, now_ns: int) -> str | None:
        if command.journal != self._journal.id or command.expires_ns < now_ns:
            return "That call took too long to arrive. Make it again."
        if command.game_id != self._keeper.game_id:
            return "The table has moved on to another game."
        if refused := self._keeper.call(command.call, now_ns, self._sensing.pending_ns):
            return refused
        if isinstance(command.call, GoalCall):
            self._signals.goal(now_ns)
        self._verdict = (None, LONG_AGO)
        self._publish(now_ns)
        return None

    def _record(self, event: Event, call: Call | None) -> None:
        keeper, kind = self._keeper, self._kind
        wall_ns, in_game = time.time_ns(), call is not None
        if not isinstance(event, Called | Rods) and kind != "replay":
            wall_ns -= self._source.now_ns() - event.t_ns
            in_game = in_game or keeper.in_game(event.t_ns)
        # InfluxDB keeps one point for each time.
        self._wall_ns = max(0, wall_ns + (wall_ns == self._wall_ns))
        self._seq += 1
        stamp = Stamp(
            table=self._table.id,
            journal=self._journal.id,
            seq=self._seq,
            wall_ns=self._wall_ns,
            source="referee" if isinstance(event, Called) and kind == "sensor" else kind,
            game=keeper.game_id if in_game else None,
            order=len(keeper.log) - 1 if call else None,
            call=call,
        )
        self._fresh.append(Entry(stamp, event))
        if call:
            self._unsaved_calls.add(call.id)

    def _publish(self, now_ns: int) -> None:
        """Live state goes out first. The journal has it a moment later, and then says so."""
        keeper, before = self._keeper, self._game
        game = self._game = keeper.game(now_ns, self._sensing.pending_ns)
        if game and before and before.running and game.clock_s == 0:
            self._signals.period_over(now_ns)
        self._game_ns = NEVER
        if game and game.running:
            self._game_ns = now_ns + round(game.clock_s * SECOND)
        verdict, shown_ns = self._verdict
        calls = standing(keeper.log)
        live = Live(
            table=self._table.id,
            journal=self._journal.id,
            source=self._kind,
            now_ns=now_ns,
            game_id=keeper.game_id,
            game=game,
            last_call=calls[-1] if calls else None,
            verdict=verdict if time.monotonic_ns() - shown_ns < VERDICT_SHOWN_NS else None,
            saved=self._saved_seq == self._seq,
            trouble=self._journal.trouble,
            health=self._sensing.health(),
        )
        self._link.send("live", live)
        for entry in self._fresh:
            self._journal.add(entry)
        self._fresh.clear()

    def _checkpoint(self, now_ns: int) -> None:
        keeper, game = self._keeper, self._game
        # Once more after the clock stops, so that a finished period stays finished.
        running = bool(game and game.running)
        if keeper.game_id and (running or self._was_running):
            self._journal.add(Checkpoint(keeper.game_id, keeper.t(now_ns)))
        self._was_running = running

    def _on_saved(self, entries: list[Entry]) -> None:
        self._uplink.publish(entries)
        with self._lock:
            self._saved_seq = entries[-1].stamp.seq
            for entry in entries:
                if (call := entry.stamp.call) and call.id:
                    self._unsaved_calls.discard(call.id)
                    if isinstance(entry.event, Called):
                        self._link.send("reply", Reply(table=self._table.id, id=call.id))
            self._publish(self._source.now_ns())
