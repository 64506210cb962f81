"""What a visit shows, taken by itself."""

from typing import Literal

from rinkside_core.events import ReviewReason
from rinkside_core.units import LONG_AGO, MS, NEVER
from rinkside_edge.goals.sprtec.layout import Layout
from rinkside_edge.goals.sprtec.proof import Proof
from rinkside_edge.goals.sprtec.visit import Visit

# A keeper or a hand that moved this soon before the puck may have had a part in it.
STIRRED_NS = 300 * MS
# A puck this quick through a beam on its way out cannot stop before the goal line.
LEAVING_NS = 60 * MS
# Fingers, and what they drag, stay in a beam for longer than this.
FINGERS_NS = 40 * MS


def doubt(layout: Layout, visit: Visit) -> tuple[int, ReviewReason] | None:
    """When and why a visit with no proof needs the referee, if it does."""
    reason = _reason(layout, visit)
    if visit.lost_ns < NEVER:
        return visit.start_ns, "beam_fault"
    return (visit.changes_ns(layout.beams)[0], reason) if reason else None


def _reason(layout: Layout, visit: Visit) -> ReviewReason | None:
    if visit.changes_ns(layout.high):
        return "keeper"
    if visit.changes_ns(layout.net):
        return _in_the_net(layout, visit)
    if visit.arrivals(layout.behind):
        return "puck_or_stone" if layout.front else "too_few_beams"
    # Whatever left the goal line may have gone in, behind something that hides the other beams.
    crossings_ns = visit.changes_ns([layout.front] if layout.front else [])
    return "masked" if any(visit.blocked_at(ns, layout.behind) for ns in crossings_ns) else None


def _in_the_net(layout: Layout, visit: Visit) -> ReviewReason:
    for outer, inner in layout.pairs:
        both = visit.together(outer, inner)
        if any(pulse.start > LONG_AGO or outer in layout.net for pulse in both):
            return "stone"
    if visit.was_blocked(layout.net):
        return "stone"
    if not visit.arrivals(layout.net[:1]):
        return "no_entry"
    return "probable_goal" if visit.was_blocked(layout.low) else "puck_or_stone"


def meddled(layout: Layout, visit: Visit, proof: Proof, until_ns: int) -> bool:
    """Whether anything taller than the puck was in the goal with it, but for a keeper at rest."""
    since_ns = proof.entry_ns - STIRRED_NS
    return visit.high_ns > since_ns or any(
        beam not in layout.covered or pulse.start > since_ns or pulse.end < until_ns
        for beam in layout.high
        for pulse in visit.within(beam, since_ns, until_ns)
    )


def stayed(layout: Layout, visit: Visit, proof: Proof) -> Literal["in", "out", "unknown"]:
    """Where the puck was once the beams were still."""
    seeing = [beam for beam in layout.low if not visit.blocked_at(proof.entry_ns - 1, [beam])]
    inner = proof.beams[1]
    back = {
        beam: later
        for beam in seeing
        if beam.depth_mm < inner.depth_mm or not layout.pairs
        if (later := [pulse for pulse in visit.arrivals([beam]) if pulse.start > proof.proved_ns])
    }
    if not back:
        return "in"
    outermost = seeing[0]
    if visit.is_blocked(seeing) or outermost not in back:
        drifted = sum(map(len, back.values())) == 1 and visit.is_blocked(back)
        return "in" if drifted and layout.front not in back else "unknown"
    last = back[outermost][-1]
    if outermost != layout.front:
        return "out" if last.length < LEAVING_NS else "unknown"
    from_inside = visit.blocked_at(back[outermost][0].start, layout.behind)
    return "out" if from_inside and last.end >= visit.changes_ns(seeing)[-1] else "unknown"


def cleared_out(layout: Layout, visit: Visit) -> bool:
    """Whether this was no more than what lay in the goal leaving it, or being taken out."""
    emptied = visit.was_blocked(layout.inside) and not visit.is_blocked(layout.inside)
    arrivals = visit.arrivals(layout.net)
    slow = all(pulse.length > FINGERS_NS for pulse in arrivals)
    return emptied and (not arrivals or (slow and bool(visit.changes_ns(layout.high))))


def keeper_only(layout: Layout, visit: Visit) -> bool:
    """Whether the keeper left or was put down, and the goal behind it was seen to stay empty."""
    if not layout.net or visit.was_blocked(layout.net) or visit.arrivals(layout.net):
        return False
    # What slides in breaks a low beam first. What is lowered by hand breaks a high one.
    lowered = all(visit.blocked_at(p.start - 1, layout.high) for p in visit.arrivals(layout.low))
    left_behind = visit.is_blocked(layout.behind) and not visit.is_blocked(layout.high)
    return lowered and not left_behind and bool(visit.changes_ns(layout.behind))


def reached_ns(layout: Layout, visit: Visit) -> int:
    """When something that may have been the puck went in, or LONG_AGO."""
    if visit.lost_ns < NEVER:
        return visit.start_ns
    return next((pulse.start for pulse in visit.arrivals(layout.behind)), LONG_AGO)


def fetched(layout: Layout, visit: Visit) -> bool:
    """Whether this is how a scored puck leaves: with a hand, or outward."""
    if visit.changes_ns(layout.high) or not visit.arrivals(layout.behind):
        return True
    if layout.net:
        emptied = visit.was_blocked(layout.net) and not visit.is_blocked(layout.net)
        return emptied or not visit.arrivals(layout.net)
    last_ns = [visit.changes_ns([beam])[-1:] for beam in layout.low]
    return visit.is_blocked(layout.low[:1]) or last_ns[0] >= last_ns[-1]
