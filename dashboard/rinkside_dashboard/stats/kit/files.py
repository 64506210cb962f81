"""A table's CSV file: a plain link, and the route that writes the file when it is followed."""

import secrets
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rinkside_dashboard.stats.kit.cells import Cell, Row
from rinkside_dashboard.stats.kit.markup import html
from rinkside_ingest.league.sheets.export import sheet_as_csv

Rows = Callable[[], Iterable[Row]]
# So many are in memory at once, and keep a page or the scoreboard waiting.
ROWS_AT_A_TIME = 500
# So many readers keep their links while they are cut off.
ABSENT_READERS = 4


class _Offer:
    """The files of the page that one reader has open."""

    def __init__(self, page: str) -> None:
        self.page, self.key, self.files = page, secrets.token_urlsafe(), dict[str, Rows]()
        self.session = run.session_id if (run := get_script_run_ctx()) else ""
        _OFFERS[self.key] = self


_OFFERS = WeakValueDictionary[str, _Offer]()


def offer_files_of(page: str) -> None:
    if "files" not in st.session_state or st.session_state["files"].page != page:
        st.session_state["files"] = _Offer(page)


def drop_unwanted_files() -> None:
    """Streamlit keeps a closed page's session for minutes, and a file holds on to all its games."""
    offers, is_open = (each() for each in _OFFERS.valuerefs()), get_instance().is_active_session
    absent = [each for each in offers if each and each.files and not is_open(each.session)]
    for offer in absent[:-ABSENT_READERS]:
        offer.files.clear()


def download(rows: Rows, name: str) -> None:
    """A link to name.csv. No two files of a page have one name."""
    offer: _Offer = st.session_state["files"]
    offer.files[name] = rows
    html("download.html", href=f"/csv/{offer.key}/{quote(name)}.csv")


def csv_route(turn: Callable[[], AbstractContextManager[None]]) -> Route:
    def in_turns(parts: Iterator[bytes]) -> Iterator[bytes]:
        while True:
            with turn():
                part = next(parts, None)
            if part is None:
                return
            yield part

    async def answer(request: Request) -> Response:
        offer, headers = _OFFERS.get(request.path_params["key"]), {"Cache-Control": "no-store"}
        if not (rows := offer and offer.files.get(request.path_params["name"])):
            return PlainTextResponse("This link has expired. Reload its page.", 404, headers)
        headers["Content-Disposition"] = "attachment"
        return StreamingResponse(in_turns(csv_parts(rows)), headers=headers, media_type="text/csv")

    return Route("/csv/{key}/{name:path}.csv", answer)


def csv_parts(rows: Rows) -> Iterator[bytes]:
    rest, headings = map(_spread, rows()), dict[str, None]()
    while some := list(islice(rest, ROWS_AT_A_TIME)):
        first = not headings
        headings |= dict.fromkeys(heading for row in some for heading in row)
        lines = [[_plain(row.get(heading)) for heading in headings] for row in some]
        part = sheet_as_csv([[*headings], *lines])
        if not first:
            yield part.partition(b"\r\n")[2]
        elif len(some) < ROWS_AT_A_TIME:
            yield part
        else:
            # Excel needs the mark for any accents, and later rows may have some.
            yield BOM_UTF8 + part.removeprefix(BOM_UTF8)


def _spread(row: Row) -> Row:
    spread: dict[str, object] = {}
    for heading, given in row.items():
        many = given.value if isinstance(given, Cell) else None
        spread |= many if isinstance(many, dict) else {heading: given}
    return spread


def _plain(given: object) -> object:
    value = given.value if isinstance(given, Cell) else given
    if isinstance(value, float):
        return None if value != value else float(f"{value:.10g}")
    return value
