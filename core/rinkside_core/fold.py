"""A game is a log of calls, and its state is a pure fold over them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from rinkside_core import nethl, sprtec
from rinkside_core.book import Book
from rinkside_core.calls import (
    Abandon,
    BaseCall,
    Correct,
    Dismiss,
    Go,
    Open,
    PenaltyResult,
    Tick,
    Undo,
)
from rinkside_core.game import Correction, Game, Logged, Refusal, Refused

Call = Open | Correct | Dismiss | Undo | Tick | nethl.NethlCall | sprtec.SprtecCall
AnyGame = nethl.NethlGame | sprtec.SprtecGame
BOOKS: dict[str, Book[Any, Any]] = {"nethl": nethl.BOOK, "sprtec": sprtec.BOOK}

# Over twice a Šprtec game with every move entered. It keeps live state within a message's limit.
MAX_CALLS = 1500
INSTANT_S = 1e-6


def book_of(game: Game) -> Book[Any, Any]:
    return BOOKS[str(game.__struct_config__.tag)]


def standing(log: Sequence[Call]) -> list[Call]:
    """The calls that count, in the order logged: each id once, less the undone and the undos."""
    return _resolve_undos(log)[0]


def fold(log: Sequence[Call], t: float = 0) -> AnyGame | None:
    """The game at `t` or at its last call, whichever is later. None until it is opened."""
    calls, stray_undos = _resolve_undos(log)
    opening = next((call for call in calls if isinstance(call, Open)), None)
    if opening is None:
        return None
    t = max(t, max(call.t for call in log))
    # A "Go" is never late: with a period, it only says which one it starts.
    calls = [
        replace(c, period=None) if c.period and isinstance(c, Go) else c
        for c in calls
        if c is not opening
    ]
    late = any(call.period for call in calls)
    game = _play(opening, _placed(opening, calls, t) if late else [(c.t, c) for c in calls], t)
    game.refused += [_refusal(undo, "There is no such call to undo.") for undo in stray_undos]
    return game


def refusal(log: Sequence[Call], call: Call) -> str | None:
    """Why a call cannot be added to a log, if it cannot."""
    if len(log) >= MAX_CALLS and not isinstance(call, Abandon):
        return f"A game takes at most {MAX_CALLS:,} calls. End this one as unfinished."
    if isinstance(call, Undo):
        return None if any(call.of == each.id for each in log) else "There is no such call to undo."
    call = replace(call, id=call.id or "this call")
    game = fold([*log, call])
    if game is None:
        return "No game is open."
    return next(
        (refused.why for refused in game.refused if refused.call.get("id") == call.id), None
    )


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


def _placed(opening: Open, calls: list[Call], t: float) -> list[tuple[float, Call]]:
    """Each call with when it takes effect: for a late entry, at the end of its period's break."""
    without = _play(opening, [(call.t, call) for call in calls if not call.period], t)
    starts, unasked = without.period_starts, [each.call for each in without.refused]
    timed, latest = [], None
    for call in calls:
        period = latest = call.period or latest
        # A shot's result that is due only because of a late entry goes with that entry.
        if not call.period and not (
            isinstance(call, PenaltyResult) and msgspec.to_builtins(call) in unasked
        ):
            period = None
        if period and period <= len(starts):
            timed.append((min(call.t, starts[period - 1] - INSTANT_S), call))
        elif isinstance(call, Go | Correct):
            timed.append((call.t, call))
        else:
            during = call.during or bisect_left(starts, call.t) + 1
            timed.append((call.t, replace(call, during=during)))
    return timed


def _play(opening: Open, timed: list[tuple[float, Call]], t: float) -> AnyGame:
    book = BOOKS[opening.rules]
    game: AnyGame = book.open(opening)
    game.history.append(Logged(opening.id, "the new game", game.period, game.clock_s))
    # By time, not by place in the log: a goal is decided after it happens.
    for at, call in [*sorted(timed, key=lambda each: each[0]), (t, Tick())]:
        book.run_clock(game, at)
        game.t = at
        if isinstance(call, Tick | Dismiss):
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
    return game


def _apply(book: Book[Any, Any], game: Game, call: BaseCall) -> str:
    if isinstance(call, Open):
        raise Refused("This game is already open.")
    if (period := call.period or call.during or 0) > game.period:
        raise Refused(f"Period {period} has not begun.")
    if isinstance(call, Correct):
        return _correct(game, call)
    if not isinstance(call, book.calls):
        raise Refused(f'"{call.__struct_config__.tag}" is a call from the other rule book.')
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
