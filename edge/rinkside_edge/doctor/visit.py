"""The doctor as the table's loop sees it. Every method is called under the loop's lock."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from rinkside_core.doctor import Finding, Prompt, worst_first
from rinkside_core.events import Called, Event, Fault, Rods, Verdict
from rinkside_core.level.state import LevelState
from rinkside_core.messages import Checkup, Consult, HubCheck, Message, Topic
from rinkside_core.table_file import TableFile
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND
from rinkside_core.wiring import Line
from rinkside_edge.doctor import machine, script
from rinkside_edge.doctor.bench import Bench, Change
from rinkside_edge.doctor.screen import Screen
from rinkside_edge.panel import ButtonName, Panel
from rinkside_edge.rods.watch import AWAKE_NS
from rinkside_edge.sensing import Sensing
from rinkside_edge.sources.base import Batch

TICK_NS = 40 * MS
# With no word from whoever asked for this long, they have gone.
ABANDONED_NS = 10 * SECOND
# For the beams to answer their emitters, before the detectors see them again.
RELIGHT_NS = 100 * MS
# A button that was down as the test ended is no call either.
RELEASE_NS = 1500 * MS
PLAYING = "A game is in progress. Finish it first."


class Doctor:
    def __init__(
        self,
        file: TableFile,
        offsets: Mapping[Line, int],
        sensing: Sensing,
        panel: Panel,
        level: Callable[[], LevelState] | None,
        folder: Path,
        send: Callable[[Topic, Message], None],
    ) -> None:
        self._file, self._sensing, self._panel = file, sensing, panel
        self._level, self._folder, self._send = level, folder, send
        self._screen, self._stack = Screen(file.table, offsets), ExitStack()
        # There is a bench for as long as the screen is down.
        self._bench: Bench | None = None
        self._prompts: Iterator[Prompt] | None = None
        self._shown = Checkup(table=file.table.id, run="none", state="done")
        self._step = self._steps = self._now_ns = self._heard_ns = 0
        self._began_ns = self._ended_ns = self._calm_ns = LONG_AGO
        self._early: HubCheck | None = None

    @property
    def wake_ns(self) -> int:
        return self._now_ns + TICK_NS if self._bench else NEVER

    def consult(self, tap: Consult, playing: bool) -> None:
        if tap.run != self._shown.run and tap.action == "begin":
            if playing or self._bench:
                why = PLAYING if playing else "Somebody else is testing this table."
                refusal = Checkup(table=tap.table, run=tap.run, state="refused", why=why)
                return self._send("checkup", refusal)
            self._begin(tap)
        if tap.run != self._shown.run:
            return None
        self._heard_ns = self._now_ns
        if tap.action == "stop":
            self._end("It was stopped.")
        elif (
            tap.action not in ("begin", "watch") and self._bench and tap.asked == self._bench.asked
        ):
            self._bench.answer = tap.action
        return self._send("checkup", self._shown)

    def hear_hub(self, check: HubCheck) -> None:
        self._early = check
        if self._bench and check.run == self._shown.run:
            self._bench.findings |= {finding.part: finding for finding in check.findings}

    def sift(self, batch: Batch, playing: bool) -> Batch:
        """What the detectors and the flight recorder may have of a batch."""
        self._now_ns = batch.until_ns
        if playing:
            self._calm_ns = LONG_AGO
        if not (bench := self._bench):
            return self._screen.renumbered(batch)
        bench.now_ns, batch = batch.until_ns, self._screen.catch(batch, bench)
        self._sensing.rod_watch.excuse()
        if playing:
            self._end("A game was opened.")
        elif self._now_ns - self._heard_ns > ABANDONED_NS:
            self._end("Nobody was watching it.")
        if self._prompts:
            self._advance(bench, self._prompts)
        elif self._now_ns >= self._ended_ns + RELIGHT_NS:
            self._bench, self._ended_ns = None, self._now_ns
            self._calm_ns = self._now_ns + AWAKE_NS
            return self._screen.lift(batch, bench)
        return batch

    def hides(self, event: Event) -> bool:
        """Whether the test caused it. The last rod to move would soon seem to hold the puck."""
        if isinstance(event, Called | Rods) or event.t_ns < self._began_ns:
            return False
        if self._bench or event.t_ns <= self._ended_ns:
            return True
        return event.t_ns <= self._calm_ns and not isinstance(event, Verdict | Fault)

    def takes(self, button: ButtonName) -> bool:
        if self._bench and (buttons := self._file.table.buttons):
            self._bench.changes.append(Change(self._now_ns, getattr(buttons, button), 0))
        return bool(self._bench) or self._now_ns < self._ended_ns + RELEASE_NS

    def close(self) -> None:
        self._end("The table was stopped.")

    def _begin(self, tap: Consult) -> None:
        blocked = self._sensing.blocked
        levels = {
            line: level if line in blocked else 1 - level
            for line, level in self._file.table.switches().items()
        }
        bench = self._bench = Bench(self._file, self._panel, levels, self._now_ns)
        self._began_ns, self._prompts = self._now_ns, self._script(bench)
        self._shown = Checkup(table=tap.table, run=tap.run, state="running")
        self._screen.lower(bench)
        bench.find(Finding("broker", "ok", "It carries messages to and from the table."))
        bench.find(machine.disk("disk", self._folder))
        bench.find(machine.clock("clock", tap.wall_ns))
        if self._early:
            self.hear_hub(self._early)

    def _script(self, bench: Bench) -> Iterator[Prompt]:
        steps = script.steps(bench, self._sensing, self._level, self._stack)
        self._steps = len(steps)
        for number, step in enumerate(steps, 1):
            self._step = number
            yield from step()

    def _advance(self, bench: Bench, prompts: Iterator[Prompt]) -> None:
        if not (prompt := next(prompts, None)):
            self._end(None)
        elif (prompt, bench.asked) != (self._shown.prompt, self._shown.asked):
            self._show(bench, prompt, None)

    def _end(self, why: str | None) -> None:
        if self._bench and self._prompts:
            self._panel.shine(True)
            self._stack.close()
            self._prompts, self._ended_ns = None, self._now_ns
            self._show(self._bench, None, why)

    def _show(self, bench: Bench, prompt: Prompt | None, why: str | None) -> None:
        self._shown = Checkup(
            table=self._shown.table,
            run=self._shown.run,
            state="running" if prompt else "stopped" if why else "done",
            why=why,
            step=self._step,
            steps=self._steps,
            asked=bench.asked,
            prompt=prompt,
            findings=worst_first(bench.findings.values()),
        )
        self._send("checkup", self._shown)
