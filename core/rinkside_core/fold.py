"""A game is a log of calls, and its state is a pure fold over them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import dropwhile
from operator import itemgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from rinkside_core.books.book import Book
from rinkside_core.books.shelf import BOOKS, AnyGame, Call, book_of
from rinkside_core.calls import (
    Abandon,
    BaseCall,
    Confirm,
    Correct,
    Dismiss,
    Go,
    GoalCall,
    Open,
    Pause,
    Tick,
    Undo,
)
from rinkside_core.game import Correction, Game, Logged, Refusal, Refused

# Over twice a Šprtec game with every move entered. It keeps live state within a message's limit.
MAX_CALLS = 1500
# Each costs another pass over the log.
MAX_LATE = 50
INSTANT_S = 1e-6
Timed = list[tuple[float, Call]]
_when = itemgetter(0)
_SILENT = Tick | Dismiss


def standing(log: Sequence[Call]) -> list[Call]:
    """The calls that count, in the order logged: each id once, less the undone and the undos."""
    return _resolve_undos(log)[0]


def fold(log: Sequence[Call], t: float = 0) -> AnyGame | None:
    """The game at `t` or at its last call, whichever is later. None until it is opened."""
    calls, stray_undos = _resolve_undos(log)
    opening = next((call for call in calls if isinstance(call, Open)), None)
    if opening is None:
        return None
    t = max(t, max([call.t for call in log]))
    # By time, not by place in the log: a goal is decided after it happens.
    timed = sorted([(call.t, call) for call in calls if call is not opening], key=_when)
    for turn in range(MAX_LATE + 1):
        game, late = _play(opening, timed, t, stop_at_late=turn < MAX_LATE)
        if late is None:
            break
        timed = _moved_back(opening, timed, late, game.period_starts)
    game.refused += [_refusal(undo, "There is no such call to undo.") for undo in stray_undos]
    return game


def tried(log: Sequence[Call], call: Call) -> tuple[AnyGame | None, str | None]:
    """The game with one more call, and why that call cannot be added, if it cannot."""
    if len(log) >= MAX_CALLS and not isinstance(call, Abandon):
        return None, f"A game takes at most {MAX_CALLS:,} calls. End this one as unfinished."
    if isinstance(call, Undo) and all(call.of != each.id for each in log):
        return None, "There is no such call to undo."
    call = replace(call, id=call.id or "this call")
    game = fold([*log, call])
    if game is None:
        return None, None if isinstance(call, Undo) else "No game is open."
    return game, next((each.why for each in game.refused if each.call.get("id") == call.id), None)


def refusal(log: Sequence[Call], call: Call) -> str | None:
    return tried(log, call)[1]


def unconfirmed(game: Game, log: Sequence[Call]) -> bool:
    """A round's clock has run it out at 0–0, with no call since the start.

    That is no draw yet: its score may have been kept on paper, or nobody may have played.
    """
    if game.result != "regular" or game.score != (0, 0) or not book_of(game).round_clock:
        return False
    since_start = dropwhile(lambda call: not isinstance(call, Go), standing(log))
    return all(isinstance(call, Go | Pause | Tick) for call in since_start)


def _resolve_undos(log: Sequence[Call]) -> tuple[list[Call], list[Undo]]:
    once: dict[str | int, Call] = {}
    stray = []
    for index, call in enumerate(log):
        if (call.id or index) in once:
            continue
        if isinstance(call, Undo) and call.of not in once:
            stray.append(call)
        else:
            once[call.id or index] = call
    undone: set[str | int] = set()
    calls: list[Call] = []
    # Backwards, so that undoing an undo brings its call back.
    for key, call in reversed(once.items()):
        if key in undone:
            continue
        if isinstance(call, Undo):
            undone.add(call.of)
        else:
            calls.append(call)
    return calls[::-1], stray


def _own_period(call: BaseCall) -> int | None:
    """The period that a call must be played in. The books keep a shot's period themselves."""
    if not (call.period or call.during) or not call.may_be_late:
        return None
    # A goal names a net, so it keeps the ends that it was entered with.
    return call.period or (call.during if isinstance(call, GoalCall) else None)


def _moved_back(opening: Open, timed: Timed, late: int, starts: list[float]) -> Timed:
    """A late entry takes effect at the very end of its period's break."""
    entered_t, call = timed[late]
    period = _own_period(call) or 1
    start_t = starts[period - 1]
    place = bisect_right(timed, start_t - INSTANT_S, key=_when)
    moved = replace(call, during=None, **({"sensed": False} if isinstance(call, GoalCall) else {}))
    before = [*timed[:place], (start_t - INSTANT_S, replace(moved, period=period))]
    # If it ends the game, the calls that it has overtaken must not slide into its period.
    overtaken = [
        (at, replace(each, during=each.during or bisect_left(starts, at) + 1))
        for at, each in timed[place:late]
    ]
    then, _ = _play(opening, before + [each for each in overtaken if each[0] <= start_t], start_t)
    if then.penalty_shot and then.period == period:
        # The shot can only be taken now, and must not hold up a period that has begun.
        return [*timed[:late], (entered_t, replace(moved, period=None)), *timed[late + 1 :]]
    return before + overtaken + timed[late + 1 :]


def _play(
    opening: Open, timed: Timed, t: float, stop_at_late: bool = False
) -> tuple[AnyGame, int | None]:
    """The game, and the place of the late entry that it stopped at."""
    book = BOOKS[opening.rules]
    game: AnyGame = book.open(opening)
    game.history.append(Logged(opening.id, "the new game", game.period, game.clock_s))
    for place, (at, call) in enumerate([*timed, (t, Tick())]):
        book.run_clock(game, at)
        game.t = at
        if stop_at_late and (_own_period(call) or game.period) < game.period:
            return game, place
        if isinstance(call, _SILENT):
            continue
        said, game.say = game.say, None
        try:
            words = _apply(book, game, call)
        except Refused as refused:
            game.say = said
            game.refused.append(_refusal(call, str(refused)))
        else:
            game.history.append(Logged(call.id, words, game.period, game.clock_s))
    if game.corrections:
        game.score = game.corrections[-1].now
        game.winner = game.winner if game.result == "forfeit" else game.leader()
    return game, None


def _apply(book: Book[Any, Any], game: Game, call: BaseCall) -> str:
    if isinstance(call, Open):
        raise Refused("This game is already open.")
    if call.period or call.during:
        own = _own_period(call)
        if (period := own or call.during or 0) > game.period:
            raise Refused(f"Period {period} has not begun.")
        if own and own < game.period:
            raise Refused(f"A game takes at most {MAX_LATE} late entries.")
    if isinstance(call, Correct):
        return _correct(game, call)
    if isinstance(call, Confirm):
        if not game.result:
            raise Refused("Only a finished game's score is confirmed.")
        return "the confirmation"
    if not isinstance(call, book.calls):
        raise Refused(f'"{call.__struct_config__.tag}" is a call from another rule book.')
    if game.corrections:
        raise Refused("The result has been corrected. Correct it again, or undo the correction.")
    return book.apply(game, call)


def _correct(game: Game, call: Correct) -> str:
    if not game.result:
        raise Refused("Only a finished game's score is corrected. Undo a call, or enter a goal.")
    if game.playoff and call.score[0] == call.score[1] and game.result != "incomplete":
        raise Refused("A playoff game cannot end in a tie.")
    was = game.corrections[-1].now if game.corrections else game.score
    game.corrections.append(Correction(was, call.score))
    game.ruling = "Corrected from {}–{} to {}–{}.".format(*was, *call.score)
    return "the correction to {}–{}".format(*call.score)


def _refusal(call: Call, why: str) -> Refusal:
    return Refusal(msgspec.to_builtins(call), why)
