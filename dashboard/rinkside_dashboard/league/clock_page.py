"""/clock: the hall's one big clock, with its horn."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from starlette.routing import BaseRoute, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from rinkside_core.messages import Live
from rinkside_dashboard.league.hall_clock import read_clock, round_length_s
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.card import card
from rinkside_dashboard.pushed.routes import page_route
from rinkside_ingest.league.store import League

BEAT_S = 0.25


def routes(office: Office) -> list[BaseRoute]:
    async def feed(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await socket.send_json(await asyncio.to_thread(clock_card, office.league))
                await asyncio.sleep(BEAT_S)

    return [
        page_route("clock", ""),
        page_route("clock", "/"),
        WebSocketRoute("/pushed/clock", feed),
    ]


def clock_card(league: League) -> dict[str, Any] | None:
    if not (clock := read_clock(league)):
        return None
    game = clock.as_game()
    live = Live(table="hall", journal="hall", source="referee", now_ns=0, game=game)
    return card(Heard(live, time.monotonic())) | {
        "game": f"{clock.sitting} {clock.sudden_death}",
        "title": clock.title,
        "elapsed_s": clock.elapsed_s,
        "stopped": not (clock.running or clock.over),
        # No table may stop this clock, so a screen that loses the hub counts on.
        "silent_s": round_length_s(clock.rules),
    }
