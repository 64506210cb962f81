"""A table's state as the pushed views show it. They hold no rules."""

from typing import Any

from rinkside_core.books.shelf import book_of
from rinkside_core.calls import Side
from rinkside_core.events import CUE_NS, OVERRUN_NS, Fault
from rinkside_core.game import Game, of, other
from rinkside_core.messages import Live
from rinkside_core.rink import ROD_NAMES
from rinkside_core.units import SECOND
from rinkside_core.words import MEANINGS, phase, told
from rinkside_dashboard.pushed.board import SILENT_S, Heard
from rinkside_dashboard.pushed.bubble import shift_warning

_LABELS = {"simulator": "simulated", "replay": "replay"}
_UNCONFIRMED = "No call was made. 0–0 counts only once it is confirmed."


def warnings(live: Live) -> list[str]:
    """Rods with the same fault share a line, as one loose hub takes six of them."""
    rods = _rod_faults(live)
    reasons = dict.fromkeys(fault.reason for fault in rods)
    return [
        *filter(None, [live.trouble, shift_warning(live.level)]),
        *(told(fault) for fault in live.health.faults if fault not in rods),
        *(_rods_told([each for each in rods if each.reason == reason]) for reason in reasons),
    ]


def _rod_faults(live: Live) -> list[Fault]:
    faults = live.health.faults
    return [each for each in faults if each.line in ROD_NAMES and each.reason != "lost_edges"]


def _rods_told(faults: list[Fault]) -> str:
    rod = str(faults[0].line).replace(".", " ").replace("_", " ").capitalize()
    more = f" (and {len(faults) - 1} more)" if faults[1:] else ""
    return f"{rod} rod{more}: {MEANINGS[faults[0].reason]}"


def round_s(game: Game | None) -> float | None:
    """How long its round has run, if its book plays to a round's clock and that is running."""
    clock = book_of(game).round_clock if game else None
    return clock.elapsed_s(game) if clock else None


def waits_for_round(game: Game | None) -> bool:
    clock = book_of(game).round_clock if game else None
    return bool(clock and clock.waits(game))


def card(heard: Heard) -> dict[str, Any]:
    live, game = heard.live, heard.live.game
    label = _LABELS.get(live.source)
    timer = game.timer if game else None
    return {
        "table": live.table,
        "title": f"{live.table} · {label}" if label else live.table,
        "game": live.game_id if game else None,
        "phase": phase(game),
        "period": game.period if game else None,
        "final": bool(game and game.result),
        "west": _player(game, game.west) if game else None,
        "east": _player(game, other(game.west)) if game else None,
        "clock_s": game.clock_s if game else None,
        "running": bool(game and game.running),
        "timer": timer.label if timer else None,
        "timer_s": timer.t - game.t if game and timer else None,
        # Tables whose rounds agree share one clock.
        "round_s": round_s(game),
        "cues": book_of(game).cues if game else (),
        "ruling": _UNCONFIRMED if live.unconfirmed else game.ruling if game else "",
        "say": game.say if game else None,
        "calls": live.calls,
        "last_call": game.history[-1].id if game else None,
        "news": told(live.verdict) if live.verdict else "",
        "mood": live.verdict.__struct_config__.tag if live.verdict else "",
        "warning": " · ".join(warnings(live)),
        "possession": _possession(live),
        "cue_s": CUE_NS / SECOND,
        "overrun_s": OVERRUN_NS / SECOND,
        "rods": live.health.rods,
        "dead_rods": [fault.line for fault in _rod_faults(live)],
        "saved": live.saved,
        "age_s": heard.age_s,
        "silent_s": SILENT_S,
    }


def _possession(live: Live) -> dict[str, Any] | None:
    if not (count := live.possession):
        return None
    held_s = max(0, live.now_ns - count.since_ns) / SECOND
    return {"end": count.end, "held_s": held_s, "certain": count.confidence == 1}


def _player(game: Game, side: Side) -> dict[str, Any]:
    return {"side": side, "name": game.name(side), "goals": of(game.score, side)}
