"""The league's part of the wall: who is next, who referees, who waits and who leads."""

from contextlib import aclosing, suppress
from typing import Any

from starlette.routing import BaseRoute, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from rinkside_dashboard.league.lineup import Lineup
from rinkside_dashboard.league.office import Office


def routes(office: Office) -> list[BaseRoute]:
    async def feed(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect, RuntimeError):
            async with aclosing(office.board.lineups()) as lineups:
                async for lineup in lineups:
                    await socket.send_json(notice(lineup))

    return [WebSocketRoute("/pushed/lineup", feed)]


def notice(lineup: Lineup) -> dict[str, Any]:
    games = [
        {
            "table": call.table,
            "state": "playing" if call.begun else "later" if call.waits_for else "next",
            "players": f"{call.opening.home} v {call.opening.away}",
            "referee": call.referee,
        }
        for call in lineup.calls
    ]
    over = [
        {"table": each.table, "state": "unconfirmed", "players": each.players}
        for each in lineup.unconfirmed
    ]
    standings = {"leaders": lineup.leaders, "winner": lineup.winner}
    return {"games": games, "over": over, "waiting": lineup.waiting, **standings}
