"""What travels over MQTT. Every message is JSON and carries its format's version, `v`."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from rinkside_core.calls import CallId
from rinkside_core.errors import UserError
from rinkside_core.events import Event, Fault, Review, Verdict
from rinkside_core.fold import AnyGame, Call
from rinkside_core.game import Logged
from rinkside_core.table import Id, Rules
from rinkside_core.units import SECOND

VERSION = 1
MAX_BYTES = 256 * 1024
MAX_JOURNALS = 500
EXPIRY_NS = 3 * SECOND

Source = Literal["sensor", "referee", "replay", "simulator"]
Topic = Literal["events", "resent", "offer", "held", "live", "command", "reply"]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Places = Annotated[dict[Id, Count], Meta(max_length=MAX_JOURNALS)]


def topic(table: str, name: Topic) -> str:
    return f"rinkside/{table}/{name}"


class Message(Struct, frozen=True, kw_only=True):
    v: int = VERSION
    table: Id


class Stamp(Message, frozen=True, kw_only=True):
    """An entry's identity, (journal, seq), and its place in a game if it has one."""

    journal: Id
    seq: Annotated[int, Meta(ge=1, le=2**53)]
    # Fixed once, so that a resend makes no second point in InfluxDB. Up to the year 2261.
    wall_ns: Annotated[int, Meta(ge=0, le=9_200_000_000_000_000_000)]
    source: Source
    game: Id | None = None
    order: Count | None = None
    call: Call | None = None

    def __post_init__(self) -> None:
        if self.call and (self.game is None or self.order is None):
            raise ValueError("a call needs its `game` and `order`")


class Entry(Struct, frozen=True):
    """One line of a table's journal. On the wire, the two halves share one flat object."""

    stamp: Stamp
    event: Event

    def encode(self) -> bytes:
        return msgspec.json.encode(
            msgspec.to_builtins(self.event) | msgspec.to_builtins(self.stamp)
        )

    @classmethod
    def decode(cls, payload: bytes) -> "Entry":
        return cls(decode(payload, Stamp), _parse(payload, Event))


class Offer(Message, frozen=True, kw_only=True):
    """From a table: the last `seq` of some of its journals."""

    number: Count
    journals: Places


class Held(Message, frozen=True, kw_only=True):
    """The hub's answer: how far it holds each without a gap. `hub` is new each time it starts."""

    hub: Id
    offer: Offer
    journals: Places


class Health(Struct, frozen=True):
    beams: int = 0
    edges: int = 0
    lost: int = 0
    repeats: int = 0
    glitches: int = 0
    faults: tuple[Fault, ...] = ()


class Live(Message, frozen=True, kw_only=True):
    """A table now. Sent at each change and as a heartbeat; best effort and never retained."""

    journal: Id
    source: Source
    now_ns: int
    game_id: Id | None = None
    rules: Rules = "nethl"
    game: AnyGame | None = None
    # How many calls stand. The game carries only the latest.
    calls: int = 0
    # The call that Undo would take back.
    last_call: Logged | None = None
    last_undo: CallId | None = None
    # The reviews that still wait for the referee, by id.
    reviews: dict[CallId, Review] = {}
    # The last few seconds' verdict, for the screens to show.
    verdict: Verdict | None = None
    saved: bool = True
    trouble: str | None = None
    health: Health = Health()


class Command(Message, frozen=True, kw_only=True):
    """A referee's call. It expires on the table's own clock, which `Live` gives.

    A correction, or the undo of one, may name an earlier game of the same table.
    """

    journal: Id
    expires_ns: int
    game_id: Id | None
    call: Call

    def __post_init__(self) -> None:
        if self.call.id is None:
            raise ValueError("a command's call needs an `id`")


def command(live: Live, call: Call, game_id: str | None = None) -> Command:
    """A call for the game that `live` shows, good for the next few seconds only."""
    return Command(
        table=live.table,
        journal=live.journal,
        expires_ns=live.now_ns + EXPIRY_NS,
        game_id=game_id or live.game_id,
        call=call,
    )


class Reply(Message, frozen=True, kw_only=True):
    """Sent once the call is in the journal, or with the reason that it never will be."""

    id: CallId
    refused: str | None = None


M = TypeVar("M", bound=Message)


class _Versioned(Struct):
    v: int


def encode(message: Message) -> bytes:
    return msgspec.json.encode(message)


def decode(payload: bytes, kind: type[M]) -> M:
    if len(payload) > MAX_BYTES:
        raise UserError(f"it has {len(payload):,} bytes, and the limit is {MAX_BYTES:,}")
    if (version := _parse(payload, _Versioned).v) != VERSION:
        raise UserError(f"its format is version {version}, and this rinkside reads {VERSION}")
    message: M = _parse(payload, kind)
    return message


def _parse(payload: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(str(error)[:200] if payload else "it is empty") from None
