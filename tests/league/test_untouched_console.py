"""A Šprtec console that the round's clock runs to the end while nobody taps it."""

import time
from contextlib import closing

import pytest

from rinkside_core.books.sprtec.calls import Lot, Move
from rinkside_core.calls import Confirm, Correct, Go, GoalCall, Occasion, Open, Pause, Tick, Undo
from rinkside_core.events import Review
from rinkside_core.fold import fold, refusal, unconfirmed
from rinkside_core.league.model import Fixture, Result
from rinkside_core.messages import Live
from rinkside_dashboard.league.clerk import lineup_of
from rinkside_dashboard.league.wall import notice
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.console import console
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import History
from rinkside_ingest.league import table_games
from rinkside_ingest.league.paper import enter_result
from rinkside_ingest.league.players import player_called
from rinkside_ingest.league.results import add_fixture, fixtures, results, settling
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.sightings import being_played, waiting
from rinkside_ingest.league.store import League
from tests.support.entries import Written

OVER_S = 1200
SPRTEC = Open(rules="sprtec")


class Round:
    def __init__(self, league, archive):
        self.league, self.archive = league, archive
        self.season = add_season(league, "Cup", "sprtec")
        self.two = [player_called(league, name) for name in ("Red", "Blue")]
        fixture = add_fixture(league, self.season, Fixture(*self.two, None, table="t"))
        self.table = Written().open(rules="sprtec", league=Occasion("Cup", None, fixture))
        assert self.scores() == []

    def scores(self):
        self.archive.add(self.table.entries)
        table_games.catch_up(self.league, self.archive)
        return [(each.home_goals, each.away_goals) for each in results(self.league, self.season)]

    def after(self, call):
        self.last = self.table.call(OVER_S, call)
        return self.scores()

    def wall(self):
        band = notice(lineup_of(self.league))
        return [(each["state"], each["players"]) for each in band["games"] + band["over"]]

    def prompt(self):
        game = fold(log := self.table.log)
        heading = {"table": "t", "journal": "j", "source": "sensor", "game_id": self.table.game}
        live = Live(**heading, now_ns=0, game=game, unconfirmed=unconfirmed(game, log))
        view = console(Heard(live, time.monotonic()), [], False, lineup_of(self.league))
        return [each["label"] for each in view["prompt"]]

    def queue(self):
        two = [player_called(self.league, name) for name in ("Green", "Grey")]
        return add_fixture(self.league, self.season, Fixture(*two, None, table="t"))


@pytest.fixture
def cup(tmp_path):
    with closing(League(tmp_path)) as league, closing(Archive(tmp_path)) as archive:
        yield Round(league, archive)


def test_it_hands_in_nothing_until_its_score_is_confirmed_or_corrected(cup):
    cup.table.sensed(50, Review("west", 50, "probable_goal"))
    assert cup.after(Tick()) == []
    assert (len(fixtures(cup.league, cup.season)), being_played(cup.league)) == (1, [])
    assert cup.after(Confirm()) == [(0, 0)]
    assert cup.after(Undo(of=cup.last)) == []
    assert cup.after(Correct(score=(3, 1))) == [(3, 1)]


def test_the_paper_sheet_is_typed_in_and_stands(cup):
    cup.after(Tick())
    [fixture] = fixtures(cup.league, cup.season)
    enter_result(cup.league, cup.season, settling(Result(*cup.two, 4, 2), fixture))
    assert (cup.scores(), waiting(cup.league, ("unclaimed", "disputed"))) == ([(4, 2)], [])
    assert cup.after(Confirm()) == [(4, 2)]


def test_its_score_is_asked_for_before_the_tables_next_game(cup):
    cup.queue()
    cup.after(Tick())
    assert cup.wall() == [("next", "Green v Grey"), ("unconfirmed", "Red v Blue")]
    assert cup.prompt() == ["Enter the score…", "It was 0–0"]
    cup.after(Confirm())
    assert (cup.wall(), cup.prompt()) == ([("next", "Green v Grey")], ["Open Green v Grey"])


def test_it_still_waits_when_its_table_has_played_another_game(cup):
    cup.after(Tick())
    cup.table.open("Green", "Grey", rules="sprtec", league=Occasion("Cup", None, cup.queue()))
    cup.table.call(5, GoalCall(end="east"))
    assert cup.after(Tick()) == [(1, 0)]
    assert (cup.wall(), cup.prompt()) == ([("unconfirmed", "Red v Blue")], [])
    [fixture] = fixtures(cup.league, cup.season)
    enter_result(cup.league, cup.season, settling(Result(*cup.two, 4, 2), fixture))
    assert (cup.scores(), cup.wall()) == ([(1, 0), (4, 2)], [])


def test_it_can_be_played_again(cup):
    cup.after(Tick())
    [fixture] = fixtures(cup.league, cup.season)
    cup.table.open(rules="sprtec", league=Occasion("Cup", None, fixture.id))
    assert (cup.scores(), cup.wall()) == ([], [("playing", "Red v Blue")])


def test_the_statistics_have_no_draw_until_it_is_confirmed(cup):
    def counted():
        every = history.digests.every("sprtec")
        [(*_, phase)] = history.digests.labels(every)
        return len(history.games("sprtec")), every["finished"].sum(), phase

    history = History(cup.league, cup.archive)
    cup.after(Tick())
    assert counted() == (0, 0, "No call made")
    cup.after(Confirm())
    assert counted() == (1, 1, "Final")


def test_one_that_is_already_stored_stays(cup, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(table_games, "unconfirmed", lambda game, log: False)
        assert cup.after(Tick()) == [(0, 0)]
    cup.table.sensed(OVER_S, Review("west", 50, "hand"))
    assert cup.scores() == [(0, 0)]


@pytest.mark.parametrize(
    ("log", "asks"),
    [
        ([SPRTEC, Lot(starter="away"), Go(t=1)], True),
        ([SPRTEC, Go(), Pause(t=9, power_cut=True), Go(t=20)], True),
        ([SPRTEC, Go(), GoalCall(t=5, id="g", end="east"), Undo(t=6, of="g")], True),
        ([SPRTEC, Go(), Move(t=5)], False),
        ([SPRTEC, Go(), GoalCall(t=50, end="east", sensed=True)], False),
        # Each of its periods needs someone's Go.
        ([Open(rules="nethl"), Go(), Go(t=200), Go(t=400)], False),
    ],
)
def test_only_a_call_since_the_start_shows_that_the_score_was_kept_there(log, asks):
    game = fold(log, OVER_S)
    assert (game.result, unconfirmed(game, log)) == ("regular", asks)


def test_a_game_in_progress_is_not_confirmed():
    assert "finished" in refusal([SPRTEC, Go()], Confirm(t=5))
