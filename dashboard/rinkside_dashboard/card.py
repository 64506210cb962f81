"""A table's state as the scoreboard shows it. The pushed views hold no rules."""

from typing import Any

from rinkside_core.calls import Side
from rinkside_core.game import Game, other
from rinkside_core.messages import Live
from rinkside_core.words import phase, told
from rinkside_dashboard.board import SILENT_S, Heard

_LABELS = {"simulator": "simulated", "replay": "replay"}


def warnings(live: Live) -> list[str]:
    return [*filter(None, [live.trouble]), *map(told, live.health.faults)]


def card(heard: Heard) -> dict[str, Any]:
    """What the scoreboard shows of one table."""
    live, game = heard.live, heard.live.game
    verdict = live.verdict
    label = _LABELS.get(live.source)
    return {
        "table": live.table,
        "title": f"{live.table} · {label}" if label else live.table,
        "phase": phase(game),
        "west": _player(game, game.west) if game else None,
        "east": _player(game, other(game.west)) if game else None,
        "clock_s": game.clock_s if game else None,
        "running": bool(game and game.running),
        "news": told(verdict) if verdict else "",
        "mood": verdict.__struct_config__.tag if verdict else "",
        "warning": " · ".join(warnings(live)),
        "saved": live.saved,
        "age_s": heard.age_s,
        "silent_s": SILENT_S,
    }


def _player(game: Game, side: Side) -> dict[str, Any]:
    name, goals = (game.home, game.score[0]) if side == "home" else (game.away, game.score[1])
    return {"side": side, "name": name, "goals": goals}
