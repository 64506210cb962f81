"""Runs each part in a process of its own, restarts one that dies, and stops them all."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from rinkside_cli.process import Life, Part, run_part
from rinkside_core.errors import UserError

log = logging.getLogger(__name__)

# The supervisor has no threads, so forking is safe, and the parts share its memory.
_CONTEXT = (
    multiprocessing.get_context("fork")
    if sys.platform == "linux"
    else multiprocessing.get_context("spawn")
)
RESTART_S, STOP_S = 1.0, 5.0


class _Child:
    def __init__(self, name: str, part: Part) -> None:
        self.name, self._part = name, part
        self.start()

    def start(self) -> None:
        self._report, theirs = _CONTEXT.Pipe(duplex=False)
        self.process = _CONTEXT.Process(target=_child, args=(self.name, self._part, theirs))
        self.process.start()
        self.started_s = time.monotonic()
        theirs.close()

    def last_words(self) -> str:
        with suppress(EOFError):
            while self._report.poll():
                if complaint := self._report.recv():
                    return str(complaint)
        return f"exit code {self.process.exitcode}."

    def wait_until_ready(self) -> None:
        try:
            complaint = self._report.recv()
        except EOFError:
            complaint = f"The {self.name} stopped as it was starting."
        if complaint:
            raise UserError(complaint)


def supervise(stages: list[dict[str, Part]], announce: Callable[[], None]) -> None:
    """Start each stage once the one before is ready, and stop them in the opposite order."""
    started: list[list[_Child]] = []

    def run(life: Life) -> None:
        for stage in stages:
            started.append([])
            started[-1].extend(_Child(name, part) for name, part in stage.items())
            for child in started[-1]:
                child.wait_until_ready()
        life.ready()
        announce()
        _watch([child for stage in started for child in stage], life)

    try:
        run_part("rinkside", run, Life(), (signal.SIGINT, signal.SIGTERM))
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        for children in reversed(started):
            _stop(children)


def _watch(children: list[_Child], life: Life) -> None:
    while not life.stopping():
        wait([child.process.sentinel for child in children if child.process.is_alive()], 0.2)
        for child in children:
            due = time.monotonic() - child.started_s > RESTART_S
            if due and not child.process.is_alive() and not life.stopping():
                log.warning("The %s stopped: %s Starting it again.", child.name, child.last_words())
                child.start()


def _stop(children: list[_Child]) -> None:
    for child in children:
        child.process.terminate()
    for child in children:
        child.process.join(STOP_S)
        child.process.kill()
        child.process.join()


def _child(name: str, part: Part, report: Connection) -> None:
    # Ctrl-C reaches every process at once. Only the supervisor acts on it, so the order holds.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_supervisor, daemon=True).start()
    try:
        run_part(name, part, Life(lambda: report.send(None)), (signal.SIGTERM,))
    except UserError as error:
        report.send(str(error))
        sys.exit(1)


def _follow_supervisor() -> None:
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)
