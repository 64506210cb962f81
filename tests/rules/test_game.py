"""What holds for any log under either rule book, and `rinkside game`."""

import json
import random
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rinkside_core.books.nethl.calls import BladeInCrease
from rinkside_core.books.shelf import AnyGame, book_of
from rinkside_core.books.sprtec.calls import Lot, Reduce, Violation
from rinkside_core.call_file import parse_log
from rinkside_core.calls import (
    Abandon,
    Correct,
    Go,
    GoalCall,
    Jump,
    Open,
    Pause,
    PenaltyResult,
    Tick,
    Undo,
)
from rinkside_core.errors import UserError
from rinkside_core.fold import fold, refusal
from rinkside_core.game import Refused
from tests.support.games import random_game
from tests.support.processes import run

STARTED = [Open(), Go(t=10)]
GAMES = st.builds(
    random_game,
    st.integers(0, 10**6).map(random.Random),
    st.sampled_from(["nethl", "sprtec"]),
    st.integers(1, 60),
    st.sampled_from([1.0, 12.0, 60.0]),
    st.booleans(),
)


@given(GAMES, st.data())
def test_undo_equals_never_having_called(log, data):
    undone, t = data.draw(st.sampled_from(log[1:])), log[-1].t
    assert fold([*log, Undo(t=t, of=undone.id)]) == fold([c for c in log if c is not undone], t)


@given(GAMES, st.data())
def test_a_repeated_id_counts_once(log, data):
    assert fold([*log, replace(data.draw(st.sampled_from(log)), t=log[-1].t)]) == fold(log)


@given(GAMES)
def test_a_refused_call_changes_nothing_and_says_why(log):
    game = fold(log)
    refused = {each.call["id"] for each in game.refused}
    assert all(each.why for each in game.refused)
    assert replace(game, refused=[]) == fold([c for c in log if c.id not in refused], game.t)


@given(GAMES, st.floats(0, 2000))
def test_a_tick_changes_nothing(log, t):
    assert fold([*log, Tick(t=t)], 2000) == fold(log, 2000)


@given(GAMES, GAMES, st.integers(0, 10**6).map(random.Random))
def test_any_jumble_of_calls_gives_a_possible_game(first, second, rng):
    calls = [
        replace(call, id=None, t=rng.uniform(0, 1500), period=rng.choice([None] * 9 + [1, 2, 3, 4]))
        for call in first[1:] + second[1:]
    ]
    game = fold([first[0], *first[1:2], *calls])
    assert 0 <= game.clock_s <= game.period_s
    assert game.west == ("home" if game.period % 2 else "away")
    assert not (game.result and (game.running or game.penalty_shot))
    assert game.result == "forfeit" or sum(game.score) == len(game.goals)
    assert msgspec.json.decode(msgspec.json.encode(game), type=AnyGame).score == game.score


@given(GAMES)
def test_a_copy_plays_on_and_leaves_its_game_as_it_was(log):
    game, untouched = fold(log[:2]), fold(log[:2])
    twin, book = game.copy(), book_of(game)
    for call in log[2:]:
        book.run_clock(twin, call.t)
        twin.t = call.t
        with suppress(Refused):
            book.apply(twin, call)
    assert (game, getattr(game, "__dict__", {})) == (untouched, getattr(untouched, "__dict__", {}))


def test_a_lot_holds_when_a_punishment_before_it_is_changed():  # Šprtec 5.2
    foul = Violation(t=1, by="home", fouls=1)
    log = [Open(rules="sprtec"), Go(), foul, Reduce(t=2), Lot(t=3, starter="away")]
    game = fold([*log, Reduce(t=4, to="offence")], 400)
    assert (game.refused, game.starter, game.to_move) == ([], "away", "home")


def test_a_sensed_goal_is_credited_by_when_the_puck_went_in():
    late = [*STARTED, Go(t=190.1), GoalCall(t=189.9, end="east", sensed=True)]
    assert (fold(late).score, fold(late).period) == ((1, 0), 2)
    assert "6.a" in refusal(STARTED, GoalCall(t=190, end="east", sensed=True))


@pytest.mark.parametrize(("rules", "t"), [("nethl", 250), ("sprtec", 450)])
def test_a_late_entry_uses_its_own_periods_ends(rules, t):
    game = fold([Open(rules=rules), Go(t=0), Go(t=200), GoalCall(t=t, end="east", period=1)])
    assert (game.score, game.goals[0].period, game.period) == ((1, 0), 1, 2)


def test_a_late_goal_that_makes_a_mercy_leaves_the_third_period_unplayed():  # NETHL 5.e
    six = [GoalCall(t=t, end="east") for t in range(20, 80, 10)]
    log = [*STARTED, *six, Go(t=200), Go(t=400), GoalCall(t=410, end="east")]
    game = fold([*log, GoalCall(t=420, end="west", period=2)])
    assert (game.score, game.result, len(game.refused)) == ((7, 0), "mercy", 2)


def test_a_shot_awarded_late_is_taken_at_once_and_costs_no_goal():
    log = [
        *STARTED,
        Go(t=200),
        GoalCall(t=205, end="east"),
        BladeInCrease(t=215, by="away", period=1),
    ]
    assert (fold(log).score, fold(log).period, fold(log).penalty_shot) == ((0, 1), 2, "home")
    game = fold([*log, PenaltyResult(t=220, scored=True, period=1)])
    assert (game.score, game.refused) == ((1, 1), [])


def test_late_goals_can_give_and_take_away_overtime():
    log = [Open(playoff=True), Go(), GoalCall(t=10, end="east"), Go(t=200), Go(t=400)]
    log += [GoalCall(t=585, end="west", period=3), Go(t=600), GoalCall(t=610, end="east", period=3)]
    assert (fold(log).score, fold(log).result) == ((2, 1), "regular")


def test_undoing_a_pause_moves_no_goal_to_the_other_player():
    log = [
        Open(),
        Go(),
        Pause(t=170, id="p"),
        Go(t=185),
        GoalCall(t=190, end="east", during=1, sensed=True),
    ]
    assert fold([*log, Undo(t=191, of="p")]).score == (1, 0)


@given(GAMES)
def test_naming_the_period_that_a_call_is_in_anyway_changes_no_score(log):
    named = [
        call if call.period else replace(call, period=fold(log[:n], call.t).period)
        for n, call in enumerate(log)
        if n
    ]
    games = [fold(calls) for calls in (log, [log[0], *named])]
    assert len({(game.score, game.period, game.clock_s, game.result) for game in games}) == 1


def test_undoing_a_periods_start_gives_its_goals_to_nobody():
    log = [*STARTED, Go(t=200, id="go"), GoalCall(t=210, end="east", during=2)]
    game = fold([*log, Undo(t=220, of="go")])
    assert (game.score, game.refused[0].why) == ((0, 0), "Period 2 has not begun.")


def test_undoing_the_start_makes_a_sensed_goal_inert_and_flags_it():
    goal = GoalCall(t=20, end="east", sensed=True, id="g")
    game = fold([Open(), Go(t=10, id="go"), goal, Undo(t=30, of="go")])
    assert (game.score, game.clock_s, game.refused[0].call["id"]) == ((0, 0), 180, "g")


def test_undoing_an_undo_brings_the_goal_back():
    log = [*STARTED, GoalCall(t=20, end="east", id="g"), Undo(t=21, of="g", id="u")]
    assert (fold(log).score, fold([*log, Undo(t=22, of="u")]).score) == ((0, 0), (1, 0))


def test_a_correction_changes_the_result_and_keeps_what_it_was():
    log = [*STARTED, GoalCall(t=20, end="east"), Abandon(t=30), Correct(t=99, score=(0, 1), id="c")]
    game = fold(log)
    assert (game.score, game.winner, game.corrections[0].was) == ((0, 1), "away", (1, 0))
    assert fold([*log, Undo(t=100, of="c")]).winner == "home"


@pytest.mark.parametrize(
    ("log", "call", "why"),
    [
        ([], Go(), "No game is open"),
        (STARTED, Open(t=20), "already open"),
        (STARTED, Undo(t=20, of="nothing"), "no such call"),
        (STARTED, Correct(t=20, score=(1, 0)), "Only a finished game"),
        (STARTED, GoalCall(t=20, end="east", period=2), "has not begun"),
        ([Open(rules="sprtec")], Jump(by="home"), "other rule book"),
        (STARTED * 750, Go(t=20), "at most 1,500"),
    ],
)
def test_a_refused_call_says_why(log, call, why):
    assert why in refusal(log, call)


LOG = """{"t": 0, "call": "open", "rules": "nethl", "playoff": false}
{"t": 5, "call": "go"}
{"t": 20, "call": "goal", "end": "west"}
{"t": 41.5, "call": "goal", "end": "east", "id": "g1"}
{"t": 44, "call": "undo", "of": "g1"}
{"t": 50, "call": "undo", "of": "g9"}
{"t": 60, "call": "tick"}
"""


def test_the_command_prints_the_state_at_the_last_call(tmp_path):
    (tmp_path / "calls.jsonl").write_text(LOG)
    state = json.loads(run("game", tmp_path / "calls.jsonl", "--json").stdout)
    expected = {"score": [0, 1], "period": 1, "clock_s": 125, "running": True, "result": None}
    assert state.items() >= (expected | {"penalty_shot": None}).items()
    assert [each["call"]["of"] for each in state["refused"]] == ["g9"]
    assert run("game", tmp_path / "calls.jsonl").stdout.startswith("Home 0–1 Away, 2:05.")


def test_a_log_as_people_type_it():
    typed = LOG.replace('"goal"', '"Goal"').replace("east", "EAST").replace("20", '"20"')
    assert parse_log("f", typed.replace("\n", " \n\n")) == parse_log("f", LOG)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"go"', '"goo"', 'line 2: "goo" is not a call. Did you mean "go"?'),
        ('"west"', '"north"', 'line 3: "north" is not a valid "end". Use one of: west, east.'),
        ('"end": "west"', '"net": "west"', 'unknown field "net"'),
        ('"t": 20, ', "", 'line 3: this call needs "t"'),
        ("41.5", "-1", "line 4"),
        ('"tick"}', '"tick"', "line 7: this is not one JSON object"),
    ],
)
def test_a_wrong_log_names_the_line_and_the_cause(old, new, message):
    with pytest.raises(UserError) as error:
        parse_log("calls.jsonl", LOG.replace(old, new))
    assert message in str(error.value)
