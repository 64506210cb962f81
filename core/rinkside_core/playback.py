"""Plays the calls that stand through their rule book, with each late entry in its own period."""

from bisect import bisect_left, bisect_right
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from rinkside_core.books.book import Book
from rinkside_core.books.shelf import BOOKS, AnyGame, Call, book_of
from rinkside_core.calls import BaseCall, Confirm, Correct, Dismiss, GoalCall, Open, Tick
from rinkside_core.game import Correction, Game, Logged, Refused

# Each costs another pass over part of the log.
MAX_LATE = 50
INSTANT_S = 1e-6
Timed = list[tuple[float, Call]]
_when = itemgetter(0)
_SILENT = Tick | Dismiss


class _Mark(NamedTuple):
    """The game before the call at `place`. A late entry sends play back only to the last mark."""

    place: int
    game: AnyGame


def played(opening: Open, calls: list[Call], t: float) -> AnyGame:
    # By time, not by place in the log: a goal is decided after it happens.
    timed = sorted([(call.t, call) for call in calls], key=_when)
    book = BOOKS[opening.rules]
    game: AnyGame = book.open(opening)
    game.history.append(Logged(opening.id, "the new game", game.period, game.clock_s))
    marks = [_Mark(0, game)]
    for turn in range(MAX_LATE + 1):
        game, late = _play(marks, timed, t, stop_at_late=turn < MAX_LATE)
        if late is None:
            break
        timed = _moved_back(marks, timed, late, game.period_starts)
    book.describe(game)
    if game.corrections:
        last = game.corrections[-1]
        game.score = last.now
        game.winner = game.winner if game.result == "forfeit" else game.leader()
        game.ruling = "Corrected from {}–{} to {}–{}.".format(*last.was, *last.now)
    return game


def _own_period(call: BaseCall) -> int | None:
    """The period that a call must be played in. The books keep a shot's period themselves."""
    if not (call.period or call.during) or not call.may_be_late:
        return None
    # A goal names a net, so it keeps the ends that it was entered with.
    return call.period or (call.during if isinstance(call, GoalCall) else None)


def _moved_back(marks: list[_Mark], timed: Timed, late: int, starts: list[float]) -> Timed:
    """A late entry takes effect at the very end of its period's break. Marks after it go."""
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
    marks[:] = [mark for mark in marks if mark.place <= place]
    then, _ = _play(marks[:], before + [each for each in overtaken if each[0] <= start_t], start_t)
    if then.penalty_shot and then.period == period:
        # The shot can only be taken now, and must not hold up a period that has begun.
        return [*timed[:late], (entered_t, replace(moved, period=None)), *timed[late + 1 :]]
    return before + overtaken + timed[late + 1 :]


def _play(
    marks: list[_Mark], timed: Timed, t: float, stop_at_late: bool = False
) -> tuple[AnyGame, int | None]:
    """The game, and the place of the late entry that it stopped at. It marks each period's end."""
    first, game = marks[-1].place, marks[-1].game.copy()
    book = book_of(game)
    run_clock, apply, kinds = book.run_clock, book.apply, book.kinds
    for place, (at, call) in enumerate(timed[first:], first):
        if at - game.t >= game.clock_s > 0 and place > first:
            marks.append(_Mark(place, game.copy()))
        run_clock(game, at)
        game.t = at
        # Nearly every call is the book's own, and about the period in hand.
        plain = type(call) in kinds and not (
            call.period or game.corrections or (call.during and call.during != game.period)
        )
        if not plain:
            if stop_at_late and (_own_period(call) or game.period) < game.period:
                return game, place
            if isinstance(call, _SILENT):
                continue
        said, game.say = game.say, None
        try:
            words = apply(game, call) if plain else _apply(book, game, call)
        except Refused as refused:
            game.say = said
            game.refuse(call, str(refused))
        else:
            game.history.append(Logged(call.id, words, game.period, game.clock_s))
    run_clock(game, t)
    game.t = t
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
    if type(call) not in book.kinds:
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
    return "the correction to {}–{}".format(*call.score)
