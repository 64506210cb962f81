"""Everything that the level's page shows, and what the other screens say of the level."""

from typing import Any

from rinkside_core.level.state import (
    WHY,
    Calibrating,
    LevelState,
    Step,
    reading_words,
    slope_words,
)
from rinkside_core.level.tilt import Compass, Leg
from rinkside_dashboard.guard.discreet import discreet
from rinkside_dashboard.pushed.board import SILENT_S, Heard

# No foot can be set more finely, and no cheap sensor read more finely.
NOTCH_MM = 0.5
WHERE: dict[Leg, str] = {
    "nw": "west end, on that player's left",
    "sw": "west end, on that player's right",
    "ne": "east end, on that player's right",
    "se": "east end, on that player's left",
}
STEPS: dict[Step, tuple[str, str]] = {
    "first": (
        "1 of 3: on the ice",
        "Take the sensor from its mount. Set it at centre ice, chip up, with its arrow pointing"
        " at the east goal. Leave the legs alone until step 3 is done.",
    ),
    "turned": (
        "2 of 3: turn it round",
        "Turn it on the same spot, so that the arrow points at the west goal.",
    ),
    "mounted": (
        "3 of 3: back in its mount",
        "Fix it in its mount under the table, with the arrow pointing {x_points}.",
    ),
}


def bubble(heard: Heard, state: LevelState) -> dict[str, Any]:
    live, tilt = heard.live, state.now.tilt
    view = {
        "title": f"{live.table} · simulated" if live.source == "simulator" else live.table,
        "age_s": heard.age_s,
        "silent_s": SILENT_S,
        "seen": {"journal": live.journal, "now_ns": str(live.now_ns)},
        "trouble": discreet(state.trouble or ""),
        # In tolerances. A bubble floats to the high side.
        "bubble": tilt
        and [tilt.length_deg / state.tolerance_deg, tilt.width_deg / state.tolerance_deg],
        "legs": {},
        "figures": "",
        "button": {"label": "Calibrate…", "action": "begin"},
        "calibrating": bool(state.calibrating),
        "done": None,
    }
    return view | (
        _step(state.calibrating, state.x_points) if state.calibrating else _advice(state)
    )


def _step(calibrating: Calibrating, x_points: Compass) -> dict[str, Any]:
    headline, detail = STEPS[calibrating.step]
    detail = detail.format(x_points=x_points)
    waiting = calibrating.done is None
    return {
        "mood": "step",
        "headline": headline,
        "detail": detail if waiting else "Hands off the table. A bump starts this step again.",
        "button": {"label": "It is there: measure", "action": calibrating.step}
        if waiting
        else None,
        "done": calibrating.done,
    }


def _advice(state: LevelState) -> dict[str, Any]:
    if not (tilt := state.now.tilt):
        why = state.now.unknown or "no_sensor"
        if why == "moving":
            return {"mood": "wait", "headline": "Moving", "detail": "Let go of the table."}
        headline = "Level unknown" if why in ("no_sensor", "starting") else "Calibrate it"
        detail = f"{WHY[why][0].upper()}{WHY[why][1:]}."
        return {"mood": "unknown", "headline": headline, "detail": detail}
    angles = f"Length {tilt.length_deg:+.2f}°, width {tilt.width_deg:+.2f}°"
    shown = {"figures": f"{angles}, ±{max(0.01, tilt.error_deg):.2f}°"}
    if not state.settled:
        detail = "Hands off for a few seconds."
        return shown | {"mood": "wait", "headline": "Still settling", "detail": detail}
    legs = {
        leg: round(mm / NOTCH_MM) * NOTCH_MM for leg, mm in tilt.raise_mm(state.legs_mm).items()
    }
    if state.now.level:
        detail = f"Within {state.tolerance_deg:g}° both ways."
        return shown | {"mood": "level", "headline": "Level", "detail": detail, "legs": legs}
    leg = max(legs, key=legs.__getitem__)
    headline = f"Raise {leg.upper()} {max(legs[leg], NOTCH_MM):g} mm"
    detail = f"That leg is at the {WHERE[leg]}."
    return shown | {"mood": "off", "headline": headline, "detail": detail, "legs": legs}


def shift_warning(state: LevelState | None) -> str | None:
    if not (state and state.shifted):
        return None
    tilt = state.last.tilt
    return f"The table has shifted{f': {slope_words(tilt)}' if tilt else ''}"


def console_level(state: LevelState | None) -> dict[str, Any] | None:
    """Play shakes a table all the time, so this is the last reading that could be taken."""
    if not state:
        return None
    check = state.last
    warn = not check.level and check.unknown not in ("moving", "starting")
    label = "Level" if check.level else "Not level" if check.tilt else "Level?"
    return {"label": label, "words": reading_words(check), "warn": warn}
