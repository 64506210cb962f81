"""A sensed goal under the Šprtec rules. The expected results are model-labelled."""

import pytest

from rinkside_core.books.sprtec import BOOK
from rinkside_core.books.sprtec.calls import (
    Move,
    PenaltyShot,
    Pull,
    Reduce,
    Violation,
)
from rinkside_core.calls import Go, GoalCall, Pause, Undo
from tests.support.sprtec import A, B, Match, started


def sensed_goal(match=None):
    """The beams see the puck in B's net."""
    match = match or started().at("4:00")
    return match.call(BOOK.sensed(match.game, match.net_of(B)))


def test_s3_of_both_goals_in_one_move_only_the_first_counts():  # Šprtec 14.1, 14.4
    match = sensed_goal().wait(1)
    assert (match.score, match.turn) == ((1, 0), (B, 1, "restart"))
    assert BOOK.sensed(match.game, "west") is None
    assert "14.4" in match.refuses(GoalCall(end="west", sensed=True))
    assert sensed_goal(match.wait(14)).score == (2, 0)


@pytest.mark.parametrize(
    "match",
    [
        pytest.param(Match(), id="before the start"),
        pytest.param(started().wait(2), id="the starting move"),
        pytest.param(started().wait(361), id="a break"),
        pytest.param(started().wait(392), id="the next third's starting move"),
        pytest.param(started().wait(60).call(Pause(power_cut=True)), id="a stopped clock"),
        pytest.param(started().wait(60).goal(B).wait(10), id="setting up"),
        pytest.param(started().call(Move()).goal(B).wait(20), id="the start is not yet entered"),
        pytest.param(started().wait(60).foul(A).wait(1), id="the move was a foul"),
        pytest.param(started().call(PenaltyShot(to=A)).wait(60), id="a penalty shot"),
    ],
)
def test_outside_open_play_a_sensed_goal_is_for_the_referee(match):  # Šprtec 5.6, 14.3, 15.7
    assert BOOK.sensed(match.game, "east") is None


def test_a_sensed_goal_counts_once_the_start_is_entered():
    assert sensed_goal(started().goal(B).wait(9).call(Move()).wait(3)).score == (1, 1)


@pytest.mark.parametrize(
    "call",
    [
        Violation(by=A, fouls=1, goal_end="east"),
        Violation(by=A, offences=2, goal_end="east"),
        Violation(by=B, fouls=1, goal_end="east"),
        Pull(by=A, goal_end="east"),
        GoalCall(end="east", by_keeper=True),
        GoalCall(end="east", from_start=True),
        PenaltyShot(to=B, own_goal=True),
    ],
)
def test_the_referees_account_of_the_move_replaces_a_sensed_goal(call):  # Šprtec 7.3, 14.1
    match, unsensed = sensed_goal().wait(12).call(call), started().at("4:00").wait(12).call(call)
    for field in ("score", "out", "pulls", "turn", "ruling", "penalty_shot"):
        assert getattr(match, field) == getattr(unsensed, field)
    assert match.call(Undo(of=match.log[-1].id)).score == (1, 0)


def test_a_plain_foul_by_the_scorer_voids_a_sensed_goal_unless_play_has_gone_on():
    match = sensed_goal().wait(3).foul(A)
    assert (match.score, match.out, match.turn) == ((0, 0), (1, 0), (B, 2, "restart"))
    assert match.call(Reduce(of=match.log[-1].id, to="move")).score == (1, 0)
    assert sensed_goal().wait(10).foul(A).score == (1, 0)
    assert sensed_goal().wait(3).foul(B).score == (1, 0)
    assert sensed_goal().wait(3).call(Move()).foul(A, goal_end="east").score == (1, 0)


def test_a_sensed_goal_is_voided_in_two_taps_and_never_counted_twice():
    match = sensed_goal().wait(6)
    assert "already counted" in match.refuses(BOOK.menus(match.game).goal[A].call)
    assert "already counted" in match.refuses(GoalCall(end="east", review="1"))
    assert {sensed_goal().call(no.call).score for no in BOOK.menus(match.game).no_goal} == {(0, 0)}
    assert match.call(Reduce(no_goal="not_in")).goal(A).score == (1, 0)


def test_a_foul_takes_back_a_sensed_goal_that_ended_sudden_death():
    match = sensed_goal(started(playoff=True).wait(1200).call(Go()).wait(60))
    assert match.result == "overtime"
    assert (match.wait(4).foul(A).result, match.running) == (None, True)
