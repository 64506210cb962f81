"""The console's buttons. Their order never changes, so that a thumb can learn them."""

from functools import cache

from rinkside_core.books.book import Choice, Menus, abandoning, forfeiting
from rinkside_core.books.nethl import calls
from rinkside_core.books.nethl.clock import can_resume
from rinkside_core.books.nethl.state import NethlGame
from rinkside_core.calls import (
    SIDES,
    Go,
    GoalCall,
    GoalerReversed,
    Jump,
    Overrun,
    Pause,
    PenaltyResult,
    Side,
)
from rinkside_core.game import of, other


def _group(label: str, *choices: Choice) -> Choice:
    return Choice(label, choices=choices)


MORE = (
    Choice("Both jumped", calls.BothJumped()),
    _group(
        "Clumsy start",
        Choice("Play on", calls.ClumsyStart(play_on=True)),
        Choice("Stop play", calls.ClumsyStart()),
    ),
    Choice("Breakdown", calls.StopPlay(reason="breakdown")),
    Choice("Injury", calls.StopPlay(reason="injury")),
    _group(
        "Put time back",
        *(Choice(f"{n} s", calls.PutBack(seconds=float(n))) for n in (1, 2, 3, 4, 5, 10, 20, 30)),
    ),
)


def menus(game: NethlGame) -> Menus:
    return Menus(
        go=_go(game),
        pause=Choice("Pause", Pause()) if game.running or game.shot_go_t is not None else None,
        goal={side: _goal(game, side) for side in SIDES},
        against={
            by: (*_against(by), forfeiting(game, by, "Forfeit", "Forfeit the game")) for by in SIDES
        },
        no_goal=_no_goal(game.goals[-1].id if game.goals else None),
        more=(*MORE, abandoning(game, "End unfinished", "End at this score")),
        prompt=_prompt(game),
        notes={side: _notes(game, side) for side in SIDES},
    )


def _go(game: NethlGame) -> Choice | None:
    if game.result and not can_resume(game):
        return None
    return Choice("Go: penalty shot" if game.shots else "Go", Go())


def _goal(game: NethlGame, side: Side) -> Choice | None:
    if game.result in ("forfeit", "incomplete", "overtime"):
        return None
    if game.penalty_shot == side:
        return Choice("Goal", PenaltyResult(scored=True))
    return Choice("Goal", _goal_for(game, side))


def _goal_for(game: NethlGame, side: Side) -> GoalCall:
    return GoalCall(end=game.defended_by(other(side)))


def _prompt(game: NethlGame) -> tuple[Choice, ...]:
    if not game.penalty_shot:
        return ()
    answers = (
        Choice("Shot scored", PenaltyResult(scored=True)),
        Choice("Shot missed", PenaltyResult(scored=False)),
    )
    if game.shots[-1].for_blade and game.shot_go_t is None:
        return (*answers, Choice("Rebound went in", _goal_for(game, game.shots[-1].by)))
    return answers


@cache
def _against(by: Side) -> tuple[Choice, ...]:
    return (
        Choice("Over 4 seconds", Overrun(by=by)),
        Choice("Jump", Jump(by=by)),
        _group(
            "Puck out",
            Choice("From attacking zone", calls.PuckOut(by=by)),
            Choice("From neutral zone", calls.PuckOut(by=by, zone="neutral")),
            Choice("From own zone", calls.PuckOut(by=by, zone="defending")),
            Choice("Shot off the net", calls.PuckOut(by=by, off_net=True)),
        ),
        _group(
            "Freeze",
            Choice("Yes: on the goal line", calls.Freeze(by=by)),
            Choice("Yes: out of reach", calls.Freeze(by=by, puck="out_of_reach")),
            Choice("No: on slot or triangle", calls.Freeze(by=by, puck="slot")),
            Choice("No: in crease, off line", calls.Freeze(by=by, puck="crease")),
            Choice("No: steered there", calls.Freeze(by=by, puck="steered")),
        ),
        _group(
            "Bank or Pico, not entered",
            Choice("Bank, attacking zone", calls.WaveOff(by=by)),
            Choice("Bank, neutral zone", calls.WaveOff(by=by, zone="neutral")),
            Choice("Bank, own zone (icing)", calls.WaveOff(by=by, kind="icing")),
            Choice("Bank into own net", calls.WaveOff(by=by, kind="own_net")),
            Choice("Pico", calls.WaveOff(by=by, kind="pico")),
        ),
        Choice("Timeout", calls.Timeout(by=by)),
        Choice("Goaler reversed", GoalerReversed(by=by)),
        Choice("Goaler locked", calls.GoalerLocked(by=by)),
        _group(
            "Blade in the crease",
            Choice("It blocked a shot", calls.BladeInCrease(by=by)),
            Choice("No block", calls.BladeInCrease(by=by, blocked=False)),
        ),
        Choice("Word of warning", calls.WordOfWarning(by=by)),
    )


def _no_goal(goal: str | None) -> tuple[Choice, ...]:
    return (
        Choice("Bank, attacking zone", calls.Bank(of=goal)),
        Choice("Bank, neutral zone", calls.Bank(of=goal, zone="neutral")),
        Choice("Bank, own zone (icing)", calls.Bank(of=goal, kind="icing")),
        Choice("Bank into own net", calls.Bank(of=goal, kind="own_net")),
        Choice("Pico", calls.Pico(of=goal)),
        Choice("In and out", calls.InAndOut(of=goal)),
        Choice("Doubt, attacking zone", calls.Bank(of=goal, doubted=True)),
        Choice("Doubt, neutral zone", calls.Bank(of=goal, zone="neutral", doubted=True)),
        Choice("Doubt, own zone (icing)", calls.Bank(of=goal, kind="icing", doubted=True)),
        Choice("Doubt, into own net", calls.Bank(of=goal, kind="own_net", doubted=True)),
    )


def _notes(game: NethlGame, side: Side) -> str:
    counters = {
        "4 s": game.overruns,
        "jump": game.jumps,
        "reversed": game.goaler_reversed,
        "locked": game.goaler_locked,
    }
    notes = [f"{name} ×{of(pair, side)}" for name, pair in counters.items() if of(pair, side)]
    return " · ".join(notes if of(game.timeouts_left, side) else [*notes, "timeout used"])
