"""Every command, in an order in which each finds what it needs, on inputs of a given size."""

from random import Random
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from benchmarks.big_league import build_league
from benchmarks.load import TABLE, busy_table
from rinkside_cli.files import BROKER_FILE
from rinkside_cli.league.demo import SEASON
from rinkside_core.books.sprtec.calls import Move
from rinkside_core.calls import Go, Open
from rinkside_simulator.level import SimulatedLevel
from tests.support.level import write_recording
from tests.support.play import write_csv, write_table, write_vcd
from tests.support.processes import free_port
from tests.support.sheets import xlsx


class Size(NamedTuple):
    league_games: int
    players: int
    rinks: int
    sheet_rows: int
    edges: int
    calls: int
    samples: int


SMALL = Size(60, 6, 1, 25, 4000, 6, 300)
# Usual are five seasons of 200 games, and 14 players on 4 tables. 128 on 32 is the limit.
TENFOLD = Size(10_000, 128, 32, 2500, 2_000_000, 600, 30_000)


class Command(NamedTuple):
    name: str
    words: tuple = ()
    # What a command that runs on says once it is up. Leave it running for those that follow.
    ready: str | None = None
    status: int = 0

    @property
    def line(self):
        return (*self.name.partition(",")[0].split(), *self.words)


def every_command(folder, size, influx, seed=0):
    folder.mkdir(exist_ok=True)
    build_league(data := folder / "data", size.league_games, size.players, 5, 4)
    yield Command("--help")
    yield from _on_files(folder, size, seed)
    for command in (*_on_the_league(folder, size, seed), *_on_the_stores(folder, influx)):
        yield command._replace(words=(*command.words, "--data", data))
    yield Command("restore", (folder / "copy.zip", "--data", folder / "restored"))
    yield from _running(folder, data, size)


def _on_files(folder, size, seed):
    table, (records, _) = write_table(folder / "table.toml", TABLE), busy_table(size.edges, seed)
    yield Command("replay, CSV", (write_csv(folder / "t.csv", TABLE, records), "--table", table))
    yield Command("replay, VCD", (write_vcd(folder / "t.vcd", TABLE, records), "--table", table))
    # It gets as far as looking for the chip. No machine has this one.
    chipless = write_table(folder / "chipless.toml", replace(TABLE, chip="none"))
    yield Command("record, with no chip", (folder / "t.rec", "--table", chipless), status=1)
    log = [
        Open(rules="sprtec"),
        Go(t=1),
        *(Move(t=2 + 1100 * n / size.calls) for n in range(size.calls)),
    ]
    (calls := folder / "calls.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(log))
    yield Command("game", (calls,))
    sensor = SimulatedLevel("adxl355", (0.2, -0.1), seed)
    first, turned = (
        write_recording(folder / f"{place}.csv", sensor.samples(place, size.samples), 100)
        for place in ("first", "turned")
    )
    yield Command("level", ("--samples", first, "--reversed", turned))


def _on_the_league(folder, size, seed):
    chance, names = Random(seed), [f"Player {n} (simulated)" for n in range(size.players)]
    rows = [("date", "home", "away", "home goals", "away goals")] + [
        (f"2020-01-{1 + n % 28:02}", *chance.sample(names, 2), *chance.sample(range(9), 2))
        for n in range(size.sheet_rows)
    ]
    (folder / "in.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    (folder / "in.xlsx").write_bytes(xlsx(games=rows))
    season = ("--season", SEASON)
    yield Command("league import, CSV", (folder / "in.csv", "--season", "A"))
    yield Command("league import, workbook", (folder / "in.xlsx", "--season", "B"))
    yield Command("league take-back", ("--season", "B"))
    yield Command("league standings", season)
    night = ("--present", ",".join(names), "--tables", size.rinks, "--rounds", 9)
    yield Command("league plan", (*night, "--season", "A"))
    yield Command("league export, CSV", (folder / "out.csv", *season))
    yield Command("league export, workbook", (folder / "out.xlsx", *season))
    yield Command("league publish", (folder / "site", *season))


def _on_the_stores(folder, influx):
    yield Command("backup", (folder / "copy.zip",))
    yield Command("rebuild", ("--influx", influx))


def _running(folder, data, size):
    here = ("--host", "127.0.0.1", "--port")
    yield Command("run", ("--bare", size.rinks, *here, free_port(), "--data", data), "Ctrl-C stops")
    yield Command("call", ("table-1", "open", "Red", "Blue", "--data", data))
    yield Command("join", ("--data", data))
    yield Command("doctor", ("--data", data))
    (table := folder / "bare.toml").write_text('id = "bare"')
    apart = ("--broker", (data / BROKER_FILE).read_text().strip(), "--data", folder / "restored")
    yield Command("edge", ("--table", table, *apart), "is running")
    yield Command("ingest", apart, "Storing in")
    yield Command("demo", (*here, free_port(), "--data", folder / "demo"), "Ctrl-C stops")
