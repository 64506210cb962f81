"""What the table's three buttons mean. With them, a game needs no network."""

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Go, GoalCall, Open, Pause, PenaltyResult, Undo
from rinkside_core.messages import Live
from rinkside_edge.panel import ButtonName


def calls_for(button: ButtonName, held: bool, live: Live) -> list[Call]:
    game = live.game
    if button == "go":
        if held:
            return [Pause()]
        return [Go()] if game and not game.result else [Open(rules=live.rules), Go()]
    if held:
        return [Undo(of=live.last_call.id)] if live.last_call and live.last_call.id else []
    if game and game.penalty_shot:
        return [PenaltyResult(scored=game.attacker_of(button) == game.penalty_shot)]
    reviews = [name for name, review in live.reviews.items() if review.end == button]
    return [GoalCall(end=button, review=reviews[-1] if reviews else None)]
