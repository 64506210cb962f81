"""What a sensor declares. The table file, the loop, the doctor and the plans need no more."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol

from rinkside_core.events import Event, Fault
from rinkside_core.rink import End
from rinkside_core.wiring import KeyPath, Line, Section


class Contact(NamedTuple):
    """Joins its line to ground while it is pressed."""

    key: KeyPath
    line: Line
    name: str
    # What the doctor asks the builder to do.
    ask: str
    # What to buy, and its estimated price in US dollars.
    part: tuple[str, float] = ("Arcade button, normally open", 2.5)

    @property
    def blocked(self) -> int:
        return 0


class Light(NamedTuple):
    """A beam that shines with the table's emitters. The plans give a sensor's the gate circuit."""

    key: KeyPath
    line: Line
    name: str
    # The doctor's headline and detail. Beams that share them are broken in one sweep.
    ask: tuple[str, str]
    blocked: int
    end: End
    # Above the puck.
    high: bool = False
    # Along the sweep. Only the order matters.
    depth: float = 0

    @property
    def kind(self) -> str:
        """The name of its section."""
        return str(self.key[0])

    @property
    def blocked_key(self) -> KeyPath:
        return (*self.key[:-1], "blocked")


class Change(NamedTuple):
    """`blocked` is None if edges were lost or the line is noisy."""

    t_ns: int
    line: Line
    blocked: bool | None
    at_start: bool = False


class Watch(Protocol):
    # Those that stand now.
    faults: dict[Line, Fault]

    def step(self, t_ns: int, changes: list[Change]) -> Sequence[Event]:
        """Ten times a second until the table rests, with every sensor's changes since the last."""


class Sensor(Section, frozen=True):
    """Its fields are its keys in the table file."""

    # The possession detector then steps its watches, if the rule book times possession.
    for_possession: ClassVar[bool] = False

    @property
    def name(self) -> str:
        """No two of a table's sensors may share one."""
        raise NotImplementedError

    def switches(self, key: KeyPath) -> Sequence[Contact | Light]:
        """`key` is the section's own."""
        raise NotImplementedError

    def watches(self, stuck_steps: int) -> Sequence[Watch]:
        """`stuck_steps` is the table file's `stuck_s`."""
        raise NotImplementedError
