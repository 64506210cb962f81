"""The Benej simulator: its rink, its physics, its truth, and what its sensors report."""

from cmath import rect
from itertools import combinations, islice, pairwise
from math import tau
from random import Random

import numpy as np
import pytest

from rinkside_core import events, rink
from rinkside_core.records import MOTION, RISING, joined
from rinkside_core.table import Table
from rinkside_core.units import MS, SECOND
from rinkside_edge.replay import replay
from rinkside_simulator.benej import ice
from rinkside_simulator.benej.held_out import HELD_OUT
from rinkside_simulator.benej.judge import Goalers, GoalLine, Possession
from rinkside_simulator.benej.lights import Lights
from rinkside_simulator.benej.match import Match, play
from rinkside_simulator.benej.styles import TUNING, Style
from rinkside_simulator.benej.world import World
from rinkside_simulator.kits import FIVE_BEAMS, benej_kit, kit

FULL = benej_kit("full", "mixed", gates=True, buttons=True)


def chunks(table, seed, seconds, west=TUNING["all_rounder"], east=TUNING["fidgeting_staller"]):
    return list(islice(play(table, seed, west, east), 2 * seconds + 1))


def every(game, kind):
    return [each for _, truth in game for each in getattr(truth, kind)]


def on_line(game, line):
    records = joined([records for records, _ in game])
    return records[records["offset"] == FULL.offsets()[line]]


@pytest.fixture(scope="module")
def game():
    return chunks(FULL, 1, 540)


def bare_world(puck, velocity=0j, seed=0):
    """With no players. A moving puck has the ice to itself."""
    world = World(24, Random(seed))
    if velocity:
        world.skaters.clear()
    world.put(puck, velocity)
    return world


def run(world, seconds, watch=lambda: None):
    return [world.tick() or watch() for _ in range(round(seconds * 100))]


def stand(world, name, near):
    skater = world.skaters[rink.ROD_NAMES.index(name)]
    skater.place_mm = skater.slot.nearest(near)[1]
    skater.at, skater.facing = skater.slot.at(skater.place_mm), skater.ahead
    return skater


def test_the_slots_leave_no_dead_ice():
    reach = ice.reach_for(24)
    points = [complex(x, y) for x in range(-711, 711, 5) for y in range(-355, 355, 5)]
    in_nets = [p for p in points if 531 < abs(p.real) < 613 and abs(p.imag) < 89]
    open_ice = {p for p in points if ice.inside_boards(p, 12)} - set(in_nets)
    assert len(open_ice) > 30_000
    assert [p for p in open_ice if not reach(p)] == []


def test_no_two_figures_can_run_into_each_other():
    for one, other in combinations(ice.SLOTS, 2):
        places = np.arange(0, one.travel_mm, 4)
        assert min(other.nearest(one.at(mm))[0] for mm in places) > 2 * ice.BASE_MM


def test_a_puck_slides_as_far_as_friction_allows():
    world = bare_world(-400 + 150j, 1000)
    run(world, 2)
    assert abs(world.velocity) < 1e-6
    assert world.puck.real + 400 == pytest.approx(1000**2 / (2 * world.braking), rel=0.02)


def test_the_hardest_shots_stay_in_the_rink_and_enter_a_net_only_by_its_mouth():
    rng = Random(3)
    for seed in range(60):
        start = complex(rng.choice((-660, 0, 660)), rng.uniform(-150, 150))
        world = bare_world(start, rect(12_000, rng.uniform(0, tau)), seed)
        run(world, 1)
        path = [puck for _, puck in world.take_logs()[0][1:]]
        assert all(ice.inside_boards(puck, 0) for puck in path)
        for before, after in pairwise(map(ice.net_depth_mm, path)):
            assert after < 6 or before > -6


def test_a_goal_is_timed_where_the_puck_first_touches_the_line():  # NETHL 6.a
    world = bare_world(419 + 0j, 1000)
    goal = next(filter(None, run(world, 1, GoalLine(world).watch)))
    speed = (1000**2 - 2 * world.braking * 100) ** 0.5
    assert goal.end == "east"
    assert goal.speed_mps == pytest.approx(speed / 1000, rel=0.02)
    assert goal.t_ns == pytest.approx((1000 - speed) / world.braking * SECOND, abs=MS)


def test_a_puck_on_the_line_is_no_goal():
    world = bare_world(0j)
    world.skaters.clear()
    world.put(500 + 0j, (2 * world.braking * 40) ** 0.5)
    assert not any(run(world, 2, GoalLine(world).watch))
    assert 531 < world.puck.real < 543


def test_defence_and_goaler_share_a_hold_until_contested_ice():  # NETHL 7.1
    world = bare_world(-505 + 105j)
    stand(world, "west.left_defense", world.puck + 40)
    stand(world, "west.goaler", -508 - 52j)
    possession = Possession(world)
    for puck in (-505 + 105j, -500 + 30j, -505 - 105j, -300 - 69j):
        world.put(puck)
        run(world, 1.5, possession.watch)
    [hold] = possession.holds
    assert (hold.end, hold.figure, possession.holder) == ("west", "left_defense", None)
    assert hold.seconds == pytest.approx(4.5, abs=0.02)


def test_a_puck_left_lying_in_safe_ice_counts_after_a_second():
    world = bare_world(400 + 320j)
    stand(world, "west.left_wing", -100 + 278j)
    possession = Possession(world)
    run(world, 2, possession.watch)
    assert possession.holder == ("west", "left_wing", pytest.approx(1, abs=0.02))


def test_a_goaler_is_reversed_only_when_it_stays_turned():  # NETHL 12.b
    world = bare_world(400 + 320j)
    goalers, goaler = Goalers(world), world.skaters[0]
    for seconds in (0.5, 0.5, 0.5, 3, 0.5):
        run(world, seconds, lambda: goalers.watch(live=True))
        goaler.facing += tau / 2
    assert [(each.end, each.stop_ns - each.start_ns) for each in goalers.reversals] == [
        ("west", pytest.approx(3 * SECOND, abs=20 * MS))
    ]


def test_a_puck_crosses_a_gates_low_beams_in_order_and_under_the_high_one():
    world, lights = bare_world(-100 + 70j, -2000), Lights(FULL, np.random.default_rng(0))
    run(world, 0.1)
    lights.see_puck(world.take_logs()[0])
    lines = {offset: line for line, offset in FULL.offsets().items()}
    crossings = sorted((t, lines[each.offset]) for each in lights.all for t, _ in each.crossings)
    assert [line for _, line in crossings] == ["west.gate.outer", "west.gate.inner"] * 2


def test_a_figure_standing_at_a_gate_masks_it():
    world, lights = bare_world(0j), Lights(FULL, np.random.default_rng(0))
    stand(world, "east.left_defense", complex(rink.GATE_MM, -138))
    run(world, 0.1)
    lights.see_figures(0, np.array(world.take_logs()[1]).reshape(-1, 12, 3)[1:])
    levels = {each.offset: each.until(1) and each.level for each in lights.all}
    assert [levels[FULL.offsets()[line]] for line in FULL.gates[1].lines.values()] == [0, 0, 0]


def test_a_seed_gives_the_same_game_on_any_kit():
    one, again, other = chunks(FULL, 5, 20), chunks(FULL, 5, 20), chunks(FULL, 6, 20)
    assert all((a == b).all() for (a, _), (b, _) in zip(one, again, strict=True))
    assert [truth for _, truth in chunks(Table("bare"), 5, 20)] == [truth for _, truth in one]
    assert one[-1][1] != other[-1][1]


def test_chunks_follow_on_in_order_from_every_lines_starting_level(game):
    assert sorted(game[0][0]["offset"]) == sorted(FULL.offsets().values())
    for (_, before), (records, truth) in pairwise(game):
        t_ns = np.r_[before.stop_ns, records["t_ns"], truth.stop_ns]
        assert (np.diff(t_ns) >= 0).all()
        assert (truth.start_ns, truth.stop_ns) == (before.stop_ns, before.stop_ns + 500 * MS)


def test_every_wire_rises_and_falls_by_turns(game):
    records = joined([records for records, _ in game])
    for _, line in FULL.wiring():
        ids = records["id"][records["offset"] == FULL.offsets()[line]]
        assert set(np.abs(np.diff(ids.astype(int)))) == {1}, line


def test_encoders_count_what_the_rods_did():
    table = benej_kit("wired", "quadrature")
    game = chunks(table, 2, 30)
    counts = replay(table, table.offsets(), [records for records, _ in game])[-1].counts
    first, last = game[0][1], game[-1][1]
    for i, rod in enumerate(table.rods):
        slide_mm, turns = (counts[rod.name][axis] * rod.per_count(axis) for axis in rod.axes)
        assert slide_mm == pytest.approx((last.places[i] - first.places[i]) * rod.stroke_mm, abs=1)
        assert turns == pytest.approx(last.facings_turns[i] - first.facings_turns[i], abs=0.01)


def test_an_optical_sensor_follows_its_rod_but_drifts(game):
    index = rink.ROD_NAMES.index("west.left_wing")
    rod, reports = FULL.rods[index], on_line(game, "west.left_wing.slide")[1:]
    assert (reports["id"] == MOTION).all()
    assert np.diff(reports["t_ns"]).min() == 4 * MS
    before = np.searchsorted(reports["t_ns"], [truth.stop_ns for _, truth in game], "right")
    sensed_mm = np.r_[0, reports["counts"].cumsum()][before] * rod.per_count("slide")
    true_mm = np.array([truth.places[index] for _, truth in game]) * rod.stroke_mm
    assert np.corrcoef(np.diff(sensed_mm), np.diff(true_mm))[0, 1] > 0.99
    assert np.ptp(sensed_mm - true_mm) > 10


def test_the_referees_button_follows_each_long_hold_a_moment_late(game):
    for end, line in FULL.possession_buttons.lines.items():
        edges = on_line(game, line)[1:]
        assert edges["id"][0] != RISING
        for hold in every(game, "holds"):
            if hold.end == end and hold.seconds > 2 and hold.stop_ns < 539 * SECOND:
                at = np.searchsorted(edges["t_ns"], hold.stop_ns)
                press_ns, release_ns = edges["t_ns"][at - 1 : at + 1]
                assert edges["id"][at] == RISING
                assert 50 * MS < press_ns - hold.start_ns < SECOND
                assert 50 * MS < release_ns - hold.stop_ns < SECOND


def test_holds_lie_on_both_sides_of_four_seconds_and_only_in_live_play(game):
    holds, stoppages = every(game, "holds"), every(game, "stoppages")
    assert np.histogram([hold.seconds for hold in holds], [0.3, 1, 2, 3, 4, 5, 8])[0].min() >= 6
    assert all(one.stop_ns <= other.start_ns for one, other in pairwise(holds))
    assert not any(
        s.start_ns < h.start_ns < s.stop_ns for h in holds for s in stoppages if s.reason != "goal"
    )


def test_each_stoppage_ends_with_a_fair_go_and_a_goals_at_centre(game):  # NETHL 8.m
    fair = {each.t_ns: each.spot for each in every(game, "face_offs") if not each.jumped}
    stoppages = every(game, "stoppages")
    assert [each.stop_ns for each in stoppages] == list(fair)
    assert {fair[each.stop_ns] for each in stoppages if each.reason == "goal"} == {"centre"}


@pytest.mark.parametrize("jumps", [0, 1])
def test_only_a_jumper_moves_before_the_go(jumps):  # NETHL 8.o
    match = Match(FULL, 4, Style(jumps=jumps), Style(jumps=0))
    centres, facings = [each for each in match.world.skaters if each.figure == "centre"], []
    while not match.referee.face_offs:
        match.tick()
        facings.append([each.facing for each in centres])
    assert match.referee.face_offs[0].jumped == ("west" if jumps else None)
    moving = abs(np.diff(facings[-60:], axis=0)) > 0.01
    # The other figure may be hit by the puck later.
    assert list(moving[moving.any(axis=1).argmax()]) == [jumps, False]


def test_a_player_has_two_hands():
    match, held = Match(FULL, 7, TUNING["forechecker"], TUNING["beginner"]), set()
    for _ in range(6000):
        match.tick()
        held |= {sum(s.held for s in each.eyes.skaters.values()) for each in match.players}
    assert held == {0, 1, 2}


def test_the_beams_show_the_goals():
    table = kit("beams", FIVE_BEAMS)
    game = chunks(table, 3, 400, TUNING["quick_passer"], TUNING["forechecker"])
    seen = replay(table, table.offsets(), [records for records, _ in game if len(records)])
    goals = every(game, "goals")
    assert 2 <= len(goals) <= 20
    shown = [
        (each.end, each.t_ns) for each in seen if isinstance(each, events.Goal | events.Review)
    ]
    for goal in goals:
        assert (goal.end, pytest.approx(goal.t_ns, abs=SECOND)) in shown


def test_no_style_is_both_tuned_on_and_held_out():
    assert len(TUNING) >= 5
    assert len(HELD_OUT) >= 4
    assert len({*TUNING.values(), *HELD_OUT.values()}) == len(TUNING) + len(HELD_OUT)
