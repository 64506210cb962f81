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

MEANINGS: dict[NoGoalReason | ReviewReason | FaultReason, str] = {
    "bounce_out": "the puck bounced out",
    "line_blocked": "a puck or blade is resting on the goal line",
    "hand": "a hand was in the net",
    "no_entry": "something lies in the net but was not seen going in",
    "no_hold": "the puck went in but was not seen staying or leaving",
    "on_auxiliary_line": "something is resting on the auxiliary line",
    "masked": "the goaler was in the beams",
    "not_a_puck": "what went in did not look like a sliding puck",
    "not_rearmed": "the net had not been clear for long enough",
    "beam_fault": "a beam at this end cannot be trusted",
    "too_few_beams": "one beam cannot tell in from out",
    "stoppage": "play was stopped",
    "sprtec": "the referee decides Šprtec goals",
    "stuck_at_start": "blocked since start-up: clear the net, or check the wire and emitter",
    "stuck": "blocked for too long: clear the net, or check the wire and emitter",
    "chattering": "switching on and off: check the wire, the aim and the room's light",
    "lost_edges": "signals came faster than they could be read",
}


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
    """Nothing was sensed: the entry holds only a call."""


Verdict = Goal | NoGoal | Review
Event = Verdict | Fault | Rods | Called
