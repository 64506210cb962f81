"""A Benej rink from above, in millimetres from centre ice: x runs east and y north.

Only its 56 by 28 inches are known. Every other size is an estimate.
"""

from itertools import pairwise
from math import dist
from typing import Literal, get_args

End = Literal["west", "east"]
ENDS: tuple[End, End] = ("west", "east")
Figure = Literal["goaler", "left_defense", "right_defense", "left_wing", "centre", "right_wing"]
FIGURES: tuple[Figure, ...] = get_args(Figure)
# The order of every array that has a value for each rod.
RODS = tuple((end, figure) for end in ENDS for figure in FIGURES)
ROD_NAMES = tuple(f"{end}.{figure}" for end, figure in RODS)
Point = tuple[float, float]

LENGTH_MM, WIDTH_MM, CORNER_MM = 1422, 711, 130
GOAL_LINE_MM, GOAL_WIDTH_MM, GOAL_DEPTH_MM = 531, 130, 58
# A zone gate's middle, and how far apart its two low beams are.
GATE_MM, GATE_GAP_MM = 200, 12
# The face-off spots, as shares of half the length and half the width.
CORNER_X, NEUTRAL_X, SPOT_Y = 0.7, 0.2, 0.5
# From a figure's pivot to the tip of its blade.
REACH_MM, GOALER_REACH_MM = 72, 40

# The west side's, each from where its rod is pulled right out. The east side's are turned 180°.
SLOTS: dict[Figure, tuple[Point, ...]] = {
    "goaler": ((-508, -52), (-508, 52)),
    "left_defense": ((-645, 65), (-590, 138), (-150, 138)),
    "right_defense": ((-575, -138), (-150, -138)),
    "left_wing": ((-100, 278), (600, 278), (645, 232), (645, 20)),
    "centre": ((-70, 35), (90, 35), (160, 0), (402, 0)),
    "right_wing": ((-80, -170), (60, -170), (160, -278), (600, -278), (645, -232), (645, -180)),
}


def slot(end: End, figure: Figure) -> tuple[Point, ...]:
    way = 1 if end == "west" else -1
    return tuple((way * x, way * y) for x, y in SLOTS[figure])


def travel_mm(figure: Figure) -> float:
    return sum(dist(*leg) for leg in pairwise(SLOTS[figure]))
