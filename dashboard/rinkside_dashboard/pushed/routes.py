"""The scoreboard, the referee's console, its codes, the level and the doctor: static pages."""

from asyncio import to_thread
from pathlib import Path

import segno
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from rinkside_core.errors import UserError
from rinkside_dashboard.guard.connections import address_of
from rinkside_dashboard.guard.keys import COOKIE, COOKIE_S, Keys, reachable_site
from rinkside_dashboard.pushed.board import Board
from rinkside_dashboard.pushed.desk import Desk
from rinkside_dashboard.pushed.doctor_desk import DoctorDesk
from rinkside_dashboard.pushed.drawing import Poses
from rinkside_dashboard.pushed.feed import Feed
from rinkside_dashboard.pushed.level_desk import LevelDesk

STATIC = Path(__file__).parents[1] / "static"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'self'",
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    """A browser must ask each time, or after an upgrade it runs old scripts in a new page."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def pushed_routes(
    board: Board, poses: Poses, desk: Desk, level: LevelDesk, doctor: DoctorDesk, keys: Keys
) -> list[BaseRoute]:
    def renew(table: str | None) -> Response:
        if table is not None and not board.table(table):
            return PlainTextResponse("No such table is running.", 404)
        try:
            keys.renew(table)
        except UserError as error:
            return PlainTextResponse(str(error), 507)
        return PlainTextResponse(keys.organiser_link(""), headers={"Cache-Control": "no-store"})

    async def codes(request: Request) -> Response:
        if not keys.is_organiser(key := request.headers.get("x-key", ""), address_of(request)):
            return Response(status_code=403)
        if request.method == "POST":
            return await to_thread(renew, request.query_params.get("table"))
        site = reachable_site(str(request.base_url))
        links = [
            (table, keys.referee_link(site, table))
            for table in (h.live.table for h in board.tables())
        ]
        found = [
            {
                "table": table,
                "link": link,
                "qr": segno.make(link).svg_data_uri(light="#fff", omitsize=True),
            }
            for table, link in links
        ]
        response = JSONResponse(found, headers={"Cache-Control": "no-store"})
        response.set_cookie(COOKIE, key, COOKIE_S, httponly=True, samesite="strict")
        return response

    return [
        *(
            page_route(name, ending)
            for name in ("scoreboard", "referee", "join", "level", "doctor")
            for ending in ("", "/")
        ),
        WebSocketRoute("/pushed/feed", Feed(board).serve),
        WebSocketRoute("/pushed/poses", poses.serve),
        WebSocketRoute("/pushed/referee", desk.serve),
        WebSocketRoute("/pushed/level", level.serve),
        WebSocketRoute("/pushed/doctor", doctor.serve),
        Route("/pushed/codes", codes, methods=["GET", "POST"]),
        Mount("/pushed/files", _Files(directory=STATIC)),
    ]


def page_route(name: str, ending: str) -> Route:
    async def page(_: Request) -> Response:
        return FileResponse(STATIC / f"{name}.html", headers=_HEADERS)

    return Route(f"/{name}{ending}", page)
