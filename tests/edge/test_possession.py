"""NETHL 7.1 and 7.2, from scripted rods, gates and buttons, and from a simulated game."""

from itertools import islice

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.possession_drills import (
    CENTRE,
    EAST,
    FACING,
    GOALER,
    LEFT_DEFENSE,
    LEFT_WING,
    RIGHT_DEFENSE,
    RIGHT_WING,
    WEST,
    Drill,
)
from rinkside_core.events import OVERRUN_NS, Fault, Goal, NoGoal, Possession
from rinkside_core.records import joined, motion_records
from rinkside_core.rink import RODS
from rinkside_core.sensors.gates import INSIDE, OUTSIDE, UNKNOWN, GateWatch
from rinkside_core.sensors.sensor import Change
from rinkside_core.table import Detection
from rinkside_core.units import MS, SECOND
from rinkside_edge.possession.detector import PossessionDetector
from rinkside_edge.replay import replay
from rinkside_edge.rods.motion import STEP_NS
from rinkside_simulator.benej.match import play
from rinkside_simulator.benej.styles import TUNING
from rinkside_simulator.kits import benej_kit
from tests.support.play import Play

RODS_ONLY = benej_kit("t", "quadrature")
GATES, BUTTONS = benej_kit("t", gates=True), benej_kit("t", buttons=True)
OUTER, INNER, HIGH = GATES.gates[0].lines.values()


def ns(seconds):
    return round(seconds * SECOND)


def drill(seed=0, seconds=10):
    """Not one that the filter was fitted to."""
    return Drill(50_000 + seed, seconds)


class Run:
    def __init__(self, motions, table=RODS_ONLY, changes=(), verdicts=(), face_off_s=None):
        self.events, self.made_s, self.counts = [], [], {}
        self.detector = detector = PossessionDetector(table, self.events.append)
        for motion in motions:
            during = range(motion.t_ns - STEP_NS + 1, motion.t_ns + 1)
            if face_off_s and ns(face_off_s) in during:
                detector.face_off(ns(face_off_s))
            now = [[each for each in told if each.t_ns in during] for told in (changes, verdicts)]
            detector.step(motion, *now)
            self.made_s += [motion.t_ns / SECOND] * (len(self.events) - len(self.made_s))
            self.counts[motion.t_ns / SECOND] = detector.count

    def only(self, end, due_s):
        [call] = self.events
        assert call.end == end
        assert call.t_ns / SECOND == pytest.approx(due_s, abs=0.45)
        assert call.t_ns / SECOND < self.made_s[0] < due_s + 1
        return call


@pytest.mark.parametrize("rod", range(len(RODS)))
@pytest.mark.parametrize("tracked", [False, True])
def test_six_seconds_of_stick_handling_is_one_overrun(rod, tracked):
    script = drill(rod).handle(rod, 1, 7)
    if tracked:
        script.track(GOALER + (EAST if rod < EAST else WEST), 0, 8)
    call = Run(script.motions(zeroed=rod % 2 == 0)).only(RODS[rod][0], 5)
    assert (call.basis, call.figure) == ("rods", RODS[rod][1])
    assert 0.8 <= call.confidence < 1


@pytest.mark.parametrize("rod", range(len(RODS)))
@pytest.mark.parametrize("seconds", [3, 3.5])
def test_a_shorter_hold_is_legal_even_if_the_table_then_goes_still(rod, seconds):
    assert not Run(drill(rod).handle(rod, 1, 1 + seconds).motions()).events


@pytest.mark.parametrize("rod", range(EAST))
def test_a_goaler_that_tracks_on_does_not_prolong_a_hold(rod):
    assert not Run(drill(rod).handle(rod, 1, 4).track(EAST + GOALER, 0, 10).motions()).events


def test_a_very_long_hold_is_called_once_and_the_next_again():
    script = drill(seconds=32).handle(LEFT_WING, 1, 21).snap(LEFT_WING, 21)
    first, second = Run(script.handle(LEFT_WING, 23, 29).motions()).events
    assert (first.t_ns / SECOND, second.t_ns / SECOND) == pytest.approx((5, 27), abs=0.45)


@pytest.mark.parametrize(("ours", "theirs"), FACING)
def test_contested_ice_is_nobodys(ours, theirs):
    assert not Run(drill(ours).jiggle(ours, 1, 9).jiggle(EAST + theirs, 1, 9).motions()).events


def test_a_moments_contest_parts_two_holds():
    script = drill(2).handle(CENTRE, 1, 6.5)
    Run(script.motions()).only("west", 5)
    assert not Run(script.jiggle(EAST + RIGHT_DEFENSE, 3.3, 3.8).motions()).events


@pytest.mark.parametrize("seed", range(4))
def test_a_pass_between_forwards_starts_a_new_count(seed):  # NETHL 7.2
    script = drill(seed).handle(LEFT_WING, 1, 3.5).handle(CENTRE, 3.5, 6).handle(RIGHT_WING, 6, 9)
    assert not Run(script.motions()).events


@pytest.mark.parametrize("first", [GOALER, RIGHT_DEFENSE])
@pytest.mark.parametrize("seed", range(3))
def test_goaler_and_defence_share_their_four_seconds(first, seed):  # NETHL 7.1
    script = drill(seed).handle(EAST + first, 1, 3.5).handle(EAST + LEFT_DEFENSE, 3.5, 6)
    assert Run(script.motions()).only("east", 5).figure == "left_defense"


@pytest.mark.parametrize("rods", [(CENTRE,), (LEFT_WING, EAST + LEFT_DEFENSE), range(len(RODS))])
def test_rods_that_sweep_at_random_hold_nothing(rods):
    script = drill(seconds=40)
    for rod in rods:
        script.sweep(rod, 0, 40)
    assert not Run(script.motions()).events


@pytest.mark.parametrize("axis", ["slide", "spin"])
@pytest.mark.parametrize("fitted", [range(len(RODS)), (GOALER, LEFT_DEFENSE, EAST + GOALER)])
def test_one_axis_and_a_few_rods_are_enough(axis, fitted):
    missing = "spin" if axis == "slide" else "slide"
    rods = tuple(replace(RODS_ONLY.rods[rod], **{missing: None}) for rod in fitted)
    working = np.isin(range(len(RODS)), fitted)
    motions = drill().handle(LEFT_DEFENSE, 1, 7).motions(working=working, **{missing: False})
    Run(motions, replace(RODS_ONLY, rods=rods)).only("west", 5)


def unplugged(script, rod, at_s):
    after = script.motions(working=np.arange(len(RODS)) != rod)
    return script.motions()[: round(at_s * 10)] + after[round(at_s * 10) :]


@pytest.mark.parametrize("rod", [LEFT_DEFENSE, CENTRE])
def test_an_unplugged_holder_is_never_called(rod):
    script = drill().handle(rod, 1, 9).track(EAST + GOALER, 0, 10)
    assert not Run(unplugged(script, rod, 4.5)).events


@pytest.mark.parametrize(("ours", "theirs"), FACING)
def test_unplugging_one_side_of_a_contest_makes_no_call(ours, theirs):
    script = drill().jiggle(ours, 1, 9).jiggle(EAST + theirs, 1, 9)
    assert not Run(unplugged(script, EAST + theirs, 1.5)).events


def test_a_failed_rod_far_from_the_puck_lowers_confidence():
    script = drill().handle(LEFT_DEFENSE, 1, 7)
    whole, lacking = Run(script.motions()), Run(unplugged(script, RIGHT_WING, 0))
    lacking.only("west", 5)
    assert lacking.counts[6].confidence < whole.counts[6].confidence


def test_the_table_file_sets_how_confident_a_call_must_be():
    table = replace(RODS_ONLY, detection=Detection(overrun_confidence=1))
    assert not Run(drill().handle(CENTRE, 1, 9).motions(), table).events


def test_the_count_is_steady_and_goes_with_the_puck():
    counts = Run(drill().handle(CENTRE, 1, 7).snap(CENTRE, 7).motions()).counts
    [(end, since_ns)] = {(c.end, c.since_ns) for t, c in counts.items() if 3 <= t <= 7}
    assert (end, since_ns / SECOND) == ("west", pytest.approx(1, abs=0.45))
    assert not any(count for t, count in counts.items() if t < 1.5 or t > 8)


def test_a_face_off_or_a_shot_on_goal_starts_the_count_again():
    motions = drill().handle(CENTRE, 1, 6.5).motions()
    assert not Run(motions, face_off_s=3).events
    assert not Run(motions, verdicts=[Goal("east", ns(3))]).events
    assert not Run(motions, verdicts=[NoGoal("east", ns(3), "bounce_out")]).events
    Run(motions, verdicts=[NoGoal("west", ns(3), "line_blocked")]).only("west", 5)


def test_a_count_does_not_outlast_the_tables_sleep():
    motions = drill().handle(CENTRE, 1, 7).motions()
    later = [motion._replace(t_ns=motion.t_ns + ns(60)) for motion in motions[40:]]
    assert not Run(motions[:40] + later).events


def edges(at_s, *changes):
    """Each is a line and whether it is blocked, 4 ms after the last."""
    return [Change(ns(at_s) + 4 * n * MS, *change) for n, change in enumerate(changes)]


def crossing(at_s, first, second):
    return edges(at_s, (first, True), (second, True), (first, False), (second, False))


@pytest.mark.parametrize(
    ("changes", "side"),
    [
        (crossing(0.5, OUTER, INNER), INSIDE),
        (crossing(0.495, INNER, OUTER), OUTSIDE),
        (edges(0.5, (OUTER, True), (INNER, True), (INNER, False), (OUTER, False)), UNKNOWN),
        (edges(0.5, (OUTER, True), (OUTER, False), (INNER, True), (INNER, False)), UNKNOWN),
        (edges(0.45, (HIGH, True), (HIGH, False)) + crossing(0.5, OUTER, INNER), UNKNOWN),
        (edges(0.2, (HIGH, True), (HIGH, False)) + crossing(0.5, OUTER, INNER), INSIDE),
        (crossing(0.5, OUTER, INNER) + edges(0.8, (INNER, True), (INNER, False)), UNKNOWN),
        (crossing(0.5, OUTER, INNER) + edges(0.8, (INNER, None)), UNKNOWN),
        (crossing(0.5, OUTER, INNER) + edges(0.513, (INNER, True), (INNER, False)), INSIDE),
    ],
    ids=["in", "out", "back", "apart", "figure", "gone", "blade", "lost", "flicker"],
)
def test_only_a_clean_crossing_gives_the_pucks_zone(changes, side):
    watch = GateWatch(GATES.gates[0], stuck_steps=600)
    for t_ns in range(STEP_NS, SECOND + 1, STEP_NS):
        watch.step(t_ns, [each for each in changes if t_ns - STEP_NS < each.t_ns <= t_ns])
    assert watch.side == side


def test_gates_say_who_can_have_the_puck():
    inward, outward = crossing(0.5, OUTER, INNER), crossing(3, INNER, OUTER)
    defence, centre = (drill().handle(rod, 1, 9).motions() for rod in (LEFT_DEFENSE, CENTRE))
    assert Run(defence, GATES, inward).only("west", 5).basis == "gates"
    assert not Run(defence, GATES, inward + outward).events
    assert not Run(centre, GATES, inward).events


def test_a_stuck_gate_is_one_fault_until_it_clears_and_calls_go_on():
    table = replace(GATES, detection=Detection(stuck_s=5))
    motions = drill(seconds=14).handle(LEFT_DEFENSE, 7, 13).motions()
    run = Run(motions, table, edges(0.1, (OUTER, True)))
    fault, call = run.events
    assert (fault, call.basis) == (Fault(OUTER, ns(5), "gate_stuck"), "rods")
    assert run.detector.faults == [fault]
    run.detector.step(motions[-1], edges(14, (OUTER, False)), [])
    assert not run.detector.faults


def pressed(*times_s):
    return [Change(ns(t), "east.button", n % 2 == 0) for n, t in enumerate(times_s)]


@pytest.mark.parametrize(
    ("times_s", "due_s"),
    [
        ((1.03, 5.03), []),
        ((1.03, 5.031), [5.03]),
        ((1, 9.9), [5]),
        ((1, 1.002, 1.004, 3, 3.02, 6, 6.003, 6.005), [5]),
        ((1, 3, 3.2, 6), []),
        ((0.1, 4.5, 5, 9.5), [4.1, 9]),
    ],
    ids=["exactly 4 s", "just over", "long", "bounces", "let go", "twice"],
)
def test_the_button_is_certain(times_s, due_s):
    events = Run(drill().motions(), BUTTONS, pressed(*times_s)).events
    assert events == [Possession("east", ns(t), 1, "button") for t in due_s]


def test_the_button_overrides_the_rods():
    run = Run(drill().handle(CENTRE, 1, 7).motions(), BUTTONS, pressed(3, 6))
    assert not run.events
    assert (run.counts[5].end, run.counts[5].since_ns, run.counts[5].confidence) == (
        "east",
        ns(3),
        1,
    )


def test_a_button_that_lost_edges_starts_again():
    changes = pressed(1) + edges(3, ("east.button", None), ("east.button", True))
    [call] = Run(drill().motions(), BUTTONS, changes).events
    assert call.t_ns == ns(7.004)


def test_most_overruns_in_a_simulated_game_are_called():
    table, styles = benej_kit("t"), (TUNING["fidgeting_staller"], TUNING["still_staller"])
    chunks = list(islice(play(table, 900, *styles), 600))
    events = replay(table, table.offsets(), [records for records, _ in chunks if len(records)])
    calls = [event for event in events if isinstance(event, Possession)]
    long = [hold for _, truth in chunks for hold in truth.holds if hold.seconds > 4]
    right = [
        call
        for call in calls
        for hold in long
        if hold.end == call.end and abs(call.t_ns - hold.start_ns - OVERRUN_NS) < SECOND
    ]
    assert len(long) > 10
    assert len(right) > max(0.4 * len(long), 0.75 * len(calls))


@pytest.mark.parametrize("partner", [LEFT_DEFENSE, RIGHT_DEFENSE, GOALER])
@pytest.mark.parametrize("rest_s", [0.2, 0.6])
def test_a_pause_or_a_pass_within_the_defence_keeps_the_count(partner, rest_s):  # NETHL 7.1
    script = drill(1).handle(LEFT_DEFENSE, 1, 3.5).handle(partner, 3.5 + rest_s, 7)
    Run(script.motions()).only("west", 5)


@pytest.mark.parametrize(("held_s", "calls"), [(3.7, ["Goal"]), (4.6, ["Possession", "Goal"])])
def test_a_goal_inside_the_four_seconds_is_no_overrun(held_s, calls):
    table = benej_kit("t")
    t_ns = np.arange(ns(1), ns(7), 10 * MS)
    counts = np.diff((300 * np.sin(t_ns / SECOND * 19)).astype(int), prepend=0)
    handling = motion_records(t_ns[1:], table.offsets()["west.centre.slide"], counts[1:])
    records = joined([Play(table, "east").goal(1 + held_s).records(), handling])
    assert [type(event).__name__ for event in replay(table, table.offsets(), [records])][
        :-1
    ] == calls


@pytest.mark.parametrize(("at_start", "events"), [(True, 2), (False, 3)])
def test_a_jammed_button_is_a_fault_and_the_rods_take_over(at_start, events):
    motions = drill(seconds=22).handle(CENTRE, 15, 21).motions()
    run = Run(motions, BUTTONS, [Change(MS, "east.button", True, at_start)])
    fault, call = run.events[-2:]
    assert (len(run.events), fault.reason, call.basis) == (events, "button_stuck", "rods")
    assert run.detector.faults == [fault]


@pytest.mark.parametrize("rod", [CENTRE, LEFT_DEFENSE])
def test_a_rod_that_goes_on_moving_after_its_shot_is_not_called(rod):
    script = drill(1).handle(rod, 1, 7)
    script.spin_turns[:, rod] += 0.5 * np.clip((script.t - 3.97) / 0.06, 0, 1)
    assert not Run(script.motions()).events
