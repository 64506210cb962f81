import errno
import json
import os
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from rinkside_cli.files import read_table
from rinkside_cli.process import Life
from rinkside_cli.record import recorded_table
from rinkside_core.errors import UserError
from rinkside_core.records import GAP, joined, make_records
from rinkside_core.table import Beam, Table
from rinkside_edge.recordings.recorder import record
from rinkside_edge.replay import replay
from rinkside_edge.sources import chip as chips
from rinkside_edge.sources import recording
from rinkside_edge.sources.paced import PacedSource
from rinkside_edge.sources.trace import Trace, table_in
from rinkside_simulator.kits import TWO_BEAMS, kit
from tests.support.chip import Chip
from tests.support.play import Play, write_table
from tests.support.processes import run

TABLE = kit("t", TWO_BEAMS)
PLAY = Play(TABLE).goal(1).bounce_out(10).goal(20).records()


def recorded(path, records=PLAY, offsets=None):
    source = PacedSource(offsets or TABLE.offsets(), iter([records]), speed=1000)
    assert record(source, path, None, lambda: False) == len(records)
    return path


@pytest.mark.parametrize("size", [1, recording.BLOCK_RECORDS, 2 * recording.BLOCK_RECORDS + 1])
def test_every_field_reads_back(tmp_path, size):
    rng = np.random.default_rng(size)
    t_ns = np.sort(rng.integers(0, 10**10, size)) + 10**18
    records = make_records(t_ns, rng.integers(0, 4, size), rng.integers(1, 9, size))
    records["counts"] = rng.integers(-(1 << 31), 1 << 31, size)
    records["seqno"], records["line_seqno"] = rng.integers(0, 1 << 32, (2, size))
    back = joined(list(Trace(recorded(tmp_path / "r", records), TABLE)))
    assert back.tolist() == records.tolist()


def test_a_recording_of_version_1_reads_whole():
    path = Path(__file__).parents[1] / "fixtures" / "recording-1.rink"
    assert path.read_bytes().startswith(b"rinkside recording 1\n")
    trace = Trace(path, TABLE)
    assert (trace.start.memory, trace.start.from_ns) == ({}, 0)
    rows = json.loads(path.with_suffix(".json").read_text())
    assert joined(list(trace)).tolist() == [(*row, 0) for row in rows]
    assert trace.notes() == []


def test_the_start_and_the_records_come_through_one_pipe():
    start = recording.Start(5, {"west.goaler": [0.25, 3.0]})
    reading, writing = os.pipe()
    os.write(writing, recording.opening(TABLE.offsets(), start) + recording.packed(PLAY))
    os.close(writing)
    trace = Trace(Path(f"/dev/fd/{reading}"), TABLE)
    assert (trace.start.from_ns, trace.start.memory) == (5, start.memory)
    assert joined(list(trace)).tolist() == PLAY.tolist()
    os.close(reading)


def test_replay_gives_the_live_result_with_its_lost_edges(tmp_path):
    lossy = joined([PLAY, make_records(20_005_000_000, [0, 1], GAP)])
    live = replay(TABLE, TABLE.offsets(), [lossy])
    assert live != replay(TABLE, TABLE.offsets(), [PLAY])
    on_pins = lossy.copy()
    on_pins["offset"] += 17
    pins = {line: offset + 17 for line, offset in TABLE.offsets().items()}
    trace = Trace(recorded(tmp_path / "r", on_pins, pins), TABLE)
    assert replay(TABLE, trace.offsets, trace) == live
    assert trace.notes() == []


def test_a_goal_on_the_pins_is_recorded_and_replayed(tmp_path, monkeypatch):
    table = Table("t", beams=(Beam(17, "west", 0), Beam(27, "west", 8.5)))
    table_path, chip = write_table(tmp_path / "t.toml", table), Chip()
    monkeypatch.setattr(chips, "open_chip", lambda _: nullcontext(chip))

    def shoot():
        t_ns = time.monotonic_ns() + np.array([0, 2_833_000, 8_000_000, 10_833_000]) + 10**7
        pins = chip.requests[0]
        pins.send(pins.numbered(make_records(t_ns, [17, 27, 17, 27], [2, 2, 1, 1])))

    monkeypatch.setattr("gc.freeze", lambda: None)
    recorded_table(read_table(table_path), tmp_path / "r", 0.5, Life(shoot))
    done = run("replay", tmp_path / "r", "--table", table_path, "--json")
    goal, _ = map(json.loads, done.stdout.splitlines())
    assert (goal["event"], goal["end"], round(goal["speed_mps"], 1)) == ("goal", "west", 3.0)


def test_a_recording_cut_anywhere_keeps_its_whole_blocks_and_says_so(tmp_path):
    kept = recording.opening(TABLE.offsets()) + recording.packed(PLAY[:8])
    rest = recording.packed(PLAY[8:])
    for tail in [bytes(4096), *(rest[:size] for size in range(len(rest)))]:
        (tmp_path / "r").write_bytes(kept + tail)
        trace = Trace(tmp_path / "r", TABLE)
        assert joined(list(trace)).tolist() == PLAY[:8].tolist()
        assert "cut short" in trace.notes()[-1]


def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path):
    whole = recorded(tmp_path / "whole").read_bytes()
    for place in range(len(whole)):
        damaged = bytearray(whole)
        damaged[place] ^= 0x11
        (tmp_path / "r").write_bytes(damaged)
        try:
            back = joined(list(Trace(tmp_path / "r", TABLE)))
        except UserError:
            continue
        assert back.tolist() == PLAY.tolist()


def test_a_newer_version_and_two_recordings_in_one_file_are_refused(tmp_path):
    whole = recorded(tmp_path / "whole").read_bytes()
    for content, cause in [(whole.replace(b" 2\n", b" 3\n", 1), "Upgrade"), (whole * 2, "more")]:
        (tmp_path / "r").write_bytes(content)
        with pytest.raises(UserError, match=cause):
            list(Trace(tmp_path / "r", TABLE))


def test_no_file_is_overwritten(tmp_path):
    (tmp_path / "r").write_text("mine")
    with pytest.raises(UserError, match="there already"):
        recorded(tmp_path / "r")
    assert (tmp_path / "r").read_text() == "mine"


def test_a_full_disk_is_named(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="cannot be written: No space"):
        recorded(tmp_path / "r")


def test_a_recording_replays_with_a_puck_that_a_table_file_may_no_longer_have(tmp_path):
    source = PacedSource(TABLE.offsets(), iter([PLAY]), speed=1000)
    record(source, tmp_path / "r", None, lambda: False, replace(TABLE, puck_mm=2.4))
    assert table_in(tmp_path / "r").puck_mm == 2.4
    assert "west net" in run("replay", tmp_path / "r").stdout


def test_a_recording_replays_without_its_table_file(tmp_path):
    source = PacedSource(TABLE.offsets(), iter([PLAY]), speed=1000)
    record(source, tmp_path / "r", None, lambda: False, TABLE)
    assert run("replay", tmp_path / "r").stdout.count("Goal in the west net") == 2
    assert "Give --table" in run("replay", recorded(tmp_path / "bare")).stderr
