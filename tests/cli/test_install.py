"""rinkside as a user installs it: away from the checkout."""

from urllib.request import urlopen

import pytest

from tests.support.installing import as_git_url, install
from tests.support.processes import Process, free_port


@pytest.fixture
def from_git(tmp_path):
    return install(as_git_url, tmp_path)


@pytest.mark.parametrize("way", ["from_wheel", "from_git"])
def test_the_demo_runs_once_installed(way, request, start, tmp_path):
    command, port = request.getfixturevalue(way) / "rinkside", free_port()
    demo = start(Process(tmp_path, command, "demo", "--port", port, "--data", "data"))
    demo.says("Ctrl-C stops")
    for path in ("/", "/scoreboard", "/pushed/files/scoreboard.js"):
        with urlopen(f"http://127.0.0.1:{port}{path}") as answer:
            assert answer.status == 200
    assert demo.ctrl_c() == 0
