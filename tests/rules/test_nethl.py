"""NETHL rod hockey, as play. The results are model-labelled: worked out from the rules."""

import random
from typing import get_args

import msgspec
import pytest

from rinkside_core.books.nethl import BOOK, NethlCall, NethlGame
from rinkside_core.books.nethl.face_off import (
    CENTRE,
    LAST_PLAY,
    OFF_CENTRE,
    FaceOff,
    after_goal,
    corner,
)
from rinkside_core.calls import Open
from rinkside_core.game import Refused, Spot, Timer
from tests.support.games import MAX_CHOICES
from tests.support.nethl import A, B, nethl_game


def in_period(period, **settings):
    game = nethl_game(**settings).go()
    for _ in range(period - 1):
        game.next_period()
    return game


def shot_due_for_a():
    return nethl_game().go().at("1:00").call("goaler_locked", B).call("goaler_locked", B)


def test_n1_players_change_ends_each_period():  # NETHL 4.a, 5.a, 5.d
    game = nethl_game().go().at("2:10").senses("east")
    game.next_period().at("2:30").senses("east")
    game.next_period().at("1:00").senses("east").horn()
    assert (game.score, game.result, game.winner) == ((2, 1), "regular", A)
    assert game.written == "A | B | A"
    assert game.state.points() == (2, 0)
    assert game.period_starts == [200, 400]


def test_n2_the_clock_runs_through_a_goal():  # NETHL 6.a, 8.b, 8.m
    game = nethl_game().go().at("2:00").senses("east").wait(0.2).in_and_out()
    assert (game.score, game.ruling) == ((0, 0), "No goal: in and out. Play on.")

    game.at("1:40").senses("east").at("1:37")
    assert [(goal.by, goal.clock_s) for goal in game.goals] == [(A, 100)]
    assert game.ruling == 'Goal for A. Face-off at centre. B says "Ready" first.'
    assert game.running


def test_n3_three_banks():  # NETHL 9.a–c
    game = nethl_game().go().at("2:30").senses("east").bank(zone="neutral")
    assert game.face_off == FaceOff("neutral", shot_side=True)

    game.go().at("2:00").senses("east").bank(kind="icing")
    assert game.face_off == corner(A, shot_side=True)
    assert game.ruling.endswith("A's corner, on the shot's side. A says \"Ready\" first.")

    game.go().at("1:30").senses("east").bank(kind="own_net")
    assert game.face_off == corner(B, shot_side=True)
    assert (game.score, game.written, game.refusals) == ((0, 0), "", [])


def test_n4_a_touch_counts_but_a_doubted_one_and_a_pico_do_not():  # NETHL 6.c, 9.d, 11
    game = nethl_game().go().at("2:20").senses("east")
    game.at("1:50").senses("east").bank(doubted=True)
    assert game.face_off == corner(B, shot_side=True)

    game.go().at("1:10").senses("east").pico()
    assert [goal.clock_s for goal in game.goals] == [140]
    assert (game.score, game.face_off) == ((1, 0), corner(A, shot_side=True))


def test_n5_the_second_overrun_stops_the_clock():  # NETHL 7.1, 7.3
    game = nethl_game().go().at("1:55.5").overrun(B)
    assert (game.say, game.running, game.face_off) == ("move the puck", True, None)

    game.next_period().next_period().at("0:40").overrun(B).wait(10)
    assert (game.clock_s, game.running, game.face_off) == (40, False, corner(B))
    assert (game.overruns, game.say, game.penalty_shot) == ((0, 2), None, None)


def test_n6_two_jumps_in_a_row_give_a_penalty_shot():  # NETHL 8.o
    game = nethl_game().go().at("2:00").jump(A).wait(2).go()
    game.at("1:20").jump(A).wait(2).jump(B).wait(2).jump(A).wait(2).go()
    game.at("0:50").jump(A)
    assert game.penalty_shot is None

    game.at("0:45").jump(A).wait(10)
    assert (game.penalty_shot, game.clock_s, game.running) == (B, 45, False)

    game.penalty_result(scored=False)
    assert (game.score, game.written, game.jumps, game.face_off) == ((0, 0), "PB", (0, 0), CENTRE)


def test_n7_each_infraction_has_its_own_counter():  # NETHL 12.b, 12.d
    game = nethl_game().go().at("2:00").call("goaler_reversed", B)
    game.at("1:00").call("goaler_locked", B)
    game.next_period().at("2:00").call("goaler_reversed", B).next_period()
    assert game.written == "|  |"

    for time, call in ("2:00", "reversed"), ("1:00", "locked"), ("0:30", "reversed"):
        assert game.at(time).call(f"goaler_{call}", B).penalty_shot == A
        game.penalty_result(scored=False).go()
    assert (game.goaler_reversed, game.goaler_locked) == ((0, 4), (0, 2))
    assert game.written == "|  | PA PA PA"


def test_n8_a_blade_in_the_crease():  # NETHL 12.c, 12.e
    game = nethl_game().go().at("2:00").senses("east").wait(3).blade_in_crease(B)
    assert (game.score, game.penalty_shot) == ((1, 0), None)

    game.at("1:00").blade_in_crease(B).go().wait(3).penalty_result(scored=False)
    assert (game.score, game.written) == ((1, 0), "A PA")
    assert (game.face_off, game.clock_s) == (CENTRE, 60)


def test_n9_one_timeout_each_and_only_in_a_stoppage():  # NETHL 4.c
    game = nethl_game().go().at("2:00").timeout(A)
    assert game.refusals == ["A timeout is taken only in a stoppage (NETHL 4.c)."]

    game.at("1:30").senses("west").timeout(A)
    assert (game.timer, game.next_t) == (Timer("Timeout", 150), 150)
    game.wait(60)
    assert (game.timer, game.next_t, game.running) == (None, None, False)
    assert (game.score, game.clock_s, game.face_off) == ((0, 1), 90, after_goal(B))

    game.go().next_period().next_period().at("0:20").freeze(B).timeout(A)
    assert game.refusals[1:] == ["A has already had this game's timeout (NETHL 4.c)."]
    assert game.timeouts_left == (0, 1)


def test_n10a_mercy_is_tested_only_when_period_two_ends():  # NETHL 5.e
    game = nethl_game().go().scores(A, 7).next_period().at("0:06").scores(B).next_period()
    game.scores(A, 2)
    assert (game.score, game.period, game.result) == ((9, 1), 3, None)


@pytest.mark.parametrize("playoff", [False, True])
def test_n10bc_a_pico_takes_back_a_mercy(playoff):  # NETHL 5.e, 11.c
    game = in_period(2, playoff=playoff).scores(B).scores(A, 8).horn().go()
    assert (game.score, game.result, game.winner) == ((8, 1), "mercy", A)
    assert game.refusals == ["The game is over (NETHL 5.e)."]

    game.wait(5).pico()
    assert (game.score, game.result, game.winner, game.face_off) == ((7, 1), None, None, CENTRE)
    assert (game.go().period, game.clock_s) == (3, 180)


@pytest.mark.parametrize(
    ("crosses_s", "score", "result"),
    [(3.8, (7, 1), None), (4.0, (7, 1), None), (4.2, (7, 0), "mercy")],
)
def test_n11_a_shot_after_the_horn_comes_before_mercy(crosses_s, score, result):  # NETHL 12.e
    game = in_period(2).scores(A, 7).call("goaler_locked", A).horn()
    game.wait(2).call("goaler_locked", A)
    assert (game.result, game.penalty_shot) == (None, B)

    game.wait(10.1).go().wait(crosses_s).senses("east")
    if game.penalty_shot:
        game.penalty_result(scored=False)
    assert (game.score, game.result, game.period) == (score, result, 2)
    assert {goal.period for goal in game.goals} == {2}


def test_n12_only_a_playoff_game_has_overtime():  # NETHL 4.b, 5.a
    game = in_period(3).scores(A, 2).scores(B, 2).horn()
    assert (game.result, game.winner, game.state.points()) == ("regular", None, (1, 1))

    game = in_period(3, playoff=True).scores(A, 2).scores(B, 2).next_period()
    assert (BOOK.phase(game.state), game.west) == ("Overtime 1", B)
    game.next_period().at("2:12").senses("east").wait(30)
    assert (game.score, game.result, game.period, game.clock_s) == ((3, 2), "overtime", 5, 132)
    assert game.state.points() == (0, 0)


def test_n13_games_that_end_early():  # NETHL 5.f, 5.g, conduct
    game = nethl_game().forfeit(B)
    assert (game.score, game.result, game.winner, game.walkover) == ((2, 1), "forfeit", A, True)

    game = in_period(2).scores(A).scores(B, 4).at("1:12").abandon().wait(500)
    assert (game.score, game.result, game.clock_s) == ((1, 4), "incomplete", 72)
    assert game.state.points() == (0, 2)

    game = in_period(2).scores(A).scores(B, 4).at("1:12").forfeit(B)
    assert (game.score, game.state.points(), game.walkover) == ((1, 4), (2, 0), False)


def test_n14_freezes():  # NETHL 10, 7.3
    game = nethl_game().go().overrun(B).at("2:00").freeze(B, puck="goal_line")
    assert (game.face_off, game.overruns, game.running) == (corner(B), (0, 1), True)

    game.go().at("1:00").freeze(B, puck="crease")
    assert game.ruling == "No freeze: off the goal line. Play on."

    game.at("0:55").overrun(B).wait(5)
    assert (game.clock_s, game.face_off) == (55, corner(B))


@pytest.mark.parametrize(
    ("puck", "face_off"), [("out_of_reach", corner(A)), ("slot", None), ("steered", None)]
)
def test_where_the_puck_lies_decides_a_freeze(puck, face_off):  # NETHL 10.a, 10.c, 10.e
    assert nethl_game().go().freeze(A, puck=puck).face_off == face_off


def test_a_break_keeps_its_period_and_its_ends():  # NETHL 4.a
    game = nethl_game(period_s=60).wait(5).go()
    assert game.next_t == 65
    game.horn().senses("east").wait(500)
    assert (game.period, game.clock_s, game.next_t, game.score) == (1, 0, None, (0, 0))
    assert game.ruling == "Period 1 is over. Change ends. Period 2 opens at centre."
    assert game.goal(end="east").go().written == "A |"


def test_a_late_goal_uses_the_ends_of_its_own_period():  # NETHL 4.a
    assert in_period(2).wait(9).goal(end="east", period=1).written == "A |"


def test_a_goal_after_the_last_horn_can_send_a_playoff_game_to_overtime():  # NETHL 4.b
    game = in_period(3, playoff=True).scores(A).horn()
    assert game.result == "regular"
    assert (game.scores(B).result, game.go().period) == (None, 4)


def test_only_taking_back_an_overtime_winner_reopens_the_game():  # NETHL 4.b, 6
    game = in_period(4, playoff=True).scores(A).scores(B)
    assert game.refusals == ["The overtime goal ended the game (NETHL 4.b)."]
    game.bank()
    assert (game.score, game.result, game.running, game.clock_s) == ((0, 0), None, False, 179)


def test_nothing_but_undo_follows_a_forfeit():  # NETHL 5.f
    game = nethl_game().forfeit(A).go().scores(A).forfeit(B)
    assert (game.score, len(game.refused)) == ((1, 2), 3)


def test_a_tied_playoff_game_left_unfinished_is_resumed_or_forfeited():  # NETHL 5.g
    game = nethl_game(playoff=True).go().at("1:00").abandon().wait(900).go()
    assert (game.result, game.clock_s, game.running) == (None, 60, True)
    assert game.abandon().forfeit(A).winner == B
    assert nethl_game().go().abandon().go().result == "incomplete"


def test_a_pause_stops_the_clock_and_allows_a_timeout():  # NETHL 4.a, 4.c
    game = nethl_game().go().at("2:00").pause().pause().timeout(B).wait(30)
    assert game.refusals == ["The clock is already stopped (NETHL 4.a)."]
    assert game.face_off == LAST_PLAY
    assert (game.go().wait(1).clock_s, game.timer) == (119, None)


def test_a_face_off_after_a_goal_needs_no_go():  # NETHL 6.a
    game = nethl_game().go().at("2:00").senses("east")
    assert game.next_t == 75
    assert (game.wait(15).ruling, game.spots, game.next_t) == ("Play on.", (), 180)
    assert (game.senses("east").wait(20).timeout(B).score, game.refusals) == ((2, 0), [])


def test_in_a_stoppage_only_the_referee_gives_a_goal():  # NETHL 6.a
    game = nethl_game().go().puck_out(A).goal(end="east", sensed=True).overrun(A, sensed=True)
    assert BOOK.sensed(game.state, "east") is None
    assert (game.score, len(game.refused)) == ((0, 0), 2)
    assert game.goal(end="east").score == (1, 0)


def test_time_goes_back_but_never_above_a_full_period():  # NETHL 7.3
    game = nethl_game().go().at("2:58").put_back(seconds=4).put_back(seconds=4)
    assert (game.clock_s, game.next_t, len(game.refused)) == (180, 182, 1)


def test_time_put_back_after_the_horn_reopens_the_period():  # NETHL 7.3
    game = in_period(3).overrun(A).horn().overrun(A).put_back(seconds=4)
    assert (game.result, game.clock_s, game.face_off) == (None, 4, corner(A))
    assert game.go().wait(4).result == "regular"


@pytest.mark.parametrize(("after_go_s", "shooter"), [(0, B), (1, B), (2, None)])
def test_a_go_that_was_jumped_clears_no_count(after_go_s, shooter):  # NETHL 8.o
    assert nethl_game().jump(A).wait(3).go().wait(after_go_s).jump(A).penalty_shot == shooter


def test_a_jump_repeats_the_same_face_off():  # NETHL 8.o
    game = nethl_game().go().freeze(A).wait(5).go().wait(1).jump(B)
    assert (game.face_off, game.running) == (corner(A), True)


def test_both_jumping_changes_no_count():  # NETHL 8.o
    game = nethl_game().jump(A).go().wait(1).both_jumped()
    assert (game.jumps, game.wait(3).jump(A).penalty_shot) == ((1, 0), B)


def test_the_horn_or_a_goal_clears_the_jump_count():  # NETHL 8.o
    assert nethl_game().go().jump(A).scores(B).jump(A).penalty_shot is None
    assert nethl_game().go().jump(A).next_period().jump(A).penalty_shot is None
    assert nethl_game().go().jump(A).horn().jump(A).penalty_shot is None
    assert nethl_game().go().jump(A).horn().jump(A, period=1).penalty_shot == B


def test_a_clumsy_start_is_no_jump():  # NETHL 8.c
    game = nethl_game().jump(A).go().clumsy_start()
    assert (game.face_off, game.jumps) == (CENTRE, (0, 0))
    assert game.go().clumsy_start(play_on=True).face_off is None


@pytest.mark.parametrize(
    ("how", "face_off"),
    [
        ({"zone": "attacking"}, corner(B)),
        ({"zone": "neutral"}, FaceOff("neutral")),
        ({"zone": "defending"}, corner(A)),
        ({"zone": "defending", "off_net": True}, corner(B)),
    ],
)
def test_a_puck_out_of_play_is_faced_off_where_it_left(how, face_off):  # NETHL 8.g–k
    game = nethl_game().go().puck_out(A, **how)
    assert (game.face_off, game.running) == (face_off, True)


def test_a_corner_follows_its_defender_round_the_rink():  # NETHL 8
    game = nethl_game().go().freeze(A, side="left")
    assert game.spots == (Spot(-0.7, 0.5),)
    assert game.next_period().freeze(A, side="left").spots == (Spot(0.7, -0.5),)
    assert len(game.freeze(A).spots) == 2


@pytest.mark.parametrize("reason", ["breakdown", "injury"])
def test_a_breakdown_or_injury_stops_the_clock(reason):  # NETHL 8.l, 8.n
    game = nethl_game().go().stop_play(reason=reason)
    assert (game.running, game.face_off, len(game.spots)) == (False, OFF_CENTRE, 8)


def test_a_bank_takes_back_the_goal_that_it_names_once():  # NETHL 9
    game = nethl_game().go().goal(end="east", id="g1").scores(B).bank(of="g1").bank(of="g1")
    assert (game.score, game.written, len(game.refused)) == ((0, 1), "B", 1)
    assert game.next_period().pico().score == (0, 1)


def test_a_bank_that_was_never_entered_takes_back_nothing():  # NETHL 9.b
    game = nethl_game().go().scores(A).wait(30).wave_off(A, kind="icing")
    assert (game.score, game.face_off) == ((1, 0), corner(A, shot_side=True))


def test_a_word_of_warning_changes_no_counter():  # NETHL 12.a, 12.c
    game = nethl_game().go().word_of_warning(A).blade_in_crease(A, blocked=False)
    assert (BOOK.menus(game.state).notes[A], game.running, game.written) == ("", True, "")


def test_a_rebound_goal_entered_after_the_block_cancels_the_shot():  # NETHL 12.c
    game = nethl_game().go().blade_in_crease(B)
    game.tap(BOOK.menus(game.state).prompt[2].call)
    assert (game.penalty_shot, game.written) == (None, "A")


def test_a_shots_go_starts_its_own_timer_and_not_the_clock():  # NETHL 12.e
    game = shot_due_for_a().senses("east").go().wait(1).senses("west").timeout(B)
    assert (game.timer, game.running, game.score) == (Timer("Penalty shot", 124), False, (0, 0))

    game.wait(3.1).penalty_result(scored=True, sensed=True)
    assert (game.timer, game.penalty_shot, len(game.refused)) == (None, A, 2)

    game.goal(end="east").wait(9)
    assert (game.written, game.clock_s, game.face_off) == ("PA A", 60, after_goal(A))
    assert game.penalty_result(scored=True).refusals[-1] == "No penalty shot is due (NETHL 12.e)."


def test_a_pico_on_a_penalty_shot_restarts_at_centre():  # NETHL 12.e, 11
    game = shot_due_for_a().penalty_result(scored=True).pico()
    assert (game.score, game.written, game.face_off) == ((0, 0), "PA", CENTRE)
    game = shot_due_for_a().go().wave_off(A, kind="pico")
    assert (game.penalty_shot, game.face_off) == (None, CENTRE)


def test_shots_are_taken_in_the_order_awarded():  # NETHL 12.e
    game = shot_due_for_a().blade_in_crease(A)
    assert (game.penalty_shot, game.penalty_result(scored=False).penalty_shot) == (A, B)


def buttons(choices, taps):
    assert len(choices) <= MAX_CHOICES
    for choice in filter(None, choices):
        assert len(choice.label) <= 26
        assert bool(choice.call) != bool(choice.choices)
        yield from [(choice.call, taps)] if choice.call else buttons(choice.choices, taps + 1)


def all_buttons(state):
    menus = BOOK.menus(state)
    first = [menus.go, menus.pause, *menus.goal.values(), *menus.prompt]
    second = [*menus.against.values(), menus.no_goal, menus.more]
    return [*buttons(first, 1), *(each for menu in second for each in buttons(menu, 2))]


def test_every_call_is_within_three_taps():
    found = all_buttons(nethl_game().go().state) + all_buttons(shot_due_for_a().state)
    assert {type(call) for call, _ in found} == set(get_args(NethlCall))
    assert max(taps for _, taps in found) == 3
    menus = BOOK.menus(nethl_game().state)
    assert len(menus.more) <= 8
    assert all(choice.call for choice in menus.no_goal)


def test_the_goal_button_follows_its_player_to_the_other_end():  # NETHL 4.a
    game = in_period(2)
    assert game.tap(BOOK.menus(game.state).goal[A].call).score == (1, 0)


@pytest.mark.parametrize("seed", range(20))
def test_any_taps_leave_a_short_ruling_and_a_state_that_can_be_sent(seed):
    dice, game = random.Random(seed), BOOK.open(Open(home="A", away="B", playoff=seed % 2 == 1))
    for _ in range(200):
        t = game.t + dice.choice([0, 1, 5, 40])
        BOOK.run_clock(game, t)
        game.t = t
        calls = [call for call, _ in all_buttons(game)]
        call = dice.choice(calls[:5] if dice.random() < 0.4 else calls)
        if call.__struct_config__.tag in ("forfeit", "abandon"):
            continue
        before = msgspec.json.encode(game)
        try:
            BOOK.apply(game, call)
        except Refused:
            assert msgspec.json.encode(game) == before
        assert len(game.ruling) <= 115, game.ruling
        assert game.next_t is None or game.next_t > game.t
        assert sum(game.score) == sum(mark.kind != "P" for row in game.sheet for mark in row)
        assert msgspec.json.decode(msgspec.json.encode(game), type=NethlGame) == game
