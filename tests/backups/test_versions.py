"""Today's formats stay readable, and tomorrow's are refused untouched."""

import io
import json
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from rinkside_cli.stores import checked_folder, steps_of
from rinkside_core import messages
from rinkside_core.call_file import parse_log
from rinkside_core.errors import UserError
from rinkside_core.table_file import TableFile
from rinkside_edge.journal import Journal
from rinkside_edge.level.store import Store
from rinkside_ingest.archive import Archive
from rinkside_ingest.backups.file import stores
from rinkside_ingest.games import game_of, latest_games
from rinkside_ingest.league.merging import merges
from rinkside_ingest.league.night import tonight
from rinkside_ingest.league.playoffs import bracket_of
from rinkside_ingest.league.seasons import lots, seasons
from rinkside_ingest.league.sheets.export import as_workbook
from rinkside_ingest.league.sheets.ledger import imports
from rinkside_ingest.league.sightings import sighting
from rinkside_ingest.league.store import League
from rinkside_ingest.league.tournament import day_of
from tests.support import seasons as written
from tests.support.folders import contents, printed_standings, rows
from tests.support.processes import free_port, run

FIXTURE = Path(__file__).parents[1] / "fixtures" / "data-2"
STORES = (
    "league.sqlite",
    "archive.sqlite",
    "tables/nethl/journal.sqlite",
    "tables/nethl/level.sqlite",
)
SEASON = "2025 season (simulated)"


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "data")


@pytest.fixture(scope="module")
def expected():
    return json.loads((FIXTURE / "expected.json").read_text(encoding="utf-8"))


def test_a_kept_backup_gives_the_standings_that_it_gave(expected, tmp_path):
    [backup] = FIXTURE.glob("backups/*.zip")
    assert run("restore", backup, "--data", tmp_path).returncode == 0
    assert len(expected["standings"]) == 3
    for season, then in expected["standings"].items():
        now = printed_standings(tmp_path, season)
        assert [{key: row[key] for key in then[0]} for row in now] == then


def test_a_kept_folder_opens_whole(data):
    with closing(League(checked_folder(data))) as league, closing(Archive(data)) as archive:
        (season, night), games = tonight(league), latest_games(archive, 9)
        named = {each.name: each for each in seasons(league)}
        assert (season.settings.win, night.rinks[0].id) == (3, "nethl")
        assert len(merges(league)) == len(imports(league, season)) == len(lots(league, season)) == 1
        assert len(bracket_of(league, named[SEASON], "playoff")) == 3
        assert len(day_of(league, named["Šprtec cup (simulated)"]).seeds()) == 8
        for table in ("nethl", "sprtec"):
            with closing(Journal(data / "tables" / table, "simulator")) as journal:
                saved = journal.last_game()
            log = archive.of_game(saved.id)
            assert saved.log == [entry.stamp.call for entry in log]
            assert log[0].stamp.call.rules == table
            assert game_of(log).goals
        assert "counted" in [seen.standing for each in games if (seen := sighting(league, each.id))]
    assert Store(data / "tables/nethl", "simulator").load()


def test_kept_recordings_replay_to_the_same_goals(expected):
    def goals(events):
        return [(each["end"], each["t_ns"]) for each in events if each["event"] == "goal"]

    paths = list(FIXTURE.rglob("*.rink"))
    assert len(paths) >= 2
    for path in paths:
        now = map(json.loads, run("replay", path, "--json").stdout.splitlines())
        assert goals(now) == goals(expected["replays"][path.name])
    assert any(map(goals, expected["replays"].values()))


def test_no_table_changes_without_a_step(data):
    """If this fails, add a step. If no release has the format yet, make the fixture again."""
    shape = "SELECT name, sql FROM sqlite_master ORDER BY 1"
    for name in stores(data):
        [(version,)] = rows(data / name, "PRAGMA user_version")
        with closing(sqlite3.connect(":memory:")) as model:
            model.executescript(";".join(steps_of(name)[:version]))
            assert rows(data / name, shape) == model.execute(shape).fetchall()


def from_tomorrow(data, name, left="closed"):
    """As a newer rinkside leaves it: closed, or killed with the change still in its log."""
    with closing(sqlite3.connect(data / name)) as database:
        database.executescript("PRAGMA user_version = 99; CREATE TABLE tomorrow (n)")
        killed = shutil.copytree(data, data.with_name("killed"))
    return data if left == "closed" else killed


@pytest.mark.parametrize("left", ["closed", "killed"])
@pytest.mark.parametrize("name", STORES)
def test_one_newer_file_refuses_the_folder_byte_for_byte(data, name, left):
    before = contents(data := from_tomorrow(data, name, left))
    with pytest.raises(UserError, match=f"{name}: its format is version 99.*Upgrade"):
        checked_folder(data)
    assert contents(data) == before


def test_every_command_refuses_a_newer_folder_byte_for_byte(data, tmp_path, mosquitto):
    before = contents(data := from_tomorrow(data, STORES[2], "killed"))
    (table := tmp_path / "t.toml").write_text('id = "other"')
    (sheet := tmp_path / "a.csv").write_text("home,away,home_goals,away_goals\nA,B,1,0\n")
    broker, season = ("--broker", mosquitto.url), ("--season", SEASON)
    serve = ("--host", "127.0.0.1", "--port", free_port())
    commands = [
        ("run", *serve),
        ("demo", *serve),
        ("edge", "--table", table, *broker),
        ("ingest", *broker),
        ("doctor", "--json"),
        ("backup",),
        ("restore", *FIXTURE.glob("backups/*.zip")),
        ("rebuild", "--influx", mosquitto.url.replace("mqtt", "http")),
        ("league", "import", sheet, *season),
        ("league", "take-back", *season),
        ("league", "export", tmp_path / "b.csv", *season),
        ("league", "publish", tmp_path / "site", *season),
        ("league", "standings", *season),
        ("league", "plan", "--present", "A,B", "--tables", 1, "--rounds", 1, *season),
    ]
    with ThreadPoolExecutor(2) as pool:
        for done in pool.map(lambda words: run(*words, "--data", data), commands):
            assert (done.returncode, done.stderr.count("\n")) == (1, 1), done
            assert "journal.sqlite: its format is version 99" in done.stderr
    assert contents(data) == before


@pytest.mark.parametrize("kind", messages.Message.__subclasses__())
def test_every_message_says_its_version_and_a_newer_one_is_refused(kind):
    assert "v" in kind.__struct_fields__
    assert not kind.__struct_config__.omit_defaults
    with pytest.raises(UserError, match="version 2, and this rinkside reads 1"):
        messages.decode(b'{"v": 2, "table": {"changed": true}}', kind)


def test_a_table_file_may_say_its_version():
    assert TableFile("t.toml", 'version = 1\nid = "t"').table == TableFile("t", 'id = "t"').table
    with pytest.raises(UserError, match=r't\.toml, line 3: its format is version "2".*Upgrade'):
        TableFile("t.toml", 'id = "t"\nlasers = 4\nversion = 2')


def test_a_game_under_newer_rules_is_refused():
    with pytest.raises(UserError, match=r"a\.jsonl, line 1: .*rules_version"):
        parse_log("a.jsonl", '{"t": 0, "call": "open", "rules_version": 2}')


def test_a_workbook_says_its_version():
    with zipfile.ZipFile(io.BytesIO(as_workbook(written.record("A 1-0 B")))) as book:
        assert b'name="rinkside format"><vt:i4>1<' in book.read("docProps/custom.xml")
