"""What the detectors' events do in a game."""

import pytest

from rinkside_core.books.nethl.calls import PuckOut, Timeout
from rinkside_core.books.sprtec.calls import Violation
from rinkside_core.calls import (
    Dismiss,
    Go,
    GoalCall,
    GoalerReversed,
    Jump,
    Open,
    Overrun,
    Pause,
    Undo,
)
from rinkside_core.events import FaceOffSeen, Goal, Hint, Possession, Review
from rinkside_core.units import LONG_AGO, NEVER, SECOND
from rinkside_edge.scorekeeper import Scorekeeper


class Rink:
    def __init__(self, beams="nethl", **settings):
        self.ns, self.entries, self.centre_ns = 0, [], NEVER
        self.keeper = Scorekeeper(
            lambda *entry: self.entries.append(entry),
            lambda *_: LONG_AGO,
            lambda: self.centre_ns,
            beams,
        )
        self.call(Open(**settings)).call(Go())

    def at(self, seconds):
        self.ns = round(seconds * SECOND)
        return self

    def refusal(self, call):
        return self.keeper.call(call, self.ns, NEVER)

    def call(self, call):
        assert self.refusal(call) is None
        return self

    def sense(self, event):
        self.verdict = self.keeper.sensed(event)
        return self

    def overrun(self, end="west", basis="rods"):
        return self.sense(Possession(end, self.ns, 1 if basis == "button" else 0.9, basis))

    def face_off(self):
        return self.sense(FaceOffSeen(self.ns))

    @property
    def alerts(self):
        return list(self.keeper.alerts(self.ns))

    @property
    def game(self):
        return self.keeper.game(self.ns)


def test_an_estimated_overrun_waits_for_the_referee():  # NETHL 7.2
    rink = Rink().at(10).overrun()
    [name] = rink.alerts
    assert rink.game.overruns == (0, 0)
    assert "too old" in rink.refusal(Overrun(by="away", review=name))
    rink.at(11).call(Overrun(by="home", review=name))
    assert (rink.game.overruns, rink.game.say, rink.alerts) == ((1, 0), "move the puck", [])
    assert "answered" in rink.refusal(Overrun(by="home", review=name))


def test_a_dismissed_or_ignored_overrun_changes_nothing():
    rink = Rink().at(10).overrun()
    assert not rink.call(Dismiss(review=rink.alerts[0])).alerts
    assert rink.at(20).overrun().alerts
    assert (rink.at(31).alerts, rink.game.overruns) == ([], (0, 0))


def test_calling_it_the_usual_way_accepts_the_alert():
    rink = Rink().at(10).overrun()
    [name] = rink.alerts
    assert rink.at(11).call(Overrun(by="home")).keeper.log[-1].review == name


@pytest.mark.parametrize(("binding", "basis"), [(True, "rods"), (False, "button")])
def test_a_binding_overrun_warns_then_stops_the_clock(binding, basis):  # NETHL 7.3
    rink = Rink(binding_overruns=binding).at(10).overrun("east", basis)
    assert (rink.game.overruns, rink.game.running, rink.alerts) == ((0, 1), True, [])
    assert "just been called" in rink.at(11).refusal(Overrun(by="away"))
    assert (rink.at(30).overrun("east", basis).at(35).game.clock_s, rink.game.running) == (
        150,
        False,
    )


def test_the_rods_do_not_repeat_what_the_referee_has_called():
    rink = Rink(binding_overruns=True).at(9).call(Overrun(by="home")).at(10).overrun()
    assert (rink.game.overruns, rink.alerts) == ((1, 0), [])


def test_the_offender_follows_the_change_of_ends():
    rink = Rink(binding_overruns=True, period_s=20).at(25).call(Go()).at(35).overrun("west")
    assert rink.game.overruns == (0, 1)


@pytest.mark.parametrize("stop", [Pause(), PuckOut(by="home"), GoalCall(end="east")])
def test_possession_is_not_timed_in_a_stoppage_or_across_one(stop):  # NETHL 7.2
    rink = Rink(binding_overruns=True).at(5).call(stop).at(10).overrun()
    rink.at(11).call(Go()).at(14).overrun()
    assert (rink.game.overruns, rink.alerts) == ((0, 0), [])
    assert rink.at(20).overrun().game.overruns == (1, 0)


def test_no_alert_outlasts_a_goal():
    assert not Rink().at(10).overrun().at(11).call(GoalCall(end="east")).alerts


def test_play_resumes_after_a_delay_call_with_no_tap():
    rink = Rink().at(5).call(Overrun(by="home")).at(20).call(Overrun(by="home", id="delay"))
    assert (rink.at(26).face_off().at(30).game.clock_s, rink.game.ruling) == (156, "Play on.")
    assert rink.keeper.last_call(rink.game).id == "delay"
    assert rink.call(Undo(of="delay")).game.clock_s == 150


def test_a_tap_after_a_sensed_face_off_keeps_its_spot():  # NETHL 8.o
    rink = Rink().at(5).call(PuckOut(by="home", zone="defending"))
    spot = rink.game.face_off
    assert rink.at(9).face_off().at(9.3).call(Go()).call(Jump(by="home")).game.face_off == spot


def test_the_rods_start_no_period_and_end_no_pause_or_timeout():
    assert not Rink(period_s=5).at(9).face_off().game.running
    assert not Rink().at(5).call(Pause()).at(9).face_off().game.running
    rink = Rink().at(1).call(Overrun(by="home")).at(9).call(Overrun(by="home"))
    assert not rink.call(Timeout(by="home")).at(15).face_off().game.running


def test_a_sensed_face_off_in_open_play_is_not_kept():
    assert len(Rink().at(9).face_off().entries) == 2


def test_with_rods_the_beams_re_arm_when_the_centres_move():  # NETHL 6.a
    rink = Rink()
    rink.centre_ns = SECOND
    assert isinstance(rink.sense(Goal("west", 5 * SECOND)).verdict, Goal)
    assert isinstance(rink.sense(Goal("west", 15 * SECOND)).verdict, Review)
    rink.centre_ns = 18 * SECOND
    assert isinstance(rink.sense(Goal("west", 20 * SECOND)).verdict, Goal)
    assert rink.at(22).face_off().sense(Goal("east", rink.ns + 1)).game.score == (1, 2)


def test_hints_wait_for_the_referee_and_only_when_they_matter():  # NETHL 8.o, 12.b
    rink = Rink(binding_overruns=True).at(10)
    assert not rink.sense(Hint("west", rink.ns, "jump")).alerts
    [name] = rink.sense(Hint("west", rink.ns, "goaler_reversed")).alerts
    assert rink.call(GoalerReversed(by="home", review=name)).game.goaler_reversed == (1, 0)
    [name] = rink.at(20).call(PuckOut(by="home")).sense(Hint("east", rink.ns, "jump")).alerts
    assert rink.game.jumps == (0, 0)
    assert rink.call(Jump(by="away", review=name)).game.jumps == (0, 1)


@pytest.mark.parametrize(("beams", "rules"), [("nethl", "sprtec"), ("sprtec", "nethl")])
def test_beams_set_up_for_the_other_book_score_nothing(beams, rules):
    rink = Rink(beams, rules=rules).at(30).sense(Goal("west", 30 * SECOND))
    assert (rink.verdict.reason, rink.game.score) == ("other_rules", (0, 0))


def test_a_puck_that_arrives_just_after_the_final_signal_is_reviewed():  # Šprtec 14.3
    rink = Rink("sprtec", rules="sprtec", period_s=10, break_s=1).at(33)
    [name] = rink.sense(Goal("west", rink.ns)).keeper.reviews(rink.ns)
    assert rink.at(35).call(GoalCall(end="west", review=name)).game.score == (0, 1)
    assert not rink.at(40).sense(Goal("east", rink.ns)).keeper.reviews(rink.ns)


def test_a_keeper_being_put_back_after_a_goal_is_no_review():
    rink = Rink("sprtec", rules="sprtec").at(30).sense(Goal("west", 30 * SECOND)).at(35)
    assert not rink.sense(Review("east", rink.ns, "keeper")).keeper.reviews(rink.ns)
    assert rink.at(60).sense(Review("east", rink.ns, "keeper")).keeper.reviews(rink.ns)
    assert not rink.call(Violation(by="home", fouls=1, goal_end="east")).keeper.reviews(rink.ns)


@pytest.mark.parametrize("restart", [Go(), GoalCall(end="east")])
def test_a_button_held_through_a_restart_calls_nothing(restart):  # NETHL 7.2
    rink = Rink().at(9).call(restart).at(10).overrun(basis="button")
    assert rink.game.overruns == (0, 0)
    assert rink.at(14).overrun(basis="button").game.overruns == (1, 0)


def test_accepting_one_alert_leaves_the_next():
    rink = Rink().at(10).overrun().at(16).overrun().at(17)
    first, second = rink.alerts
    assert rink.call(Overrun(by="home", review=first)).alerts == [second]
