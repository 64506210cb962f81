"""Making backups, by hand and by themselves."""

import shutil
import threading
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from rinkside_cli.backup.commands import backup
from rinkside_cli.backup.saving import save
from rinkside_core.errors import UserError
from rinkside_core.events import Fault
from rinkside_dashboard.guard.keys import Keys
from rinkside_ingest.archive import Archive
from rinkside_ingest.backups import shelf as shelves
from rinkside_ingest.backups.file import MB
from rinkside_ingest.backups.keeper import LONGEST_S, QUIET_S, RETRY_S, STARTED_S, Keeper
from rinkside_ingest.backups.shelf import KEPT, Shelf
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.replanning import end_night
from rinkside_ingest.league.store import League
from tests.league.test_night import ANN, BOB, Club
from tests.support.folders import contents, rows
from tests.support.processes import eventually


@pytest.fixture
def club(tmp_path):
    with closing(League(tmp_path)) as league, closing(Archive(tmp_path)) as archive:
        yield Club(league, archive)


def numbers(shelf, kind="auto"):
    return [each.number for each in shelf.backups() if each.kind == kind]


def leave_free(monkeypatch, size):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size))


def test_it_holds_the_records_and_no_secret_cache_or_recording(club, tmp_path):
    Keys(tmp_path)
    (table := tmp_path / "tables/t/recordings").mkdir(parents=True)
    for name in ("journal", "level"):
        rows(table.parent / f"{name}.sqlite", "CREATE TABLE a (n)")
    for other in (table / "a.rink", tmp_path / "digests.sqlite", tmp_path / "broker.url"):
        other.write_text("mqtt://league:password@hub")
    with zipfile.ZipFile(Shelf(tmp_path).make("manual")) as bundle:
        assert bundle.namelist() == [
            "league.sqlite",
            "archive.sqlite",
            "tables/t/journal.sqlite",
            "tables/t/level.sqlite",
            "backup.json",
        ]
        assert (tmp_path / "secret").read_bytes() not in b"".join(map(bundle.read, bundle.filelist))


def test_a_backup_among_writes_has_whole_changes_and_all_that_came_before(club, tmp_path):
    stop, written = threading.Event(), []

    def write():
        while not stop.is_set():
            with club.league.changing(None):
                for half in "ab":
                    player_called(club.league, f"{half}{len(written)}")
            written.append(2)

    (writer := threading.Thread(target=write)).start()
    try:
        for attempt in range(5):
            before = eventually(lambda: sum(written))
            with zipfile.ZipFile(Shelf(tmp_path).make("manual")) as bundle:
                copy = bundle.extract("league.sqlite", tmp_path / f"copy-{attempt}")
            [(players,)] = rows(copy, "SELECT count(*) - 6 FROM players")
            assert players >= before
            assert players % 2 == 0
    finally:
        stop.set()
        writer.join()


def test_the_newest_are_kept_whatever_the_date_and_taps_push_out_no_night(
    club, tmp_path, monkeypatch
):
    shelf, years = Shelf(tmp_path), iter(range(2099, 0, -1))
    monkeypatch.setattr(shelves.time, "strftime", lambda _: f"{next(years)}-01-01")
    shelf.make("auto")
    (mine := shelf.folder / "the final.zip").write_text("kept")
    for kind in ["auto"] * 21 + ["manual"] * 7:
        shelf.make(kind)
    assert numbers(shelf) == list(range(22, 22 - KEPT["auto"], -1))
    assert numbers(shelf, "manual") == [29, 28, 27, 26, 25]
    assert mine.exists()


def test_a_short_disk_costs_the_oldest_but_only_if_that_is_enough(club, tmp_path, monkeypatch):
    shelf = Shelf(tmp_path)
    for _ in range(4):
        with shelf.make("auto").open("r+b") as file:
            file.truncate(10 * MB)
    leave_free(monkeypatch, shelves.RESERVE_BYTES - 25 * MB)
    with pytest.raises(UserError, match=r"the disk needs 2\d MB more"):
        shelf.make("auto")
    assert numbers(shelf) == [4, 3, 2, 1]
    leave_free(monkeypatch, shelves.RESERVE_BYTES - 5 * MB)
    shelf.make("auto")
    assert numbers(shelf) == [5, 4, 3, 2]


def test_a_damaged_file_makes_no_backup_and_what_a_kill_left_is_cleared(tmp_path):
    League(tmp_path).close()
    (shelf := Shelf(tmp_path)).make("auto")
    before = contents(shelf.folder)
    (shelf.folder / ".unfinished").mkdir()
    (shelf.folder / ".unfinished/part.zip").write_text("half")
    with (tmp_path / "league.sqlite").open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(UserError, match=r"league\.sqlite: cannot be backed up.*malformed"):
        shelf.make("auto")
    assert contents(shelf.folder) == before


def test_a_copy_replaces_nothing_and_a_wrong_folder_is_named(club, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    copy = save(tmp_path, stick)
    assert copy.read_bytes() == (tmp_path / "backups" / copy.name).read_bytes()
    before = contents(tmp_path)
    for folder, to, words in (
        (tmp_path, copy, "is already there"),
        (tmp_path, stick / "no/a.zip", "there is no such folder"),
        (tmp_path / "typo", None, "nothing to back up"),
    ):
        with pytest.raises(UserError, match=words):
            save(folder, to)
    with pytest.raises(UserError, match="unplugged: there is no such folder"):
        backup(f"{tmp_path}/unplugged/", tmp_path)
    assert contents(tmp_path) == before


@pytest.fixture
def keeper(club):
    """Of a hub that has run for a while, and has one backup."""
    keeper = Keeper(club.league, club.archive)
    for now_s in (-STARTED_S, 0):
        keeper.turn(now_s)
    assert numbers(keeper.shelf) == [1]
    return keeper


def made(keeper, *times_s):
    for now_s in times_s:
        keeper.turn(now_s)
    return len(numbers(keeper.shelf))


def test_ending_a_night_backs_it_up_once(club, keeper):
    club.open().win()
    assert made(keeper, 1) == 1
    end_night(club.league)
    assert made(keeper, 2) == 2
    assert made(keeper, 3, 10 * LONGEST_S) == 2


def test_a_night_that_nobody_ends_is_backed_up_once_it_is_quiet(club, keeper):
    club.open().win()
    assert made(keeper, 1, QUIET_S) == 1
    club.enter(ANN, BOB, 7, 1, rematch=True)
    assert made(keeper, QUIET_S + 1, 2 * QUIET_S) == 1
    assert made(keeper, 2 * QUIET_S + 1) == 2


def test_a_day_that_is_never_quiet_is_backed_up_too(club, keeper):
    for now_s in range(1, LONGEST_S + 2, QUIET_S // 2):
        player_called(club.league, f"Guest {now_s}")
        assert made(keeper, now_s) == 1 + (now_s > LONGEST_S)


def test_a_pulled_plug_is_made_good_at_the_next_start_and_idle_starts_add_none(club, keeper):
    club.open().win()
    assert made(Keeper(club.league, club.archive), 0, STARTED_S) == 2
    club.table.game = None
    club.table.sensed(99, Fault(17, 0, "stuck"))
    club.sync()
    assert made(Keeper(club.league, club.archive), 0, 10 * LONGEST_S) == 2


def test_an_unused_hub_makes_none(tmp_path):
    with closing(League(tmp_path)) as league, closing(Archive(tmp_path)) as archive:
        assert made(Keeper(league, archive), 0, 10 * LONGEST_S) == 0


def test_one_that_fails_is_told_and_tried_again(club, keeper, monkeypatch):
    end_night(club.league)
    leave_free(monkeypatch, 0)
    assert made(keeper, 1) == 1
    assert "MB more free" in keeper.trouble
    monkeypatch.undo()
    assert made(keeper, 2) == 1
    assert (made(keeper, 1 + RETRY_S), keeper.trouble) == (2, None)
