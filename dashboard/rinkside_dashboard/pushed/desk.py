"""The hub's end of a referee's console: checks its key, and passes its taps to the table."""

import asyncio
import time
from contextlib import aclosing, suppress
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from starlette.websockets import WebSocket, WebSocketDisconnect

from rinkside_core.books.shelf import Call
from rinkside_core.calls import CallId, Correct, Go, Open, Period, Undo
from rinkside_core.messages import EXPIRY_NS, Command, Entry, Holding, command
from rinkside_core.table import End, Id
from rinkside_core.units import SECOND
from rinkside_dashboard.guard.connections import address_of
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.pushed.card import waits_for_round
from rinkside_dashboard.pushed.console import console, round_clock_s
from rinkside_dashboard.pushed.sockets import MAX_TAPS_PER_S, greeting, parse, send
from rinkside_ingest.games import latest_games

RESULTS = 12
# After a game's last call, its referee can still change it for this long.
ARGUING_S = 3600


class Hello(Struct):
    table: Id
    key: Annotated[str, Meta(max_length=100)]


class Seen(Struct):
    """The table as the phone last saw it."""

    journal: Id
    now_ns: Annotated[int, Meta(ge=0, le=2**62)]
    game: Id | None
    period: Period | None


class Hold(Struct):
    """A possession button that is down, or with no `end` has come up."""

    end: End | None
    held_s: Annotated[float, Meta(ge=0, le=3600)] = 0


class Tap(Struct):
    id: CallId
    seen: Seen
    call: Call | None = None
    action: Literal["start_round", "join_round", "results"] | None = None
    # An earlier game, to correct.
    game: Id | None = None
    hold: Hold | None = None


class Desk:
    def __init__(self, office: Office) -> None:
        self.board, self.archive, self.link = office.board, office.archive, office.link
        self.keys = office.keys

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect, RuntimeError, TimeoutError, KeyError):
            try:
                hello = await greeting(socket, Hello)
            except ValueError:
                hello = None
            if hello and self.keys.opens(hello.key, hello.table, address_of(socket)):
                await _Phone(self, socket, hello).run()
            await socket.send_json({"locked": True})


class _Phone:
    def __init__(self, desk: Desk, socket: WebSocket, hello: Hello) -> None:
        self._desk, self._socket, self._table = desk, socket, hello.table
        self._organiser = desk.keys.is_organiser(hello.key, address := address_of(socket))
        self._opens = partial(desk.keys.opens, hello.key, hello.table, address)
        self._waiting: str | None = None
        self._view: dict[str, Any] = {}

    async def run(self) -> None:
        """Until its code is changed."""
        pushing = asyncio.create_task(self._push())
        try:
            while True:
                text, started_s = await self._socket.receive_text(), time.monotonic()
                if not self._opens():
                    return
                try:
                    await self._tapped(parse(text, Tap))
                except ValueError as error:
                    await send(self._socket, {"invalid": f"That call is not valid: {error}."})
                await asyncio.sleep(started_s + 1 / MAX_TAPS_PER_S - time.monotonic())
        finally:
            pushing.cancel()

    async def _push(self) -> None:
        board, sent_s = self._desk.board, 0.0
        with suppress(WebSocketDisconnect, RuntimeError):
            async with aclosing(board.changes(self._table)) as changes:
                async for changed in changes:
                    if not self._opens():
                        await send(self._socket, {"locked": True})
                        await self._socket.close()
                        return
                    heard, message = board.table(self._table), dict[str, Any]()
                    if heard and any(each.live.table == self._table for each in changed):
                        view = console(heard, board.tables(), self._organiser, board.lineup)
                        message["view"] = self._unsent(view)
                    if self._waiting and (reply := board.reply(self._table, self._waiting)):
                        message["reply"], self._waiting = (
                            {"id": reply.id, "refused": reply.refused},
                            None,
                        )
                    if message or time.monotonic() - sent_s > 0.9:
                        sent_s = time.monotonic()
                        await send(self._socket, message)

    def _unsent(self, view: dict[str, Any]) -> dict[str, Any]:
        """The phone keeps the other parts. The menus are most of a view, and seldom change."""
        sent, self._view = self._view, view
        return {name: part for name, part in view.items() if name not in sent or sent[name] != part}

    async def _tapped(self, tap: Tap) -> None:
        if tap.hold:
            self._hold(tap.hold, tap.seen)
        elif tap.action == "results":
            await send(
                self._socket, {"results": await asyncio.to_thread(self._results, tap.seen.game)}
            )
        elif refused := await self._too_late(tap) or self._forward(tap):
            await send(self._socket, {"reply": {"id": tap.id, "refused": refused}})
        else:
            self._waiting = tap.id

    async def _too_late(self, tap: Tap) -> str | None:
        """A finished game stays on its table until the next is opened, perhaps for days."""
        heard = self._desk.board.table(self._table)
        if self._organiser or not heard or not tap.call or isinstance(tap.call, Open):
            return None
        if not ((game := heard.live.game) and game.result):
            return None
        entries = await asyncio.to_thread(self._desk.archive.of_game, heard.live.game_id or "")
        if _idle_s(heard.live.journal, game.t, entries) > ARGUING_S:
            return "That game is long over. Changing it needs the organiser's code."
        return None

    def _hold(self, hold: Hold, seen: Seen) -> None:
        """One that the network held up would show a count that is long over."""
        heard = self._desk.board.table(self._table)
        if heard and heard.live.now_ns <= seen.now_ns + EXPIRY_NS:
            holding = Holding(table=self._table, end=hold.end, held_s=hold.held_s)
            self._desk.link.send("holding", holding)

    def _forward(self, tap: Tap) -> str | None:
        board, link, call = self._desk.board, self._desk.link, tap.call
        heard = board.table(self._table)
        if heard is None:
            return None  # the phone sends it again
        current = {tap.seen.game, tap.game or tap.seen.game} == {heard.live.game_id}
        if not self._organiser and (tap.action == "start_round" or (tap.game and not current)):
            return "That needs the organiser's code."
        if not self._organiser and not current and isinstance(call, Correct | Undo):
            return "The table has moved on to another game. Check the Games page."
        if tap.action == "join_round":
            if (elapsed_s := round_clock_s(board.tables())) is None:
                return "No round is being played."
            call = Go(elapsed_s=elapsed_s)
        elif tap.action == "start_round":
            call = Go()
            in_time = heard.live.now_ns <= tap.seen.now_ns + EXPIRY_NS
            for other in board.tables():
                if in_time and other is not heard and waits_for_round(other.live.game):
                    link.send("command", command(other.live, Go(id=tap.id)))
        if call is None:
            return "That tap made no call."
        if isinstance(call, Open):
            call = board.lineup.marked(self._table, call)
        sent = Command(
            table=self._table,
            journal=tap.seen.journal,
            expires_ns=tap.seen.now_ns + EXPIRY_NS,
            game_id=tap.game or tap.seen.game,
            call=replace(call, id=tap.id, during=tap.seen.period),
        )
        link.send("command", sent)
        return None

    def _results(self, current: str | None) -> list[dict[str, Any]]:
        return [
            {
                "label": game.scoreline,
                "game": name,
                "home": game.home,
                "away": game.away,
                "score": game.score,
            }
            for name, game, _ in latest_games(self._desk.archive, RESULTS, self._table)
            if game.result and (self._organiser or name == current)
        ]


def _idle_s(journal: str, t: float, entries: list[Entry]) -> float:
    """Since the last call of play. A game's own time stands still while its table is off."""
    for stamp in reversed([each.stamp for each in entries]):
        if stamp.call and not isinstance(stamp.call, Correct | Undo):
            by_date_s = 0 if stamp.journal == journal else time.time() - stamp.wall_ns / SECOND
            return max(t - stamp.call.t, by_date_s)
    return 0
