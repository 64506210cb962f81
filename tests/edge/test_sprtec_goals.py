"""Šprtec's beams, from discs that slide at steady speeds past perfect receivers."""

import json
import subprocess
import sys
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.sprtec import SIX, TWO, drill, tally
from rinkside_core.books.sprtec.field import LENGTH_MM, WIDTH_MM
from rinkside_core.events import Goal
from rinkside_core.records import GAP, joined, make_records, split
from rinkside_core.table import Detection
from rinkside_core.units import MS, SECOND
from rinkside_edge.replay import replay
from rinkside_edge.sensing import Sensing
from rinkside_simulator.sprtec import match
from rinkside_simulator.sprtec.coach import STYLES
from rinkside_simulator.sprtec.field import Field
from rinkside_simulator.sprtec.match import SIX_BEAMS, sprtec_kit
from tests.support.play import Play

NAMES = [name for name, *_ in SIX_BEAMS]


class Mouth(Play):
    """A piece's legs are (where its leading edge goes in mm, m/s), or seconds of lying still."""

    def __init__(self, table=SIX, keeper=True, **detection):
        super().__init__(replace(table, detection=Detection(**detection)))
        if keeper:
            self.block("G A KA", 0)

    def stone(self, start, *legs, y=0.0):
        table, self.table = self.table, replace(self.table, puck_mm=30)
        self.puck(start, *legs, y=y).table = table
        return self

    def goal(self, start, mps=3.0, lies_s=1.5):
        return self.puck(start, (48, mps), lies_s)

    def bounce_out(self, start, mps=3.0):
        return self.puck(start, (48, mps), (-5, mps / 2))

    def hand(self, start, seconds=0.8):
        return self.block("G A KA", start, seconds).block("N1 KN", start + 0.1, seconds - 0.2)

    def at(self, end):
        self.end = end
        return self


@pytest.fixture(params=[True, False], ids=["keeper at home", "keeper away"])
def mouth(request):
    return Mouth(keeper=request.param)


@pytest.mark.parametrize("mps", [0.1, 1, 5, 12])
def test_a_puck_through_n1_and_then_n2_is_a_goal(mouth, mps):  # Šprtec 14.1
    masked = bool(mouth.records()["id"][0] == 2)
    [goal] = mouth.goal(2, mps).events()
    assert (type(goal), goal.end) == (Goal, "west")
    assert goal.t_ns == pytest.approx(2 * SECOND + masked * 20 / mps * MS, abs=1000)
    assert goal.speed_mps == pytest.approx(mps, rel=0.001)


@pytest.mark.parametrize(
    ("keeper", "piece", "depth_mm", "calls"),
    [
        (False, "puck", 25, ["goal"]),
        (True, "puck", 25, ["review probable_goal"]),
        (True, "stone", 25, ["review probable_goal"]),
        (False, "puck", 15, ["review puck_or_stone"]),
        (False, "stone", 15, ["review puck_or_stone"]),
        (False, "stone", 25, ["review stone"]),
        (False, "stone", 48, ["review stone"]),
        (True, "stone", 48, ["review stone"]),
        (False, "puck", 6, []),
        pytest.param(True, "puck", 19, [], id="the blind spot"),
    ],
)
@pytest.mark.parametrize("then", [20, (-5, 0.5)], ids=["it stays", "it comes out"])
def test_how_far_a_piece_goes_decides(keeper, piece, depth_mm, calls, then):
    play = getattr(Mouth(keeper=keeper), piece)(2, (depth_mm, 1), then)
    assert play.calls() == calls


@pytest.mark.parametrize("table", [SIX, TWO])
@pytest.mark.parametrize("beams", ["G A KA", "G", "G A", "G A KA N1 KN"])
def test_a_keeper_that_stands_in_the_beams_for_ever_is_no_fault(table, beams):
    assert Mouth(table, keeper=False).block(beams, 0).calls() == []


def test_a_stone_or_a_scored_puck_may_lie_in_the_goal(mouth):
    assert mouth.stone(2, (48, 1), np.inf).calls() == ["review stone"]
    assert Mouth().goal(2, lies_s=np.inf).calls() == ["goal"]


def test_a_keeper_that_is_pushed_in_and_put_back_is_one_review():
    assert Mouth().block("N1 KN", 2, 100).calls() == ["review keeper"]


def test_a_keeper_that_leaves_is_no_review_and_its_empty_goal_takes_a_goal():
    play = Mouth(keeper=False).block("G A KA", 0, 2).puck(3, (25, 1), 2)
    assert play.calls() == ["goal"]


def test_a_keeper_that_is_put_down_from_above_is_no_review():
    assert Mouth(keeper=False).block("KA", 2).block("G A", 2.05).calls() == []


@pytest.mark.parametrize(
    "play",
    [
        Mouth(keeper=False).block("G", 2).block("A KA", 2.02),
        Mouth(keeper=False).block("KA", 0, 2).block("G A", 0),
        Mouth(keeper=False).block("G A KA", 0, 2).block("N1", 2, 0.01),
        Mouth().block("KN", 2, 0.02),
        Mouth(keeper=False).block("G A", 0).block("KA", 0, 2).block("KA", 2.05),
    ],
    ids=["slides in", "a piece stays", "a piece goes in", "an upright puck", "jostled in place"],
)
def test_a_keeper_that_the_puck_may_have_come_with_is_a_review(play):
    assert play.calls() == ["review keeper"]


def test_a_keeper_that_leaves_a_goal_with_a_bad_beam_is_a_review():
    play = Mouth(keeper=False).block("G A KA", 0, 9).chatter("N1", 1, 6)
    assert play.events()[-1].t_ns == 9 * SECOND


def test_a_keeper_that_is_moved_again_in_the_next_move_is_another_review():
    play = Mouth(keeper=False).block("G", 1.9).block("A KA", 2, 0.1)
    play.block("A KA", 2.7, 0.1).block("A KA", 4.1)
    assert play.calls() == ["review keeper"] * 2


def test_an_upright_puck_is_a_review(mouth):  # Šprtec 14.2
    assert mouth.goal(2).block("KN", 2.006, 0.006).calls() == ["review keeper"]


def test_a_hand_is_a_review_unless_it_fetches_a_goal(mouth):
    assert mouth.hand(2).goal(6, lies_s=3).hand(8.5).calls() == ["review keeper", "goal"]


def test_a_puck_that_comes_with_a_hand_is_a_review(mouth):
    assert mouth.goal(2).hand(2.1).calls() == ["review keeper"]


@pytest.mark.parametrize(("after_s", "call"), [(0.007, "review stone"), (0.05, "goal")])
def test_a_stone_that_follows_the_puck_hides_it_only_if_it_is_close(after_s, call):
    assert Mouth().goal(2).stone(2 + after_s, (30, 3), 1).calls() == [call]


def test_a_drop_out_does_not_make_a_puck_of_a_stone():
    play = Mouth().block("N1", 2, 0.018).block("N1", 2.023, 0.007).block("N2", 2.021, 2)
    assert play.calls() == ["review stone"]


def test_flicker_does_not_hide_a_goal():
    assert Mouth().goal(2).block("N1", 2.0135, 0.0006).calls() == ["goal"]


@pytest.mark.parametrize("play", [(SIX, True), (SIX, False), (TWO, False)])
@pytest.mark.parametrize(("scores", "call"), [(True, "goal"), (False, "no_goal bounce_out")])
def test_a_bounce_out_scores_unless_the_table_file_says_not(play, scores, call):  # Šprtec 14.1
    play = Mouth(*play, bounce_out_scores=scores)
    assert play.bounce_out(2).goal(8).calls() == [call, "goal"]


def test_a_shallow_bounce_out_of_an_empty_goal_is_seen_to_leave():
    play = Mouth(keeper=False, bounce_out_scores=False).puck(2, (25, 2), (-5, 1))
    assert play.calls() == ["no_goal bounce_out"]


def test_a_puck_that_may_have_stopped_beside_the_keeper_is_not_a_bounce_out():
    play = Mouth(bounce_out_scores=False).puck(2, (48, 2), (15, 0.15), 5)
    assert play.calls() == ["review no_hold"]


@pytest.mark.parametrize("after_s", [0.1, 0.6, 1.8])
def test_a_puck_that_comes_back_in_one_move_scores_once(mouth, after_s):
    assert mouth.bounce_out(2).goal(2 + after_s).calls() == ["goal"]


@pytest.mark.parametrize("after_s", [0.25, 1, 2])
@pytest.mark.parametrize(("first", "second"), [("west", "east"), ("east", "west")])
def test_of_both_goals_in_one_move_only_the_first_counts(first, second, after_s):  # Šprtec 14.4
    play = Mouth().at(first).bounce_out(2).at(second).goal(2 + after_s)
    assert play.calls() == ["goal", "no_goal second_goal"]
    assert [event.end for event in play.events()] == [first, second]


def test_a_goal_after_an_unclear_one_at_the_other_end_is_a_review():  # Šprtec 14.4
    play = Mouth().puck(2, (25, 3), (-5, 2)).at("east").goal(2.4)
    assert play.calls() == ["review probable_goal", "review both_goals"]


def test_the_second_goal_counts_where_the_first_did_not():
    play = Mouth(bounce_out_scores=False).bounce_out(2).at("east").goal(2.6)
    assert play.calls() == ["no_goal bounce_out", "goal"]


def test_a_keeper_that_leaves_the_other_goal_casts_no_doubt():
    play = Mouth(keeper=False).block("G A KA", 0, 1).at("east").goal(2)
    assert play.calls() == ["goal"]


def test_goals_re_arm_by_themselves(mouth):
    assert mouth.goal(2, lies_s=0.7).goal(4, lies_s=0.7).bounce_out(6).calls() == ["goal"] * 3


def test_a_puck_that_goes_in_as_the_last_is_taken_out_is_a_review(mouth):
    assert mouth.goal(2, lies_s=3).goal(5.7).calls() == ["goal", "review not_rearmed"]


@pytest.mark.parametrize("name", ["N1", "N2", "KN"])
def test_a_beam_that_no_keeper_explains_is_a_fault(name):
    calls = Mouth().block(name, 0).goal(3).calls()
    assert calls == ["fault stuck_at_start", "review beam_fault"]
    fault = Mouth().block(name, 2).events()[-1]
    assert (fault.reason, fault.line, fault.t_ns) == ("stuck", f"west.{name}", 62 * SECOND)


def test_an_unplugged_goal_and_a_wire_cut_under_the_puck_are_faults():
    assert "fault stuck_at_start" in Mouth().block("N1 N2 KN", 0).calls()
    assert Mouth().goal(2, lies_s=np.inf).hand(5).calls() == ["goal", "fault stuck"]


def test_chatter_leaves_only_reviews_for_5_s():
    calls = Mouth().chatter("N2", 1, 6).goal(5, lies_s=0.1).goal(9).goal(14).calls()
    assert calls == ["fault chattering", *["review beam_fault"] * 3, "goal"]


def test_two_chattering_beams_make_no_goal():
    assert "goal" not in Mouth().chatter("N1", 1, 1.5).chatter("N2", 1.021, 1.5).calls()


def test_lost_edges_are_a_review():
    gap = make_records(2 * SECOND, SIX.offsets()["west.N1"], GAP)
    events = replay(SIX, SIX.offsets(), [joined([Mouth().records(), gap])])[:-1]
    assert [event.reason for event in events] == ["lost_edges", "beam_fault"]


def test_two_beams_say_what_they_can():
    assert Mouth(TWO).goal(2).calls() == []
    away = Mouth(TWO, keeper=False).goal(2).block("G", 5, 0.9).block("A", 5.1, 0.7)
    away.stone(10, (48, 1), 2).puck(15, (15, 1), (-5, 1))
    assert away.calls() == ["goal", "review puck_or_stone", "review puck_or_stone"]
    assert Mouth(TWO, keeper=False).block("G", 0).goal(2).calls() == ["review puck_or_stone"]


def test_two_beams_do_not_take_a_stick_for_the_puck():
    play = Mouth(TWO, keeper=False).puck(2, (45, 0.3), 0.4, (-5, 0.5))
    assert play.calls() == ["review not_a_puck"]


def test_a_table_file_without_the_pucks_size_gets_the_books():
    records = Mouth().goal(2).records()
    assert isinstance(replay(replace(SIX, puck_mm=24), SIX.offsets(), [records])[0], Goal)


@given(
    st.floats(19, 24),
    st.floats(19, 26),
    st.floats(0.2, 8),
    st.floats(10, 60),
    st.booleans(),
    st.permutations(range(6)),
)
def test_any_geometry_finds_the_puck_and_never_a_stone(n1, apart, mps, reach, keeper, order):
    depths = {"N1": n1, "KN": n1, "N2": n1 + apart}
    beams = [(name, depths.get(name, y), z) for name, y, z in SIX_BEAMS]
    play = Mouth(sprtec_kit("t", [beams[n] for n in order]), keeper)
    play.stone(2, (reach, mps), (-5, mps / 2)).puck(8, (n1 + apart + 5, mps), 2)
    assert [event.t_ns > 7 * SECOND for event in play.events() if type(event) is Goal] == [True]


@given(st.floats(0.1, 8), st.floats(0.1, 8), st.floats(1, 45))
def test_two_beams_never_call_a_stone_whatever_slows_it(first_mps, then_mps, hit_mm):
    legs = (hit_mm, max(first_mps, then_mps)), (48, min(first_mps, then_mps))
    assert "goal" not in Mouth(TWO, keeper=False).stone(2, *legs, 2).calls()


PULSES = st.lists(
    st.tuples(
        st.sampled_from(["west", "east"]),
        st.sampled_from(NAMES),
        st.integers(0, 4000),
        st.sampled_from([0.05, 0.5, 3, 8, 40, 200, 900, 70_000]),
    ),
    max_size=25,
)


@given(st.sets(st.sampled_from(SIX_BEAMS), min_size=1), st.booleans(), PULSES, st.integers(7, 1900))
def test_live_batches_give_the_replays_result_on_any_kit(beams, scores, pulses, batch_ms):
    table = sprtec_kit("t", sorted(beams))
    play = Mouth(table, keeper=False, bounce_out_scores=scores).bounce_out(1.5)
    for end, name, start_ms, length_ms in pulses:
        play.at(end).block(name, start_ms / 1e3, length_ms / 1e3)
    sensing, rest, events = Sensing(play.table, table.offsets()), play.records(), []
    for until_ns in [*range(0, 5 * SECOND, batch_ms * MS), 100 * SECOND]:
        ready, rest = split(rest, until_ns)
        events += sensing.feed(ready, until_ns)
    assert events + sensing.finish()[:-1] == play.events()


def test_the_replay_command_calls_a_goal(tmp_path):
    table, trace = Mouth().goal(2).stone(8, (48, 1), 2).files(tmp_path)
    command = [sys.executable, "-m", "rinkside_cli", "replay", trace, "--table", table, "--json"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert [json.loads(line)["event"] for line in lines] == ["goal", "review", "rods"]


def test_simulated_shots_give_no_false_goal():
    count = sum((tally(SIX, drill(seed, STYLES, 40), seed) for seed in range(4)), Counter())
    assert (count["false"], count["faults"], count["deep, net clear", "missed"]) == (0, 0, 0)
    assert count["deep", "called"] > count["deep", "goals"] / 2 > 30
    assert min(count["bounce_out"], count["stone_in"], count["both_goals"]) > 0


def test_a_simulated_match_is_in_time_order_and_the_same_for_a_seed():
    first, again, other = (list(islice(match.play(SIX, seed), 60)) for seed in (1, 1, 2))
    t_ns = np.concatenate([records["t_ns"] for records, _ in first])
    assert (np.diff(t_ns) >= 0).all()
    assert all(each.start_ns <= r["t_ns"][0] <= r["t_ns"][-1] < each.stop_ns for r, each in first)
    assert all(np.array_equal(a, b) for (a, _), (b, _) in zip(first, again, strict=True))
    assert [truth for _, truth in first] == [truth for _, truth in again] != [t for _, t in other]


@pytest.mark.parametrize("seed", range(5))
def test_simulated_pieces_slide_as_friction_says_and_stay_on_the_field(seed):
    rng = np.random.default_rng(seed)
    field = Field(rng)
    for n, piece in enumerate(field.pieces):
        piece.at = complex(40 * n - 240, 200 * (piece is not field.puck))
    field.strike(field.puck, 1000)
    assert field.puck.at.real + 240 == pytest.approx(1000**2 / 2 / field.braking_mmps2, rel=0.03)
    for piece in field.pieces:
        places = np.array(list(field.strike(piece, 5000 * 1j ** rng.uniform(0, 4)).places.values()))
        assert (abs(places.real).max() < LENGTH_MM / 2, abs(places.imag).max() < WIDTH_MM / 2) == (
            True,
            True,
        )
