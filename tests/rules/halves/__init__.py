"""The smallest rule book: two halves, and one call of its own. A test copies it into books/."""

from rinkside_core.books.book import Book, Choice, Menus
from rinkside_core.calls import SIDES, Abandon, BaseCall, Go, GoalCall, Open, Pause, Side
from rinkside_core.game import Game, Refused, other, west_in

HALVES, HALF_S = 2, 120.0


class Tilt(BaseCall, frozen=True, kw_only=True, tag="tilt"):
    """Lifting the table concedes a goal."""

    by: Side


HalvesCall = Go | Pause | GoalCall | Abandon | Tilt


class HalvesGame(Game, kw_only=True, tag="halves"):
    pass


def open_game(call: Open) -> HalvesGame:
    half_s = call.period_s or HALF_S
    return HalvesGame(
        home=call.home, away=call.away, playoff=call.playoff, period_s=half_s, clock_s=half_s
    )


def run_clock(game: HalvesGame, t: float) -> None:
    if game.next_t is None:
        return
    game.clock_s = max(0, game.next_t - t)
    if not game.clock_s:
        game.running, game.next_t = False, None
        if game.period == HALVES:
            game.result, game.winner = "regular", game.leader()


def apply(game: HalvesGame, call: HalvesCall) -> str:
    if game.result:
        raise Refused("The game is over.")
    match call:
        case Go():
            if not game.clock_s:
                game.period_starts.append(game.t)
                game.period, game.clock_s, game.west = HALVES, game.period_s, west_in(HALVES)
            game.running, game.next_t = True, game.t + game.clock_s
            return "Go"
        case Pause():
            game.running, game.next_t = False, None
            return "the pause"
        case GoalCall():
            game.add_goal(call.id, game.attacker_of(call.end))
            return "the goal"
        case Tilt():
            game.add_goal(call.id, other(call.by))
            return "the tilt"
        case Abandon():
            game.running, game.next_t = False, None
            game.result, game.winner = "incomplete", game.leader()
            return "the early end"


def menus(game: HalvesGame) -> Menus:
    return Menus(
        go=None if game.running else Choice("Go", Go()),
        pause=Choice("Pause", Pause()) if game.running else None,
        goal={by: Choice("Goal", GoalCall(end=game.defended_by(other(by)))) for by in SIDES},
        against={by: (Choice("Tilt", Tilt(by=by)),) for by in SIDES},
        no_goal=(),
        more=(Choice("End unfinished", Abandon()),),
        notes={},
    )


BOOK: Book[HalvesGame, HalvesCall] = Book(
    calls=HalvesCall,
    periods=HALVES,
    period_s=HALF_S,
    open=open_game,
    run_clock=run_clock,
    apply=apply,
    sensed=lambda game, end: GoalCall(end=end, sensed=True) if game.running else None,
    menus=menus,
    phase=lambda game: "Final" if game.result else f"Half {game.period}",
    cues=((10, "ten seconds"),),
)
