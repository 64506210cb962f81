"""A Šprtec console that the round's clock runs to the end while nobody taps it."""

from contextlib import closing

import pytest

from rinkside_core.books.sprtec.calls import Lot, Move
from rinkside_core.calls import Confirm, Correct, Go, GoalCall, Occasion, Open, Pause, Tick, Undo
from rinkside_core.events import Review
from rinkside_core.fold import fold, refusal, unconfirmed
from rinkside_core.league.model import Fixture, Result
from rinkside_ingest.archive import Archive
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
