"""The table's game as a log of calls: its clock, and what goes in the journal."""

import secrets
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from rinkside_core.books.shelf import AnyGame, Call
from rinkside_core.calls import (
    Correct,
    Go,
    Open,
    Pause,
    Tick,
    Undo,
)
from rinkside_core.events import (
    Called,
    Event,
)
from rinkside_core.fold import fold, refusal, standing
from rinkside_core.game import Logged
from rinkside_core.units import NEVER, SECOND
from rinkside_edge.journal import SavedGame


class Place(NamedTuple):
    """Where an entry stands in a game."""

    game: str
    order: int | None = None
    call: Call | None = None


class GameLog:
    def __init__(self, record: Callable[[Event, Place | None], None]) -> None:
        self._record = record
        self.game_id: str | None = None
        self.log: list[Call] = []
        self._opened_ns = 0

    def resume(self, saved: SavedGame, now_ns: int) -> None:
        """Come back from a power cut paused, at the last time that was saved."""
        self.game_id, self.log = saved.id, saved.log
        self._opened_ns = now_ns - round(saved.t * SECOND)
        pause, game = Pause(t=saved.t, id=new_id(), power_cut=True), fold(self.log, saved.t)
        if game and game.next_t is not None and not refusal(self.log, pause):
            self._add(Called(), pause)

    def t(self, t_ns: int) -> float:
        return (t_ns - self._opened_ns) / SECOND

    def game(self, now_ns: int, pending_ns: int = NEVER) -> AnyGame | None:
        """The game now. It has no result while a puck that crossed in time is being judged."""
        game = fold(self.log, self.t(now_ns))
        if game and game.result in ("regular", "mercy") and pending_ns < now_ns:
            before = self._game_at(self.t(pending_ns))
            if before and before.running:
                game.result = game.winner = None
                game.ruling = "Waiting for the beams."
        return game

    def mark_end(self, now_ns: int) -> None:
        """A game that the clock has ended needs a last call, or its log would stop short."""
        if (game := fold(self.log)) and not game.result:
            self._add(Called(), Tick(t=self.t(now_ns), id=new_id()))

    def last_call(self, game: AnyGame) -> Logged | None:
        """The latest call to be made, which for an accepted review is not the latest in time."""
        logged = {each.id: each for each in game.history}
        calls = (call for call in reversed(self.log) if call.id in logged and not _unasked(call))
        return next((logged[call.id] for call in calls), None)

    def last_undo(self) -> str | None:
        """The undo that was the latest call, unless it undid an undo."""
        calls = [call for call in self.log if not _unasked(call)]
        undos = [call.id for call in calls if isinstance(call, Undo)]
        last = calls[-1] if calls else None
        return last.id if isinstance(last, Undo) and last.of not in undos else None

    def amend(self, saved: SavedGame, call: Call) -> str | None:
        """Take a correction of an earlier game, or the undo of one."""
        corrections = [each.id for each in saved.log if isinstance(each, Correct)]
        if not (isinstance(call, Correct) or (isinstance(call, Undo) and call.of in corrections)):
            return "The table has moved on to another game."
        call = replace(call, t=saved.t, during=None, period=None)
        why = refusal(saved.log, call)
        if not why:
            self._record(Called(), Place(saved.id, len(saved.log), call))
        return why

    def _game_at(self, t: float) -> AnyGame | None:
        return fold([call for call in standing(self.log) if call.t <= t], t)

    def _open(self, call: Open, now_ns: int, pending_ns: int) -> str | None:
        if (game := self.game(now_ns, pending_ns)) and not game.result:
            return "A game is in progress. Finish it, or end it as unfinished."
        self.mark_end(now_ns)
        self.game_id, self.log, self._opened_ns = new_id(), [], now_ns
        self._add(Called(), call)
        return None

    def _add(self, event: Event, call: Call) -> None:
        self._record(event, Place(self.game_id or "", len(self.log), call))
        self.log.append(call)


def new_id() -> str:
    return secrets.token_hex(8)


def _unasked(call: Call) -> bool:
    """The table's own housekeeping, which Undo passes over."""
    match call:
        case Tick() | Pause(power_cut=True) | Go(sensed=True):
            return True
        case _:
            return False
