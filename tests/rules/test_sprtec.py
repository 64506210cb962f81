"""The Šprtec rule book, played out. The expected results are model-labelled, from the rules."""

from typing import get_args

import msgspec
import pytest

from rinkside_core.books.shelf import Call
from rinkside_core.books.sprtec import BOOK, SprtecCall, SprtecGame
from rinkside_core.books.sprtec.calls import (
    Activity,
    Interference,
    KeeperOffence,
    KeeperReset,
    KeeperSwap,
    Lot,
    Move,
    PenaltyShot,
    Protest,
    Pull,
    Reduce,
    Restart,
    ShotFailure,
    ShotMove,
    TakeShot,
    TechnicalGoal,
    Violation,
)
from rinkside_core.calls import Abandon, Forfeit, Go, GoalCall, Pause, PenaltyResult, Undo
from rinkside_core.fold import fold
from rinkside_core.game import Timer
from tests.support.games import MAX_CHOICES
from tests.support.sprtec import A, B, Match, started

SCORED, FAILED = PenaltyResult(scored=True), PenaltyResult(scored=False)


def test_s1_one_go_runs_three_thirds_with_alternating_starters():  # Šprtec 3, 5.2
    match = started().at("0:05").goal(B)
    assert (match.clock_s, match.next_t, match.turn) == (5, 360, (A, 1, "restart"))

    match.wait(5)
    assert (match.period, match.clock_s, match.running) == (1, 0, False)
    assert match.timer == Timer("Break", 390)
    assert match.ruling == "End of third 1. Change ends. B starts third 2 with 1 move."

    match.wait(30)
    assert (match.period, match.clock_s, match.west, match.turn) == (2, 360, B, (B, 1, "restart"))
    match.wait(390)
    assert (match.period, match.west, match.turn) == (3, A, (A, 1, "restart"))
    match.wait(999)
    assert (match.result, match.winner, match.elapsed_s) == ("regular", B, 19 * 60)
    assert (match.period_starts, match.next_t, match.spots) == ([390, 780], None, ())


def test_s2_a_goal_from_the_start_is_void_but_an_own_goal_counts():  # Šprtec 5.6, 14.1
    match = started().goal(A, from_start=True)
    assert (match.score, match.turn) == ((0, 0), (A, 1, "restart"))
    match.at("5:50").goal(B, from_start=True)
    assert (match.score, match.turn) == ((0, 1), (A, 1, "restart"))


def test_a_repeated_start_keeps_its_advantage():  # Šprtec 5.6, 9.2.d
    match = started().goal(A, by_keeper=True).goal(B, from_start=True)
    assert (match.score, match.turn) == ((0, 0), (B, 2, "restart"))


def test_s4_violations_add_up_to_one_stone_and_three_moves():  # Šprtec 9.1
    match = started().at("5:00").call(Violation(by=A, offences=2))
    assert (match.turn, match.out) == ((B, 3, "play on"), (0, 0))
    match.at("4:00").foul(A, offences=2)
    assert (match.turn, match.out) == ((B, 3, "play on"), (1, 0))
    match.at("3:00").call(Violation(by=A, fouls=2))
    assert (match.turn, match.out) == ((B, 3, "play on"), (2, 0))


def test_s5_a_violation_turns_the_advantage_over():  # Šprtec 9.2.a
    match = started().at("5:00").foul(A).at("4:55").offence(B)
    assert (match.turn, match.out) == ((A, 2, "play on"), (1, 0))
    assert match.ruling == "Offence by B. A has 2 moves, as the pieces lie."


def test_s6_a_goal_cancels_a_postponed_punishment_or_returns_a_stone():  # Šprtec 10.2, 10.3
    match = started()
    for left in ("5:30", "5:00", "4:30", "4:00"):
        assert match.at(left).foul(A).turn == (B, 2, "play on")
    match.at("3:40").foul(B)
    assert (match.out, match.postponed) == ((2, 1), (2, 0))
    assert BOOK.menus(match.game).notes == {A: "2 out, 2 postponed", B: "1 out"}

    match.at("3:00").goal(B)
    assert (match.out, match.postponed, match.to_move) == ((2, 0), (1, 0), A)
    match.at("2:00").goal(A)
    assert (match.out, match.postponed, match.to_move) == ((2, 0), (0, 0), B)
    match.at("1:00").goal(B)
    assert (match.score, match.out, match.to_move) == ((1, 2), (1, 0), A)


def test_s7_an_invalid_goal_returns_nobody():  # Šprtec 5.3, 10.3
    match = started().foul(B).at("3:00").foul(A, offences=1, goal_end="east")
    assert (match.score, match.out, match.turn) == ((0, 0), (1, 1), (B, 3, "restart"))


def test_s8_a_break_clears_all_but_the_pull_warning():  # Šprtec 9.2.d, 10.4, 7.3
    match = started().at("4:00").call(Pull(by=A))
    assert match.turn == (B, 1, "play on")
    match.at("0:02").foul(A).foul(A).foul(A)
    assert (match.out, match.postponed, match.moves) == ((2, 0), (1, 0), 2)
    match.wait(2)
    assert (match.out, match.postponed, match.turn) == ((0, 0), (0, 0), (B, 1, "restart"))
    match.at("5:00", third=2).call(Pull(by=A))
    assert match.turn == (B, 2, "play on")
    assert match.call(Pull(by=B)).turn == (A, 1, "play on")


def test_a_warned_pull_that_scores_is_no_goal():  # Šprtec 7.3, 5.3
    match = started().call(Pull(by=A, goal_end="east"))
    assert (match.score, match.turn) == ((0, 0), (B, 2, "restart"))


def test_only_a_second_pull_adds_to_a_foul():  # Šprtec 7.3, 9.1
    match = started()
    assert match.foul(A, pull=True).moves == 2
    assert match.foul(A, pull=True).moves == 3


def test_s9_interference_is_a_technical_goal():  # Šprtec 7.2, 9.2.c, 10.3
    match = started().at("3:00").foul(A).at("2:55").call(Interference(by=A))
    assert (match.score, match.out, match.turn) == ((0, 1), (0, 0), (A, 1, "restart"))


def holding_a_shot():
    match = started().at("3:00").offence(B).at("2:55").call(PenaltyShot(to=A))
    assert (match.penalty_shot, match.held_shot, match.turn) == (None, A, (A, 1, "play on"))
    return match


@pytest.mark.parametrize(
    ("second_move", "score", "out", "shot", "turn"),
    [
        (GoalCall(end="east"), (1, 0), (0, 0), None, (B, 1, "restart")),
        (GoalCall(end="west"), (0, 1), (0, 0), None, (A, 1, "restart")),
        (Violation(by=A, fouls=1), (0, 0), (1, 0), None, (B, 2, "play on")),
        (Move(), (0, 0), (0, 0), A, (A, 3, "restart")),
        (TakeShot(), (0, 0), (0, 0), A, (A, 3, "restart")),
        (PenaltyShot(to=A), (0, 0), (0, 0), A, (A, 3, "restart")),
        (SCORED, (1, 0), (0, 0), None, (B, 1, "restart")),
    ],
)
def test_s10_how_a_held_shot_ends(second_move, score, out, shot, turn):  # Šprtec 9.3
    match = holding_a_shot().call(second_move)
    assert (match.score, match.out, match.penalty_shot, match.turn) == (score, out, shot, turn)
    assert match.held_shot is None


def test_a_held_shot_comes_before_the_opponent_and_survives_the_signal():  # Šprtec 9.3
    match = holding_a_shot()
    assert "9.3" in match.refuses(Move(by=B))
    assert match.at("0:00").penalty_shot == A


def test_s11_moves_that_earn_no_shot_are_ordinary_moves():  # Šprtec 6.1, 15.1, 15.2
    match = started().at("4:00").offence(B).call(Move())
    assert match.turn == (A, 1, "play on")
    for left in ("4:00", "3:00", "2:00"):
        match.at(left).call(Move(by=A))
        assert (match.penalty_shot, match.turn) == (None, (B, 1, "play on"))


def test_an_own_goal_that_earns_a_shot_counts_only_in_an_advantage():  # Šprtec 15.1, 9.3
    match = started().call(PenaltyShot(to=A, own_goal=True))
    assert (match.score, match.penalty_shot) == ((0, 0), A)
    match.call(FAILED).offence(B).call(PenaltyShot(to=A, own_goal=True))
    assert (match.score, match.penalty_shot) == ((0, 1), None)


@pytest.mark.parametrize(
    "moves",
    [
        [ShotMove(outcome="goal")],
        [GoalCall(end="east", from_start=True)],
        [ShotMove(), ShotMove(outcome="keeper")],
        [ShotMove(), Violation(by=A, fouls=1)],
        [ShotMove(), ShotMove(), GoalCall(end="west")],
        [Move(), Move(), Move()],
        [FAILED],
        *([ShotMove(outcome=why)] for why in get_args(ShotFailure)),
    ],
)
def test_s12_a_failed_shot_costs_nothing_more(moves):  # Šprtec 15.6, 15.7, 5.4
    match = started().at("5:00").call(PenaltyShot(to=A), *moves)
    assert (match.score, match.out, match.turn) == ((0, 0), (0, 0), (B, 1, "restart"))
    assert match.penalty_shot is None


def test_a_penalty_goal_returns_stones_while_the_clock_runs():  # Šprtec 10.3, 15.4, 5.4
    match = started().foul(A).call(PenaltyShot(to=A))
    assert "15.4" in match.refuses(Violation(by=B, fouls=1))
    match.wait(20).goal(A)
    assert (match.score, match.out, match.clock_s) == ((1, 0), (0, 0), 340)
    assert match.turn == (B, 1, "restart")
    assert "15.1" in match.refuses(SCORED)


def test_interfering_with_a_shot_is_a_technical_goal():  # Šprtec 7.2
    match = started().call(PenaltyShot(to=A), Interference(by=B))
    assert (match.score, match.penalty_shot) == ((1, 0), None)
    assert (match.call(Reduce()).score, match.penalty_shot) == ((0, 0), A)


def test_s13_a_shot_is_played_out_after_the_last_signal():  # Šprtec 15.3, 15.4
    match = started().goal(A).goal(A).goal(B).goal(B).goal(B).at("0:01", third=3).wait(2)
    assert (match.result, match.winner) == ("regular", B)
    match.call(PenaltyShot(to=A))
    assert (match.result, match.winner) == (None, None)
    match.wait(20).call(ShotMove(), ShotMove(), ShotMove(outcome="goal"))
    assert (match.score, match.result, match.winner) == ((3, 3), "regular", None)
    assert match.goals[-1].period == 3


@pytest.mark.parametrize("goal", [SCORED, GoalCall(end="east")])
def test_a_shot_that_runs_into_the_next_third_counts_in_its_own(goal):  # Šprtec 15.4, 5.2
    match = started(starter=B).at("0:01").call(PenaltyShot(to=A)).at("5:50", third=2).call(goal)
    assert (match.score, match.goals[0].period, match.period) == ((1, 0), 1, 2)
    assert match.turn == (A, 1, "restart")


def counting_on_b():
    match = started().at("4:00").call(Move(by=A), Activity(on=B))
    return match.call(Move(by=B), Move(by=A), Move(by=B))


def test_s14_four_moves_without_clearing_are_a_foul():  # Šprtec 11.1, 11.2, 11.5
    match = counting_on_b().call(Move(by=A), Move(by=B), Activity(on=B, step="entered"), Move())
    assert (match.out, match.turn, match.activity) == ((0, 1), (A, 2, "play on"), None)
    assert (match.call(Reduce(to="move")).out, match.turn) == ((0, 0), (A, 1, "play on"))


@pytest.mark.parametrize(
    "moves",
    [
        [Move(), Move(), Activity(on=B, step="moved_puck"), Move()],
        [Activity(on=B, step="entered"), Move(), Move(), Move()],
        [Move(), Move(), Activity(on=B, step="entered"), Activity(on=B, step="cleared")],
        [Activity(on=B, step="lapsed"), Move(), Move(), Move(), Move()],
        [Violation(by=A, offences=1), Move(), Move()],
        [Restart(starter=B), Move(), Move(), Move()],
    ],
)
def test_s14_what_ends_the_duty_to_clear(moves):  # Šprtec 11.3–11.7
    match = counting_on_b().call(*moves)
    assert (match.out, match.turn, match.activity) == ((0, 0), (A, 1, "play on"), None)


def test_a_failure_to_clear_needs_no_entered_count():  # Šprtec 11.2
    match = started()
    assert "11.1" in match.refuses(Activity(on=B, step="cleared"))
    assert (match.call(Activity(on=B, step="failed")).out, match.moves) == ((0, 1), 2)


def test_s15_the_keeper():  # Šprtec 12.1, 12.4, 12.8, 8.1
    match = started().at("5:00").call(KeeperReset(by=A))
    assert match.turn == (B, 1, "play on")
    match.at("4:00").goal(A, by_keeper=True)
    assert (match.score, match.turn) == ((0, 0), (B, 2, "restart"))
    match.at("3:00").foul(A, keeper=True)
    assert (match.out, match.turn) == ((1, 0), (B, 2, "play on"))
    assert "picks a field stone" in match.ruling
    match.at("2:00").call(KeeperReset(by=A, kind="puck_in_crease", id="reset"))
    assert match.penalty_shot == B
    match.call(Undo(of="reset"), KeeperReset(by=A, kind="stopped_goal"))
    assert (match.score, match.out, match.turn) == ((0, 1), (0, 0), (A, 1, "restart"))


def test_a_free_reset_is_no_move_and_a_far_keeper_offends():  # Šprtec 12.2, 12.7
    match = started().call(Move(), KeeperReset(by=B, kind="free"))
    assert match.turn == (B, 1, "play on")
    assert match.call(KeeperOffence(by=B)).turn == (A, 2, "play on")


def test_s16_a_power_play():  # Šprtec 13, 14.1
    match = started().goal(A).goal(B).goal(B).at("1:00", third=3).call(Move(), KeeperSwap(by=A))
    assert (match.power_play, match.turn) == ((A,), (B, 1, "play on"))
    assert "13.1" in match.refuses(KeeperReset(by=A))
    match.at("0:40", third=3).goal(A).call(KeeperSwap(by=A, back=True))
    assert (match.score, match.power_play, match.turn) == ((2, 2), (), (B, 1, "restart"))


def test_when_the_keeper_may_come_back():  # Šprtec 13.3
    back = KeeperSwap(by=A, back=True)
    match = started().call(Move(), KeeperSwap(by=A))
    assert "after a move" in match.refuses(back)
    assert "advantage" in match.offence(A).call(Move()).refuses(back)
    assert "already" in match.call(Move(), back).refuses(back)
    started().offence(B).call(KeeperSwap(by=A), back)


def test_a_power_play_outlasts_a_shot_and_a_break():  # Šprtec 13.4, 15.5
    match = started().call(KeeperSwap(by=A), PenaltyShot(to=B))
    assert "keeper back in" in match.ruling
    assert match.call(FAILED).at("5:00", third=2).power_play == (A,)


def test_s17_an_own_goal_with_a_foul_counts():  # Šprtec 14.1, 10.3
    match = started().at("4:00", third=2).foul(A).foul(B)
    match.at("3:00", third=2).foul(A, goal_end=match.net_of(A))
    assert (match.score, match.out, match.turn) == ((0, 1), (1, 0), (A, 1, "restart"))


def test_s18_reduced_overruled_and_protested():  # Šprtec 16.3, 16.4, 1.8
    match = Match().call(Protest(by=A), Go()).foul(B).call(Move(), Move())
    before = match.turn
    match.at("2:00").call(TechnicalGoal(to=A))
    assert (match.score, match.out) == ((1, 0), (0, 0))
    match.call(Reduce(to="offence"))
    assert (match.score, match.out, match.turn) == ((0, 0), (0, 1), (A, 2, "play on"))
    assert match.call(Reduce()).turn == before

    match.goal(A).goal(B).goal(B).goal(B).goal(B).wait(2000)
    assert "1.8" in match.refuses(Protest(by=B))
    match.call(Protest(by=A, upheld=True))
    assert (match.score, match.played_score) == ((5, 0), (1, 4))
    assert (match.result, match.winner) == ("forfeit", A)


def test_reducing_an_earlier_punishment_reworks_what_followed():  # Šprtec 16.4
    match = started().foul(A, id="first").foul(A).wait(9).goal(B).wait(9).offence(B)
    assert match.out == (1, 0)
    match.call(Reduce(of="first", to="offence", id="reduce"))
    assert (match.out, match.score, match.clock_s, match.moves) == ((0, 0), (0, 1), 342, 2)
    assert match.call(Undo(of="reduce")).out == (1, 0)
    assert "16.4" in match.refuses(Reduce(of="nothing"))


def test_a_waived_shot_takes_its_goal_with_it():  # Šprtec 16.4
    match = started().call(PenaltyShot(to=A)).goal(A).call(Reduce(to="move"))
    assert (match.score, match.turn) == ((0, 0), (B, 1, "play on"))


def test_a_technical_goal_becomes_a_shot_only_before_play_goes_on():  # Šprtec 16.4
    lesser = Reduce(to="penalty_shot")
    assert started().call(Interference(by=B), lesser).penalty_shot == A
    assert "15.4" in started().call(Interference(by=B)).goal(A).refuses(lesser)


@pytest.mark.parametrize(
    ("label", "out", "turn"),
    [
        ("From the start", (0, 0), (A, 1, "restart")),
        ("By the keeper", (0, 0), (B, 2, "restart")),
        ("With an offence", (0, 0), (B, 2, "restart")),
        ("With a foul", (1, 0), (B, 2, "restart")),
        ("With foul and offence", (1, 0), (B, 3, "restart")),
        ("With a pull", (0, 0), (B, 2, "restart")),
        ("Not over the line", (0, 0), (B, 1, "play on")),
    ],
)
def test_no_goal_takes_back_the_last_goal(label, out, turn):  # Šprtec 5.3, 5.6, 12.8, 14.2
    match = started().goal(B).wait(5).goal(A).wait(3)
    match.call(next(each.call for each in BOOK.menus(match.game).no_goal if each.label == label))
    assert (match.score, match.out, match.turn) == ((0, 1), out, turn)


def test_an_own_goal_from_the_start_cannot_be_taken_back():  # Šprtec 5.6
    assert "5.6" in started().goal(B).refuses(Reduce(no_goal="from_start"))


def test_late_calls_belong_to_the_third_just_ended():  # Šprtec 14.3, 10.4
    match = started().wait(365).call(GoalCall(end="west")).foul(B)
    assert (match.score, match.out, match.turn) == ((0, 1), (0, 0), (B, 1, "restart"))

    match.at("5:00", third=2).foul(A)
    for_a, _ = BOOK.menus(match.game).more[0].choices
    match.call(for_a.call)
    assert (match.score, match.goals[-1].period) == ((1, 1), 1)
    assert (match.out, match.turn) == ((1, 0), (B, 2, "play on"))


def test_only_a_power_cut_stops_the_clock():  # Šprtec 3.1
    match = started().wait(370)
    assert match.refuses(Pause()) == "No table may stop the round's clock (Šprtec 3.1)."
    assert "3.1" in match.refuses(Go())
    match.call(Pause(power_cut=True)).wait(100)
    assert (match.elapsed_s, match.next_t, match.timer) == (370, None, None)
    assert match.call(Go()).timer == Timer("Break", 490)


def test_a_table_rejoins_the_round_but_never_an_ended_third():  # Šprtec 3.2, 10.4
    match = started().wait(100).foul(A).call(Pause(power_cut=True)).wait(50)
    match.call(Go(elapsed_s=400))
    assert (match.period, match.clock_s, match.out, match.west) == (2, 350, (0, 0), B)
    assert "3.3" in match.call(Pause(power_cut=True)).refuses(Go(elapsed_s=300))
    assert match.call(Go(elapsed_s=5000)).result == "regular"


def test_a_table_that_joins_late_enters_the_goals_it_missed():  # Šprtec 3.2
    match = Match().wait(5)
    assert "not begun" in match.refuses(GoalCall(end="east"))
    match.call(Go(elapsed_s=400)).wait(5).call(GoalCall(end="east", period=1))
    assert (match.score, match.clock_s, match.to_move) == ((1, 0), 345, B)


def test_the_lot_may_be_entered_until_the_first_call():  # Šprtec 5.2
    match = started().wait(3).call(Lot(starter=B))
    assert match.to_move == B
    assert "5.2" in match.call(Move()).refuses(Lot(starter=A))
    assert match.at("6:00", third=2).to_move == A


def test_a_special_restart_cancels_an_advantage():  # Šprtec 5.1, 9.2.d
    assert started().offence(A).call(Restart()).turn == (B, 1, "restart")


def test_a_knockout_draw_goes_to_sudden_death():
    match = started(playoff=True).wait(1200)
    assert (match.result, match.period, match.next_t) == (None, 3, None)
    match.call(Lot(starter=A), Go())
    assert (match.period, match.west, match.turn) == (4, B, (A, 1, "restart"))
    match.wait(400).call(Lot(starter=B), Go())
    assert (match.period, match.to_move) == (5, B)
    match.wait(60).goal(B).wait(60)
    assert (match.result, match.winner, match.clock_s) == ("overtime", B, 300)
    assert match.refuses(GoalCall(end="east")) == "The match is over."
    match.call(Reduce(no_goal="offence"))
    assert (match.result, match.running, match.clock_s) == (None, True, 240)


def test_a_forfeit_is_five_nil_and_an_unfinished_match_keeps_its_score():  # Šprtec 2.2
    match = started().goal(A).call(Forfeit(by=A)).wait(2000)
    assert match.ruling == "A forfeits. B wins 0–5 (played 1–0)."
    match = started().goal(A).call(Abandon()).wait(2000)
    assert (match.score, match.result, match.winner) == ((1, 0), "incomplete", A)


def test_a_log_needs_only_the_plainest_fields():
    lines = b"""{"t": 0, "call": "open", "rules": "sprtec", "starter": "away"}
        {"t": 1, "call": "go"}
        {"t": 2, "call": "violation", "by": "home", "fouls": 1}
        {"t": 3, "call": "violation", "by": "home", "goal_end": "east"}
        {"t": 4, "call": "pull", "by": "home"}
        {"t": 5, "call": "interference", "by": "away"}"""
    game = fold(msgspec.json.Decoder(Call).decode_lines(lines))
    assert (game.score, game.out, game.refused) == ((2, 0), (0, 0), [])
    assert msgspec.json.decode(msgspec.json.encode(game), type=SprtecGame) == game


def calls_within(choices, taps):
    assert len(choices) <= MAX_CHOICES
    for choice in choices:
        assert len(choice.label) <= 26
        assert taps > 0
        yield from [choice.call] if choice.call else calls_within(choice.choices, taps - 1)


def test_every_call_is_within_three_taps():
    game = started().goal(A).at("5:00", third=2).game
    game.home = "A coach with a very long name indeed"
    menus = BOOK.menus(game)
    calls = [*calls_within([BOOK.menus(Match().game).go, menus.go, *menus.goal.values()], 1)]
    for menu in (*menus.against.values(), menus.more):
        calls += calls_within(menu, 2)
    calls += calls_within(menus.no_goal, 1)
    assert {type(call) for call in calls} == set(get_args(SprtecCall)) - {Pause}
    assert len(menus.more) <= 8


@pytest.mark.parametrize("t", [10, 370, 400, 760, 800, 1200])
def test_the_goal_button_scores_for_its_side_at_either_end(t):  # Šprtec 3.2
    match = started().wait(t)
    assert match.call(BOOK.menus(match.game).goal[B].call).score == (0, 1)
