"""Which strokes are a rod's push and pull, and which its turn."""

from typing import NamedTuple

from rinkside_core.table import AXES, AxisName, Rod
from rinkside_edge.doctor.strokes import Encoder, Eye, Stroke, channel

# Of its travel or of a turn: what counts as having been done.
ENOUGH = 0.3
# A rod is done after this much rest: after its turn, after two strokes, or after one.
TURNED_S, PULLED_S, UNSURE_S = 0.4, 1.5, 4
# More than a wrist turns as it pulls.
MEANT_TURNS = 0.5


class Seen(NamedTuple):
    """The counts of a whole push, and of an anticlockwise turn."""

    axes: dict[AxisName, Stroke]
    rest_s: float | None


def read(rod: Rod, strokes: list[Stroke]) -> Seen:
    """A rod may start anywhere, so it is the last stroke before the turn that is the pull."""

    def long(axis: AxisName, whole: float, among: list[Stroke]) -> list[Stroke]:
        kind, per_count = Encoder if axis in rod.axes else Eye, rod.per_count(axis)
        fitting = [each for each in among if isinstance(each.channel, kind)]
        return [each for each in fitting if abs(each.counts) * per_count >= ENOUGH * whole]

    axes: dict[AxisName, Stroke] = {}
    if slides := long("slide", rod.stroke_mm, strokes):
        slides = [each for each in slides if each.channel == slides[0].channel]
        most = max(abs(each.counts) for each in slides)
        axes["slide"] = Stroke(slides[0].channel, -most if slides[-1].counts > 0 else most)
        later = strokes[strokes.index(slides[0]) :]
        strokes = [each for each in later if each.channel != slides[0].channel]
    if turns := long("spin", 1, strokes):
        axes["spin"] = max(turns, key=lambda each: abs(each.counts))
    if any(rod.per_count(axis) and axis not in axes for axis in AXES):
        return Seen(axes, None)
    return Seen(axes, TURNED_S if turns else PULLED_S if len(slides) > 1 else UNSURE_S)


def read_row(rods: list[Rod], strokes: list[Stroke]) -> list[Seen] | None:
    """Only if each slid and then turned in its own time, on the sensors that its entry names.

    A rod's first turn ends its time, so pushing it back, or a second try, changes nothing.
    """
    row, start = [], 0
    for rod in rods:
        slide, spin = (channel(rod, axis)[0] for axis in AXES)
        least = MEANT_TURNS / rod.per_count("spin")
        turns = (
            n
            for n, each in enumerate(strokes)
            if each.channel == spin and abs(each.counts) >= least
        )
        stop = next(turns, -1) + 1
        seen = read(rod, [each for each in strokes[start:stop] if each.channel in (slide, spin)])
        if seen.rest_s is None:
            return None
        row.append(seen)
        start = stop
    return row
