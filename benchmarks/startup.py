"""From the command to a dashboard that answers."""

import time
from urllib.request import urlopen

from benchmarks.report import median_seconds, row
from tests.support import processes
from tests.support.processes import Rinkside, free_port


def run(folder):
    port, start = free_port(), time.perf_counter()
    with Rinkside(folder, "demo", "--port", port, "--data", folder / "data") as demo:
        demo.says("Ctrl-C stops")
        urlopen(f"http://127.0.0.1:{port}/").close()
        seconds = time.perf_counter() - start
    row("rinkside demo, until it serves", f"{seconds:.1f} s", "≤ 10 s", seconds <= 10)
    row("rinkside --help", f"{median_seconds(lambda: processes.run('--help'), 5):.2f} s")
