"""A table's state as the pushed views show it. They hold no rules."""

from typing import Any

from rinkside_core.calls import Side
from rinkside_core.fold import book_of
from rinkside_core.game import Game, of, other
from rinkside_core.messages import Live
from rinkside_core.sprtec import SprtecGame
from rinkside_core.sprtec.state import THIRDS
from rinkside_core.words import phase, told
from rinkside_dashboard.board import SILENT_S, Heard

_LABELS = {"simulator": "simulated", "replay": "replay"}


def warnings(live: Live) -> list[str]:
    return [*filter(None, [live.trouble]), *map(told, live.health.faults)]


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
        # Šprtec tables whose rounds agree share one clock.
        "round_s": round_s(game),
        "cues": book_of(game).cues if game else (),
        "ruling": game.ruling if game else "",
        "say": game.say if game else None,
        "calls": live.calls,
        "last_call": game.history[-1].id if game else None,
        "news": told(live.verdict) if live.verdict else "",
        "mood": live.verdict.__struct_config__.tag if live.verdict else "",
        "warning": " · ".join(warnings(live)),
        "saved": live.saved,
        "age_s": heard.age_s,
        "silent_s": SILENT_S,
    }


def round_s(game: Game | None) -> float | None:
    """How long a Šprtec table's round has run, while it runs. Sudden death is its own affair."""
    if isinstance(game, SprtecGame) and game.next_t is not None and game.period <= THIRDS:
        return game.elapsed_s
    return None


def _player(game: Game, side: Side) -> dict[str, Any]:
    return {"side": side, "name": game.name(side), "goals": of(game.score, side)}
