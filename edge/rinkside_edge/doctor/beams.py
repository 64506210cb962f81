"""The beams: emitters off, emitters on, then a puck and a hand to tell which wire is which."""

from itertools import combinations

from rinkside_core.doctor import Edit, Finding
from rinkside_core.sensors.sensor import Light
from rinkside_core.units import US
from rinkside_core.wiring import Line
from rinkside_edge.doctor.bench import Bench, Waiting
from rinkside_edge.doctor.places import Sweep, covered, places

# A gate's receiver takes longest to follow its emitter.
SETTLE_S, STEADY_S = 0.3, 0.5
# How long after the last new break a sweep is over: if it is as expected, or else.
RIGHT_S, WRONG_S = 0.2, 3
# A puck would need over 30 m/s to get from one beam to the next in this time.
TOGETHER_NS = 250 * US
FLICKERS = 4
FAULTS = {
    "always_blocked": (
        "It always reads blocked.",
        "Clear its path, wipe and align its bores, then look for a cut wire or a reversed part.",
    ),
    "lit_in_the_dark": (
        "It reads clear with the emitters off.",
        "Shade it from sun and halogen lamps. Look for a short across its receiver, a cut ground,"
        " or an emitter that bypasses the switch.",
    ),
    "never_breaks": (
        "It stayed clear.",
        "If it was crossed, light gets round: shade it, blacken whatever reflects, check its"
        " height and trim it. Look for a short across its receiver.",
    ),
    "flickers": (
        "It flickers with nothing in it.",
        "Trim it, shade it from lamps, and look for a loose wire.",
    ),
    "crosstalk": (
        "It switches together with {}.",
        "Part their signal wires, or shield each receiver from the other's emitter.",
    ),
    "unclear": (
        "It stayed clear, while {} broke.",
        "Check these wires against the pin map, and test again with only the puck in the beams.",
    ),
}


class Beams:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.places, self.covered = places(bench.table), covered(bench.table)
        self._on = {place.line: place for place in self.places}
        # Each line's level with nothing in the way.
        self._rest: dict[Line, int] = {}
        # Lines that are accounted for, and which later sweeps pass over.
        self._spent: set[Line] = set()
        self._found: dict[Light, Line] = {}

    def clear(self) -> Waiting[None]:
        detail = "No puck, figure or hand in a goal or a gate."
        yield from self._bench.wait(
            "Take both keepers off" if self.covered else "Clear every beam",
            f"{detail} If there is none, go on.",
            lambda: not any(map(self._reads_blocked, self.places)),
            answers={"ready": "They are clear"},
        )

    def shine(self) -> Waiting[None]:
        bench, dark = self._bench, None
        yield from bench.wait("Hands off", "", seconds=STEADY_S, answers={})
        if bench.table.emitters is not None:
            bench.panel.shine(False)
            yield from bench.wait("Hands off", "The emitters are off.", bool, SETTLE_S, {})
            dark = dict(bench.levels)
            bench.panel.shine(True)
            yield from bench.wait("Hands off", "The emitters are on.", bool, SETTLE_S, {})
        yield from bench.wait("Hands off", "The emitters are on.", bool, STEADY_S, {})
        self._rest, changed = dict(bench.levels), [change.line for change in bench.changes]
        for place in self.places:
            if place.line in bench.noisy or changed.count(place.line) >= FLICKERS:
                self._fail(place, "flickers")
        if dark:
            self._compare(dark)
        else:
            says = "The table file has no `emitters`, so the beams were not tested in the dark."
            bench.find(Finding("emitters", "skipped", says))

    def sweep(self, sweep: Sweep) -> Waiting[None]:
        if not (due := [place for place in sweep.places if self._is_open(place)]):
            return
        outcome = yield from self._bench.wait(sweep.headline, sweep.detail, lambda: self._over(due))
        if outcome == "skip":
            for place in due:
                self._bench.find(Finding(place.name, "skipped", "Nothing was put in it."))
            self._spent |= {place.line for place in due}
        else:
            self._match(due)
        for place in self._found:
            self._judge(place)

    def keepers(self) -> Waiting[None]:
        lines = [line for place, line in self._found.items() if place.line in self.covered]
        yield from self._bench.wait(
            "Put both keepers back",
            "Each in the middle of its goal line.",
            lambda: all(self._bench.levels[line] != self._rest[line] for line in lines),
        )

    def _is_open(self, place: Light) -> bool:
        return place.name not in self._bench.findings

    def _reads_blocked(self, place: Light) -> bool:
        return self._bench.levels[place.line] == place.blocked

    def _compare(self, dark: dict[Line, int]) -> None:
        bench = self._bench
        deaf = [place for place in self.places if dark[place.line] == self._rest[place.line]]
        wires = bench.pins(bench.table.emitters or 0)
        if len(deaf) == len(self.places):
            says = "No beam changed when they were switched."
            fix = "Check the switch's wire and Q1, the emitters' 5 V and the receivers' 3.3 V."
            bench.find(Finding("emitters", "fail", says, fix, "no_effect", wires))
            return
        bench.find(Finding("emitters", "ok", "They switch off and on.", wires=wires))
        for place in filter(self._is_open, deaf):
            if not self._reads_blocked(place):
                self._fail(place, "lit_in_the_dark")
            elif place.line in self.covered:
                # Its keeper may have been left on. The puck will tell.
                self._rest[place.line] = 1 - place.blocked
            else:
                self._fail(place, "always_blocked")

    def _breaks(self) -> dict[Line, int]:
        """When each line that is still unknown first broke, in that order."""
        first: dict[Line, int] = {}
        for t_ns, line, level in self._bench.changes:
            if line in self._on and line not in self._spent and level != self._rest[line]:
                first.setdefault(line, t_ns)
        return first

    def _over(self, due: list[Light]) -> bool:
        breaks = self._breaks()
        # An arm crosses a gate on its way to a goal.
        if not any(self._on[line].kind == due[0].kind for line in breaks):
            return False
        right = all(place.line in breaks for place in due)
        return self._bench.since_s(max(breaks.values())) >= (RIGHT_S if right else WRONG_S)

    def _match(self, due: list[Light]) -> None:
        self._find_crosstalk(due)
        due = list(filter(self._is_open, due))
        seen = self._without_strays(list(self._breaks()), due)
        if len(seen) != len(due):
            others = [line for line in seen if self._on[line] not in due]
            for place in [place for place in due if place.line not in seen]:
                still = "always_blocked" if self._reads_blocked(place) else "never_breaks"
                self._fail(place, "unclear" if others else still, self._bench.pins(*others))
            due = list(filter(self._is_open, due))
            seen = [line for line in seen if line not in others]
        # Beams at one depth may break in either order.
        in_order = [self._on[line].depth if self._on[line] in due else None for line in seen]
        if in_order == [place.depth for place in due]:
            seen = [place.line for place in due]
        self._found |= zip(due, seen, strict=True)
        self._spent |= set(seen)

    def _without_strays(self, seen: list[Line], due: list[Light]) -> list[Line]:
        """If too many broke, an arm or a finger is the likeliest cause."""
        kind, lines = due[0].kind if due else None, {place.line for place in due}
        if lines <= set(seen):
            return [line for line in seen if line in lines]
        if len(seen) > len(due):
            seen = [line for line in seen if self._on[line].kind == kind]
        if len(seen) > len(due):
            seen = [line for line in seen if line in lines or not self._on[line].high]
        return seen

    def _find_crosstalk(self, due: list[Light]) -> None:
        for (one, one_ns), (two, two_ns) in combinations(self._breaks().items(), 2):
            a, b = self._on[one], self._on[two]
            abreast = a in due and b in due and a.depth == b.depth
            if two_ns - one_ns < TOGETHER_NS and not abreast:
                self._fail(a, "crosstalk", f"the {b.name}, on {self._bench.pins(two)}")
                self._fail(b, "crosstalk", f"the {a.name}, on {self._bench.pins(one)}")

    def _fail(self, place: Light, cause: str, other: str = "") -> None:
        (says, fix), wires = FAULTS[cause], self._bench.pins(place.line)
        self._bench.find(Finding(place.name, "fail", says.format(other), fix, cause, wires))
        if cause != "unclear":
            self._spent.add(place.line)

    def _judge(self, place: Light) -> None:
        bench, line = self._bench, self._found[place]
        status, says, fix, cause = True, "It breaks and clears.", "", ""
        edits: list[Edit] = []
        if self._rest[line] == place.blocked:
            status, says, cause = False, "It reads blocked when it is clear.", "polarity"
            fix, edits = self._invert(place)
        if line != place.line:
            says = f"It arrives on {bench.pins(line)}, the pin of the {self._on[line].name}."
            status, cause = False, "swapped"
            fix = f"Move its wire to {bench.pins(place.line)}, or change the table file."
            edits.insert(0, bench.edit(place.key, line))
        wires = bench.pins(place.line)
        bench.find(
            Finding(place.name, "ok" if status else "fail", says, fix, cause, wires, tuple(edits))
        )

    def _invert(self, place: Light) -> tuple[str, list[Edit]]:
        """A gate's beams share one `blocked`."""
        kin = [each for each in self._found if each.blocked_key == place.blocked_key]
        if any(self._rest[self._found[each]] != each.blocked for each in kin):
            return "Wire its receiver as the gate's others are wired.", []
        edit = self._bench.edit(place.blocked_key, 1 - place.blocked)
        return "Change the table file.", [edit]
