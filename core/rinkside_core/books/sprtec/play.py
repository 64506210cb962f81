"""Open play: moves, goals and violations (5–11, 14). Each call returns its words for "Undo"."""

from rinkside_core.books.sprtec.calls import Activity, PenaltyShot, Restart, Violation
from rinkside_core.books.sprtec.clock import shot_is_due
from rinkside_core.books.sprtec.state import SprtecGame
from rinkside_core.calls import SIDES, GoalCall, Side
from rinkside_core.game import Refused, of, other, plus

MAX_OUT = 2
ACTIVITY_MOVES = 4


def move(game: SprtecGame, by: Side) -> str:
    if game.held_shot:
        _check_held_shot(game, by)
    if game.activity == by:
        game.activity_moves += 1
        if game.activity_moves == ACTIVITY_MOVES:
            return _not_cleared(game, by)
    game.news = ""
    _use_move(game, by)
    return f"{game.name(by)}'s move"


def goal(game: SprtecGame, call: GoalCall) -> str:
    scorer = game.attacker_of(call.end)
    if call.by_keeper:
        check_keeper(game, scorer)
        punish(game, scorer)
        game.give(other(scorer), 2, restart=True)
        game.news = "No goal: a keeper may not score."
        return f"the goal by {game.name(scorer)}'s keeper"
    if call.from_start and game.to_move == scorer:
        game.give(scorer, game.moves or 1, restart=True)
        game.news = "No goal from the starting move."
        return f"{game.name(scorer)}'s goal from the start"
    score(game, call.id, scorer, "Goal")
    return f"{game.name(scorer)}'s goal"


def score(game: SprtecGame, call_id: str | None, by: Side, kind: str) -> None:
    game.add_goal(call_id, by)
    for side in SIDES:
        if of(game.postponed, side):
            game.postponed = plus(game.postponed, side, -1)
        elif of(game.out, side):
            game.out = plus(game.out, side, -1)
    game.held_shot = None
    game.give(other(by), restart=True)
    game.news = f"{kind} for {game.name(by)}."


def technical_goal(game: SprtecGame, call_id: str | None, to: Side) -> str:
    punish(game, other(to))
    score(game, call_id, to, "Technical goal")
    return f"the technical goal for {game.name(to)}"


def violation(game: SprtecGame, call: Violation) -> str:
    by, name = call.by, game.name(call.by)
    if not (call.fouls or call.offences or call.pull):
        return (
            goal(game, GoalCall(id=call.id, end=call.goal_end)) if call.goal_end else move(game, by)
        )
    if call.keeper:
        check_keeper(game, by)
    count = call.fouls + call.offences
    if call.pull:
        count += of(game.pulls, by) > 0
        game.pulls = plus(game.pulls, by)
    what = "foul" if call.fouls else "offence" if call.offences else "pull"
    punish(game, by)
    detail = _eliminate(game, by, picks=call.keeper) if call.fouls else "" if count else ": warning"
    if call.goal_end is None:
        game.give(other(by), min(count + 1, 3))
        game.news = f"{what.capitalize()} by {name}{detail}."
    elif game.attacker_of(call.goal_end) == by:
        game.give(other(by), 3 if count > 1 else 2, restart=True)
        game.news = f"No goal. {what.capitalize()} by {name}{detail}."
    else:
        score(game, call.id, other(by), "Own goal counts")
    return f"{name}'s {what}"


def punish(game: SprtecGame, offender: Side) -> None:
    """What every violation does, whatever else it costs (9.3, 11.7)."""
    game.punishments = plus(game.punishments, offender)
    game.end_activity()
    if game.held_shot == offender:
        game.held_shot = None


def earn_shot(game: SprtecGame, call: PenaltyShot) -> str:
    to = call.to
    _check_held_shot(game, to)
    punish(game, other(to))
    if call.own_goal and game.advantage and game.to_move == to:
        score(game, call.id, other(to), "Own goal counts")
        return f"{game.name(to)}'s own goal"
    game.held_shot = to
    _use_move(game, to)
    game.news = "The own goal is void." if call.own_goal else "The puck hit a crease defender."
    return f"{game.name(to)}'s penalty shot"


def restart(game: SprtecGame, call: Restart) -> str:
    game.give(call.starter or game.to_move, restart=True)
    game.news = "Restart."
    if game.held_shot:
        shot_is_due(game)
    return "the restart"


def activity(game: SprtecGame, call: Activity) -> str:
    on, name = call.on, game.name(call.on)
    if call.step not in ("start", "failed") and game.activity != on:
        raise Refused(f"No count is running on {name} (Šprtec 11.1).")
    match call.step:
        case "start":
            game.activity, game.activity_moves, game.restart = on, 0, False
            game.opening, game.news = False, f"{name} must clear the puck in four moves."
            return f"the count on {name}"
        case "failed":
            return _not_cleared(game, on)
        case "lapsed":
            pass
        case "cleared" | "entered" | "moved_puck":
            mover = on if call.step == "cleared" else other(on)
            _check_held_shot(game, mover)
            _use_move(game, mover)
            if call.step == "entered" and game.activity_moves == ACTIVITY_MOVES - 1:
                game.news = "A block: the count goes on."
                return f"{game.name(mover)}'s block"
    game.end_activity()
    game.news = "The count is over."
    return f"the end of the count on {name}"


def check_keeper(game: SprtecGame, side: Side) -> None:
    if side in game.power_play:
        raise Refused(f"{game.name(side)} has no keeper in a power play (Šprtec 13.1).")


def _check_held_shot(game: SprtecGame, mover: Side) -> None:
    if game.held_shot and game.held_shot != mover:
        raise Refused(f"{game.name(game.held_shot)}'s penalty shot comes first (Šprtec 9.3).")


def _use_move(game: SprtecGame, by: Side) -> None:
    if by == game.to_move and game.moves > 1:
        game.moves -= 1
        game.restart, game.just_swapped = False, ()
    elif game.held_shot:
        shot_is_due(game)
    else:
        game.give(other(by))


def _eliminate(game: SprtecGame, side: Side, *, picks: bool) -> str:
    if of(game.out, side) == MAX_OUT:
        game.postponed = plus(game.postponed, side)
        return ": postponed, stone to the half circle"
    game.out = plus(game.out, side)
    return ", who picks a field stone to go" if picks else ": the stone goes off"


def _not_cleared(game: SprtecGame, by: Side) -> str:
    punish(game, by)
    game.news = f"Not cleared by {game.name(by)}{_eliminate(game, by, picks=True)}."
    game.give(other(by), 2)
    return f"{game.name(by)}'s failure to clear"
