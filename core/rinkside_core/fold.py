"""A game is a log of calls, and its state is a pure fold over them."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec.structs import replace

from rinkside_core.books.shelf import AnyGame, Call, book_of
from rinkside_core.calls import (
    Abandon,
    Go,
    Open,
    Pause,
    Tick,
    Undo,
)
from rinkside_core.game import Game
from rinkside_core.playback import played

# Over twice a Šprtec game with every move entered. It keeps live state within a message's limit.
MAX_CALLS = 1500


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
    game = played(opening, [call for call in calls if call is not opening], t)
    for undo in stray_undos:
        game.refuse(undo, "There is no such call to undo.")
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
    # type(), here and on the books' busy paths: isinstance() on a Struct is five times slower.
    once: dict[str | int, Call] = {}
    stray = []
    for index, call in enumerate(log):
        if (key := call.id or index) in once:
            continue
        if type(call) is Undo and call.of not in once:
            stray.append(call)
        else:
            once[key] = call
    undone: set[str | int] = set()
    calls: list[Call] = []
    # Backwards, so that undoing an undo brings its call back.
    for key, call in reversed(once.items()):
        if key in undone:
            continue
        if type(call) is Undo:
            undone.add(call.of)
        else:
            calls.append(call)
    return calls[::-1], stray
