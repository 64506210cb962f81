"""A rule book is added in books/ alone: here, to a copy of core that a second process runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import rinkside_core

ROOT = Path(__file__).parents[2]
# Each list gets the new book ahead of the others.
LISTS = {
    "names.py": {
        "Rules = Literal[": '"halves", ',
        "NAMES: dict[Rules, str] = {": '"halves": "Halves", ',
    },
    "shelf.py": {
        "from rinkside_core.books import ": "halves, ",
        "Book[Any, Any]] = {": '"halves": halves.BOOK, ',
        "Call = ": "halves.HalvesCall | ",
        "AnyGame = ": "halves.HalvesGame | ",
    },
    "season_shelf.py": {
        "import Any\n": "from rinkside_core.books.halves import season as halves\n",
        "SeasonRules[Any]] = {": '"halves": halves.SEASON, ',
    },
}


def add_book(folder):
    core = shutil.copytree(Path(rinkside_core.__file__).parent, folder / "rinkside_core")
    shutil.copytree(Path(__file__).with_name("halves"), core / "books/halves")
    for name, additions in LISTS.items():
        path = core / "books" / name
        for after, addition in additions.items():
            path.write_text(path.read_text().replace(after, after + addition))


def test_a_third_book_is_refereed_and_counted(tmp_path):
    add_book(tmp_path)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    played = subprocess.run(
        [sys.executable, "-m", "tests.rules.play_halves", tmp_path],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert played.stdout.splitlines() == [
        "Halves, Half 1: Red 2, Blue 0",
        "Red 4, Blue 0",
    ], played.stderr
