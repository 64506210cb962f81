"""What the scoreboard needs to draw a rink: its sizes, and where each table's rods stand.

Poses have a socket of their own, so that a goal never queues behind one.
"""

import asyncio
import time
from contextlib import aclosing, suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from starlette.websockets import WebSocket, WebSocketDisconnect

from rinkside_core import rink
from rinkside_core.messages import Pose
from rinkside_core.table import Id
from rinkside_dashboard.pushed.board import MAX_TABLES, SILENT_S
from rinkside_dashboard.pushed.sockets import send
from rinkside_dashboard.pushed.watchers import Watchers

# Many tables' poses then share a message.
GAP_S = 0.04
_SPOTS_X = (-rink.CORNER_X, -rink.NEUTRAL_X, rink.NEUTRAL_X, rink.CORNER_X)
_SPOTS_Y = (-rink.SPOT_Y, rink.SPOT_Y)
Wanted = Annotated[list[Id], Meta(max_length=16)]


def geometry() -> dict[str, Any]:
    """In millimetres from centre ice, as rink.py has them."""
    return {
        "length": rink.LENGTH_MM,
        "width": rink.WIDTH_MM,
        "corner": rink.CORNER_MM,
        "goal": {
            "line": rink.GOAL_LINE_MM,
            "width": rink.GOAL_WIDTH_MM,
            "depth": rink.GOAL_DEPTH_MM,
        },
        "blue_line": rink.GATE_MM,
        "reach": rink.REACH_MM,
        "goaler_reach": rink.GOALER_REACH_MM,
        "spots": [
            (0, 0),
            *((x * rink.LENGTH_MM / 2, y * rink.WIDTH_MM / 2) for x in _SPOTS_X for y in _SPOTS_Y),
        ],
        "rods": [
            {"name": name, "end": end, "figure": figure, "slot": rink.slot(end, figure)}
            for name, (end, figure) in zip(rink.ROD_NAMES, rink.RODS, strict=True)
        ],
    }


class Poses:
    """Each table's latest pose."""

    def __init__(self) -> None:
        self._tables: dict[str, tuple[Pose, float]] = {}
        self._watchers = Watchers()

    def hear(self, pose: Pose) -> None:
        self._tables[pose.table] = (pose, time.monotonic())
        if len(self._tables) > MAX_TABLES:
            del self._tables[min(self._tables, key=lambda table: self._tables[table][1])]
        self._watchers.wake(pose.table)

    async def serve(self, socket: WebSocket) -> None:
        """A screen asks for each message, naming its tables, so bad Wi-Fi builds no backlog."""
        await socket.accept()
        sent: dict[str, float] = {}
        wanted: list[str] = []
        with suppress(WebSocketDisconnect, RuntimeError, KeyError, msgspec.DecodeError):
            await socket.send_json({"rink": geometry()})
            async with aclosing(self._watchers.turns(wanted)) as turns:
                while True:
                    wanted[:] = msgspec.json.decode(await socket.receive_text(), type=Wanted)
                    asked_s = time.monotonic()
                    # An empty answer tells the screen that the hub is still there.
                    while not (poses := self._unsent(wanted, sent)) and _age_s(asked_s) < 0.9:
                        await anext(turns)
                    await send(socket, {"poses": poses})
                    await asyncio.sleep(GAP_S)

    def _unsent(self, wanted: list[str], sent: dict[str, float]) -> dict[str, Any]:
        poses = {}
        for table in wanted:
            pose, at_s = self._tables.get(table, (None, 0.0))
            if pose and at_s != sent.get(table) and _age_s(at_s) < SILENT_S:
                poses[table], sent[table] = pose.rods, at_s
        return poses


def _age_s(at_s: float) -> float:
    return time.monotonic() - at_s
