import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rinkside_core.calls import Go, GoalCall, Open, Undo
from rinkside_core.errors import UserError
from rinkside_core.events import Called, Goal
from rinkside_core.messages import Entry, Stamp
from rinkside_dashboard.logs.goal_rows import goal_figures, goal_rows, latest_goals
from rinkside_edge import journal as journals
from rinkside_edge.journal import Checkpoint, Journal, SavedGame
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import History
from rinkside_ingest.history.digesting import table_game
from rinkside_ingest.league.store import League
from tests.support.processes import eventually


def entry(seq, event=None, call=None, journal="j"):
    place = {"game": "g", "order": seq, "call": call} if call else {}
    stamp = Stamp(table="t", journal=journal, seq=seq, wall_ns=seq, source="sensor", **place)
    return Entry(stamp, event or Called())


@given(st.lists(st.integers(1, 12), max_size=30))
def test_the_archive_holds_a_journal_up_to_its_first_gap(tmp_path_factory, seqs):
    with closing(Archive(tmp_path_factory.mktemp("archive"))) as archive:
        for start in range(0, len(seqs), 7):
            archive.add(map(entry, seqs[start : start + 7]))
        assert archive.held("t", "j") == min(set(range(1, 14)) - set(seqs)) - 1
        assert len(archive.after(0, 99)) == len(set(seqs))


def test_goals_follow_their_game_however_its_calls_arrive(tmp_path):
    entries = [
        entry(1, call=Open(home="A", away="B")),
        entry(2, call=Go(t=0)),
        entry(3, Goal("east", 0, 5.0), GoalCall(t=30, end="east", id="a", sensed=True)),
        entry(4, Goal("east", 0, 9.0), GoalCall(t=50, end="east", id="b", sensed=True)),
        entry(5, call=Undo(t=55, of="b")),
        entry(6, Called("west"), GoalCall(t=60, end="west", id="c")),
        entry(7, Goal("west", 0, 2.0)),
    ]
    with closing(Archive(tmp_path)) as archive, closing(League(tmp_path)) as league:
        archive.add(reversed(entries))
        goals = latest_goals(History(league, archive), 10, None)
    assert [(row["Scorer"], row["Clock"]) for row in goal_rows(goals)] == [
        ("(free play)", None),
        ("B", "2:00"),
        ("(taken back)", None),
        ("A", "2:30"),
    ]
    assert goal_figures(goals) == (3, 1, 0, [2.0, 5.0])


@pytest.mark.parametrize("orders", [(1, 2, 3, 4), (1, 2, 3, 3)])
def test_a_date_that_jumps_back_gives_the_statistics_the_same_calls(tmp_path, orders):
    calls = [Open(), Go(t=0), GoalCall(t=9, end="east", id="a"), Undo(t=10, of="a")]
    entries = [entry(seq, call=call) for seq, call in enumerate(calls, 1)]
    entries = [
        replace(each, stamp=replace(each.stamp, order=order, wall_ns=9 - each.stamp.seq))
        for each, order in zip(entries, orders, strict=True)
    ]
    with closing(Archive(tmp_path)) as archive:
        archive.add(entries)
        assert table_game(archive.whole_game("g")).log == archive.of_game("g") == entries


def test_a_journal_gives_back_its_last_game_to_the_same_source_only(tmp_path):
    with closing(Journal(tmp_path, "sensor")) as first, first.writing(lambda _: None):
        first.add(entry(1, call=Open(), journal=first.id))
        first.add(Checkpoint("g", 12.5))
    with closing(Journal(tmp_path, "sensor")) as again:
        assert again.last_game() == SavedGame("g", [Open()], 12.5)
        assert again.last_seqs() == {first.id: 1}
    with closing(Journal(tmp_path, "simulator")) as simulated:
        assert simulated.last_game() is None


def test_a_full_disk_confirms_nothing_and_loses_nothing(tmp_path, monkeypatch):
    opened, saved = [], []

    def open_small(*arguments):
        opened.append(real_open(*arguments))
        assert opened[-1].execute("PRAGMA synchronous").fetchone() == (2,)
        opened[-1].execute("PRAGMA max_page_count = 1")
        return opened[-1]

    real_open = journals.open_database
    monkeypatch.setattr(journals, "open_database", open_small)
    with closing(Journal(tmp_path, "sensor")) as journal:
        for seq in range(1, 201):
            journal.add(entry(seq, journal=journal.id))
        with journal.writing(saved.extend):
            assert "full" in eventually(lambda: journal.trouble)
            assert saved == []
            opened[-1].execute("PRAGMA max_page_count = 100000")
            eventually(lambda: len(saved) == 200)
        assert (journal.trouble, journal.last_seqs()) == (None, {journal.id: 200})


def test_data_from_a_newer_version_is_refused_untouched(tmp_path):
    path = tmp_path / "archive.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(UserError, match="version 99"):
        Archive(tmp_path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "archive.sqlite").write_text("minutes of the meeting\n" * 20)
    with pytest.raises(UserError, match=r"archive\.sqlite: cannot be opened"):
        Archive(tmp_path)
