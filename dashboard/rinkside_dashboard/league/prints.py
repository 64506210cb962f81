"""/print/schedule, /print/sheets and /print/standings, of ?season=NAME or else the latest."""

from collections.abc import Callable, Mapping

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from rinkside_core.errors import UserError
from rinkside_core.league.model import Season
from rinkside_dashboard.league import documents, score_sheets
from rinkside_dashboard.league.office import Office
from rinkside_ingest.league.seasons import season_called

Query = Mapping[str, str]
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "Cache-Control": "no-store",
}


def routes(office: Office) -> list[BaseRoute]:
    league = office.league

    def sheets(season: Season, query: Query) -> str:
        if "date" in query:
            return score_sheets.filled_sheets(league, office.archive, season, query["date"] or None)
        if "blank" in query:
            return score_sheets.blank_sheets(season)
        return score_sheets.waiting_sheets(league, season)

    def route(path: str, page: Callable[[Season, Query], str]) -> Route:
        # Not async, so that a long season holds up no console.
        def answer(request: Request) -> Response:
            names = [request.query_params.get("season")]
            names += [each.name for each in office.history.seasons()]
            if not (name := next(filter(None, names), None)):
                return PlainTextResponse("There is no season to print yet.", 404, _HEADERS)
            try:
                season = season_called(league, name)
            except UserError as error:
                return PlainTextResponse(str(error), 404, _HEADERS)
            return HTMLResponse(page(season, request.query_params), headers=_HEADERS)

        return Route(f"/print/{path}", answer)

    return [
        route("schedule", lambda season, _: documents.schedule_page(league, season)),
        route("standings", lambda season, _: documents.standings_page(league, season)),
        route("sheets", sheets),
    ]
