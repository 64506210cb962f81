"""Events and games in words, for every screen and command."""

import math

from rinkside_core.books.shelf import book_of
from rinkside_core.events import (
    Event,
    Fault,
    FaultReason,
    Goal,
    Hint,
    LevelCheck,
    NoGoal,
    NoGoalReason,
    Possession,
    Review,
    ReviewReason,
)
from rinkside_core.game import Game
from rinkside_core.level.state import reading_words
from rinkside_core.sensors.faults import SENSOR_FAULTS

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
    "other_rules": "the beams are set up for another rule book",
    "stoppage": "play was stopped",
    "sprtec": "the referee decides Šprtec goals",
    "probable_goal": "something passed the keeper, probably the puck",
    "puck_or_stone": "the puck or a stone reached the auxiliary line",
    "stone": "a stone was in the goal, and may have hidden the puck",
    "keeper": "the keeper moved, or a hand or an upright puck was in the goal",
    "both_goals": "the puck went in, but may have been in the other goal first",
    "second_goal": "the puck had already scored at the other end",
    "stuck_at_start": "blocked since start-up: clear the net, or check the wire and emitter",
    "stuck": "blocked for too long: clear the net, or check the wire and emitter",
    "chattering": "switching on and off: check the wire, the aim and the room's light",
    "lost_edges": "signals came faster than they could be read",
    "unplugged": "its sensor is unplugged: check the cable and the hub",
    "silent": "it has not moved while the others have: check its sensor",
    **dict(SENSOR_FAULTS.items()),
}


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))


def phase(game: Game | None) -> str:
    return book_of(game).phase(game) if game else "Free play"


def summary(game: Game) -> str:
    return f"{game.scoreline}, {clock(game.clock_s)}. {phase(game)}. {game.ruling}"


def told(event: Event) -> str:
    match event:
        case Goal():
            speed = f", {event.speed_mps:.1f} m/s" if event.speed_mps else ""
            return f"Goal in the {event.end} net{speed}"
        case NoGoal():
            return f"No goal at the {event.end} net: {MEANINGS[event.reason]}"
        case Review():
            return f"Referee, check the {event.end} net: {MEANINGS[event.reason]}"
        case Possession():
            return f"Over 4 seconds at the {event.end} end, {event.confidence:.0%} sure"
        case Hint():
            what = "a jump" if event.reason == "jump" else "a reversed goaler"
            return f"The rods suggest {what} at the {event.end} end"
        case Fault(reason="unplugged" | "silent"):
            return f"Rod {event.line}: {MEANINGS[event.reason]}"
        case Fault():
            return f"Line {event.line}: {MEANINGS[event.reason]}"
        case LevelCheck():
            return "The table has shifted. " * (event.reason == "shift") + reading_words(
                event.reading
            )
        case _:
            return ""
