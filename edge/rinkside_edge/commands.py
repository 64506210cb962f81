"""The referee's calls from the network: each is obeyed once, in time, and answered once saved."""

from collections import deque
from collections.abc import Callable, Iterator

from rinkside_core.books.shelf import Call
from rinkside_core.events import Called
from rinkside_core.messages import (
    EXPIRY_NS,
    HEARTBEAT_NS,
    Calibrate,
    Command,
    Consult,
    Entry,
    Reply,
)
from rinkside_edge.entries import Entries
from rinkside_edge.journal import Journal
from rinkside_edge.scorekeeper import Scorekeeper


def in_time(tap: Command | Calibrate | Consult, journal: Journal, now_ns: int) -> bool:
    """A time means nothing to a later run of the table, which has another journal."""
    return tap.journal == journal.id and tap.expires_ns >= now_ns


def confirmations(saved: list[Entry]) -> Iterator[Reply]:
    for entry in saved:
        if isinstance(entry.event, Called) and (call := entry.stamp.call) and call.id:
            yield Reply(table=entry.stamp.table, id=call.id)


class Commands:
    def __init__(
        self,
        table: str,
        keeper: Scorekeeper,
        journal: Journal,
        entries: Entries,
        take: Callable[[Call, int, int], str | None],
        publish: Callable[[int], None],
    ) -> None:
        self._table, self._keeper, self._journal, self._entries = table, keeper, journal, entries
        self._take, self._publish = take, publish
        self._refused: deque[tuple[str, str]] = deque(maxlen=256)

    def answer(self, command: Command, now_ns: int) -> Reply | None:
        """None if the reply must wait for the journal."""
        call_id = command.call.id or ""
        if call_id in self._entries.unsaved_calls:
            return None
        # A tap that is sent again gets the same answer, though the game may allow it by now.
        refused = dict(self._refused).get(call_id)
        if not refused and (refused := self._obey(command, now_ns)):
            self._refused.append((call_id, refused))
        if call_id in self._entries.unsaved_calls:
            return None
        return Reply(table=self._table, id=call_id, refused=refused)

    def _obey(self, command: Command, now_ns: int) -> str | None:
        keeper, call = self._keeper, command.call
        current = command.game_id == keeper.game_id
        earlier = None if current or not command.game_id else self._journal.game(command.game_id)
        if any(each.id == call.id for each in [*keeper.log, *(earlier.log if earlier else ())]):
            return None
        if not in_time(command, self._journal, now_ns):
            return "That call took too long to arrive. Make it again."
        if current:
            # It was made from the live state that gave it its expiry, before the next one came.
            return self._take(call, now_ns, command.expires_ns - EXPIRY_NS + HEARTBEAT_NS)
        if not earlier:
            if command.game_id:
                return "This table has no such game."
            return "The table has moved on to another game."
        # An earlier game is read from the journal, so the journal must be up to date.
        if self._entries.unsaved_calls:
            return "The table is still saving. Try again."
        refused = keeper.amend(earlier, call)
        self._publish(now_ns)
        return refused
