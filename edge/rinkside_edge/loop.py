"""One table, running: sensors in; horn, live state and journal out, in that order."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path

from msgspec.structs import replace

from rinkside_core.books.shelf import AnyGame, Call
from rinkside_core.calls import Go, Open, Undo
from rinkside_core.events import (
    Event,
    Fault,
    Goal,
    Possession,
    Review,
    Summary,
    Verdict,
)
from rinkside_core.fold import unconfirmed
from rinkside_core.messages import (
    HEARTBEAT_NS,
    Calibrate,
    Command,
    Consult,
    Entry,
    Holding,
    HubCheck,
    Live,
    Source,
)
from rinkside_core.table import Table
from rinkside_core.table_file import TableFile
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND
from rinkside_edge.buttons import Presses
from rinkside_edge.commands import Commands, confirmations, in_time
from rinkside_edge.count import ShownCount
from rinkside_edge.doctor.visit import Doctor
from rinkside_edge.entries import Entries
from rinkside_edge.game_log import Place, new_id
from rinkside_edge.journal import Checkpoint, Item, Journal
from rinkside_edge.level.leveller import Leveller
from rinkside_edge.panel import ButtonName, Panel
from rinkside_edge.recordings.flight_recorder import FlightRecorder
from rinkside_edge.reports import Reports, Stretch
from rinkside_edge.scorekeeper import Scorekeeper
from rinkside_edge.sensing import Sensing
from rinkside_edge.sources import base
from rinkside_edge.sources.recording import Start
from rinkside_edge.unsettled import SETTLED
from rinkside_edge.uplink import Uplink
from rinkside_plumbing.mqtt import Link

VERDICT_SHOWN_NS = 5 * SECOND
# Live state carries only this many of the latest calls.
LIVE_CALLS = 12


class TableLoop:
    """The sensors' thread, the broker's, the buttons' and the journal's call in, under one lock."""

    def __init__(
        self,
        table: Table,
        source: base.Source,
        kind: Source,
        panel: Panel,
        folder: Path,
        link: Link,
        start: Start,
        leveller: Leveller | None = None,
        file: TableFile | None = None,
    ) -> None:
        self._table, self._source, self._kind = table, source, kind
        self._panel, self._journal, self._link = panel, Journal(folder, kind), link
        self._lock = threading.Lock()
        self._sensing = sensing = Sensing(table, source.offsets, start.memory, start.from_ns)
        self._entries = entries = Entries(table.id, self._journal.id, kind, source.now_ns)
        self._keeper = Scorekeeper(
            entries.record, sensing.emptied_ns, sensing.rod_watch.work.centre_ns, table.rules
        )
        self._commands = Commands(
            table.id, self._keeper, self._journal, entries, self._take, self._publish
        )
        self._uplink = Uplink(table.id, self._journal, link)
        self._reports = Reports(table, kind, sensing, link)
        self._recorder = FlightRecorder(
            folder / "recordings", table, source.offsets, sensing.memory
        )
        self._count = ShownCount(sensing.rod_watch)
        self._presses = Presses()
        self._leveller = leveller
        level = leveller.state if leveller else None
        self._doctor = file and Doctor(
            file, source.offsets, sensing, panel, level, folder, link.send
        )
        self._verdict: tuple[Verdict | None, int] = (None, LONG_AGO)
        self._game: AnyGame | None = None
        self._was_running, self._unsettled = False, SETTLED
        self._heartbeat_ns, self._game_ns = 0, NEVER
        if kind != "replay":
            link.on(table.id, "command", Command, self._on_command)
            link.on(table.id, "holding", Holding, self._on_holding)
            link.on(table.id, "calibrate", Calibrate, self._on_calibrate)
            link.on(table.id, "consult", Consult, self._on_doctor)
            link.on(table.id, "hub_check", HubCheck, self._on_doctor)

    def run(self, stopping: Callable[[], bool]) -> None:
        if last := self._journal.last_game():
            self._keeper.resume(last, self._source.now_ns())
            self._unsettled = last.unsettled
        with (
            closing(self._journal),
            self._link,
            self._journal.writing(self._on_saved),
            self._recorder.running(),
            self._leveller.running() if self._leveller else nullcontext(),
        ):
            self._panel.listen(self._on_button)
            while not stopping():
                self._turn()
            with self._lock:
                if self._doctor:
                    self._doctor.close()
                now_ns = self._source.now_ns()
                self._reports.follow(None, now_ns, self._summed_up)
                self._save(now_ns)

    def _turn(self) -> None:
        source, sensing, doctor = self._source, self._sensing, self._doctor
        timer_ns = min(self._game_ns, self._panel.wake_ns, doctor.wake_ns if doctor else NEVER)
        batch = source.read(
            min(sensing.wake_ns, timer_ns), self._heartbeat_ns - time.monotonic_ns()
        )
        with self._lock:
            if batch:
                batch = doctor.sift(batch, self._playing()) if doctor else batch
                self._recorder.add(batch)
            events = sensing.finish() if batch is None else sensing.feed(*batch)
            now_ns = source.now_ns()
            for event in events:
                self._sensed(event, now_ns)
            if now_ns >= self._panel.wake_ns:
                self._panel.tick(now_ns)
            real_ns = time.monotonic_ns()
            beat = real_ns >= self._heartbeat_ns
            for change in self._leveller.changes(now_ns) if beat and self._leveller else ():
                self._entries.record(change, self._place())
            if events or beat or now_ns >= self._game_ns or self._count.changed(now_ns):
                self._publish(now_ns)
            self._reports.send(real_ns, self._keeper.game_id if self._playing() else None)
            if beat:
                self._heartbeat_ns = time.monotonic_ns() + HEARTBEAT_NS
                self._save(now_ns)
        if beat:
            self._journal.watch()
            self._uplink.offer()

    def _sensed(self, event: Event, now_ns: int) -> None:
        if self._doctor and self._doctor.hides(event):
            return
        if isinstance(event, Fault):
            # No fold: an overflow is a fault on every rod's line, and must not cause the next.
            self._entries.record(event, self._place())
            return
        estimated = isinstance(event, Possession) and event.basis != "button"
        if estimated and self._count.by_referee(now_ns):
            return
        taken = self._keeper.sensed(event)
        if isinstance(taken, Goal):
            self._panel.goal(now_ns)
        if isinstance(taken, Review) and self._keeper.answered(taken):
            return
        if isinstance(taken, Verdict):
            self._verdict = (taken, time.monotonic_ns())

    def _on_button(self, button: ButtonName, held: bool) -> None:
        with self._lock:
            if self._doctor and self._doctor.takes(button):
                return
            now_ns = self._source.now_ns()
            for call in self._presses.calls(button, held, self._live(now_ns)):
                self._take(replace(call, id=new_id()), now_ns)

    def _on_holding(self, holding: Holding) -> None:
        with self._lock:
            now_ns = self._source.now_ns()
            self._count.hold(holding, now_ns)
            if self._count.changed(now_ns):
                self._publish(now_ns)

    def _on_calibrate(self, tap: Calibrate) -> None:
        if self._leveller and in_time(tap, self._journal, self._source.now_ns()):
            self._leveller.ask(tap.action)

    def _on_doctor(self, message: Consult | HubCheck) -> None:
        with self._lock:
            if not self._doctor:
                return
            if isinstance(message, HubCheck):
                self._doctor.hear_hub(message)
            elif in_time(message, self._journal, self._source.now_ns()):
                self._doctor.consult(message, self._playing())

    def _playing(self) -> bool:
        return self._game is not None and not self._game.result

    def _place(self) -> Place | None:
        game_id = self._keeper.game_id
        return Place(game_id) if game_id and self._playing() else None

    def _summed_up(self, summary: Summary, game_id: str) -> None:
        self._entries.record(summary, Place(game_id))

    def _on_command(self, command: Command) -> None:
        with self._lock:
            reply = self._commands.answer(command, self._source.now_ns())
        if reply:
            self._link.send("reply", reply)

    def _take(self, call: Call, now_ns: int, made_ns: int = NEVER) -> str | None:
        before = self._game
        if refused := self._keeper.call(call, now_ns, self._sensing.pending_ns, made_ns):
            return refused
        self._verdict = (None, LONG_AGO)
        if isinstance(call, Go):
            self._sensing.rod_watch.face_offs.go(now_ns)
        if isinstance(call, Open) and self._leveller:
            self._entries.record(self._leveller.check(now_ns), Place(self._keeper.game_id or ""))
        self._publish(now_ns)
        undo = isinstance(call, Undo)
        if before and self._game and len(self._game.goals) > len(before.goals) and not undo:
            self._panel.goal(now_ns)
        return None

    def _live(self, now_ns: int) -> Live:
        keeper, (verdict, shown_ns) = self._keeper, self._verdict
        game = keeper.game(now_ns, self._sensing.pending_ns)
        calls, last_call = (len(game.history), keeper.last_call(game)) if game else (0, None)
        if game:
            game.history, game.refused = game.history[-LIVE_CALLS:], game.refused[-LIVE_CALLS:]
            if game.result and not (self._game and self._game.result):
                keeper.mark_end(now_ns)
        return Live(
            table=self._table.id,
            journal=self._journal.id,
            source=self._kind,
            now_ns=now_ns,
            rules=self._table.rules,
            game_id=keeper.game_id,
            game=game,
            calls=calls,
            last_call=last_call,
            last_undo=keeper.last_undo(),
            unconfirmed=bool(game and unconfirmed(game, keeper.log)),
            reviews=keeper.reviews(now_ns),
            alerts={name: alert for name, (alert, _) in keeper.alerts(now_ns).items()},
            possession=self._count.within(game, now_ns),
            verdict=verdict if time.monotonic_ns() - shown_ns < VERDICT_SHOWN_NS else None,
            saved=self._entries.all_saved,
            trouble=self._journal.trouble or self._uplink.trouble or self._recorder.trouble,
            health=self._sensing.health(),
            level=self._leveller.state() if self._leveller else None,
        )

    def _publish(self, now_ns: int) -> None:
        """Live state goes out first. The journal has it a moment later, and then says so."""
        live, before = self._live(now_ns), self._game
        game = self._game = live.game
        self._presses.follow(live)
        # A period or a Šprtec break has run out.
        due = now_ns >= self._game_ns - MS
        if game and before and due and before.running != game.running:
            self._panel.period_over(now_ns)
        self._game_ns = NEVER
        if game and game.next_t is not None:
            self._game_ns = now_ns + round((game.next_t - game.t) * SECOND) + MS
        self._link.send("live", live)
        stretch = (
            Stretch(live.game_id, game.period) if live.game_id and game and game.running else None
        )
        self._reports.follow(stretch, now_ns, self._summed_up)
        self._recorder.game(live.game_id if self._playing() else None)
        if self._entries.fresh:
            self._save(now_ns)

    def _save(self, now_ns: int) -> None:
        """In one commit, so that a power cut neither loses a review nor counts a stretch twice."""
        keeper, items = self._keeper, list[Item](self._entries.fresh)
        self._entries.fresh.clear()
        unsettled = keeper.unsettled(now_ns, self._reports.so_far(now_ns))
        # Once more after the clock stops, so that a finished period stays finished.
        running = self._game_ns != NEVER
        if keeper.game_id and (running or self._was_running or unsettled != self._unsettled):
            items.append(Checkpoint(keeper.game_id, keeper.t(now_ns), unsettled))
        self._was_running, self._unsettled = running, unsettled
        if items:
            self._journal.add(*items)

    def _on_saved(self, entries: list[Entry]) -> None:
        self._uplink.publish(entries)
        with self._lock:
            self._entries.saved(entries)
            for reply in confirmations(entries):
                self._link.send("reply", reply)
            self._publish(self._source.now_ns())
