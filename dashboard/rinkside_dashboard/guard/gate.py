"""What every request passes before any route sees it. docs/security.md lists the limits."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from google.protobuf.message import DecodeError
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg

from rinkside_dashboard.guard.connections import LOCAL, address_of
from rinkside_dashboard.guard.keys import COOKIE, Keys
from rinkside_dashboard.guard.origin import foreign
from rinkside_plumbing.allowance import Allowance

STREAM, UPLOAD = "/_stcore/stream", "/_stcore/upload_file/"
CONSOLE, CODES = "/pushed/referee", "/pushed/codes"
# Streamlit has more: metrics, logins, components, an interface for programs.
_STREAMLIT_OWN = ("/_stcore/", "/auth/", "/oauth2callback", "/component/", "/app/")
_NEEDED = (STREAM, "/_stcore/health", "/_stcore/host-config")
# The rest of what a browser can ask of Streamlit is for a developer, such as clearing its caches.
_ASKS = ("rerun_script", "app_heartbeat", "file_urls_request", "deferred_file", "dataframe_chunk")

MAX_SCREENS, MAX_PAGES, MAX_PAGES_EACH = 1000, 250, 50
# A first visit fetches about two hundred files.
REQUESTS_PER_S, REQUESTS, PRINT_COST = 200, 4000, 200
ASKS_PER_S, ASKS = 20, 100

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # For Streamlit's pages, which need inline scripts. The others each set a stricter one.
    "Content-Security-Policy": "default-src 'self' data: blob:; style-src 'self' 'unsafe-inline';"
    " script-src 'self' 'unsafe-inline' 'unsafe-eval'; connect-src 'self' ws://{0} wss://{0};"
    " object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'",
}


class Gate:
    def __init__(self, app: ASGIApp, keys: Keys, key_of_session: Callable[[str], str]) -> None:
        self._app, self._keys, self._key_of_session = app, keys, key_of_session
        self._open: Counter[tuple[str, str]] = Counter()
        self._requests = Allowance(REQUESTS_PER_S, REQUESTS)
        self._asks = Allowance(ASKS_PER_S, ASKS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif refusal := self._refusal(asking := HTTPConnection(scope)):
            await _refuse(*refusal, scope, receive, send)
        elif scope["type"] == "http":
            await self._app(scope, receive, _with_headers(send, asking.headers.get("host", "")))
        else:
            await self._socket(asking, receive, send)

    def _refusal(self, asking: HTTPConnection) -> tuple[int, str] | None:
        path, address = asking.scope["path"], address_of(asking)
        if why := foreign(asking.headers):
            return 403, why
        cost = PRINT_COST if path.startswith(("/print/", "/csv/")) else 1
        if address not in LOCAL and not self._requests.spend(address, cost):
            return 429, "Too many requests from this device. Wait a moment."
        if path.startswith(UPLOAD):
            # Streamlit keeps files from any session, whether or not its page asks for one.
            key = self._key_of_session(path.removeprefix(UPLOAD).partition("/")[0])
            allowed = self._keys.is_organiser(key, address)
            return None if allowed else (403, "Uploads need the organiser's code.")
        if asking.scope.get("method", "GET") not in ("GET", "HEAD") and path != CODES:
            return 405, "Nothing can be sent here."
        if path.startswith(_STREAMLIT_OWN) and path not in _NEEDED:
            return 404, "There is no such page."
        return None

    async def _socket(self, asking: HTTPConnection, receive: Receive, send: Send) -> None:
        limits = Counter(self._limits(asking))
        if any(self._open[pool] >= most for pool, most in limits.items()):
            await _refuse(503, "The hub has too many viewers.", asking.scope, receive, send)
            return
        if asking.scope["path"] == STREAM:
            receive = self._sifted(receive, address_of(asking))
        self._open += (taken := Counter(limits.keys()))
        try:
            await self._app(asking.scope, receive, send)
        finally:
            self._open -= taken

    def _limits(self, asking: HTTPConnection) -> dict[tuple[str, str], int]:
        """A hall full of watchers keeps out no referee, and not the organiser."""
        path, address = asking.scope["path"], address_of(asking)
        if path == CONSOLE or self._keys.is_organiser(asking.cookies.get(COOKIE, ""), address):
            return {}
        if path != STREAM:
            return {("screens", ""): MAX_SCREENS}
        own = {} if address in LOCAL else {("pages", address): MAX_PAGES_EACH}
        return own | {("pages", ""): MAX_PAGES}

    def _sifted(self, receive: Receive, address: str) -> Receive:
        async def sifted() -> Message:
            while (message := await receive())["type"] == "websocket.receive":
                while address not in LOCAL and not self._asks.spend(address):
                    await asyncio.sleep(1 / ASKS_PER_S)
                if _kind(message.get("bytes") or b"") in _ASKS:
                    break
            return message

        return sifted


def _kind(data: bytes) -> str | None:
    with suppress(DecodeError):
        asked = BackMsg.FromString(data)
        operation = asked.backend_operation_request.WhichOneof("payload")
        return str(operation or asked.WhichOneof("type"))
    return None


async def _refuse(status: int, words: str, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": 1008})
    else:
        await PlainTextResponse(words, status)(scope, receive, send)


def _with_headers(send: Send, host: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value.format(host))
        await send(message)

    return sending
