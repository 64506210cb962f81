"""Taps, presses and verdicts that cross each other: a puck counts once, for the right player."""

import pytest
from msgspec.structs import replace

from rinkside_core.books.nethl.calls import BladeInCrease, WaveOff
from rinkside_core.books.sprtec.calls import PenaltyShot, Pull, Violation
from rinkside_core.calls import Go, GoalCall, Jump, Open, PenaltyResult, Undo
from rinkside_core.events import Goal, Review
from rinkside_core.messages import Live
from rinkside_core.units import LONG_AGO, NEVER, SECOND
from rinkside_edge.buttons import Presses
from rinkside_edge.scorekeeper import Scorekeeper

both_books = pytest.mark.parametrize("rules", ["nethl", "sprtec"])


def ns(seconds):
    return round(seconds * SECOND)


class Match:
    """Periods of 100 s. Home attacks the east net in the first."""

    def __init__(self, rules="nethl"):
        self.rules, self.ns, self.presses = rules, 0, Presses()
        self.keeper = Scorekeeper(lambda *_: None, lambda *_: LONG_AGO, lambda: NEVER, rules)
        self.tap(Open(rules=rules, period_s=100))
        self.tap(Go())

    def at(self, seconds):
        self.ns = ns(seconds)
        self.presses.follow(self.live)
        return self

    def tap(self, call, made=None):
        return self.keeper.call(call, self.ns, NEVER, NEVER if made is None else ns(made))

    def goal(self, t):
        self.keeper.sensed(Goal("east", ns(t)))

    def review(self, t):
        self.keeper.sensed(Review("east", ns(t), "masked"))
        return str(ns(t))

    def press(self, button, held=False):
        for call in self.presses.calls(button, held, self.live):
            self.tap(call)
        return self

    @property
    def game(self):
        return self.keeper.game(self.ns)

    @property
    def live(self):
        return Live(
            table="t",
            journal="j",
            source="sensor",
            now_ns=self.ns,
            rules=self.rules,
            game_id=self.keeper.game_id,
            game=self.game,
            last_call=self.keeper.last_call(self.game),
            reviews=self.keeper.reviews(self.ns),
        )


@both_books
def test_a_goal_that_one_phone_accepts_and_another_taps_counts_once(rules):
    match = Match(rules)
    name = match.review(20)
    match.at(30).tap(GoalCall(end="east", review=name))
    assert "already counted" in match.at(30.3).tap(GoalCall(end="east"))
    assert match.at(32).tap(GoalCall(end="east")) is None


@both_books
def test_a_tap_that_the_network_held_up_is_judged_by_when_it_was_made(rules):
    match = Match(rules)
    match.at(20).tap(GoalCall(end="east"))
    assert "already counted" in match.at(22.5).tap(GoalCall(end="east"), made=20.2)
    match.goal(50)
    assert "already counted" in match.at(55).tap(GoalCall(end="east"), made=53)
    assert match.game.score == (2, 0)


def test_a_go_that_the_horn_overtakes_opens_no_period():
    match = Match()
    assert "period ended" in match.at(101).tap(Go(), made=99)
    assert match.at(110).tap(Go(), made=108) is None
    assert match.game.period == 2


@pytest.mark.parametrize(
    "call", [Violation(by="home", fouls=1, goal_end="east"), Pull(by="home", goal_end="east")]
)
def test_an_invalid_goal_that_the_change_of_ends_overtakes_is_no_own_goal(call):  # Šprtec 5.3
    match = Match("sprtec")
    assert match.at(130.5).tap(replace(call, during=1)) is None
    assert (match.game.score, match.game.out, match.game.period) == ((0, 0), (0, 0), 2)


@both_books
def test_one_undo_takes_back_a_goal_that_was_tapped_before_the_beams_had_decided(rules):
    match = Match(rules)
    match.at(20.3).tap(GoalCall(end="east"))
    match.goal(20)
    assert (match.at(22).game.score, match.game.refused) == ((1, 0), [])
    assert match.press("east", held=True).game.score == (0, 0)


def test_the_beams_do_not_overrule_a_shot_that_the_referee_has_called():  # NETHL 12.e
    match = Match()
    match.at(10).tap(BladeInCrease(by="away"))
    match.at(20).tap(Go())
    match.at(22.3).tap(PenaltyResult(scored=False))
    match.goal(22)
    assert match.at(23).game.score == (0, 0)


@both_books
def test_a_review_outlasts_another_puck_in_that_net(rules):
    match = Match(rules)
    name = match.review(20)
    match.goal(40)
    assert match.at(45).tap(GoalCall(end="east", review=name)) is None
    assert match.game.score == (2, 0)


def test_a_goal_that_is_sensed_just_after_a_review_settles_it():
    match = Match()
    match.review(20)
    match.goal(21)
    assert not match.at(22).live.reviews


def test_an_undo_from_two_phones_takes_one_redo():
    match = Match()
    match.at(20).tap(GoalCall(end="east", id="g"))
    match.tap(Undo(of="g"))
    assert "already been undone" in match.tap(Undo(of="g"))
    match.tap(Undo(of=match.keeper.last_undo()))
    assert match.game.score == (1, 0)


def test_a_double_press_for_a_missed_shot_is_no_goal():
    match = Match()
    match.at(10).tap(BladeInCrease(by="away"))
    match.at(20).press("west").at(20.3).press("west")
    assert (match.game.score, match.game.penalty_shot) == ((0, 0), None)


def test_a_press_accepts_only_a_review_of_that_puck():
    match = Match()
    match.goal(20)
    match.review(23)
    assert match.at(50).press("east").game.score == (2, 0)
    match.review(70)
    assert [goal.clock_s for goal in match.at(73).press("east").game.goals] == [80, 50, 30]


@pytest.mark.parametrize(("net", "score"), [("east", (1, 0)), ("west", (0, 0))])
def test_a_shot_that_runs_into_the_next_third_is_pressed_at_the_old_ends(net, score):  # 15.4
    match = Match("sprtec")
    match.at(99).tap(PenaltyShot(to="home"))
    assert match.at(135).press(net).game.score == score


def test_the_buttons_leave_a_game_alone_once_its_players_have_gone():
    match = Match("sprtec").at(359.9)
    assert match.at(365).press("east").game.score == (1, 0)
    assert match.at(600).press("east").press("west", held=True).game.score == (1, 0)
    assert len(match.game.history) == 3
    assert match.press("go").game.running


def test_after_a_restart_the_buttons_leave_a_finished_game_alone():
    match = Match("sprtec").at(359.9).at(365)
    match.presses = Presses()
    assert match.press("east").game.score == (0, 0)


def test_a_bank_is_not_waved_off_while_its_goal_stands():
    match = Match()
    match.at(10).goal(10)
    assert "Take it back" in match.at(14).tap(WaveOff(by="home"))
    assert "Take it back" in match.tap(WaveOff(by="away", kind="own_net"))
    assert match.tap(WaveOff(by="away")) is None
    match.at(15).tap(Go())
    assert match.at(18).tap(WaveOff(by="home")) is None
    assert match.game.score == (1, 0)


def test_a_shot_for_jumping_a_periods_opening_is_taken_in_that_period():
    match = Match()
    for t in range(10, 70, 10):
        match.at(t).tap(GoalCall(end="east"))
    match.at(110).tap(Go())
    match.at(220).tap(Jump(by="away"))
    assert match.game.period == 2
    match.at(225).tap(Jump(by="away", id="second"))
    assert (match.game.period, match.game.penalty_shot, match.game.running) == (3, "home", False)
    match.at(230).tap(Go())
    match.at(232).goal(232)
    assert (match.game.score, match.game.result, match.game.clock_s) == ((7, 0), None, 100)
    match.at(240).tap(Go())
    assert (match.at(250).game.period, match.game.clock_s) == (3, 90)
