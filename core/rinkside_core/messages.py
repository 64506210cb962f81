"""What travels over MQTT. Every message is JSON and carries its format's version, `v`."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from rinkside_core.books.names import Rules
from rinkside_core.books.shelf import AnyGame, Call
from rinkside_core.calls import CallId
from rinkside_core.doctor import Action, Finding, Prompt
from rinkside_core.events import Alert, Amount, Event, Fault, Review, Share, Verdict
from rinkside_core.game import Logged
from rinkside_core.level.state import LevelState, Step
from rinkside_core.payload import check, parse
from rinkside_core.table import End, Id
from rinkside_core.units import SECOND

VERSION = 1
MAX_JOURNALS = 500
EXPIRY_NS = 3 * SECOND
# Live state's, and also the clock's checkpoint: a power cut puts back less than a second.
HEARTBEAT_NS = SECOND // 2
HOLDING_NS = SECOND

Source = Literal["sensor", "referee", "replay", "simulator"]
Topic = Literal[
    "events",
    "resent",
    "offer",
    "held",
    "live",
    "command",
    "reply",
    "holding",
    "pose",
    "telemetry",
    "calibrate",
    "consult",
    "checkup",
    "hub_check",
]
# A step asks for that step to be measured.
CalibrationAction = Literal["begin", "cancel"] | Step
Count = Annotated[int, Meta(ge=0, le=2**53)]
# Up to the year 2261.
WallNs = Annotated[int, Meta(ge=0, le=9_200_000_000_000_000_000)]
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
    # Fixed once, so that a resend makes no second point in InfluxDB.
    wall_ns: WallNs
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
        return cls(decode(payload, Stamp), parse(payload, Event))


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
    rods: int = 0


class PossessionCount(Struct, frozen=True):
    """The running count of a safe possession, by the side that defends `end`."""

    end: End
    since_ns: int
    # 1 only from the referee's button.
    confidence: Share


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
    # The game's 0–0 is not a result until someone confirms or corrects it.
    unconfirmed: bool = False
    # The reviews that still wait for the referee, by id.
    reviews: dict[CallId, Review] = {}
    # The overruns and hints that still wait for the referee, by id.
    alerts: dict[CallId, Alert] = {}
    possession: PossessionCount | None = None
    # The last few seconds' verdict, for the screens to show.
    verdict: Verdict | None = None
    saved: bool = True
    trouble: str | None = None
    health: Health = Health()
    # None on a table with no level sensor.
    level: LevelState | None = None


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


class Holding(Message, frozen=True, kw_only=True):
    """A console's possession button is down, or with no `end` is up. It only shows a count.

    It is repeated while the button is down, and lapses after HOLDING_NS. The console calls the
    overrun itself, so that a release lost on the way cannot become one.
    """

    end: End | None
    held_s: Annotated[float, Meta(ge=0, le=3600)] = 0


class Calibrate(Message, frozen=True, kw_only=True):
    """A tap on the level's page. It expires as a command does, and `Live` shows its effect."""

    journal: Id
    expires_ns: int
    action: CalibrationAction


class Consult(Message, frozen=True, kw_only=True):
    """To a table's doctor, at least once a second while it tests. It expires as a command does."""

    journal: Id
    expires_ns: int
    # Chosen by whoever begins the test.
    run: Id
    action: Action
    # The prompt that this answers.
    asked: Count = 0
    # The asker's own clock.
    wall_ns: WallNs | None = None


def consult(live: Live, run: str, action: Action, asked: int, wall_ns: int) -> Consult:
    return Consult(
        table=live.table,
        journal=live.journal,
        expires_ns=live.now_ns + EXPIRY_NS,
        run=run,
        action=action,
        asked=asked,
        wall_ns=wall_ns,
    )


class Checkup(Message, frozen=True, kw_only=True):
    """How a doctor's test stands. Sent at each change, and in answer to each `Consult`."""

    run: Id
    state: Literal["running", "done", "stopped", "refused"]
    # Why it was stopped or refused.
    why: str | None = None
    step: Count = 0
    steps: Count = 0
    asked: Count = 0
    prompt: Prompt | None = None
    findings: list[Finding] = []


class HubCheck(Message, frozen=True, kw_only=True):
    """Ingest's part of a doctor's test."""

    run: Id
    findings: Annotated[list[Finding], Meta(max_length=16)]


class RodPose(Struct, frozen=True, array_like=True):
    # From 0, pulled right out, to 1. None where nothing senses the slide.
    place: Share | None
    # Anticlockwise from where it stood at start-up. None where nothing senses the spin.
    turns: Share | None
    # Whether both end stops have been found. Until then `place` is a guess.
    zeroed: bool


class Pose(Message, frozen=True, kw_only=True):
    """Where the working rods stand: ten times a second while any moves, else once a second."""

    rods: Annotated[dict[Id, RodPose], Meta(max_length=12)]


class RodMotion(Struct, frozen=True):
    """Over one second."""

    slide_mm: Amount | None
    turns: Amount | None
    # None until it is zeroed.
    place: Share | None


class Telemetry(Message, frozen=True, kw_only=True):
    """Once a second from a table with sensors. Best effort, and kept only in InfluxDB."""

    wall_ns: WallNs
    source: Source
    game: Id | None
    # Those that work and have moved.
    rods: Annotated[dict[Id, RodMotion], Meta(max_length=12)]
    health: Health
    # The table's process, as a share of one core.
    cpu: Amount


M = TypeVar("M", bound=Message)


def encode(message: Message) -> bytes:
    return msgspec.json.encode(message)


def decode(payload: bytes, kind: type[M]) -> M:
    check(payload, VERSION)
    message: M = parse(payload, kind)
    return message
