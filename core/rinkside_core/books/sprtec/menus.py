"""The console's buttons. Items keep their places; the rules refuse what does not apply."""

from collections.abc import Callable

from rinkside_core.books.book import Choice, Menus, abandoning, forfeiting
from rinkside_core.books.sprtec.calls import (
    Activity,
    Interference,
    KeeperOffence,
    KeeperReset,
    KeeperSwap,
    Lot,
    Move,
    NoGoal,
    PenaltyShot,
    Protest,
    Pull,
    Reduce,
    Restart,
    ShotMove,
    TakeShot,
    TechnicalGoal,
    Violation,
)
from rinkside_core.books.sprtec.shot import FAILURES
from rinkside_core.books.sprtec.state import SprtecGame
from rinkside_core.calls import (
    SIDES,
    BaseCall,
    Go,
    GoalCall,
    PenaltyResult,
    Side,
)
from rinkside_core.game import attacked_by, of, other

MAX_LABEL = 26
NO_GOAL: dict[NoGoal, str] = {
    "from_start": "From the start",
    "by_keeper": "By the keeper",
    "offence": "With an offence",
    "foul": "With a foul",
    "foul_and_offence": "With foul and offence",
    "pull": "With a pull",
    "not_in": "Not over the line",
}
MOVE = Choice("Move played", Move())
TAKE_SHOT = Choice("Take the shot now", TakeShot())
SHOT_ANSWERS = (
    Choice("Shot scored", PenaltyResult(scored=True)),
    Choice("Shot failed", PenaltyResult(scored=False)),
)
SHOT = (
    TAKE_SHOT,
    *SHOT_ANSWERS,
    Choice("Move played, no goal yet", ShotMove()),
    Choice("This move went in", ShotMove(outcome="goal")),
    *(Choice(why.capitalize(), ShotMove(outcome=outcome)) for outcome, why in FAILURES.items()),
)
REDUCE = (
    Choice("Nothing happened", Reduce()),
    Choice("Waive: a regular move", Reduce(to="move")),
    Choice("To 2 moves", Reduce(to="offence")),
    Choice("To 3 moves", Reduce(to="two_offences")),
    Choice("To a foul", Reduce(to="foul")),
    Choice("To a penalty shot", Reduce(to="penalty_shot")),
)


def menus(game: SprtecGame) -> Menus:
    last_goal = game.goals[-1].id if game.goals else None
    return Menus(
        go=_go(game),
        pause=None,
        goal={side: _goal(game, side) for side in SIDES},
        against={side: _against(game, side) for side in SIDES},
        no_goal=tuple(
            Choice(label, Reduce(of=last_goal, no_goal=why))
            for why, label in NO_GOAL.items()
            if game.goals
        ),
        more=_more(game),
        prompt=_prompt(game),
        notes={side: _notes(game, side) for side in SIDES},
    )


def _go(game: SprtecGame) -> Choice | None:
    if game.result:
        return None
    if game.stage == "ready":
        return Choice("Start the clock", Go())
    if game.awaits_sudden_death:
        return Choice("Start sudden death", Go())
    if game.next_t is None and game.stage != "after":
        return Choice("Resume the clock", Go())
    return MOVE if game.running or game.penalty_shot else None


def _goal(game: SprtecGame, side: Side) -> Choice | None:
    if game.penalty_shot:
        return Choice("Goal", PenaltyResult(scored=True)) if side == game.penalty_shot else None
    if game.stage == "ready" or not game.takes_play:
        return None
    return Choice("Goal", GoalCall(end=game.defended_by(other(side))))


def _against(game: SprtecGame, by: Side) -> tuple[Choice, ...]:
    own, net = game.defended_by(by), game.defended_by(other(by))
    several = (
        Choice("Two offences", Violation(by=by, offences=2)),
        Choice("Foul and offence", Violation(by=by, fouls=1, offences=1)),
        Choice("Two fouls", Violation(by=by, fouls=2)),
        Choice("Pull and offence", Violation(by=by, offences=1, pull=True)),
        Choice("Pull and foul", Violation(by=by, fouls=1, pull=True)),
    )
    went_in = (
        Choice("Scored with an offence", Violation(by=by, offences=1, goal_end=net)),
        Choice("Scored with two offences", Violation(by=by, offences=2, goal_end=net)),
        Choice("Scored with a foul", Violation(by=by, fouls=1, goal_end=net)),
        Choice("Scored, foul and offence", Violation(by=by, fouls=1, offences=1, goal_end=net)),
        Choice("Scored with a pull", Pull(by=by, goal_end=net)),
        Choice("Scored from the start", GoalCall(end=net, from_start=True)),
        Choice("Scored by the keeper", GoalCall(end=net, by_keeper=True)),
        Choice("Own goal", GoalCall(end=own)),
        Choice("Own goal with a foul", Violation(by=by, fouls=1, goal_end=own)),
        Choice("Own goal with a pull", Pull(by=by, goal_end=own)),
        Choice("Own goal, earned a shot", PenaltyShot(to=by, own_goal=True)),
    )
    keeper = (
        Choice("Foul by the keeper", Violation(by=by, fouls=1, keeper=True)),
        Choice("Played outside its third", KeeperOffence(by=by)),
        Choice("Reset by hand", KeeperReset(by=by)),
        Choice("Free reset", KeeperReset(by=by, kind="free")),
        Choice("Reset, puck in the crease", KeeperReset(by=by, kind="puck_in_crease")),
        Choice("Reset stopped a sure goal", KeeperReset(by=by, kind="stopped_goal")),
        Choice("Swap for a power play", KeeperSwap(by=by)),
        Choice("Swap the keeper back", KeeperSwap(by=by, back=True)),
    )
    return (
        Choice("Offence", Violation(by=by, offences=1)),
        Choice("Foul", Violation(by=by, fouls=1)),
        Choice("Pull", Pull(by=by)),
        Choice("Interference", Interference(by=by)),
        Choice("Concedes a penalty shot", PenaltyShot(to=other(by))),
        Choice("Concedes a technical goal", TechnicalGoal(to=other(by))),
        Choice("Several in one move…", choices=several),
        Choice("The puck went in…", choices=went_in),
        Choice("Keeper…", choices=keeper),
        Choice("Activity count…", choices=_activity(by)),
        forfeiting(game, by, "Forfeit…", "Yes, loses 0–5"),
    )


def _activity(on: Side) -> tuple[Choice, ...]:
    return (
        Choice("Cleared the puck", Activity(on=on, step="cleared")),
        Choice("Failed to clear", Activity(on=on, step="failed")),
        Choice("Opponent came back in", Activity(on=on, step="entered")),
        Choice("Block moved the puck", Activity(on=on, step="moved_puck")),
        Choice("Opponent stopped counting", Activity(on=on, step="lapsed")),
        Choice("Start the count", Activity(on=on)),
    )


def _more(game: SprtecGame) -> tuple[Choice, ...]:
    before = game.period - 1

    def late_goal(side: Side) -> GoalCall:
        return GoalCall(end=attacked_by(side, before), period=before)

    protests = (
        *_each(game, "Lodged by", lambda side: Protest(by=side)),
        *_each(game, "Upheld for", lambda side: Protest(by=side, upheld=True)),
    )
    return (
        Choice(
            "Goal in the third before…", choices=_each(game, "For", late_goal) if before else ()
        ),
        Choice("Reduce last punishment…", choices=REDUCE),
        Choice("Penalty shot…", choices=SHOT),
        Choice("Move played by…", choices=_each(game, "By", lambda side: Move(by=side))),
        Choice("Restart…", choices=_each(game, "Start:", lambda side: Restart(starter=side))),
        Choice("Lot…", choices=_lot(game)),
        Choice("Equipment protest…", choices=protests),
        abandoning(game, "End unfinished…", "Yes, keep the score"),
    )


def _prompt(game: SprtecGame) -> tuple[Choice, ...]:
    if game.result:
        return ()
    if game.penalty_shot:
        return SHOT_ANSWERS
    if game.held_shot:
        return (TAKE_SHOT,)
    if game.stage == "ready" or (game.awaits_sudden_death and not game.lot):
        return _lot(game)
    return _activity(game.activity)[:3] if game.activity else ()


def _lot(game: SprtecGame) -> tuple[Choice, ...]:
    return _each(game, "Lot won by", lambda side: Lot(starter=side))


def _each(game: SprtecGame, lead: str, call: Callable[[Side], BaseCall]) -> tuple[Choice, ...]:
    return tuple(Choice(_fit(f"{lead} {game.name(side)}"), call(side)) for side in SIDES)


def _fit(label: str) -> str:
    return label if len(label) <= MAX_LABEL else label[: MAX_LABEL - 1] + "…"


def _notes(game: SprtecGame, side: Side) -> str:
    out, postponed = of(game.out, side), of(game.postponed, side)
    notes = (
        (out, f"{out} out"),
        (postponed, f"{postponed} postponed"),
        (of(game.pulls, side), "pull warning"),
        (side in game.power_play, "power play"),
    )
    return ", ".join(note for shown, note in notes if shown)
