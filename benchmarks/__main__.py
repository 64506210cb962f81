"""`python -m benchmarks [NAME ...]`"""

import importlib
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NAMES = (
    "kernel",
    "replay",
    "live",
    "console",
    "accuracy",
    "possession",
    "face_offs",
    "sprtec",
    "simulator",
    "level",
    "league",
    "planning",
    "tournament",
    "ratings",
    "win_probability",
    "pages",
    "backup",
    "soak",
    "scale",
    "idle",
    "startup",
    "traffic",
    "faults",
)
ALONE, BROKEN = "--alone", "it did not run to its end"


def section(name):
    with tempfile.TemporaryDirectory() as folder:
        importlib.import_module(f"benchmarks.{name}").run(Path(folder))


def misses_of(name):
    """In a process of its own, so that no section inherits another's memory or ends the run."""
    print(f"\n## {name}", flush=True)
    began_s, misses = time.monotonic(), []
    command = [sys.executable, "-u", "-m", "benchmarks", ALONE, name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            if line.endswith("MISSED\n"):
                misses.append(f"{name}: {' '.join(line.split()[:-1])}")
    print(f"({time.monotonic() - began_s:.0f} s)")
    return [*misses, f"{name}: {BROKEN}"] if process.returncode else misses


def main(names):
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark is called {unknown.pop()}. There are: {', '.join(NAMES)}.")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    misses = [miss for name in names for miss in misses_of(name)]
    print("\n## Missed targets", *misses or ["None."], sep="\n")
    sys.exit(any(miss.endswith(BROKEN) for miss in misses))


if sys.argv[1:2] == [ALONE]:
    section(sys.argv[2])
else:
    main(sys.argv[1:] or NAMES)
