"""Calls sent to a table: by a person with `rinkside call`, or by the demo's simulated referee."""

import queue
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from rinkside_cli.files import BROKER_FILE, data_folder, running_url
from rinkside_core.books.shelf import Call
from rinkside_core.call_file import kind_of, parse_call
from rinkside_core.calls import Open, Undo
from rinkside_core.errors import UserError, quoted
from rinkside_core.messages import EXPIRY_NS, Live, M, Reply, command
from rinkside_core.table import checked_id
from rinkside_core.units import SECOND
from rinkside_core.words import summary
from rinkside_plumbing.address import broker_address
from rinkside_plumbing.mqtt import Link

LAST = "the last call"


def named(call: Call) -> Call:
    return replace(call, id=secrets.token_hex(8))


class SimulatedReferee:
    def __init__(self, link: Link, decide: Callable[[Live, float], Call | None]) -> None:
        self._link, self._decide = link, decide
        self._running_ns = 0

    def watch(self, live: Live) -> None:
        if live.game and live.game.running:
            self._running_ns = live.now_ns
        call = self._decide(live, (live.now_ns - self._running_ns) / SECOND)
        if call and live.saved:
            self._link.send("command", command(live, named(call)))


def make_call(
    table: str, words: list[str], game_id: str | None, broker: str | None, data: Path | None
) -> None:
    call = _parse(table, words)
    address = broker_address(broker or running_url(data_folder(data), BROKER_FILE))
    link, silent = Link(address, "referee"), f"{table} is not answering. No call was made."
    if address.user == table:
        silent += " A table's own login cannot make calls: run this on the hub."
    heard: queue.SimpleQueue[Live | Reply] = queue.SimpleQueue()
    link.on(table, "live", Live, heard.put)
    link.on(table, "reply", Reply, heard.put)
    with link:
        if not link.connected.wait(EXPIRY_NS / SECOND):
            raise UserError(f"{link.trouble or 'The broker is not answering.'} No call was made.")
        live = _await(heard, Live, lambda _: True, silent)
        if live.source == "replay":
            raise UserError(f"{table} is replaying a trace, and takes no calls.")
        if isinstance(call, Undo) and call.of == LAST:
            if game_id or not (live.last_call and live.last_call.id):
                raise UserError("There is no call to undo.")
            call = Undo(of=live.last_call.id)
        if isinstance(call, Open) and not any(word.startswith("rules=") for word in words):
            call = replace(call, rules=live.rules)
        sent = command(live, named(call), game_id)
        link.send("command", sent)
        unsure = f"{table} has not confirmed the call. Check the scoreboard before you repeat it."
        reply = _await(heard, Reply, lambda reply: reply.id == sent.call.id, unsure)
        if reply.refused:
            raise UserError(reply.refused)
        game = _await(heard, Live, lambda _: True, unsure).game
    if game and not game_id:
        print(f"Saved. {summary(game)}")
    else:
        print("Saved.")


def _await(
    heard: "queue.SimpleQueue[Live | Reply]",
    kind: type[M],
    wanted: Callable[[M], bool],
    failure: str,
) -> M:
    deadline = time.monotonic() + EXPIRY_NS / SECOND
    with suppress(queue.Empty):
        while (left_s := deadline - time.monotonic()) > 0:
            if isinstance(message := heard.get(timeout=left_s), kind) and wanted(message):
                return message
    raise UserError(failure)


def _parse(table: str, words: list[str]) -> Call:
    fields: dict[str, object] = {"call": words[0]}
    plain = [word for word in words[1:] if not re.match(r"[a-z_]+=", word)]
    match words[0].lower(), plain:
        case "open", [home, away]:
            fields |= {"home": home, "away": away}
        case "goal", [end]:
            fields["end"] = end
        case "correct", [_, _]:
            fields["score"] = plain
        case "undo", []:
            fields["of"] = LAST
        case _ if plain:
            kind_of(words[0].lower())
            raise UserError(
                f"{quoted(plain[0])} is not part of this call. Give fields as NAME=VALUE."
            )
        case _:
            pass
    fields |= dict(word.split("=", 1) for word in words[1:] if word not in plain)
    if not all(word.isprintable() for word in words):
        raise UserError("A call's words are printable text.")
    checked_id(table)
    return parse_call(fields)
