"""The calls that stand against each player, under either rule book."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rinkside_core.books.nethl import NethlGame
from rinkside_core.books.nethl import calls as nethl
from rinkside_core.books.shelf import AnyGame, Call
from rinkside_core.books.sprtec import calls as sprtec
from rinkside_core.books.sprtec.state import Entry
from rinkside_core.calls import GoalerReversed, Jump, Overrun, Side
from rinkside_core.game import other

Against = Iterator[tuple[Side, str]]
_INFRACTIONS = Overrun | Jump | GoalerReversed | nethl.GoalerLocked | nethl.BladeInCrease


def penalties(game: AnyGame, calls: Sequence[Call]) -> Counter[tuple[Side, str]]:
    """By offender and kind. See `digest.PENALTIES`."""
    if isinstance(game, NethlGame):
        return Counter(_nethl(game, calls))
    return Counter(
        each for entry in game.journal for call in _ruled(entry) for each in _sprtec(call)
    )


def penalty_goals(game: AnyGame) -> list[bool]:
    """For each goal, whether it came from a penalty shot or was awarded."""
    if isinstance(game, NethlGame):
        marks = [mark for period in game.sheet for mark in period if mark.kind != "P"]
        return [mark.kind == "penalty_goal" for mark in marks]
    awarded = {
        entry.call.id
        for entry in game.journal
        if entry.in_shot
        or any(kind == "technical_goal" for call in _ruled(entry) for _, kind in _sprtec(call))
    }
    return [goal.id in awarded for goal in game.goals]


def _nethl(game: NethlGame, calls: Sequence[Call]) -> Against:
    by_id = {call.id: call for call in reversed(calls)}
    for logged in game.history:
        if isinstance(call := by_id.get(logged.id), _INFRACTIONS):
            yield call.by, str(call.__struct_config__.tag)
    for period in game.sheet:
        yield from ((other(mark.by), "penalty_shot") for mark in period if mark.kind == "P")


def _ruled(entry: Entry) -> tuple[Call, ...]:
    """A punishment that was reduced counts as what it became."""
    return (entry.call,) if entry.instead is None else entry.instead


def _sprtec(call: Call) -> Against:
    match call:
        case sprtec.Violation():
            kinds = ["foul"] * call.fouls + ["offence"] * call.offences + ["pull"] * call.pull
            yield from ((call.by, kind) for kind in kinds)
        case sprtec.Pull():
            yield call.by, "pull"
        case sprtec.KeeperOffence():
            yield call.by, "offence"
        case sprtec.Interference() | sprtec.KeeperReset(kind="stopped_goal"):
            yield call.by, "technical_goal"
        case sprtec.TechnicalGoal():
            yield other(call.to), "technical_goal"
        case sprtec.KeeperReset(kind="puck_in_crease"):
            yield call.by, "penalty_shot"
        case sprtec.PenaltyShot():
            yield other(call.to), "penalty_shot"
        case _:
            pass
