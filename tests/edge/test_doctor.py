"""The guided test, on the production GPIO reader, with a simulated builder on virtual time."""

import random
import re
from pathlib import Path

import pytest
from gpiozero import Device
from msgspec.structs import asdict

from rinkside_core.calls import Go, Open
from rinkside_core.messages import command
from rinkside_core.table_file import TableFile
from rinkside_edge.doctor.moves import read_row
from rinkside_edge.doctor.places import places
from rinkside_edge.doctor.rods import name
from rinkside_edge.doctor.strokes import Stroke, channel
from tests.support.builder import Workshop, rewired

KITS = Path(__file__).parents[2] / "hardware/tables"
TEXT = """id = "t"
horn = 20
lamp = 21
emitters = 18
buttons = { go = 9, west = 10, east = 11 }
possession_buttons = { west = 14, east = 15 }
"""
for end, lines in (("west", (17, 27, 24)), ("east", (4, 25, 19))):
    for line, depth, height in zip(lines, (0, 8.5, 26), (3, 3, 20), strict=True):
        TEXT += (
            f'[[beam]]\nline = {line}\nend = "{end}"\ndepth_mm = {depth}\nheight_mm = {height}\n'
        )
TEXT += """[[gate]]
end = "west"
outer = 5
inner = 6
high = 7
blocked = 1
[[rod]]
end = "west"
figure = "goaler"
slide = { a = 12, b = 13, mm_per_count = 2 }
spin = { a = 22, b = 23, counts_per_turn = 40 }
[[rod]]
end = "east"
figure = "goaler"
optical = { device = "a-event-mouse" }
[[rod]]
end = "east"
figure = "centre"
optical = { device = "b-event-mouse" }
"""
FILE = TableFile("t.toml", TEXT)
TABLE, PLACES = FILE.table, places(FILE.table)


def kit(name):
    return TableFile(f"{name}.toml", (KITS / f"{name}.toml").read_text())


@pytest.fixture
def shop(monkeypatch, tmp_path):
    return lambda file=FILE, wired=None, **faults: Workshop(
        monkeypatch, tmp_path, file, wired, **faults
    )


def examined(workshop):
    workshop.play(workshop.examine())
    assert workshop.checkup.state == "done"
    return workshop


def call(workshop, made):
    workshop.handlers["command"](command(workshop.live, made))


@pytest.mark.parametrize("name", ["two-beams", "five-beams", "sprtec", "benej"])
def test_a_right_kit_passes_and_the_first_goal_after_it_counts(shop, name):
    workshop = shop(file := kit(name))
    builder, table = workshop.builder, file.table

    def script():
        yield from workshop.examine()
        yield from workshop.wait(6)
        assert not workshop.entries
        assert not workshop.live.game
        assert (workshop.live.health.faults, workshop.live.health.lost) == ((), 0)
        assert all(workshop.pose.rods[rod.name].zeroed for rod in table.rods)
        if table.rules == "nethl":
            call(workshop, Open(id="open", home="A", away="B"))
            call(workshop, Go(id="go"))
            yield from workshop.wait(2)
            low = {b.line: b.depth_mm for b in table.beams if b.end == "west" and b.height_mm < 6}
            builder.slide(workshop.t_ns, dict(list(low.items())[:2]), 2000)
            for line in list(low)[2:3]:
                builder.at(workshop.t_ns + 13_000_000, builder.cover, {line}, True)
            yield from workshop.wait(2)
            assert sum(workshop.live.game.score) == 1
            assert (workshop.live.health.faults, workshop.live.health.lost) == ((), 0)

    workshop.play(script())
    assert not workshop.found("fail", "warn").keys() - {"disk"}
    assert workshop.took_s < 60
    assert list(workshop.found("skipped")) == ["emitters"] * (table.emitters is None)
    assert len(workshop.found("ok")) >= len(table.switches()) + len(table.rods) + 8


def swap_beams(draw):
    one, two = draw.sample(PLACES, 2)
    while one.blocked != two.blocked:
        one, two = draw.sample(PLACES, 2)
    return [(one.key, two.line), (two.key, one.line)], {one.name, two.name}


def swap_ends(_):
    beams = PLACES[:6]
    return [(p.key, beams[n - 3].line) for n, p in enumerate(beams)], {p.name for p in beams}


def invert(draw):
    one = draw.choice(PLACES)
    kin = {place.name for place in PLACES if place.blocked_key == one.blocked_key}
    return [(one.blocked_key, 1 - one.blocked)], kin


def swap_a_and_b(draw):
    axis, encoder = draw.choice(list(TABLE.rods[0].axes.items()))
    return [(("rod", 0, axis, "a"), encoder.b), (("rod", 0, axis, "b"), encoder.a)], {
        "west goaler rod"
    }


def swap_slide_and_spin(_):
    slide, spin = TABLE.rods[0].axes.values()
    pairs = (("slide", spin), ("spin", slide))
    changes = [(("rod", 0, axis, wire), asdict(e)[wire]) for axis, e in pairs for wire in "ab"]
    return changes, {"west goaler rod"}


def swap_sockets(_):
    changes = [(("rod", n, "optical", "device"), TABLE.rods[3 - n].optical.device) for n in (1, 2)]
    return changes, set(map(name, TABLE.rods[1:]))


def other_socket(draw):
    n = draw.choice((1, 2))
    return [(("rod", n, "optical", "device"), "usb-0:1.4-event-mouse")], {name(TABLE.rods[n])}


def turn_sensor(draw):
    n, way = draw.choice((1, 2)), draw.choice(("x", "-x", "-y"))
    return [(("rod", n, "optical", "slide"), way)], {name(TABLE.rods[n])}


def swap_buttons(draw):
    (one, a), (two, b) = draw.sample(list(asdict(TABLE.buttons).items()), 2)
    return [(("buttons", one), b), (("buttons", two), a)], {f"{one} button", f"{two} button"}


def swap_outputs(_):
    return [(("horn",), 21), (("lamp",), 20)], {"horn", "lamp"}


# One from each row, so that no two undo each other.
MISTAKES = [
    (swap_beams, swap_ends, swap_beams),
    (invert, None),
    (swap_a_and_b, swap_slide_and_spin, None),
    (swap_sockets, other_socket, None),
    (turn_sensor, None),
    (swap_buttons, swap_outputs, None),
]


@pytest.mark.parametrize("seed", range(8))
def test_each_miswiring_is_named_and_the_edits_give_the_true_table(shop, seed):
    draw = random.Random(seed)
    planted = [mistake(draw) for row in MISTAKES if (mistake := draw.choice(row))]
    wired = rewired(TABLE, [change for changes, _ in planted for change in changes])
    failed = examined(shop(FILE, wired, seed=seed, react_s=0.3)).found("fail")
    assert set(failed) == {part for _, parts in planted for part in parts}
    edits = [edit for finding in failed.values() for edit in finding.edits]
    assert rewired(TABLE, [(edit.key, edit.value) for edit in edits]) == wired
    for edit in edits:
        line = TEXT.split("\n")[int(re.match(r"t.toml, line (\d+): ", edit.words)[1]) - 1]
        assert (f"{edit.key[-1]} = " if ": set" in edit.words else "[[beam]]") in line


def test_broken_parts_are_named_with_their_pins(shop):
    broken = {17: "blocked", 24: "lit", 25: "reflects", 7: "flickers", 13: "cut", 10: "cut"}
    failed = examined(shop(broken=broken, joined=(5, 6), react_s=0.3)).found("fail")
    assert {(each.wires[:15], each.cause) for each in failed.values()} == {
        ("GPIO17 (pin 11)", "always_blocked"),
        ("GPIO24 (pin 18)", "lit_in_the_dark"),
        ("GPIO25 (pin 22)", "never_breaks"),
        ("GPIO7 (pin 26)", "flickers"),
        ("GPIO5 (pin 29)", "crosstalk"),
        ("GPIO6 (pin 31)", "crosstalk"),
        ("slide: GPIO12 (", "silent"),
        ("GPIO10 (pin 19)", "silent"),
    }
    assert "Nothing came on GPIO13 (pin 33)" in failed["west goaler rod"].fix


def test_with_no_emitters_the_puck_tells_polarity_from_a_dead_beam(shop):
    file = TableFile("t.toml", TEXT.replace("emitters = 18", "").partition("[[gate]]")[0])
    wired = rewired(file.table, [(("beam", 0, "blocked"), 1)])
    failed = examined(shop(file, wired, broken={25: "blocked", 19: "lit"})).found("fail")
    assert [each.cause for each in failed.values()] == [
        "polarity",
        "always_blocked",
        "never_breaks",
    ]


def test_a_missing_sensor_and_a_short_rod_are_reported(shop):
    file = TableFile("t.toml", 'id = "t"\n[[rod]]' + TEXT.split("[[rod]]", 2)[2])
    wired = rewired(file.table, [(("rod", 0, "travel_mm"), 80), (("rod", 1, "optical"), None)])
    found = examined(shop(file, wired)).found("fail", "warn")
    assert found["east centre rod"].cause == "unplugged"
    assert found["east goaler rod"].edits[0].words == "t.toml, line 2: under it, add travel_mm = 80"


@pytest.mark.parametrize("why", ["Nobody was watching it.", "A game was opened."])
def test_a_test_cut_short_leaves_the_emitters_on_and_makes_no_goal(shop, why):
    workshop = shop(kit("two-beams"))
    builder = workshop.builder

    def script():
        yield from workshop.begin()
        workshop.tap("begin", run="two")
        assert (workshop.checkup.state, workshop.checkup.run) == ("refused", "two")
        yield from workshop.wait(until=lambda: not builder.lit)
        workshop.watching = False
        if "game" in why:
            call(workshop, Open(id="open", home="A", away="B"))
        builder.slide(workshop.t_ns + (0 if "game" in why else 3e9), {17: 0, 27: 8.5}, 2000)
        yield from workshop.wait(15)
        assert (workshop.checkup.state, workshop.checkup.why) == ("stopped", why)
        assert builder.lit
        assert not workshop.live.health.faults
        workshop.tap("begin", run="three")
        assert workshop.checkup.state == ("refused" if "game" in why else "running")
        assert not any(state for _, state in Device.pin_factory.pin(20).states)

    workshop.play(script())
    assert {entry["event"] for entry in workshop.entries} <= {"call"}


@pytest.mark.parametrize(
    ("name", "lines"), [("five-beams", {22}), ("sprtec", {22}), ("two-beams", {27})]
)
def test_a_puck_that_is_left_in_the_net_is_no_goal(shop, name, lines):
    workshop = shop(kit(name), react_s=1000)

    def script():
        yield from workshop.begin()
        yield from workshop.wait(until=lambda: "Slide" in str(workshop.checkup.prompt))
        assert not workshop.found("fail"), "a keeper that was left on is no fault"
        workshop.builder.cover(workshop.t_ns, lines, True)
        yield from workshop.wait(3)
        workshop.tap("stop")
        workshop.watching = False
        yield from workshop.wait(20)

    assert workshop.play(script()).entries == []


def test_twelve_placeholders_get_their_names(shop):
    file = kit("benej")
    names = [(("rod", n, "optical", "device"), f"usb-{n * 5 % 12}-event-mouse") for n in range(12)]
    wired = rewired(file.table, names)
    failed = examined(shop(file, wired, react_s=0.1)).found("fail").values()
    assert rewired(file.table, [(e.key, e.value) for f in failed for e in f.edits]) == wired


def worked(*rods, way=1):
    slides = [(channel(rod, "slide")[0], channel(rod, "spin")[0]) for rod in rods]
    moves = [[(slide, 9000), (slide, -15000), (spin, 600)] for slide, spin in slides]
    return [Stroke(where, way * counts) for each in moves for where, counts in each]


def test_a_row_of_rods_passes_only_in_order_and_at_the_first_try():
    a, b, c = row = list(kit("benej").table.rods[:3])
    assert read_row(row, worked(a, b, c))
    for muddled in ([b, a, c], [b, a, c] * 2, [a, c], [a, b]):
        assert not read_row(row, worked(*muddled))
    assert not read_row(row, worked(a, b)[:-1] + worked(c))


def test_a_reversed_rod_that_is_pushed_back_is_still_reversed():
    a, b = row = list(kit("benej").table.rods[:2])
    backward = worked(a, way=-1)
    first, second = read_row(row, backward + backward[:1] + worked(b))
    assert first.axes["slide"].counts < 0 < second.axes["slide"].counts


def test_a_dead_rod_in_a_row_shifts_no_blame_to_its_neighbours(shop, monkeypatch):
    workshop = shop(TableFile("t.toml", 'id = "t"\n[[rod]]' + TEXT.split("[[rod]]", 2)[2]))
    shift = workshop.builder._shift

    def all_but_the_centre(t_ns, eye, *move):
        return eye.device == "b-event-mouse" or shift(t_ns, eye, *move)

    monkeypatch.setattr(workshop.builder, "_shift", all_but_the_centre)
    failed = examined(workshop).found("fail")
    assert {part: each.cause for part, each in failed.items()} == {"east centre rod": "silent"}


def test_skipped_steps_are_said_to_be_untested_and_a_late_answer_is_dropped(shop):
    workshop = shop(kit("two-beams"), react_s=1000)

    def script():
        yield from workshop.begin()
        yield from workshop.wait(5)
        workshop.tap("skip", (asked := workshop.checkup.asked) - 1)
        yield from workshop.wait(1)
        assert workshop.checkup.asked == asked
        while workshop.checkup.state == "running":
            workshop.tap("skip", workshop.checkup.asked)
            yield False

    workshop.play(script())
    assert len(workshop.found("skipped")) == 9
    assert not workshop.found("fail")
