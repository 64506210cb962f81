"""A game under the third book, from the beams and the console to the standings."""

import sys
from pathlib import Path

from rinkside_core.call_file import parse_call
from rinkside_core.calls import Go, Occasion, Open
from rinkside_core.events import Goal
from rinkside_core.league.model import Fixture
from rinkside_core.league.standings import standings
from rinkside_core.messages import Entry, Live, decode, encode
from rinkside_core.units import NEVER, SECOND
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.console import console
from rinkside_edge.entries import Entries
from rinkside_edge.scorekeeper import Scorekeeper
from rinkside_ingest.archive import Archive
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.results import add_fixture
from rinkside_ingest.league.seasons import add_season, record_of
from rinkside_ingest.league.store import League
from rinkside_ingest.league.table_games import catch_up

league, archive = League(Path(sys.argv[1])), Archive(Path(sys.argv[1]))
season = add_season(league, "Spring", "halves")
two = [player_called(league, name) for name in ("Red", "Blue")]
occasion = Occasion("Spring", fixture=add_fixture(league, season, Fixture(*two, None)))
entries = Entries("t", "j", "sensor", lambda: 0)
keeper = Scorekeeper(entries.record, lambda end, t_ns: 0, lambda: 0, "halves")


def call(t, made):
    assert keeper.call(made, t * SECOND, NEVER) is None


def view(t):
    game = keeper.game(t * SECOND)
    live = Live(table="t", journal="j", source="sensor", now_ns=0, game=game)
    return console(Heard(decode(encode(live), Live), 0), [], organiser=False)


call(0, Open(id="open", rules="halves", home="Red", away="Blue", league=occasion))
call(1, Go())
keeper.sensed(Goal("east", 10 * SECOND))
call(20, parse_call(view(20)["buttons"]["against-east"]["choices"][0]["call"]))
shown = view(30)
goals = ", ".join("{name} {goals}".format(**shown["card"][end]) for end in ("west", "east"))
print(f"{shown['books'][shown['rules']]['name']}, {shown['card']['phase']}: {goals}")

call(200, Go())
keeper.mark_end(400 * SECOND)
archive.add(Entry.decode(entry.encode()) for entry in entries.fresh)
catch_up(league, archive)
print(", ".join(f"{row.player} {row.points}" for row in standings(record_of(league, season))))
