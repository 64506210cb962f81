"""What a table reports. `t_ns` is on the clock of its sensors, or of the trace."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rinkside_core.level.state import Reading
from rinkside_core.rink import End, Figure
from rinkside_core.sensors.faults import SensorFault
from rinkside_core.units import SECOND
from rinkside_core.wiring import Line

NoGoalReason = Literal["bounce_out", "line_blocked", "hand", "second_goal"]
ReviewReason = Literal[
    "no_entry",
    "no_hold",
    "on_auxiliary_line",
    "masked",
    "not_a_puck",
    "hand",
    "not_rearmed",
    "beam_fault",
    "too_few_beams",
    "stoppage",
    "sprtec",
    "other_rules",
    "probable_goal",
    "puck_or_stone",
    "stone",
    "keeper",
    "both_goals",
]
FaultReason = Literal[
    "stuck_at_start",
    "stuck",
    "chattering",
    "lost_edges",
    "unplugged",
    "silent",
    SensorFault,
]
LevelReason = Literal["game", "shift", "adjusted", "calibrated", "start"]
Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1e12)]
# NETHL 7.1 and 7.2. Exactly 4.0 s is legal.
CUE_NS, OVERRUN_NS = 3 * SECOND, 4 * SECOND


class BeamEdge(Struct, frozen=True, array_like=True):
    """One piece of evidence: a beam changed this long after the event's own time."""

    line: Line
    after_us: int
    blocked: bool


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class Goal(_Event, frozen=True, tag="goal"):
    end: End
    t_ns: int
    speed_mps: Annotated[float, Meta(ge=0, le=1000)] | None = None
    evidence: tuple[BeamEdge, ...] = ()


class NoGoal(_Event, frozen=True, tag="no_goal"):
    end: End
    t_ns: int
    reason: NoGoalReason
    evidence: tuple[BeamEdge, ...] = ()


class Review(_Event, frozen=True, tag="review"):
    end: End
    t_ns: int
    reason: ReviewReason
    evidence: tuple[BeamEdge, ...] = ()


class Possession(_Event, frozen=True, tag="possession"):
    """An overrun by the side that defends `end`. `t_ns` is when its four seconds ran out."""

    end: End
    t_ns: int
    confidence: Share
    # The best evidence that it rests on.
    basis: Literal["rods", "gates", "button"] = "rods"
    # Who had the puck last, if the rods tell.
    figure: Figure | None = None


class Hint(_Event, frozen=True, tag="hint"):
    """What the rods suggest of the side that defends `end`. Only the referee can call it."""

    end: End
    t_ns: int
    reason: Literal["jump", "goaler_reversed"]


class FaceOffSeen(_Event, frozen=True, tag="face_off"):
    """Facing figures of both sides stood still, and then went for the puck."""

    t_ns: int


class RodWork(Struct, frozen=True):
    """Each is None where nothing sensed it."""

    # How long its sensor worked, and for how much of that the rod moved.
    sensed_s: Amount
    active_s: Amount
    slide_m: Amount | None = None
    turns: Amount | None = None
    # Seconds in each tenth of its slot, from the rod pulled right out, once it was zeroed.
    places_s: tuple[Amount, ...] | None = None


class Summary(_Event, frozen=True, tag="summary"):
    """A stretch of one period with the clock running. A game's stretches add up."""

    t_ns: int
    period: int
    seconds: Amount
    rods: dict[str, RodWork]
    # Estimated safe possession, by the end that the holder defends.
    possession_s: dict[End, Amount] = {}


class Fault(_Event, frozen=True, tag="fault"):
    """`line` is a rod's name if the whole rod is at fault."""

    line: Line
    t_ns: int
    reason: FaultReason


class LevelCheck(_Event, frozen=True, tag="level"):
    """NETHL 2.f: the level as a game opens. Also each time that it is found to have changed."""

    t_ns: int
    reason: LevelReason
    reading: Reading


class Rods(_Event, frozen=True, tag="rods"):
    counts: dict[str, dict[str, int]]


class Called(_Event, frozen=True, tag="call"):
    """Nothing was sensed: the entry holds a call. `end` is the net, if a puck went in."""

    end: End | None = None


Verdict = Goal | NoGoal | Review
# Put to the referee, to accept or dismiss with one tap.
Alert = Possession | Hint
Event = Verdict | Alert | FaceOffSeen | Summary | Fault | LevelCheck | Rods | Called


def alert_id(alert: Alert) -> str:
    """What a call's `review` names. Alerts can share a time, as the rods are read in steps."""
    kind = alert.reason if isinstance(alert, Hint) else "overrun"
    return f"{kind}-{alert.end}-{alert.t_ns}"
