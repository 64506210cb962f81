"""The rods' overruns and hints that still wait for the referee's answer."""

from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from rinkside_core.calls import Answer, BaseCall, Dismiss
from rinkside_core.events import Alert, alert_id
from rinkside_core.game import Game, Refused

# After this the play has moved on, and the referee could no longer judge.
ALERT_S, MAX_ALERTS = 10.0, 3
# The referee's thumb and the rods see one offence up to this far apart.
SAME_OFFENCE_S = 2.5


def alike(log: Sequence[BaseCall], call: Answer) -> list[Answer]:
    """The same offence by the same player, called about then or since."""
    return [
        each
        for each in log
        if isinstance(each, type(call)) and each.by == call.by and each.t > call.t - SAME_OFFENCE_S
    ]


def answering(
    call: Answer, waiting: dict[str, tuple[Alert, Answer]], log: Sequence[BaseCall]
) -> Answer:
    """A referee who calls it the usual way has accepted the alert all the same."""
    for name, (_, answer) in waiting.items():
        if type(answer) is type(call) and answer.by == call.by and call.review in (None, name):
            return replace(call, review=name)
    if call.review:
        raise Refused("That alert has been answered, or is too old.")
    if any(each.review or getattr(each, "sensed", False) for each in alike(log, call)):
        raise Refused("That has just been called.")
    return call


class Alerts:
    def __init__(self, raised: Sequence[tuple[Alert, Answer]] = ()) -> None:
        self._raised = deque(raised, maxlen=MAX_ALERTS)

    def add(self, alert: Alert, answer: Answer) -> None:
        self._raised.append((alert, answer))

    def recent(self, t: float) -> tuple[tuple[Alert, Answer], ...]:
        return tuple((alert, answer) for alert, answer in self._raised if t - answer.t < ALERT_S)

    def waiting(
        self, game: Game, goal_t: float | None, log: Sequence[BaseCall]
    ) -> dict[str, tuple[Alert, Answer]]:
        """None outlasts a goal, a change of ends or the game."""
        dismissed = {call.review for call in log if isinstance(call, Dismiss)}
        oldest_t = max(game.t - ALERT_S, goal_t or 0)
        return {
            alert_id(alert): (alert, answer)
            for alert, answer in self._raised
            if answer.t > oldest_t and answer.during == game.period and not game.result
            if alert_id(alert) not in dismissed
            if all(call.review not in (None, alert_id(alert)) for call in alike(log, answer))
        }
