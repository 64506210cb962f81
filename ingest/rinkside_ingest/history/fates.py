"""What the referee made of each of the detectors' calls in one game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import AnyGame, Call
from rinkside_core.calls import Dismiss, GoalCall, GoalerReversed, Jump, Overrun, PenaltyResult
from rinkside_core.events import (
    Called,
    FaceOffSeen,
    Goal,
    Hint,
    NoGoal,
    Possession,
    Review,
    alert_id,
)
from rinkside_core.messages import Entry
from rinkside_core.stats.digest import Detector, Fate
from rinkside_core.units import SECOND
from rinkside_ingest.games import answers

# A goal entered by hand this soon after a puck at that net is taken to be the same puck.
SAME_PUCK_NS = 10 * SECOND
_HINTED: dict[type, Detector] = {
    Overrun: "overrun",
    Jump: "jump",
    GoalerReversed: "goaler_reversed",
}


class _Rulings(NamedTuple):
    # The ids of the calls that stand, and of the goals that count.
    standing: set[str | None]
    goals: set[str | None]
    answers: dict[str, Call]
    never_in: set[str | None]
    by_hand: list[Entry]


def fates(
    game: AnyGame, log: list[Entry], entries: Sequence[Entry]
) -> Iterator[tuple[Detector, Fate]]:
    standing, goals = {each.id for each in game.history}, set(game.goals_by_puck())
    by_hand = [entry for entry in log if _is_by_hand(entry, goals)]
    rulings = _Rulings(
        standing, goals, answers(log), _never_in(game, log, standing, goals), by_hand
    )
    for entry in entries:
        if found := _fate(entry, rulings):
            yield found
    reviews = [entry for entry in entries if isinstance(entry.event, Review)]
    for goal in by_hand:
        if not any(_same_puck(review, goal) for review in reviews):
            yield "goal", "by_referee"


def _fate(entry: Entry, rulings: _Rulings) -> tuple[Detector, Fate] | None:
    event, call = entry.event, entry.stamp.call
    match event:
        case Goal() if call:
            return "goal", _of_goal(call, rulings)
        case NoGoal():
            return "no_goal", "overruled" if _given_by_hand(entry, rulings) else "upheld"
        case Review():
            fate = _of_answer(rulings.answers.get(str(event.t_ns)), rulings)
            return "review", "upheld" if _given_by_hand(entry, rulings) else fate
        case Possession(basis="button"):
            return ("overrun", "by_referee") if call and call.id in rulings.standing else None
        case Possession() | Hint():
            detector: Detector = event.reason if isinstance(event, Hint) else "overrun"
            return detector, _of_answer(call or rulings.answers.get(alert_id(event)), rulings)
        case FaceOffSeen() if call:
            return "face_off", _of_answer(call, rulings)
        case Called() if isinstance(call, Overrun | Jump | GoalerReversed) and not call.review:
            return (_HINTED[type(call)], "by_referee") if call.id in rulings.standing else None
        case _:
            return None


def _of_goal(call: Call, rulings: _Rulings) -> Fate:
    if call.id in rulings.goals:
        return "upheld"
    went_in = call.id in rulings.standing and call.id not in rulings.never_in
    return "ruled_out" if went_in else "overruled"


def _of_answer(call: Call | None, rulings: _Rulings) -> Fate:
    if call is None:
        return "unanswered"
    if isinstance(call, GoalCall):
        return _of_goal(call, rulings)
    stands = call.id in rulings.standing and not isinstance(call, Dismiss)
    return "upheld" if stands else "overruled"


def _never_in(
    game: AnyGame, log: list[Entry], standing: set[str | None], goals: set[str | None]
) -> set[str | None]:
    """The goals that were taken back because the puck did not go in, or did not stay."""
    found, lost = set[str | None](), list[str | None]()
    for call in (e.stamp.call for e in log if e.stamp.call and e.stamp.call.id in standing):
        if isinstance(call, GoalCall | PenaltyResult) and call.id not in goals:
            lost.append(call.id)
        if (back := SEASON_RULES[game.rules].retraction(call)) and back.never_in:
            found.update([back.of] if back.of else lost[-1:])
    retold = game.retold()
    return {retold.get(each, each) for each in found}


def _is_by_hand(entry: Entry, goals: set[str | None]) -> bool:
    call = entry.stamp.call
    unprompted = isinstance(call, GoalCall) and not call.review and call.id in goals
    return unprompted and isinstance(entry.event, Called)


def _given_by_hand(seen: Entry, rulings: _Rulings) -> bool:
    return any(_same_puck(seen, goal) for goal in rulings.by_hand)


def _same_puck(seen: Entry, goal: Entry) -> bool:
    same_net = getattr(seen.event, "end", None) == getattr(goal.event, "end", None)
    return same_net and 0 <= goal.stamp.wall_ns - seen.stamp.wall_ns <= SAME_PUCK_NS
