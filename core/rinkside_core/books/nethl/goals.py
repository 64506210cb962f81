"""Goals, penalty shots, and goals taken back (NETHL 6, 9, 11, 12.e)."""

from typing import Literal

from rinkside_core.books.nethl.calls import Bank, BankKind, InAndOut, Pico, WaveOff, Zone
from rinkside_core.books.nethl.face_off import (
    CENTRE,
    LAST_PLAY,
    FaceOff,
    after_goal,
    corner,
    in_zone,
)
from rinkside_core.books.nethl.state import Mark, NethlGame, Shot
from rinkside_core.calls import GoalCall, Hand, PenaltyResult, Side
from rinkside_core.game import Refused, Timer, other, plus
from rinkside_core.table import End

SHOT_S = 4.0
# Long enough to fetch the puck and face off, since no Go need say when that happened.
FACE_OFF_S = 15.0
NO_GOALS = {"forward": "bank", "icing": "icing", "own_net": "own-net bank", "pico": "Pico"}


def sensed(game: NethlGame, end: End) -> GoalCall | PenaltyResult | None:
    if game.in_play():
        return GoalCall(end=end, sensed=True)
    if game.penalty_shot == game.attacker_of(end) and game.since(game.shot_go_t) <= SHOT_S:
        return PenaltyResult(scored=True, sensed=True)
    return None


def goal(game: NethlGame, call: GoalCall) -> str:
    if call.sensed and not game.in_play():
        raise Refused("A puck sensed in a stoppage does not score by itself (NETHL 6.a).")
    by = game.attacker_of(call.end)
    if game.penalty_shot == by and game.shot_go_t is not None:
        return _end_shot(game, call.id, scored=True)
    if game.shots and game.shots[-1] == Shot(by, for_blade=True):
        _cancel_last_shot(game)
    _score(game, call.id, Mark(by, "goal"))
    game.goal_t = game.t
    if game.running:
        game.play, game.restart_lapses_t = "after_goal", game.after(FACE_OFF_S)
    return f"{game.name(by)}'s goal"


def _score(game: NethlGame, call_id: str | None, mark: Mark) -> None:
    game.add_goal(call_id, mark.by)
    game.sheet[-1].append(mark)
    game.clear_jumps()
    game.stop_play(after_goal(mark.by))
    game.news = f"Goal for {game.name(mark.by)}."


def award_shot(game: NethlGame, shot: Shot) -> None:
    game.shots.append(shot)
    game.sheet[-1].append(Mark(shot.by, "P"))
    game.stop_clock(CENTRE)


def _cancel_last_shot(game: NethlGame) -> None:
    """12.c: the rebound went straight in."""
    marks, mark = game.sheet[-1], Mark(game.shots.pop().by, "P")
    del marks[-1 - marks[::-1].index(mark)]


def start_shot(game: NethlGame) -> str:
    game.shot_go_t, game.timer, game.news = game.t, Timer("Penalty shot", game.after(SHOT_S)), ""
    return "the penalty shot's Go"


def penalty_result(game: NethlGame, call: PenaltyResult) -> str:
    if not game.shots:
        raise Refused("No penalty shot is due (NETHL 12.e).")
    if call.sensed and not (call.scored and game.since(game.shot_go_t) <= SHOT_S):
        raise Refused('A sensed shot counts only within 4 s of its "Go" (NETHL 12.e).')
    return _end_shot(game, call.id, call.scored)


def _end_shot(game: NethlGame, call_id: str | None, scored: bool) -> str:
    by = game.shots.pop(0).by
    game.timer = game.shot_go_t = None
    if scored:
        _score(game, call_id, Mark(by, "penalty_goal"))
        return f"{game.name(by)}'s penalty goal"
    game.clear_jumps()
    game.stop_play(CENTRE)
    game.news = "The shot failed."
    return f"{game.name(by)}'s missed penalty shot"


def take_back(game: NethlGame, call: Bank | Pico | InAndOut) -> str:
    mark = _remove_goal(game, call.of)
    match call:
        case Bank():
            shooter = other(mark.by) if call.kind == "own_net" else mark.by
            restart = _restart(shooter, call.kind, call.zone, call.side)
            why = "touch in doubt" if call.doubted else NO_GOALS[call.kind]
        case Pico():
            restart, why = _restart(mark.by, "pico", "defending", call.side), "Pico"
        case InAndOut():
            restart, why = LAST_PLAY, "in and out"
    if not isinstance(call, InAndOut) or not game.running:
        game.stop_play(CENTRE if mark.kind == "penalty_goal" else restart)
    elif game.play == "after_goal":
        game.play_on()
    game.goal_t, game.news = None, f"No goal: {why}."
    return f"taking back {game.name(mark.by)}'s goal ({why})"


def _remove_goal(game: NethlGame, call_id: str | None) -> Mark:
    # Goals and their marks are in the same order, so both are counted from the end.
    back = next((n for n, each in enumerate(game.goals[::-1], 1) if call_id in (None, each.id)), 0)
    if not back:
        raise Refused("There is no such goal to take back (NETHL 6).")
    if game.goals[-back].period != game.period:
        raise Refused("That goal is from an earlier period. Undo it instead (NETHL 6).")
    marks = game.sheet[-1]
    game.score = plus(game.score, game.goals.pop(-back).by, -1)
    return marks.pop([index for index, mark in enumerate(marks) if mark.kind != "P"][-back])


def wave_off(game: NethlGame, call: WaveOff) -> str:
    if game.penalty_shot == call.by and game.shot_go_t is not None:
        _end_shot(game, call.id, scored=False)
    else:
        game.clear_jumps()
        game.stop_play(_restart(call.by, call.kind, call.zone, call.side))
    game.news = f"No goal: {NO_GOALS[call.kind]}."
    return f"{game.name(call.by)}'s {NO_GOALS[call.kind]}"


def _restart(
    shooter: Side, kind: BankKind | Literal["pico"], zone: Zone, side: Hand | None
) -> FaceOff:
    match kind:
        case "forward":
            return in_zone(shooter, zone, side, shot_side=True)
        case "icing" | "own_net" | "pico":
            return corner(shooter, side, shot_side=True)
