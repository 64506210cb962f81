"""A NETHL game, at a table or on paper."""

from functools import partial
from random import Random

from msgspec.structs import replace

from rinkside_core.books.nethl.calls import BladeInCrease
from rinkside_core.books.nethl.clock import MERCY_LEAD, MERCY_PERIOD, PERIOD_S
from rinkside_core.books.nethl.state import PERIODS, NethlGame
from rinkside_core.calls import SIDES, Dismiss, Go, Open, Overrun, PenaltyResult, Side
from rinkside_core.events import (
    Alert,
    Called,
    FaceOffSeen,
    Hint,
    Possession,
    RodWork,
    Summary,
    alert_id,
)
from rinkside_core.game import other
from rinkside_core.league.model import Ending
from rinkside_core.rink import FIGURES, End
from rinkside_simulator.seasons import readings
from rinkside_simulator.seasons.games import Happening, Play
from rinkside_simulator.seasons.journal import Journal
from rinkside_simulator.seasons.people import Person

# The share of alerts that get no answer, and of penalty shots that go in.
UNANSWERED, CONVERTED = 0.1, 0.4


class RodHockey(Play):
    GOALS_AN_HOUR, RESTART_S = 22.0, 5.0
    game: NethlGame

    def __init__(self, journal: Journal, opening: Open, home: Person, away: Person) -> None:
        super().__init__(journal, opening, home, away)
        if self.table.rods:
            self.log.stopped = self._summary

    def restart(self) -> None:
        super().restart()
        if shooter := self.game.penalty_shot:
            self.log.wait(2)
            end, scored = self.game.defended_by(other(shooter)), self.chance.random() < CONVERTED
            sensed = scored and bool(self.table.beams)
            event = self.seen_goal(end) if sensed else Called(end if scored else None)
            self.log.call(PenaltyResult(scored=scored, sensed=sensed), event)

    def happenings(self, side: Side) -> list[Happening]:
        style, period = self.people[side].style, self.game.period
        referee = partial(self.log.call, Overrun(by=side, during=period))
        blade = partial(self.log.call, BladeInCrease(by=side, during=period))
        called: list[Happening] = [(style.stalls * (2 if self.table.rods else 10), referee)]
        alerts: list[Happening] = [
            (14 * style.stalls, partial(self._overrun, side)),
            (30 * style.reverses, partial(self._reversed_goaler, side)),
        ]
        called += [(0.5, blade), *(alerts if self.table.rods else ())]
        return super().happenings(side) + called

    def goal(self, end: End) -> None:
        super().goal(end)
        if self.table.rods and self.game.awaits_face_off():
            self.log.call(Go(sensed=True), FaceOffSeen(self.log.now_ns))

    def _overrun(self, side: Side) -> None:
        end, confidence = self.game.defended_by(side), round(self.chance.uniform(0.6, 0.99), 2)
        figure = self.chance.choice(FIGURES[1:])
        self._answer(Possession(end, self.log.now_ns, confidence, "gates", figure), confidence)

    def _reversed_goaler(self, side: Side) -> None:
        self._answer(Hint(self.game.defended_by(side), self.log.now_ns, "goaler_reversed"), 0.7)

    def _answer(self, alert: Alert, upheld: float) -> None:
        self.log.note(alert)
        self.log.wait(1)
        if self.chance.random() < UNANSWERED or not self.game.running:
            return
        name, period = alert_id(alert), self.game.period
        if self.chance.random() < upheld:
            self.log.call(replace(self.game.answer_to(alert), review=name, during=period))
        else:
            self.log.note_call(Dismiss(review=name, during=period))

    def _summary(self, period: int, seconds: float) -> None:
        rods, held_s = dict[str, RodWork](), dict[End, float]()
        for side in SIDES:
            person, end = self.people[side], self.game.defended_by(side)
            rods |= readings.rod_work(person, end, seconds, self.chance)
            share = (0.2 + 0.15 * person.style.stalls) * self.chance.uniform(0.8, 1.2)
            share *= person.edge_over(self.people[other(side)]) ** 0.5
            held_s[end] = round(seconds * min(share, 0.5), 1)
        if seconds:
            self.log.note(Summary(self.log.now_ns, period, seconds, rods, held_s))


def on_paper(home: Person, away: Person, playoff: bool, chance: Random) -> tuple[int, int, Ending]:
    """Only the score, at a table's rates."""
    edge, score = home.edge_over(away), [0, 0]
    a_period = RodHockey.GOALS_AN_HOUR * (edge + 1 / edge) * PERIOD_S / 3600
    home_share = edge / (edge + 1 / edge)
    for period in range(1, PERIODS + 1):
        played = 0.0
        while (played := played + chance.expovariate(a_period)) < 1:
            score[chance.random() >= home_share] += 1
        if period == MERCY_PERIOD and abs(score[0] - score[1]) >= MERCY_LEAD:
            return score[0], score[1], "mercy"
    if playoff and score[0] == score[1]:
        score[chance.random() >= home_share] += 1
        return score[0], score[1], "overtime"
    return score[0], score[1], "regular"
