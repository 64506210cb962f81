import re
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from rinkside_core.errors import UserError
from rinkside_ingest.alerts import latest_alerts
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import latest_games
from rinkside_plumbing.storage import open_database
from tests.support.processes import Process, eventually, run

STEPS = ("CREATE TABLE a (n); INSERT INTO a VALUES (1);", "UPDATE a SET n = n + 1;")


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "data-1", tmp_path / "data")


def rows(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def state(path):
    return rows(path, "SELECT user_version, n FROM pragma_user_version, a")


def test_a_version_1_archive_opens_whole(data, tmp_path):
    path, kept = data / "archive.sqlite", "SELECT id, payload FROM entries"
    before = rows(path, kept), rows(path, "SELECT * FROM held")
    assert rows(path, "PRAGMA user_version") == [(1,)]
    with closing(Archive(data)) as archive, closing(Archive(tmp_path / "fresh")) as fresh:
        games = [record.game.scoreline for record in latest_games(archive, 9)]
        assert games == ["Bílý 1–0 Černý", "Red 1–1 Blue"]
        assert [(each.player, each.verdict) for each in latest_alerts(archive)] == [
            ("Blue", "applied")
        ]
        fresh.add(entry for _, entry in archive.after(0, 99))
    assert (rows(path, kept), rows(path, "SELECT * FROM held")) == before
    for same in ("SELECT id, event FROM entries ORDER BY id", "SELECT sql FROM sqlite_master"):
        assert rows(path, same) == rows(tmp_path / "fresh/archive.sqlite", same)
    assert rows(path, "PRAGMA user_version") == [(2,)]
    # InfluxDB is sent everything from the overrun on, which version 1 passed over.
    assert rows(path, "SELECT entry FROM cursors") == [(9,)]


def test_version_1_games_resume_at_their_tables(data, mosquitto, rinkside, tmp_path):
    rinkside("ingest", "--broker", mosquitto.url)
    resumed = {
        "table-1": ("nethl", "Red 1–1 Blue, 2:(40|3)"),
        "table-2": ("sprtec", "Bílý 1–0 Černý, 5:4"),
    }
    for table, (rules, words) in resumed.items():
        (file := tmp_path / f"{table}.toml").write_text(f'id = "{table}"\nrules = "{rules}"')
        rinkside("edge", "--table", file, "--broker", mosquitto.url).says("is running")
        assert re.search(words, run("call", table, "go", "--broker", mosquitto.url).stdout)
        assert rows(data / f"tables/{table}/journal.sqlite", "PRAGMA user_version") == [(2,)]
    calls = "SELECT count(*) FROM entries WHERE payload ->> '$.call.call' = 'go'"
    eventually(lambda: rows(data / "archive.sqlite", calls) == [(4,)])


@pytest.mark.parametrize("version", [0, 1])
def test_openers_at_once_run_each_step_once(tmp_path, version):
    for attempt in range(5):
        path = tmp_path / f"{attempt}.sqlite"
        open_database(path, STEPS[:version]).close()
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda each: open_database(each, STEPS).close(), [path] * 6))
        assert state(path) == [(2, 2)]


def test_a_step_that_fails_changes_nothing(tmp_path):
    open_database(path := tmp_path / "a.sqlite", STEPS[:1]).close()
    with pytest.raises(UserError, match=r"a\.sqlite: cannot be opened: no such table"):
        open_database(path, [*STEPS, "UPDATE missing SET n = 0"])
    assert state(path) == [(1, 1)]


def test_a_kill_during_an_upgrade_leaves_the_old_version_to_upgrade_again(start, tmp_path):
    open_database(path := tmp_path / "a.sqlite", STEPS[:1]).close()
    endless = "CREATE TABLE b AS WITH c AS (SELECT 1 UNION ALL SELECT 1 FROM c) SELECT * FROM c"
    code = (
        "from rinkside_plumbing.storage import Path, open_database;"
        f"open_database(Path('a.sqlite'), {[*STEPS, endless]})"
    )
    upgrading, log = start(Process(tmp_path, sys.executable, "-c", code)), Path(f"{path}-wal")
    eventually(lambda: log.exists() and log.stat().st_size > 100_000)
    upgrading.kill()
    assert state(path) == [(1, 1)]
    open_database(path, STEPS).close()
    assert state(path) == [(2, 2)]
