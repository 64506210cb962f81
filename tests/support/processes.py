import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

RINKSIDE = Path(sys.executable).with_name("rinkside")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=30):
    """The first true value of `check`. The limit is patience, not a speed test."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.02)
    return value


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


def run(*words):
    return subprocess.run([RINKSIDE, *map(str, words)], capture_output=True, text=True, timeout=60)


class Process:
    """A program in a process group of its own, as a terminal would run it."""

    def __init__(self, folder, *command):
        self.folder, self.command = Path(folder), command

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(".log", dir=self.folder)
        self._log = Path(name)
        self.popen = subprocess.Popen(
            list(map(str, self.command)),
            stdin=subprocess.DEVNULL,
            stdout=descriptor,
            stderr=descriptor,
            cwd=self.folder,
            start_new_session=True,
        )
        os.close(descriptor)
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def output(self):
        return self._log.read_text()

    def says(self, text):
        eventually(lambda: text in self.output or self.popen.poll() is not None)
        assert text in self.output
        return self

    def ctrl_c(self):
        os.killpg(self.popen.pid, signal.SIGINT)
        return self.popen.wait(20)

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Rinkside(Process):
    def __init__(self, folder, *words):
        super().__init__(folder, RINKSIDE, *words)
