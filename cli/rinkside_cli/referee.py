"""Calls sent to a table: by a person with `rinkside call`, or by the demo's simulated referee."""

import queue
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rinkside_cli.files import BROKER_FILE, data_folder
from rinkside_core.calls import Call, Undo
from rinkside_core.errors import UserError, quoted
from rinkside_core.game import Game
from rinkside_core.messages import Command, Live, M, Reply
from rinkside_core.table import Id
from rinkside_core.units import SECOND
from rinkside_core.words import clock, phase
from rinkside_plumbing.address import broker_address
from rinkside_plumbing.mqtt import Link

EXPIRY_S = 3
USAGE = "A call is one of: open [HOME AWAY], go, pause, goal west, goal east, undo, abandon."


def command(live: Live, call: Call) -> Command:
    """A call for the game that `live` shows, good for the next few seconds only."""
    return Command(
        table=live.table,
        journal=live.journal,
        expires_ns=live.now_ns + EXPIRY_S * SECOND,
        game_id=live.game_id,
        call=replace(call, id=secrets.token_hex(8)),
    )


class SimulatedReferee:
    def __init__(self, link: Link, decide: Callable[[Game | None, float], Call | None]) -> None:
        self._link, self._decide = link, decide
        self._running_ns = 0

    def watch(self, live: Live) -> None:
        if live.game and live.game.running:
            self._running_ns = live.now_ns
        call = self._decide(live.game, (live.now_ns - self._running_ns) / SECOND)
        if call and live.saved:
            self._link.send("command", command(live, call))


def make_call(table: str, words: list[str], broker: str | None, data: Path | None) -> None:
    call = _parse(table, words)
    link = Link(broker_address(broker or _embedded_broker(data_folder(data))), "referee")
    heard: queue.SimpleQueue[Live | Reply] = queue.SimpleQueue()
    link.on(table, "live", Live, heard.put)
    link.on(table, "reply", Reply, heard.put)
    with link:
        live = _await(heard, Live, lambda _: True, f"{table} is not answering. No call was made.")
        if live.source == "replay":
            raise UserError(f"{table} is replaying a trace, and takes no calls.")
        if isinstance(call, Undo):
            if not (live.last_call and live.last_call.id):
                raise UserError("There is no call to undo.")
            call = Undo(of=live.last_call.id)
        sent = command(live, call)
        link.send("command", sent)
        unsure = f"{table} has not confirmed the call. Check the scoreboard before you repeat it."
        reply = _await(heard, Reply, lambda reply: reply.id == sent.call.id, unsure)
        if reply.refused:
            raise UserError(reply.refused)
        game = _await(heard, Live, lambda _: True, unsure).game
    score = (
        f"{game.home} {game.score[0]}–{game.score[1]} {game.away}, {clock(game.clock_s)}. "
        if game
        else ""
    )
    print(f"Saved. {score}{phase(game)}.")


def _await(
    heard: "queue.SimpleQueue[Live | Reply]",
    kind: type[M],
    wanted: Callable[[M], bool],
    failure: str,
) -> M:
    deadline = time.monotonic() + EXPIRY_S
    with suppress(queue.Empty):
        while (left_s := deadline - time.monotonic()) > 0:
            if isinstance(message := heard.get(timeout=left_s), kind) and wanted(message):
                return message
    raise UserError(failure)


def _parse(table: str, words: list[str]) -> Call:
    match [words[0].lower(), *words[1:]]:
        case ["open", home, away]:
            fields = {"call": "open", "home": home, "away": away}
        case ["goal", end] if end.lower() in ("west", "east"):
            fields = {"call": "goal", "end": end.lower()}
        case ["undo"]:
            fields = {"call": "undo", "of": "last"}
        case ["open" | "go" | "pause" | "abandon" as name]:
            fields = {"call": name}
        case _:
            raise UserError(USAGE)
    try:
        msgspec.convert(table, Id)
    except msgspec.ValidationError:
        raise UserError(f"{quoted(table)} is not a table's id.") from None
    try:
        call: Call = msgspec.json.decode(msgspec.json.encode(fields), type=Call)
    except (msgspec.ValidationError, UnicodeError):
        raise UserError("A player's name has 1 to 80 characters of text.") from None
    return call


def _embedded_broker(data: Path) -> str:
    try:
        return (data / BROKER_FILE).read_text().strip()
    except OSError:
        raise UserError(f"No `rinkside run` is using {data}. Start it, or give --broker.") from None
