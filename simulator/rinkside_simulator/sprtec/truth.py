"""What really happened in a turn, by the book. No detector sees this."""

from typing import Literal, NamedTuple

import numpy as np

from rinkside_core.books.sprtec.field import PUCK_MM
from rinkside_core.table import ENDS, End
from rinkside_core.units import SECOND
from rinkside_simulator.bodies import FAR_MM, Floats
from rinkside_simulator.sprtec.field import Field, Places, Stroke, depth_mm

# A stone whose centre is this far in reaches 20 mm deep, give or take a mount's error.
INSIDE_MM = 4.5
Kind = Literal["at_rest", "move", "keeper_reset", "set_up"]


class Truth(NamedTuple):
    kind: Kind
    start_ns: int
    stop_ns: int
    # The goal that counts (14.1, 14.4): its net, and when the puck was half over the line.
    end: End | None = None
    goal_ns: int | None = None
    # How far past the line the puck's centre went.
    deepest_mm: float = 0
    # Any of: bounce_out, both_goals, stone_in, upright, and for a goal: keeper_away, keeper_hit,
    # and piece_inside if a stone or keeper lay deep in that goal before the move.
    notes: frozenset[str] = frozenset()


def judged(truth: Truth, field: Field, stroke: Stroke, start_s: float, bounce_outs: bool) -> Truth:
    """`bounce_outs` is whether a puck that comes out again has scored."""
    depths = {end: _depths(field, stroke.places[field.puck], end) for end in ENDS}
    entered = [end for end in ENDS if depths[end].max() > 0]
    scored = [end for end in entered if bounce_outs or depths[end][-1] > 0]
    notes = {
        "both_goals": len(entered) == 2,
        "bounce_out": any(depths[end][-1] <= 0 for end in entered),
        "stone_in": any(_stone_in(field, stroke, end) for end in ENDS),
    }
    if scored:
        end = min(scored, key=lambda each: int(np.argmax(depths[each] > 0)))
        goal_s = start_s + stroke.t_s[np.argmax(depths[end] > 0)]
        keeper = _depths(field, stroke.places[field.keepers[end]], end)
        notes["keeper_away"], notes["keeper_hit"] = keeper[0] < -PUCK_MM, bool(np.ptp(keeper) > 1)
        lying = (_depths(field, stroke.places[each][:1], end) for each in field.pieces[1:])
        notes["piece_inside"] = any(depth[0] > INSIDE_MM for depth in lying)
        goal_ns = truth.start_ns + int(goal_s * SECOND)
        truth = truth._replace(end=end, goal_ns=goal_ns, deepest_mm=float(depths[end].max()))
    return truth._replace(notes=truth.notes | {note for note, true in notes.items() if true})


def _depths(field: Field, places: Places, end: End) -> Floats:
    return np.where(field.in_lane(places, end), depth_mm(places, end), -FAR_MM)


def _stone_in(field: Field, stroke: Stroke, end: End) -> bool:
    stones = (stone for side in field.stones.values() for stone in side)
    paths = (_depths(field, stroke.places[stone], end) for stone in stones)
    return any(path[0] <= 0 < path.max() for path in paths)
