"""What a NETHL game gives the statistics: its penalties and its score sheet."""

from collections.abc import Iterator, Sequence

from rinkside_core.books.nethl.calls import Bank, BladeInCrease, GoalerLocked, InAndOut, Pico
from rinkside_core.books.nethl.state import NethlGame
from rinkside_core.books.season_rules import Against, Retraction
from rinkside_core.calls import SIDES, BaseCall, GoalerReversed, Jump, Overrun, Side
from rinkside_core.game import other

PENALTIES = {
    "overrun": "Over 4 seconds",
    "jump": "Jumped face-offs",
    "goaler_reversed": "Goaler reversed",
    "goaler_locked": "Goaler locked",
    "blade_in_crease": "Blade in the crease",
    "penalty_shot": "Penalty shots conceded",
}
_INFRACTIONS = Overrun | Jump | GoalerReversed | GoalerLocked | BladeInCrease


def called(game: NethlGame, calls: Sequence[BaseCall]) -> Iterator[Against]:
    by_id = {call.id: call for call in reversed(calls)}
    for logged in game.history:
        if isinstance(call := by_id.get(logged.id), _INFRACTIONS):
            yield call.by, str(call.__struct_config__.tag)
    for period in game.sheet:
        yield from ((other(mark.by), "penalty_shot") for mark in period if mark.kind == "P")


def penalty_goals(game: NethlGame) -> list[bool]:
    goals = [mark for period in game.sheet for mark in period if mark.kind != "P"]
    return [mark.kind == "penalty_goal" for mark in goals]


def marks(game: NethlGame) -> dict[Side, list[str]]:
    """5.d: for each player and period, goals numbered as they came, and P for a shot."""
    sheet: dict[Side, list[str]] = {side: [] for side in SIDES}
    goals = 0
    for period in game.sheet:
        written: dict[Side, list[str]] = {side: [] for side in SIDES}
        for mark in period:
            goals += mark.kind != "P"
            written[mark.by].append("P" * (mark.kind != "goal") + str(goals) * (mark.kind != "P"))
        for side in SIDES:
            sheet[side].append(" ".join(written[side]))
    return sheet


def retraction(call: BaseCall) -> Retraction | None:
    if isinstance(call, Bank | Pico | InAndOut):
        return Retraction(call.of, never_in=isinstance(call, InAndOut))
    return None
