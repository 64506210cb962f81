"""The table's game: orders the calls, runs the clock and says what goes in the journal."""

import secrets
from collections.abc import Callable

from msgspec.structs import replace

from rinkside_core.calls import Call, Go, GoalCall, Open, Pause, standing
from rinkside_core.events import Called, Event, Goal, Review
from rinkside_core.game import Game, fold, refusal
from rinkside_core.table import End, Rules
from rinkside_core.units import NEVER, SECOND
from rinkside_edge.journal import LastGame

# NETHL 6.a: with no rod sensors, the beams re-arm this long after the net is clear.
FACE_OFF_NS = 3 * SECOND

# An event, and the call that it makes, if any.
Record = Callable[[Event, Call | None], None]


class Scorekeeper:
    def __init__(self, rules: Rules, record: Record, emptied_ns: Callable[[End, int], int]) -> None:
        self._rules, self._record, self._emptied_ns = rules, record, emptied_ns
        self.game_id: str | None = None
        self.log: list[Call] = []
        self._opened_ns = 0

    def resume(self, last: LastGame, now_ns: int) -> None:
        """Come back from a power cut paused, at the last time that was saved."""
        self.game_id, self.log = last.id, last.log
        self._opened_ns = now_ns - round(last.t * SECOND)
        if (game := fold(self.log, last.t)) and game.running:
            self._add(Called(), Pause(t=last.t, id=new_id()))

    def t(self, t_ns: int) -> float:
        return (t_ns - self._opened_ns) / SECOND

    def game(self, now_ns: int, pending_ns: int = NEVER) -> Game | None:
        """The game now. It has no result while a puck that crossed in time is being judged."""
        game = fold(self.log, self.t(now_ns))
        if game and game.result == "regular" and pending_ns < now_ns and self._in_play(pending_ns):
            game.result = None
        return game

    def call(self, call: Call, now_ns: int, pending_ns: int) -> str | None:
        """Take a referee's call, or say why not."""
        if isinstance(call, Open):
            return self._open(replace(call, t=0, rules=self._rules), now_ns, pending_ns)
        call = replace(call, t=self.t(now_ns))
        if isinstance(call, GoalCall):
            call = replace(call, sensed=False)
        why = refusal(self.log, call)
        if not why:
            self._add(Called(), call)
        return why

    def sensed(self, event: Event) -> Event:
        """Take a detector's event. A goal that cannot count in this game becomes a review."""
        call = None
        if isinstance(event, Goal) and self.in_game(event.t_ns):
            if self._in_play(event.t_ns) and self._faced_off(event.t_ns):
                call = GoalCall(t=self.t(event.t_ns), id=new_id(), end=event.end, sensed=True)
            else:
                event = Review(event.end, event.t_ns, "stoppage", event.evidence)
        self._add(event, call)
        return event

    def in_game(self, t_ns: int) -> bool:
        """Whether a game was on at this time. Outside one, the table is in free play."""
        game = self._game_at(t_ns)
        return game is not None and game.result is None

    def _game_at(self, t_ns: int) -> Game | None:
        t = self.t(t_ns)
        return fold([call for call in standing(self.log) if call.t <= t], t)

    def _in_play(self, t_ns: int) -> bool:
        game = self._game_at(t_ns)
        return game is not None and game.running

    def _faced_off(self, t_ns: int) -> bool:
        """Whether play has restarted since the last goal: by a "Go", or by the net being clear."""
        calls = [call for call in standing(self.log) if isinstance(call, Go | GoalCall)]
        last = calls[-1]
        if not isinstance(last, GoalCall):
            return True
        since_ns = self._opened_ns + round(last.t * SECOND)
        return t_ns - FACE_OFF_NS >= max(since_ns, self._emptied_ns(last.end, t_ns))

    def _open(self, call: Open, now_ns: int, pending_ns: int) -> str | None:
        if (game := self.game(now_ns, pending_ns)) and not game.result:
            return "A game is in progress. Finish or abandon it first."
        if why := refusal([], call):
            return why
        self.game_id, self.log, self._opened_ns = new_id(), [], now_ns
        self._add(Called(), call)
        return None

    def _add(self, event: Event, call: Call | None) -> None:
        if call:
            self.log.append(call)
        self._record(event, call)


def new_id() -> str:
    return secrets.token_hex(8)
