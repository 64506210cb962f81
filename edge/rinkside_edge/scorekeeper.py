"""Which of the referee's calls and the sensors' events enter the game, and which wait."""

from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from rinkside_core.books.names import USUAL_RULES, Rules
from rinkside_core.books.shelf import BOOKS, AnyGame, Call, book_of
from rinkside_core.calls import (
    Answer,
    Correct,
    Dismiss,
    Go,
    GoalCall,
    Open,
    Overrun,
    PenaltyResult,
    Undo,
)
from rinkside_core.events import (
    OVERRUN_NS,
    Alert,
    Called,
    Event,
    FaceOffSeen,
    Goal,
    Hint,
    Possession,
    Review,
    Rods,
    Summary,
)
from rinkside_core.fold import fold, standing, tried
from rinkside_core.game import CountedGoal, Refused
from rinkside_core.table import ENDS, End
from rinkside_core.units import NEVER, SECOND
from rinkside_edge.alerts import Alerts, alike, answering
from rinkside_edge.game_log import GameLog, Place, new_id
from rinkside_edge.journal import SavedGame
from rinkside_edge.unsettled import Question, Unsettled

# NETHL 6.a: with no face-off seen or called, the beams re-arm this long after the net is clear.
FACE_OFF_NS = 3 * SECOND
# A second goal in one net this soon is the same one: from a second phone, or after the beams.
SAME_GOAL_S, SAME_SENSED_GOAL_S = 1.0, 4.0
REVIEW_S, MAX_REVIEWS = 45.0, 3


class Scorekeeper(GameLog):
    def __init__(
        self,
        record: Callable[[Event, Place | None], None],
        emptied_ns: Callable[[End, int], int],
        centre_ns: Callable[[], int],
        rules: Rules = USUAL_RULES,
    ) -> None:
        super().__init__(record)
        self._emptied_ns, self._centre_ns = emptied_ns, centre_ns
        self._keeper_in_beams = BOOKS[rules].keeper_in_beams
        self._alerts = Alerts()
        self._questions: deque[Question] = deque(maxlen=MAX_REVIEWS)
        # When each accepted review's goal was entered. Its call has the puck's time.
        self._accepted_t: dict[str | None, float] = {}

    def resume(self, saved: SavedGame, now_ns: int) -> None:
        """A review waits for the referee's next call, as their phone may be slow to find us."""
        super().resume(saved, now_ns)
        self._questions.extend(replace(each, until_t=None) for each in saved.unsettled.questions)
        self._alerts = Alerts(saved.unsettled.alerts)
        if summary := saved.unsettled.summary:
            self._record(replace(summary, t_ns=now_ns), Place(saved.id))

    def unsettled(self, now_ns: int, summary: Summary | None) -> Unsettled:
        return Unsettled(self._recent(now_ns), self._alerts.recent(self.t(now_ns)), summary)

    def reviews(self, now_ns: int) -> dict[str, Review]:
        """Those still open. None outlasts its period: its net would be the other player's."""
        return {name: each.review for name, each in self._open_questions(now_ns).items()}

    def _recent(self, now_ns: int) -> tuple[Question, ...]:
        t = self.t(now_ns)
        return tuple(each for each in self._questions if each.until_t is None or t < each.until_t)

    def _open_questions(self, now_ns: int) -> dict[str, Question]:
        recent = self._recent(now_ns)
        game = self.game(now_ns) if recent else None
        began_t = game.period_starts[-1] if game and game.period_starts else 0
        return {
            str(each.review.t_ns): each
            for each in recent
            if each.t >= began_t and not self._answered(each.review, each.t)
        }

    def alerts(self, now_ns: int) -> dict[str, tuple[Alert, Answer]]:
        game = self.game(now_ns) if self._alerts.recent(self.t(now_ns)) else None
        if not (game and (rods := book_of(game).rods)):
            return {}
        return self._alerts.waiting(game, rods.goal_t(game), standing(self.log))

    def answered(self, review: Review) -> bool:
        """Of a review that has just been sensed."""
        return self._answered(review, self.t(review.t_ns))

    def _answered(self, review: Review, t: float) -> bool:
        """By name, or by a goal or a shot's result that the referee entered meanwhile."""
        name = str(review.t_ns)
        return any(
            call.review == name if isinstance(call, Dismiss) else _tells_of(call, review.end, t)
            for call in standing(self.log)
        )

    def call(self, call: Call, now_ns: int, pending_ns: int, made_ns: int = NEVER) -> str | None:
        """Take a referee's call, or say why not. The network may have held it since `made_ns`."""
        if isinstance(call, Open):
            why = self._open(replace(call, t=0, during=None, period=None), now_ns, pending_ns)
            if not why:
                self._alerts = Alerts()
                self._questions.clear()
                self._accepted_t.clear()
            return why
        call = replace(call, t=self.t(now_ns), id=call.id or new_id())
        if isinstance(call, GoalCall | PenaltyResult | Overrun | Go):
            call = replace(call, sensed=False)
        try:
            call = self._dated(self._answering(call, now_ns))
        except Refused as refused:
            return str(refused)
        game, why = tried(self.log, call)
        if why:
            return why
        if game is None and len(standing(self.log)) > 1:
            return "That would erase the whole game. End it as unfinished, or correct its result."
        if isinstance(call, Undo) and standing([*self.log, call]) == standing(self.log):
            return "That has already been undone."
        made_t = min(call.t, self.t(made_ns))
        if game and isinstance(call, Go) and self._overtaken_by_horn(game, made_t):
            return "The period ended before that Go arrived. Change ends, then tap Go."
        goal = next((goal for goal in game.goals if goal.id == call.id), None) if game else None
        if game and goal and self._counted_already(game, goal, made_t, call.t):
            return "That goal is already counted."
        if isinstance(call, GoalCall) and call.review:
            self._accepted_t[call.id] = self.t(now_ns)
        # A puck that went in is on record even if it does not count: a later call may make it.
        self._add(Called(goal.end if goal else _net(call)), call)
        for n, each in enumerate(list(self._questions)):
            self._questions[n] = replace(each, until_t=each.until_t or self.t(now_ns) + REVIEW_S)
        return None

    def _answering(self, call: Call, now_ns: int) -> Call:
        """A call is tied to the review or alert that it answers."""
        if isinstance(call, Answer):
            return answering(call, self.alerts(now_ns), standing(self.log))
        if not (isinstance(call, GoalCall | Dismiss) and call.review):
            return call
        question = self._open_questions(now_ns).get(call.review)
        if isinstance(call, GoalCall) and question:
            return replace(call, t=question.t, end=question.review.end)
        if isinstance(call, Dismiss) and (question or call.review in self.alerts(now_ns)):
            return call
        raise Refused("That review has been answered, or is too old.")

    def _dated(self, call: Call) -> Call:
        """As its book reads it, in the period that it is made in. A phone gives its own."""
        game = self._game_at(call.t)
        if not game or isinstance(call, Go | Undo | Correct):
            return replace(call, during=None)
        # The ends may have changed while a goal's tap was on its way.
        seen = min((_net(call) and call.during) or game.period, game.period)
        if seen < game.period and not isinstance(call, GoalCall):
            call = replace(call, period=call.period or seen)
        meant: Call = book_of(game).tapped(game, replace(call, during=seen))
        return meant

    def _overtaken_by_horn(self, game: AnyGame, made_t: float) -> bool:
        """A Go that was tapped for a face-off must not open the next period."""
        before = self._game_at(made_t)
        return before is not None and before.running and before.period < game.period

    def _counted_already(self, game: AnyGame, goal: CountedGoal, made_t: float, t: float) -> bool:
        others = {each.id for each in game.goals if each.by == goal.by and each is not goal}
        for call in self.log:
            if call.id in others:
                same_s = SAME_SENSED_GOAL_S if getattr(call, "sensed", False) else SAME_GOAL_S
                times = (call.t, self._accepted_t.get(call.id, call.t))
                if any(made_t - same_s < each < t + same_s for each in times):
                    return True
        return False

    def sensed(self, event: Event) -> Event | None:
        """Take a detector's event. A goal that cannot count in this game becomes a review."""
        game = None if isinstance(event, Rods | Called) else self._game_at(self.t(event.t_ns))
        if not (game and self.game_id) or (game.result and not self._last_move(game, event)):
            if not isinstance(event, Hint | FaceOffSeen):
                self._record(event, None)  # free play
            return event
        if isinstance(event, Alert | FaceOffSeen):
            self._from_rods(event)
            return event
        if isinstance(event, Goal) and book_of(game).keeper_in_beams != self._keeper_in_beams:
            event = Review(event.end, event.t_ns, "other_rules", event.evidence)
        if isinstance(event, Goal):
            call = book_of(game).sensed(game, event.end)
            needs_face_off = book_of(game).needs_face_off and isinstance(call, GoalCall)
            # The referee may be quicker than the beams, and has the last word.
            told = any(_tells_of(each, event.end, game.t) for each in standing(self.log))
            if call and not told and (not needs_face_off or self._faced_off(event.t_ns)):
                self._add(event, replace(call, t=game.t, id=new_id(), during=game.period))
                return event
            event = Review(event.end, event.t_ns, "stoppage", event.evidence)
        if isinstance(event, Review):
            if book_of(game).explains(game, event):
                return None
            t = self.t(event.t_ns)
            self._questions.append(Question(event, t, t + REVIEW_S))
        self._record(event, Place(self.game_id))
        return event

    def _last_move(self, game: AnyGame, event: Event) -> bool:
        """Šprtec 14.3: a move struck before the final signal counts, however late it arrives."""
        move_s = book_of(game).last_move_s
        if not (move_s and isinstance(event, Goal | Review)):
            return False
        before = self._game_at(game.t - move_s)
        return game.result == "regular" and before is not None and before.running

    def _from_rods(self, event: Alert | FaceOffSeen) -> None:
        """Judged on every call so far: a tap just after it has the last word."""
        t = self.t(event.t_ns)
        game, log = fold(self.log, t), standing(self.log)
        if not (game and (rods := book_of(game).rods)) or game.result:
            return
        if isinstance(event, FaceOffSeen):
            if rods.matters(game, event) and game.t == t and self._net_clear(event.t_ns):
                self._add(event, Go(t=t, id=new_id(), sensed=True))
            return
        answer = replace(game.answer_to(event), t=t, during=game.period)
        if alike(log, answer):
            return
        if isinstance(event, Possession):
            certain = event.basis == "button"
            if not rods.timed(game, t - OVERRUN_NS / SECOND, certain):
                return
            if certain or any(isinstance(call, Open) and call.binding_overruns for call in log):
                self._add(event, replace(answer, id=new_id(), sensed=rods.in_play(game)))
                return
        elif not rods.matters(game, event):
            return
        self._alerts.add(event, answer)
        self._record(event, Place(self.game_id or ""))

    def _net_clear(self, t_ns: int) -> bool:
        return all(self._emptied_ns(end, t_ns) < t_ns for end in ENDS)

    def _faced_off(self, t_ns: int) -> bool:
        """Whether play has restarted since the last goal: by a "Go", or by the look of it."""
        calls = reversed(standing(self.log))
        last = next((call for call in calls if isinstance(call, Go | GoalCall)), None)
        if not isinstance(last, GoalCall):
            return True
        since_ns = self._opened_ns + round(last.t * SECOND)
        clear_ns = max(since_ns, self._emptied_ns(last.end, t_ns))
        return t_ns - FACE_OFF_NS >= clear_ns and self._centre_ns() > clear_ns


def _net(call: Call) -> End | None:
    return getattr(call, "end", None) or getattr(call, "goal_end", None)


def _tells_of(call: Call, end: End, t: float) -> bool:
    """Whether it settles a puck seen at `t`. A goal that is sensed much later is another puck."""
    if call.t < t or not (isinstance(call, PenaltyResult) or _net(call) == end):
        return False
    return not getattr(call, "sensed", False) or call.t - t < SAME_SENSED_GOAL_S
