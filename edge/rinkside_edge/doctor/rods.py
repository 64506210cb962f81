"""Each rod: pushed, pulled and turned, to see which sensor answers and which way."""

from collections.abc import Callable, Container

from msgspec.structs import asdict, replace

from rinkside_core.doctor import Answer, Edit, Finding
from rinkside_core.rink import SLOTS
from rinkside_core.table import AXES, AxisName, Direction, Optical, Rod
from rinkside_edge.doctor.bench import PATIENCE_S, Bench, Waiting
from rinkside_edge.doctor.moves import TURNED_S, Seen, read, read_row
from rinkside_edge.doctor.strokes import Channel, Encoder, Eye, Stroke, Strokes, channel

# A rod is zeroed at nine tenths of its travel.
TRAVEL_ERROR = 0.08
ROW_ANSWERS: dict[Answer, str] = {"ready": "Done, or ask one by one", "skip": "Skip"}
_DIRECTIONS: dict[tuple[str, bool], Direction] = {
    ("x", True): "x",
    ("x", False): "-x",
    ("y", True): "y",
    ("y", False): "-y",
}


def name(rod: Rod) -> str:
    return f"{rod.end} {rod.figure.replace('_', ' ')} rod"


class RodTests:
    def __init__(
        self, bench: Bench, strokes: Strokes, spares: list[str], gone: Callable[[], Container[str]]
    ) -> None:
        self._bench, self._strokes, self._spares, self._gone = bench, strokes, spares, gone
        self._spent: set[Channel] = set()

    def end(self, rods: list[Rod]) -> Waiting[None]:
        """One prompt for them all. If that shows a muddle, a prompt for each sorts it out."""
        row = [rod for rod in rods if all(map(rod.per_count, AXES))]
        row.sort(key=lambda rod: -SLOTS[rod.figure][0][1])
        if len(row) > 1 and not any(rod.name in self._gone() for rod in row):
            yield from self._row(row)
        for rod in rods:
            if name(rod) not in self._bench.findings:
                yield from self._one(rod)

    def _row(self, rods: list[Rod]) -> Waiting[None]:
        bench, strokes = self._bench, self._strokes

        def seen() -> list[Seen] | None:
            return read_row(rods, strokes.sample(bench.now_ns, self._spent))

        def done() -> bool:
            return bool(seen()) and bench.since_s(strokes.moved_ns) >= TURNED_S

        strokes.start(bench.now_ns)
        order = ", ".join(rod.figure.replace("_", " ") for rod in rods)
        headline = f"Move the {rods[0].end} rods in turn"
        detail = f"Left to right, hand over hand: {order}. For each: {_how(rods[0])}"
        outcome = yield from bench.wait(headline, detail, done, 2 * PATIENCE_S, ROW_ANSWERS)
        if row := seen():
            for rod, (axes, _) in zip(rods, row, strict=True):
                self._spent |= {stroke.channel for stroke in axes.values()}
                bench.find(self._judge(rod, axes))
        elif outcome == "skip":
            for rod in rods:
                bench.find(Finding(name(rod), "skipped", "Its step was skipped."))

    def _one(self, rod: Rod) -> Waiting[None]:
        bench, strokes = self._bench, self._strokes
        if not rod.axes and rod.name in self._gone() and not self._any_unknown_eye():
            return bench.find(self._missing(rod, "slide"))

        def seen() -> Seen:
            return read(rod, strokes.sample(bench.now_ns, self._spent))

        def done() -> bool:
            rest_s = seen().rest_s
            return rest_s is not None and bench.since_s(strokes.moved_ns) >= rest_s

        strokes.start(bench.now_ns)
        outcome = yield from bench.wait(f"Move the {name(rod)}", _how(rod), done)
        if outcome == "skip" and seen().rest_s is None:
            return bench.find(Finding(name(rod), "skipped", "Its step was skipped."))
        axes = seen().axes
        self._spent |= {stroke.channel for stroke in axes.values()}
        absent = [axis for axis in AXES if rod.per_count(axis) and axis not in axes]
        return bench.find(self._missing(rod, absent[0]) if absent else self._judge(rod, axes))

    def _any_unknown_eye(self) -> bool:
        rods = [rod for rod in self._bench.table.rods if rod.name not in self._gone()]
        devices = {*self._spares, *(rod.optical.device for rod in rods if rod.optical)}
        return bool(devices - {each.device for each in self._spent if isinstance(each, Eye)})

    def _wires(self, rod: Rod) -> str:
        wires = [f"{axis}: {self._bench.pins(e.a, e.b)}" for axis, e in rod.axes.items()]
        return "; ".join([*wires, *([rod.optical.device] if rod.optical else [])])

    def _missing(self, rod: Rod, axis: AxisName) -> Finding:
        bench, says, cause = self._bench, f"No {axis} was seen.", "silent"
        if axis in rod.axes:
            # A dead slide makes the turn look like one, so every wire is looked at.
            wires = [line for encoder in rod.axes.values() for line in (encoder.a, encoder.b)]
            still = [line for line in wires if line not in bench.edged]
            fix = "Check that its wheel grips the rod, and that a and b go to this one encoder."
            if still:
                says = "An encoder does not count."
                fix = (
                    f"Nothing came on {bench.pins(*still)}. Check the wire and the encoder's power."
                )
        elif rod.name in self._gone():
            says, cause = "Its device cannot be opened, and no other sensor moved.", "unplugged"
            fix = (
                "Plug it in, check the hub's power, and test again. The table's log has the cause."
            )
        else:
            fix = "Bring its lens to the right height over the rod, wipe both, and check `cpi`."
        return Finding(name(rod), "fail", says, fix, cause, self._wires(rod))

    def _judge(self, rod: Rod, axes: dict[AxisName, Stroke]) -> Finding:
        key, edits, faults = ("rod", self._bench.table.rods.index(rod)), list[Edit](), {}
        for axis, (where, counts) in axes.items():
            if isinstance(where, Encoder):
                right = where if counts > 0 else Encoder(where.b, where.a)
                if right != (listed := channel(rod, axis)[0]):
                    value = asdict(rod.axes[axis]) | right._asdict()
                    edits.append(self._bench.edit((*key, axis), value))
                    if where == listed:
                        faults[f"Its {axis} runs backward: a and b are swapped."] = "reversed"
                    else:
                        faults[f"Its {axis} arrives on {self._bench.pins(*where)}."] = "swapped"
        if rod.optical and (right_eye := _mounted(rod.optical, axes)) != rod.optical:
            usual = asdict(Optical(""))
            value = {k: v for k, v in asdict(right_eye).items() if v != usual[k]}
            edits.append(self._bench.edit((*key, "optical"), value))
            if right_eye.device != rod.optical.device:
                faults[f"Its sensor is {right_eye.device}."] = "swapped"
            if right_eye.slide != rod.optical.slide:
                faults[f'Its sensor reports a push as "{right_eye.slide}".'] = "reversed"
        if not faults:
            return self._measured(rod, axes)
        says, cause, wires = " ".join(faults), next(iter(faults.values())), self._wires(rod)
        return Finding(name(rod), "fail", says, "Change the table file.", cause, wires, (*edits,))

    def _measured(self, rod: Rod, axes: dict[AxisName, Stroke]) -> Finding:
        part, wires, rods = name(rod), self._wires(rod), self._bench.table.rods
        if "slide" not in axes:
            return Finding(part, "ok", "It turns.", wires=wires)
        travel_mm = round(abs(axes["slide"].counts) * rod.per_count("slide"))
        if abs(travel_mm / rod.stroke_mm - 1) <= TRAVEL_ERROR:
            return Finding(part, "ok", f"It travels {travel_mm} mm.", wires=wires)
        edit = self._bench.edit(("rod", rods.index(rod), "travel_mm"), travel_mm)
        says = f"It travelled {travel_mm} mm, where {rod.stroke_mm:.0f} was expected."
        fix = "If it went from stop to stop, and a ruler agrees, change the table file."
        return Finding(part, "warn", says, fix, "travel", wires, (edit,))


def _mounted(optical: Optical, axes: dict[AxisName, Stroke]) -> Optical:
    for axis, (where, counts) in axes.items():
        if isinstance(where, Eye) and axis == "slide":
            slide = _DIRECTIONS[where.direction, counts > 0]
            return replace(optical, device=where.device, slide=slide)
        if isinstance(where, Eye):
            return replace(optical, device=where.device)
    return optical


def _how(rod: Rod) -> str:
    turn = "give its figure one full turn anticlockwise, seen from above"
    if not rod.per_count("slide"):
        return f"{turn.capitalize()}."
    return (
        f"Push it right in, pull it right out, then {turn if rod.per_count('spin') else 'let go'}."
    )
