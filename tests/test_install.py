"""rinkside as a user installs it: away from the checkout."""

import shutil
import site
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.processes import Process, free_port

ROOT = Path(__file__).parent.parent


def sh(*words, **options):
    subprocess.run(list(map(str, words)), check=True, **options)


def as_wheel(source):
    sh(sys.executable, "-m", "build", source)  # by way of the source archive
    [wheel] = (source / "dist").glob("*-abi3-*.whl")
    return wheel


def as_git_url(source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Test"]):
        sh("git", *words, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_demo_runs_once_installed(package, start, tmp_path):
    source, venv, port = tmp_path / "source", tmp_path / "venv", free_port()
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "*.so", "__pycache__"),
    )
    sh(sys.executable, "-m", "venv", "--without-pip", venv)
    sh(
        sys.executable,
        "-m",
        "pip",
        "--python",
        venv / "bin/python",
        "install",
        "--no-deps",
        package(source),
    )
    shutil.rmtree(source)
    # The libraries are borrowed. A folder named here does not bring its editable install along.
    next(venv.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(
        site.getsitepackages()[0]
    )
    demo = start(Process(tmp_path, venv / "bin/rinkside", "demo", "--port", port, "--data", "data"))
    demo.says("Ctrl-C stops")
    for path in ("/", "/scoreboard", "/pushed/scoreboard.js"):
        with urlopen(f"http://127.0.0.1:{port}{path}") as answer:
            assert answer.status == 200
    assert demo.ctrl_c() == 0
