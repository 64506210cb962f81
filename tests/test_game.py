import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rinkside_core.calls import Abandon, Go, GoalCall, Open, Pause, Tick, Undo
from rinkside_core.game import fold, refusal

STARTED = [Open(), Go(t=10)]


def test_ends_change_each_period():  # NETHL 4.a
    log = [*STARTED, GoalCall(t=60, end="east"), Go(t=200), GoalCall(t=230, end="east")]
    game = fold([*log, Go(t=400), GoalCall(t=520, end="east")], 600)
    assert [(goal.by, goal.period, goal.clock_s) for goal in game.goals] == [
        ("home", 1, 130),
        ("away", 2, 150),
        ("home", 3, 60),
    ]
    assert (game.score, game.result, game.running) == ((2, 1), "regular", False)


def test_the_clock_runs_through_goals_and_stops_for_a_pause():
    log = [*STARTED, GoalCall(t=20, end="west"), Pause(t=30)]
    assert (fold(log, 99).clock_s, fold(log, 99).running) == (160, False)
    assert fold([*log, Go(t=100)], 110).clock_s == 150


def test_a_goal_entered_in_a_break_belongs_to_the_period_before():
    game = fold([*STARTED, GoalCall(t=195, end="east")])
    assert (game.score, game.period, game.clock_s) == ((1, 0), 1, 0)


def test_a_sensed_goal_is_credited_by_when_the_puck_went_in():
    late = [*STARTED, Go(t=190.1), GoalCall(t=189.9, end="east", sensed=True)]
    assert (fold(late).score, fold(late).period) == ((1, 0), 2)
    assert "stoppage" in refusal(STARTED, GoalCall(t=190, end="east", sensed=True))


def test_undoing_the_start_makes_a_sensed_goal_inert_and_flags_it():
    goal = GoalCall(t=20, end="east", sensed=True)
    game = fold([Open(), Go(t=10, id="go"), goal, Undo(t=30, of="go")])
    assert (game.score, game.clock_s, game.refused[0].call) == ((0, 0), 180, goal)


def test_undoing_an_undo_brings_the_goal_back():
    log = [*STARTED, GoalCall(t=20, end="east", id="g"), Undo(t=21, of="g", id="u")]
    assert (fold(log).score, fold([*log, Undo(t=22, of="u")]).score) == ((0, 0), (1, 0))


@pytest.mark.parametrize(
    ("log", "call", "why"),
    [
        ([], Go(), "No game is open"),
        ([Open()], Pause(t=1), "already stopped"),
        ([*STARTED, Abandon(t=20)], Go(t=30), "over"),
        (STARTED, Undo(t=20, of="nothing"), "no such call"),
        (STARTED * 1000, Go(t=20), "at most 2,000"),
        ([], Open(rules="sprtec"), "Only NETHL"),
    ],
)
def test_a_refused_call_says_why(log, call, why):
    assert why in refusal(log, call)


CALLS = st.sampled_from(
    [
        Go(),
        Go(),
        Pause(),
        Tick(),
        Abandon(),
        Open(),
        GoalCall(end="west"),
        GoalCall(end="east", sensed=True),
    ]
)


@st.composite
def logs(draw):
    log, t = [Open(id="open")], 0
    for n, call in enumerate(draw(st.lists(CALLS, min_size=1, max_size=30))):
        t += draw(st.floats(0, 120))
        log.append(replace(call, t=t, id=f"c{n}"))
    return log


@given(logs(), st.data())
def test_undo_equals_never_having_called(log, data):
    undone, t = data.draw(st.sampled_from(log[1:])), log[-1].t
    assert fold([*log, Undo(t=t, of=undone.id)]) == fold([c for c in log if c is not undone], t)


@given(logs(), st.data())
def test_a_repeated_id_counts_once(log, data):
    assert fold([*log, replace(data.draw(st.sampled_from(log)), t=log[-1].t)]) == fold(log)


@given(logs())
def test_any_log_gives_a_possible_game(log):
    game = fold(log)
    assert 0 <= game.clock_s <= 180
    assert sum(game.score) == len(game.goals)
    assert game.west == ("away" if game.period == 2 else "home")
    assert not (game.result and game.running)
