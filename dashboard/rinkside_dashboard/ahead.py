"""What is done while a browser starts Streamlit's script, so that the page need not wait for it."""

import asyncio
import gc
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from functools import cache
from importlib import import_module
from importlib.resources import files

from starlette.datastructures import MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rinkside_core.errors import UserError
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.menu import Page
from rinkside_dashboard.pages import PAGES
from rinkside_dashboard.stats.kit.markup import compile_templates

# Nearly every page has these. Streamlit would fetch their scripts only on meeting the first.
_WIDGETS = ("Html", "Selectbox", "ButtonGroup")


class Ahead:
    def __init__(
        self, app: ASGIApp, office: Office, turn: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._app, self._office, self._turn = app, office, turn
        self._pages = {"/": PAGES[0]} | {f"/{page.address}": page for page in PAGES}
        self._preload = ", ".join(f"<{each}>; rel=modulepreload" for each in scripts_of(_WIDGETS))
        self._work: asyncio.Future[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (page := scope["type"] == "http" and self._pages.get(scope["path"])):
            return await self._app(scope, receive, send)

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Link"] = self._preload
            await send(message)

        await self._app(scope, receive, sending)
        if page.ahead and (not self._work or self._work.done()):
            query = QueryParams(scope["query_string"])
            self._work = asyncio.create_task(asyncio.to_thread(self._prepare, page, query))
        return None

    def _prepare(self, page: Page, query: QueryParams) -> None:
        with self._turn():
            _work_out(page, self._office, query)


def _work_out(page: Page, office: Office, query: Mapping[str, str]) -> None:
    """Any trouble is left for the page to tell."""
    if page.ahead:
        with suppress(UserError):
            page.ahead(office, query)


@cache
def load_libraries() -> None:
    """The scoreboard and consoles start without them. A page waits, as pandas may be half there."""
    import_module("rinkside_core.stats.rating_fit")
    # They stay, so the collector need never pause to walk them.
    gc.freeze()


def warm_up(office: Office) -> None:
    """What the first reader after a start would wait for, in Streamlit and in the figures."""
    load_libraries()
    for module in ("streamlit.emojis", "PIL.Image"):
        import_module(module)
    # Streamlit's first element does this, and the first time it looks up every module's file.
    inspect.stack()
    compile_templates()
    for page in PAGES:
        _work_out(page, office, {})


def scripts_of(widgets: Iterable[str]) -> list[str]:
    """Their addresses, with those of all that they import."""
    folder = files("streamlit") / "static/static/js"
    names = [each.name for each in folder.iterdir() if each.name.partition(".")[0] in widgets]
    for name in names:
        imported = re.findall(
            r'(?:from|import)"\./(?!index\.)([^"]+)"', (folder / name).read_text("utf-8")
        )
        names += [each for each in dict.fromkeys(imported) if each not in names]
    return [f"/static/js/{name}" for name in names]
