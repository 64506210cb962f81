"""The scoreboard: a static page, fed over a WebSocket."""

from contextlib import aclosing, suppress
from pathlib import Path

import msgspec
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from rinkside_dashboard.board import Board
from rinkside_dashboard.card import card

STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:",
    "Cache-Control": "no-cache",
}


def routes(board: Board) -> list[BaseRoute]:
    async def scoreboard(_: Request) -> FileResponse:
        return FileResponse(STATIC / "scoreboard.html", headers=_HEADERS)

    async def feed(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect, RuntimeError):
            async with aclosing(board.changes()) as changes:
                async for tables in changes:
                    await socket.send_text(msgspec.json.encode(list(map(card, tables))).decode())

    return [
        Route("/scoreboard", scoreboard),
        Route("/scoreboard/", scoreboard),
        WebSocketRoute("/pushed/feed", feed),
        Mount("/pushed", StaticFiles(directory=STATIC)),
    ]
