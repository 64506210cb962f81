"""Sensors and game together, on virtual time."""

import pytest

from rinkside_core.books.nethl.calls import BladeInCrease
from rinkside_core.books.sprtec.calls import Violation
from rinkside_core.calls import Go, GoalCall, Open, Pause, Undo
from rinkside_core.records import split
from rinkside_core.units import MS, NEVER, SECOND
from rinkside_edge.journal import SavedGame
from rinkside_edge.scorekeeper import Scorekeeper
from rinkside_edge.sensing import Sensing
from rinkside_simulator.kits import FIVE_BEAMS, TWO_BEAMS, kit
from tests.support.play import Play


class Night:
    def __init__(self, play):
        self.events, self._now_ns, self._rest = [], 0, play.records()
        self.sensing = Sensing(play.table, play.table.offsets())
        self.recorded = []
        self.keeper = Scorekeeper(
            lambda event, _: self.recorded.append(event),
            self.sensing.emptied_ns,
            self.sensing.rod_watch.work.centre_ns,
        )

    def at(self, seconds):
        for self._now_ns in range(self._now_ns, round(seconds * SECOND) + 1, 50 * MS):  # noqa: B020
            ready, self._rest = split(self._rest, self._now_ns)
            self.events += map(self.keeper.sensed, self.sensing.feed(ready, self._now_ns))
        return self

    def call(self, call):
        assert self.keeper.call(call, self._now_ns, self.sensing.pending_ns) is None
        return self

    @property
    def game(self):
        return self.keeper.game(self._now_ns, self.sensing.pending_ns)


@pytest.fixture(params=[TWO_BEAMS, FIVE_BEAMS], ids=["two beams", "five beams"])
def play(request):
    return Play(kit("t", request.param))


def test_the_result_waits_for_a_puck_that_crossed_before_the_horn(play):  # NETHL 4.a
    night = Night(play.goal(14.9)).call(Open(period_s=5)).call(Go())
    night.at(5).call(Go()).at(10).call(Go()).at(15.2)
    assert (night.game.clock_s, night.game.result) == (0, None)
    assert (night.at(16).game.score, night.game.result) == ((0, 1), "regular")


def test_a_goal_in_a_stoppage_is_a_review(play):  # NETHL 6.a
    night = Night(play.goal(3)).call(Open()).call(Go()).at(2).call(Pause()).at(3.2).call(Go()).at(5)
    assert (night.game.score, night.events[0].reason) == ((0, 0), "stoppage")


def test_a_goal_just_before_a_pause_counts(play):
    night = Night(play.goal(3)).call(Open()).call(Go()).at(3.2).call(Pause()).at(5)
    assert night.game.score == (0, 1)


def test_the_beams_re_arm_3_s_after_the_net_is_clear(play):  # NETHL 6.a
    play.puck(2, (50, 3), 2, (-5, 0.3)).end = "east"
    night = Night(play.goal(6, lies_s=1).goal(9)).call(Open()).call(Go()).at(11)
    assert [getattr(event, "reason", "goal") for event in night.events] == [
        "goal",
        "stoppage",
        "goal",
    ]
    assert night.game.score == (1, 1)


def test_go_re_arms_the_beams_at_once(play):
    play.goal(2).end = "east"
    night = Night(play.goal(5)).call(Open()).call(Go()).at(4).call(Go()).at(6)
    assert night.game.score == (1, 1)


def test_a_goal_that_the_referee_also_taps_counts_once(play):
    night = Night(play.goal(2).goal(20)).call(Open()).call(Go()).at(3)
    assert "already counted" in night.keeper.call(GoalCall(end="west"), 3 * SECOND, NEVER)
    night.at(20.2).call(GoalCall(end="west")).at(22)
    assert (night.game.score, night.keeper.reviews(22 * SECOND)) == ((0, 2), {})


def test_an_accepted_review_counts_when_the_puck_went_in(play):  # NETHL 6.a
    night = (
        Night(play.goal(6)).call(Open(period_s=5)).call(Go()).at(4).call(Pause()).at(8).call(Go())
    )
    [name] = night.at(8.5).keeper.reviews(9 * SECOND)
    night.call(GoalCall(end="west", review=name, id="g"))
    assert (night.game.goals[0].clock_s, night.game.score) == (1, (0, 1))
    assert night.keeper.last_call(night.game).id == "g"


def test_the_beams_judge_a_penalty_shot(play):  # NETHL 12.e
    night = Night(play.goal(6)).call(Open()).call(Go()).at(1).call(BladeInCrease(by="home"))
    assert (night.at(4).call(Go()).at(8).game.score, night.game.penalty_shot) == ((0, 1), None)
    assert "already counted" in night.keeper.call(GoalCall(end="west"), 8 * SECOND, NEVER)


def test_no_review_outlasts_a_change_of_ends(play):
    night = Night(play.goal(6)).call(Open(period_s=5)).call(Go()).at(8)
    assert night.keeper.reviews(8 * SECOND)
    assert not night.call(Go()).keeper.reviews(8 * SECOND)


def test_a_tap_that_the_change_of_ends_overtakes_goes_to_the_player_it_was_for(play):
    night = Night(play).call(Open(rules="sprtec", period_s=5, break_s=1)).call(Go()).at(6.1)
    assert night.call(GoalCall(end="east", during=1)).game.score == (1, 0)


def test_a_game_with_calls_cannot_be_erased(play):
    night = Night(play).call(Open(id="o")).call(Go(id="go"))
    assert "erase" in night.keeper.call(Undo(of="o"), 0, NEVER)
    assert night.call(Undo(of="go")).call(Undo(of="o")).game is None


def test_a_puck_that_went_in_with_a_foul_is_on_record(play):  # Šprtec 16.4 may restore it
    night = Night(play).call(Open(rules="sprtec")).call(Go())
    night.call(Violation(by="home", fouls=1, goal_end="east"))
    assert (night.game.score, night.recorded[-1].end) == ((0, 0), "east")


def test_with_no_game_a_goal_is_free_play(play):
    night = Night(play.goal(2)).at(4)
    assert (night.game, night.events[0].end) == (None, "west")


def test_a_game_in_progress_cannot_be_replaced(play):
    assert "in progress" in Night(play).call(Open()).keeper.call(Open(), SECOND, SECOND)


def test_a_resumed_game_is_paused_at_its_checkpoint(play):
    night = Night(play)
    night.keeper.resume(SavedGame("g", [Open(), Go(t=5)], 65), 0)
    assert (night.at(9).game.clock_s, night.game.running) == (120, False)
