"""What a Šprtec match gives the statistics: its punishments."""

from collections.abc import Iterator, Sequence

from rinkside_core.books.season_rules import Against, Retraction
from rinkside_core.books.sprtec import calls
from rinkside_core.books.sprtec.state import Entry, SprtecGame
from rinkside_core.calls import BaseCall
from rinkside_core.game import other

PENALTIES = {
    "foul": "Fouls",
    "offence": "Offences",
    "pull": "Pulls",
    "technical_goal": "Technical goals conceded",
    "penalty_shot": "Penalty shots conceded",
}


def called(game: SprtecGame, _: Sequence[BaseCall]) -> list[Against]:
    return [each for entry in game.journal for each in _ruled(entry)]


def penalty_goals(game: SprtecGame) -> list[bool]:
    awarded = {
        entry.call.id
        for entry in game.journal
        if entry.in_shot or any(kind == "technical_goal" for _, kind in _ruled(entry))
    }
    return [goal.id in awarded for goal in game.goals]


def retraction(call: BaseCall) -> Retraction | None:
    if isinstance(call, calls.Reduce):
        return Retraction(call.of, never_in=call.no_goal == "not_in")
    return None


def _ruled(entry: Entry) -> Iterator[Against]:
    """A punishment that was reduced counts as what it became."""
    # A shooter's violation only fails the shot, and a call falls with a shot that is waived.
    if not entry.offender:
        return
    for call in (entry.call,) if entry.instead is None else entry.instead:
        # An own goal that counts takes the shot's place.
        if not (entry.scored and isinstance(call, calls.PenaltyShot)):
            yield from _against(call)


def _against(call: BaseCall) -> Iterator[Against]:
    match call:
        case calls.Violation():
            kinds = ["foul"] * call.fouls + ["offence"] * call.offences + ["pull"] * call.pull
            yield from ((call.by, kind) for kind in kinds)
        case calls.Pull():
            yield call.by, "pull"
        case calls.KeeperOffence():
            yield call.by, "offence"
        case calls.Interference() | calls.KeeperReset(kind="stopped_goal"):
            yield call.by, "technical_goal"
        case calls.TechnicalGoal():
            yield other(call.to), "technical_goal"
        case calls.KeeperReset(kind="puck_in_crease"):
            yield call.by, "penalty_shot"
        case calls.PenaltyShot():
            yield other(call.to), "penalty_shot"
        case _:
            pass
