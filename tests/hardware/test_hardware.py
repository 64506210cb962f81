import re
import subprocess
import sys
from collections import Counter
from itertools import combinations, islice, product
from unittest.mock import Mock
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.scoring import rinkside_calls, score
from benchmarks.sprtec import HELD_OUT, drill, tally
from hardware.plans.__main__ import plans, shipped
from hardware.plans.header import PIN_NAMES, comparator, level_pins, wires
from hardware.plans.optics import apart_mm, emitter_sides, printed
from hardware.plans.parts import parts
from hardware.plans.values import BEAM_MA, HARDWARE
from rinkside_cli.files import read_table
from rinkside_core.errors import UserError
from rinkside_core.records import joined
from rinkside_core.table import ENDS, Level
from rinkside_edge.level.driver import Driver
from rinkside_simulator.episodes import USUAL
from rinkside_simulator.play import play
from tests.support.servers import Missing, program

KITS = ("two-beams", "five-beams", "benej", "sprtec")
OWN = """id = "mine"
possession_buttons = { west = 14, east = "GPIO15" }

[[beam]]
line = 17
end = "east"
depth_mm = 3

[[beam]]
line = "gpio27"
end = "east"
depth_mm = 33
height_mm = 12
blocked = 1
"""


def kit(name):
    return read_table(HARDWARE / "tables" / f"{name}.toml")


def tool(name):
    try:
        return program(name, name)
    except Missing as missing:
        pytest.skip(str(missing))


def planned(folder, text):
    (folder / "mine.toml").write_text(text)
    for path, plan in plans(folder / "mine.toml", folder).items():
        path.write_text(plan)
    return read_table(folder / "mine.toml").table


def make_plans(folder, text):
    (folder / "mine.toml").write_text(text)
    command = [sys.executable, "-m", "hardware.plans", folder / "mine.toml", folder / "plans"]
    return subprocess.run(command, cwd=HARDWARE.parent, capture_output=True, text=True)


# ---- Plans


def said(path, text):
    """A drawing's words in order, which do not change with the version of what drew it."""
    if path.suffix != ".svg":
        return text
    labels = ElementTree.fromstring(text).findall(".//{*}text")
    return " ".join(word for label in labels for word in label.itertext()).split()


def test_the_committed_plans_are_those_of_the_table_files():
    fresh = shipped()
    assert set((HARDWARE / "kits").glob("*/*.*")) <= set(fresh)
    for path, text in fresh.items():
        assert len(said(path, text)) > 20
        assert said(path, path.read_text()) == said(path, text), "run python -m hardware.plans"


def test_the_header_is_the_one_that_gpiozero_knows():
    from gpiozero.pins.pi import PiBoardInfo

    names = {"3V3": "3.3 V", "5V": "5 V", "GND": "ground", "GPIO0": "ID_SD", "GPIO1": "ID_SC"}
    pins = PiBoardInfo.from_revision(0xC04170).headers["J8"].pins
    assert {n: names.get(pin.name, pin.name) for n, pin in pins.items()} == PIN_NAMES


@pytest.mark.parametrize("name", KITS)
def test_a_kit_has_a_pin_for_each_line_and_leaves_i2c_to_the_level(name):
    file = kit(name)
    wired, table = wires(file), file.table
    assert len({wire.pin for wire in wired}) == len(wired)
    gpios = {PIN_NAMES[w.pin] for w in wired if w.kind not in ("5 V", "3.3 V", "ground", "level")}
    assert gpios == {f"GPIO{line}" for _, line in [*table.panel(), *table.wiring()]}
    assert not gpios & {"GPIO2", "GPIO3"}
    # The levels that the kit's receivers give when they see no light.
    assert {beam.blocked for beam in table.beams} == {0}
    assert all(gate.blocked == 1 for gate in table.gates)


def test_the_released_kits_keep_their_pins():
    for name, beams, encoders in (
        ("two-beams", [17, 27, 4, 25], []),
        ("five-beams", [17, 27, 22, 23, 24, 4, 25, 16, 26, 19], [5, 6, 12, 13]),
    ):
        table = kit(name).table
        assert [line for _, line in table.wiring()] == beams + encoders
        panel = [line for path, line in table.panel() if path != ("emitters",)]
        assert panel == [20, 21, 9, 10, 11]


@pytest.mark.parametrize("name", KITS[1:])
def test_the_two_beam_board_grows_into_any_kit_without_rewiring(name):
    def board(table):
        return {b.line: (comparator(table, b), emitter_sides(table)[b]) for b in table.beams}

    small, large = board(kit("two-beams").table), board(kit(name).table)
    assert small.items() < large.items()
    assert len({pins for pins, _ in large.values()}) == len(large)


def test_the_gates_carriers_have_a_supply():
    goes_to = {wire.pin: wire.goes_to for wire in wires(kit("benej"))}
    assert "74HC4060 pin 16" in goes_to[2]
    assert "74HC4060 pins 8 and 12" in goes_to[6]
    assert not any("74HC4060" in wire.goes_to for wire in wires(kit("sprtec")))


def test_the_level_is_wired_for_i2c_at_its_address():
    assert level_pins(kit("benej").table.level) == {
        "VDD": "3.3 V B",
        "VDDIO": "3.3 V B",
        "GND": "ground",
        "SCLK/VSSIO": "ground",
        "MISO/ASEL": "ground, for address 0x1D",
        "MOSI/SDA": "header pin 3",
        "CS/SCL": "header pin 5",
    }
    assert level_pins(Level("adxl355", address=0x53))["MISO/ASEL"].startswith("3.3 V")
    other = level_pins(Level("mpu6050", bus=3))
    assert (other["AD0"], other["SDA"]) == ("ground, for address 0x68", "the bus's SDA")


def test_a_silent_adxl355s_advice_names_every_pin():
    level, bus = Level("adxl355"), Mock(**{"read_byte_data.side_effect": OSError(121, "No reply")})
    with pytest.raises(UserError) as silent:
        Driver(level, bus).start()
    assert set(level_pins(level)) <= set(str(silent.value).split())


def test_the_page_says_where_the_levels_arrow_points(tmp_path):
    planned(
        tmp_path,
        (HARDWARE / "tables/benej.toml").read_text().replace('= "east"  #', '= "south"  #'),
    )
    assert "arrow must point **south**" in (tmp_path / "README.md").read_text()


def test_quantities_follow_the_table_file():
    def quantities(name):
        listed = parts(kit(name).table)
        words = ("TSAL4400", "TEFT4300", "LM339", "TSSP", "mouse", "hub", "IRLZ44N", "ADXL355")
        return [sum(part.quantity for part in listed if word in part.name) for word in words]

    assert quantities("two-beams") == [4, 4, 1, 0, 0, 0, 3, 0]
    assert quantities("benej") == [16, 10, 3, 6, 12, 2, 3, 1]
    assert quantities("sprtec") == [12, 12, 3, 0, 0, 0, 3, 0]


@pytest.mark.parametrize("name", KITS)
def test_no_other_choice_of_sides_keeps_like_beams_further_apart(name):
    table = kit(name).table
    beams = [beam for beam in table.beams if beam.end == "west"]

    def nearest_mm(sides):
        pairs = combinations(zip(beams, sides, strict=True), 2)
        return min((apart_mm(a, b) for (a, x), (b, y) in pairs if x == y), default=1000)

    best_mm = max(map(nearest_mm, product((1, -1), repeat=len(beams))))
    assert nearest_mm([emitter_sides(table)[beam] for beam in beams]) == best_mm


def test_plans_for_a_table_of_your_own(tmp_path):
    assert make_plans(tmp_path, OWN).returncode == 0
    page = (tmp_path / "plans" / "README.md").read_text()
    assert "| 13 | GPIO27 | east goal, 33 deep, 12 high | U1 pin 1 |" in page
    assert "| 10 | GPIO15 | east possession button |" in page
    assert "12 high:** the kit's receiver needs `blocked = 0`" in page
    assert make_plans(tmp_path, 'id = "bare"').returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("line = 17", "line = 40", 'line 5: "40" is not a free pin'),
        ("line = 17", 'line = "G"', 'line 5: "G" is not a free pin'),
        ('"mine"', '"mine"\nchip = "ft232h"', "line 2: plans are made only for a Raspberry Pi"),
        ("33\nheight_mm = 12", "4\nheight_mm = 3", "line 12: the mount needs this beam"),
        ("height_mm = 12", "height_mm = 1", "line 13: the mount needs a beam"),
    ],
)
def test_a_table_that_cannot_be_built_is_refused_by_its_line(tmp_path, old, new, message):
    refused = make_plans(tmp_path, OWN.replace(old, new))
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert message in refused.stderr
    assert not (tmp_path / "plans").exists()


def test_plans_do_not_replace_somebodys_readme(tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans" / "README.md").write_text("Ours")
    assert "would be overwritten" in make_plans(tmp_path, OWN).stderr
    assert (tmp_path / "plans" / "README.md").read_text() == "Ours"


# ---- The beam's circuit

LOW_V, HIGH_V, NEED_S = 0.8, 2, 100e-6
# The least light that the trimmer can bring to 0.4 V, the expected light, and the most.
LIGHTS = ("75u", "120u", "1.2m")


def simulate(**case):
    netlist = (HARDWARE / "circuit" / "beam.cir").read_text()
    for name, value in case.items():
        netlist, count = re.subn(rf"(?m)^\.param {name}=.*", f".param {name}={value}", netlist)
        assert count == 1
    run = subprocess.run([tool("ngspice"), "-b"], input=netlist, text=True, capture_output=True)
    return {k: float(v) for k, v in re.findall(r"(?m)^(\w+_[sva])\s*=\s*(\S+)", run.stdout)}


@pytest.mark.parametrize("light", LIGHTS)
def test_a_beam_answers_within_100_us_both_ways(light):
    for drift, ambient, cable in product((0.75, 1, 1.5), (0, 0.25), ("50p", "500p")):
        seen = simulate(light=light, drift=drift, ambient=ambient, cable=cable)
        assert 0 < seen["block_s"] < NEED_S
        assert 0 < seen["clear_s"] < NEED_S
        assert seen["dark_v"] < LOW_V < HIGH_V < seen["lit_v"] <= 3.3


def test_the_limits_that_the_guide_states_are_real():
    assert simulate(light="75u", drift=0.75, cable="500p", gain=900)["clear_s"] > NEED_S
    assert simulate(light="75u", drift=0.4)["lit_v"] < LOW_V
    assert simulate(ambient=1.5)["dark_v"] > HIGH_V


def test_the_comparator_has_hysteresis_and_the_emitter_draws_what_is_budgeted():
    seen = simulate(light="75u")
    assert 0.03 < seen["rising_tp_v"] - seen["falling_tp_v"] < 0.1
    assert seen["emitter_a"] * 1000 == pytest.approx(BEAM_MA, rel=0.05)


@pytest.mark.parametrize("wire", ["receiver", "emitter", "signal", "supply"])
def test_a_cut_wire_reads_as_blocked(wire):
    assert simulate(**{f"{wire}_wire": 1e12})["lit_v"] < LOW_V


def test_the_emitters_shine_unless_their_line_is_driven_low():
    assert simulate(enable=0)["lit_v"] < LOW_V
    for ohms in ("33k", 1e12):
        assert simulate(enable=0, enable_ohms=ohms)["lit_v"] > HIGH_V


# ---- Mounts


def render(scad, part, folder):
    """Its triangles, once they are known to make one closed solid."""
    stl = folder / f"{part}.stl"
    command = [tool("openscad"), "--hardwarnings", "-o", stl, "-D", f'part="{part}"', scad]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, "WARNING" in run.stderr) == (0, False), run.stderr
    corners = np.array(re.findall(r"vertex (\S+) (\S+) (\S+)", stl.read_text()), float)
    points, faces = np.unique(corners, axis=0, return_inverse=True)
    faces = faces.reshape(-1, 3)
    edges = Counter((f[n - 1], f[n]) for f in faces.tolist() for n in range(3))
    assert all(count == edges[b, a] == 1 for (a, b), count in edges.items()), "not manifold"
    reached = np.arange(len(points)) == 0
    while not reached[touched := faces[reached[faces].any(axis=1)]].all():
        reached[touched] = True
    assert reached.all(), "in several pieces"
    triangles = points[faces]
    assert np.linalg.det(triangles).sum() / 6 > 1000
    return triangles


def walls(triangles, y, z):
    """Each x at which a line across the part, at that depth and height, meets its surface."""
    flat = triangles[:, :, 1:] - (y + 0.0013, z + 0.0007)
    a, b = np.roll(flat, -1, axis=1), np.roll(flat, -2, axis=1)
    weights = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
    return np.sort((weights[hit] * triangles[hit, :, 0]).sum(axis=1) / weights[hit].sum(axis=1))


def around(y, z, radius):
    return [(y + radius, z), (y - radius, z), (y, z + radius), (y, z - radius)]


def check_goal(scad, table, end, inside_mm, folder):
    triangles = render(scad, f"{end}_goal", folder)
    for beam, side in emitter_sides(table).items():
        if beam.end != end:
            continue
        place = (beam.depth_mm, beam.height_mm)
        assert not any(len(walls(triangles, *point)) for point in around(*place, 0.9))
        # Just outside the beam there is only the receiver's tube, across from the emitter.
        for point in around(*place, 1.1):
            near, far = np.sort(-side * walls(triangles, *point))
            assert inside_mm / 2 < near < far - 5


@pytest.mark.parametrize(
    ("name", "inside_mm"), [("two-beams", 130), ("benej", 130), ("sprtec", 80)]
)
@pytest.mark.parametrize("end", ENDS)
def test_a_goals_mount_has_its_holes_where_the_table_file_says(tmp_path, name, inside_mm, end):
    table = planned(tmp_path, (HARDWARE / "tables" / f"{name}.toml").read_text())
    check_goal(tmp_path / "mounts.scad", table, end, inside_mm, tmp_path)


@pytest.mark.parametrize(("depth", "post_mm", "least"), [(0, 3, 3), (2.9, 3, 3), (3, 6, 4.5)])
def test_a_beam_that_a_post_hides_is_not_printed(tmp_path, depth, post_mm, least):
    planned(tmp_path, OWN.replace("depth_mm = 3\n", f"depth_mm = {depth}\n"))
    stl, sizes = tmp_path / "goal.stl", f'part="east_goal"; post_mm={post_mm}'
    command = [tool("openscad"), "-o", stl, "-D", sizes, tmp_path / "mounts.scad"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, stl.exists()) == (1, False)
    assert f"at depth {depth}. It needs a depth_mm of at least {least}:" in run.stderr


@pytest.mark.parametrize("name", ["two-beams", "five-beams"])
def test_simulated_goals_are_called_from_behind_the_posts(name):
    [scored] = score(replace(kit(name).table, rods=(), buttons=None), USUAL, range(3), 100)
    assert (scored.false_goals, scored.missed) == (0, 0)
    assert scored.called > 0.9 * scored.goals > 50


@pytest.mark.parametrize("name", ["two-beams", "five-beams"])
def test_a_table_built_with_a_beam_on_the_goal_line_is_judged_as_before(name):
    table = replace(kit(name).table, rods=(), buttons=None)
    beams = (replace(b, depth_mm=b.depth_mm - 3 * (b.depth_mm < 12)) for b in table.beams)
    built = replace(table, beams=tuple(beams))
    records = joined([chunk for chunk, _ in islice(play(built, 0, USUAL), 100)])
    before = list(rinkside_calls(built, records))
    assert len(before) > 40
    assert list(rinkside_calls(table, records)) == before


def test_simulated_sprtec_goals_are_called_from_behind_the_posts():
    table = kit("sprtec").table
    count = tally(table, drill(0, HELD_OUT, 60), 0)
    assert count["false"] == count["deep, net clear", "missed"] == 0
    assert count["all", "called"] > count["all", "goals"] / 2 > 10


def test_a_mount_follows_a_table_of_your_own(tmp_path):
    table = planned(tmp_path, OWN)
    check_goal(tmp_path / "mounts.scad", table, "east", 130, tmp_path)


def test_the_other_mounts_are_solid_and_a_gates_halves_face_each_other(tmp_path):
    scad = HARDWARE / "kits" / "benej" / "mounts.scad"
    others = [part for part in printed(kit("benej").table) if not part.endswith("goal")]
    solids = {part: render(scad, part, tmp_path) for part in others}
    assert len(solids) == 5
    emitters = {}
    for place in ((-6, 3), (6, 3), (0, 20)):
        for half in ("gate_a", "gate_b"):
            assert not any(len(walls(solids[half], *point)) for point in around(*place, 0.9))
            if not len(walls(solids[half], place[0] + 1.3, place[1])):
                emitters.setdefault(half, []).append(place)
    assert emitters == {"gate_a": [(-6, 3), (0, 20)], "gate_b": [(6, 3)]}
    assert not any(len(walls(solids["rod_saddle"], *point)) for point in around(0, 0, 2.9))


def test_every_size_says_where_it_came_from():
    sizes = re.findall(r"(?m)^\w+ = .*", (HARDWARE / "mounts" / "sizes.scad").read_text())
    assert len(sizes) > 15
    assert [size for size in sizes if not re.search("// (ASSUMED|RULES|SHEET)", size)] == []
