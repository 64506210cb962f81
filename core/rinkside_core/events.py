"""What a table reports. `t_ns` is on the clock of its sensors, or of the trace."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rinkside_core.table import End, Line

NoGoalReason = Literal["bounce_out", "line_blocked", "hand"]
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
]
FaultReason = Literal["stuck_at_start", "stuck", "chattering", "lost_edges"]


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


class Fault(_Event, frozen=True, tag="fault"):
    line: Line
    t_ns: int
    reason: FaultReason


class Rods(_Event, frozen=True, tag="rods"):
    counts: dict[str, dict[str, int]]


class Called(_Event, frozen=True, tag="call"):
    """Nothing was sensed: the entry holds a call. `end` is the net, if a puck went in."""

    end: End | None = None


Verdict = Goal | NoGoal | Review
Event = Verdict | Fault | Rods | Called
