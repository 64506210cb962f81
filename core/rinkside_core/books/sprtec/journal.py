"""Second thoughts (16.3, 16.4). The match is played again from the call that is replaced, as a
punishment reaches into everything after it: returns, warnings, shots and the result."""

from contextlib import suppress

from msgspec.structs import replace

from rinkside_core.books.sprtec import play
from rinkside_core.books.sprtec.calls import (
    Activity,
    KeeperReset,
    Lesser,
    Move,
    NoGoal,
    PenaltyShot,
    Playable,
    PlayCall,
    Pull,
    Reduce,
    ShotCall,
    SprtecCall,
    Violation,
)
from rinkside_core.books.sprtec.clock import run_clock
from rinkside_core.books.sprtec.rules import rule_on
from rinkside_core.books.sprtec.sensed import check_first, retold
from rinkside_core.books.sprtec.state import Entry, SprtecGame
from rinkside_core.calls import GoalCall, PenaltyResult, Side
from rinkside_core.game import Refused, other
from rinkside_core.table import End

FOLDS_OWN = ("t", "say", "history", "refused", "corrections")
REPLAYED = tuple(field for field in SprtecGame.__struct_fields__ if field not in FOLDS_OWN)


def apply(game: SprtecGame, call: SprtecCall) -> str:
    if type(call) is Move and game.running and not (game.penalty_shot or game.activity):
        # Nearly all of a fully entered match. It can neither score, be punished nor end anything.
        words = play.move(game, call.by or game.to_move)
        game.moves_entered = True
        game.journal.append(Entry(game.t, call, False, False, None))
        return words
    if isinstance(call, Reduce):
        return _no_goal(game, call.of, call.no_goal) if call.no_goal else _reduce(game, call)
    check_first(game, call)
    if same_move := retold(game, call):
        return _retell(game, *same_move)
    in_shot = bool(game.penalty_shot or (game.held_shot and isinstance(call, ShotCall)))
    before = _saved(game)
    words = rule_on(game, call)
    scored, offender = len(game.goals) > len(before.goals), _offender(game, before.punishments)
    game.journal.append(Entry(game.t, call, in_shot, scored, offender, None, before))
    return words


def _saved(game: SprtecGame) -> SprtecGame:
    """Quicker than a whole copy: these are the only lists that the rules change."""
    return replace(game, goals=game.goals[:], period_starts=game.period_starts[:])


def _retell(game: SprtecGame, entry: Entry, call: Playable) -> str:
    """The referee's account of a move takes the place of the goal that the beams made of it."""
    scorer, place = game.name(game.goals[-1].by), _place(game, entry)
    _adopt(game, _replay(game, entry, (call,)))
    game.journal[place] = replace(
        game.journal[place], call=call, instead=None, retells=entry.call.id
    )
    return f"the ruling on {scorer}'s goal"


def _offender(game: SprtecGame, before: tuple[int, int]) -> Side | None:
    if game.punishments == before:
        return None
    return "home" if game.punishments[0] > before[0] else "away"


def _reduce(game: SprtecGame, call: Reduce) -> str:
    for entry in reversed(game.journal):
        if entry.offender and call.of in (None, entry.call.id):
            _adopt(game, _replay(game, entry, _lesser(entry.call, entry.offender, call.to)))
            return "the reduced punishment"
    raise Refused("There is no such punishment to reduce (Šprtec 16.4).")


def _lesser(call: Playable, by: Side, to: Lesser) -> tuple[Playable, ...]:
    clean = Violation(id=call.id, period=call.period, by=by, goal_end=_net(call))
    match to:
        case "nothing":
            return ()
        case "move":
            if isinstance(call, PenaltyShot):
                return (replace(clean, by=call.to),)
            if isinstance(call, Move | Activity | KeeperReset):
                # Or the same move would run the count out again.
                return Activity(period=call.period, on=by, step="lapsed"), clean
            return (clean,)
        case "offence":
            return (replace(clean, offences=1),)
        case "two_offences":
            return (replace(clean, offences=2),)
        case "foul":
            return (replace(clean, fouls=1),)
        case "penalty_shot":
            return (PenaltyShot(id=call.id, period=call.period, to=other(by)),)


def _net(call: Playable) -> End | None:
    if isinstance(call, GoalCall):
        return call.end
    return call.goal_end if isinstance(call, Violation | Pull) else None


def _no_goal(game: SprtecGame, call_id: str | None, why: NoGoal) -> str:
    scoring = [entry for entry in game.journal if entry.scored]
    for entry, goal in zip(reversed(scoring), reversed(game.goals), strict=False):
        if call_id not in (None, goal.id):
            continue
        end = goal.end
        fresh = _replay(game, entry, _disallowed(entry, goal.by, end, why))
        if fresh.journal[_place(game, entry)].scored:
            raise Refused("The other coach had the start, and an own goal counts (Šprtec 5.6).")
        _adopt(game, fresh)
        return f"the cancelling of {game.name(goal.by)}'s goal"
    raise Refused("There is no such goal to take back.")


def _disallowed(entry: Entry, by: Side, end: End, why: NoGoal) -> tuple[Playable, ...]:
    call = entry.call
    if entry.in_shot:
        return (PenaltyResult(id=call.id, period=call.period, scored=False),)
    if entry.offender and not (_net(call) and entry.offender == by):
        raise Refused("That goal came with a punishment. Reduce it instead (Šprtec 16.4).")
    goal = GoalCall(id=call.id, period=call.period, end=end)
    move = Violation(id=call.id, period=call.period, by=by, goal_end=end)
    match why:
        case "from_start":
            return (replace(goal, from_start=True),)
        case "by_keeper":
            return (replace(goal, by_keeper=True),)
        case "offence":
            return (replace(move, offences=1),)
        case "foul":
            return (replace(move, fouls=1),)
        case "foul_and_offence":
            return (replace(move, fouls=1, offences=1),)
        case "pull":
            return (replace(move, pull=True),)
        case "not_in":
            return (replace(move, goal_end=None),)


def _place(game: SprtecGame, entry: Entry) -> int:
    return next(n for n in reversed(range(len(game.journal))) if game.journal[n] is entry)


def _replay(game: SprtecGame, changed: Entry, instead: tuple[Playable, ...]) -> SprtecGame:
    # A lot that was entered since holds from the very start.
    lot_since = changed.before and changed.before.starter != game.starter
    place = 0 if lot_since else _place(game, changed)
    start = game.journal[place].before
    assert start
    fresh = _saved(start)
    if lot_since:
        fresh.starter = fresh.to_move = game.starter
    fresh.journal = game.journal[:place]
    for entry in game.journal[place:]:
        run_clock(fresh, entry.t)
        fresh.t = entry.t
        before = _saved(fresh)
        calls = instead if entry is changed else entry.instead
        if entry is changed and len(instead) == 1:
            rule_on(fresh, instead[0])
        else:
            _play_again(fresh, entry, (entry.call,) if calls is None else calls)
        # A waived call stays a punishment, so that it can be changed once more.
        offender = _offender(fresh, before.punishments) or (
            None if calls is None else entry.offender
        )
        scored = len(fresh.goals) > len(before.goals)
        fresh.journal.append(
            replace(entry, scored=scored, offender=offender, instead=calls, before=before)
        )
    run_clock(fresh, game.t)
    return fresh


def _play_again(game: SprtecGame, entry: Entry, calls: tuple[Playable, ...]) -> None:
    for call in calls:
        if entry.in_shot != bool(game.penalty_shot) and isinstance(call, PlayCall):
            if entry.in_shot:
                continue
            raise Refused(
                "Play went on where a shot would now be due (Šprtec 15.4). Undo it first."
            )
        # What rested on the old call, such as a waived shot's result, falls with it.
        with suppress(Refused):
            rule_on(game, call)


def _adopt(game: SprtecGame, fresh: SprtecGame) -> None:
    for field in REPLAYED:
        setattr(game, field, getattr(fresh, field))
    game.journal = fresh.journal
