"""The goal judged from inside the net: beams that see the puck lying there, and a hand."""

from dataclasses import dataclass

from rinkside_core.events import Goal, NoGoal, Review, ReviewReason, Verdict
from rinkside_core.table import Detection, End
from rinkside_core.units import LONG_AGO, MS, NEVER
from rinkside_edge.goals.mouth import Mouth
from rinkside_edge.goals.passage import FLICKER_NS, SKEW_NS, Entry, Pulse

# A rattling puck can slip out of sight for this long without ending its hold.
BLINK_NS = 20 * MS
# The slowest puck that still reaches the net takes this long from the mouth.
APPROACH_NS = 400 * MS
MASKED_APPROACH_NS = 90 * MS
# A hand's fingers reach the low beams this long before its knuckles reach the high one.
KNUCKLES_NS = 150 * MS


@dataclass
class _Visit:
    """Something in the net, from its arrival until it is judged."""

    t_ns: int
    arrived_ns: int
    held_ns: int
    depths_mm: list[float]
    through_mouth: bool
    over_back_beam: bool
    left_ns: int | None = None


class Net:
    def __init__(
        self, end: End, mouth: Mouth, first_mm: float, sees_hands: bool, detection: Detection
    ) -> None:
        """`first_mm` is the depth of the net beam nearest to the mouth."""
        self._end, self._mouth = end, mouth
        self._first_mm, self._sees_hands = first_mm, sees_hands
        self._hold_ns, self._rearm_ns = detection.hold_ms * MS, detection.rearm_ms * MS
        self._blocked = 0
        self._visit: _Visit | None = None
        self._hand = self._spent = False
        self._clear_ns = LONG_AGO
        self.judged_ns = LONG_AGO
        # A puck may lie here for as long as it likes, so no beam is stuck before this time.
        self.excused_ns = LONG_AGO
        self.verdicts: list[Verdict] = []

    @property
    def pending_ns(self) -> int:
        return self._visit.t_ns if self._visit else NEVER

    @property
    def occupied(self) -> bool:
        return self._blocked > 0 or self._hand

    @property
    def emptied_ns(self) -> int:
        return NEVER if self._spent and self.occupied else self._clear_ns

    def armed(self, t_ns: int) -> bool:
        return not self._spent or (not self.occupied and t_ns >= self._clear_ns + self._rearm_ns)

    def claims(self, t_ns: int) -> bool:
        """Whether what crossed the mouth at this time is being judged here, or has been."""
        return t_ns <= self.judged_ns or bool(self._visit and self._visit.through_mouth)

    def blocked_at_start(self) -> None:
        self._blocked += 1
        self._spent = True

    def change(self, t_ns: int, depth_mm: float, blocked: bool) -> None:
        if self.armed(t_ns):
            self._spent = False
        self._blocked += 1 if blocked else -1
        visit = self._visit
        if not self._blocked:
            self.excused_ns = min(self.excused_ns, t_ns)
            if self._spent:
                self._clear_ns = t_ns
            elif visit:
                visit.left_ns = t_ns
        if not blocked or self._spent:
            return
        if visit and visit.left_ns is not None and t_ns - visit.left_ns > BLINK_NS:
            visit.held_ns = t_ns
            if self._left_by_mouth(visit, visit.left_ns) or not visit.through_mouth:
                self._gone(visit, visit.left_ns)
        self._visit = self._visit or self._arrival(t_ns, depth_mm)
        if depth_mm not in self._visit.depths_mm:
            self._visit.depths_mm.append(depth_mm)
        self._visit.left_ns = None

    def hand(self, t_ns: int, there: bool) -> None:
        self._hand, self._spent, self._clear_ns = there, True, t_ns
        self.excused_ns = min(self.excused_ns, t_ns)
        if visit := self._visit:
            if visit.left_ns is not None:
                self._gone(visit, visit.left_ns)
            elif self._entry(visit) or t_ns - visit.held_ns > KNUCKLES_NS:
                self._judge(Review(self._end, visit.t_ns, "hand"), t_ns)
            else:
                self._judge(NoGoal(self._end, visit.t_ns, "hand"), t_ns)

    def _arrival(self, t_ns: int, depth_mm: float) -> _Visit:
        mouth = self._mouth
        front = _latest(mouth.front_since, mouth.front_pulse, t_ns)
        back = _latest(mouth.back_since, mouth.back_pulse, t_ns)
        # Edges much older than the puck's own pace are the goaler's.
        oldest_ns = t_ns - (APPROACH_NS if mouth.front_since is None else MASKED_APPROACH_NS)
        first_ns = back.start if back.start > oldest_ns else t_ns
        if front.start > oldest_ns and 0 <= first_ns - front.start <= 2 * (t_ns - first_ns):
            first_ns = front.start
            if first_ns - mouth.passage_ns < FLICKER_NS:
                first_ns = min(first_ns, mouth.passage_ns)
        return _Visit(
            t_ns=first_ns,
            arrived_ns=t_ns,
            held_ns=t_ns,
            depths_mm=[],
            through_mouth=t_ns - max(front.end, back.end) < APPROACH_NS,
            over_back_beam=depth_mm == self._first_mm
            and t_ns - back.end < BLINK_NS
            and t_ns - back.start > SKEW_NS,
        )

    def _entry(self, visit: _Visit) -> Entry | None:
        entry = self._mouth.last_entry
        ours = entry and -APPROACH_NS < visit.arrived_ns - entry.front.start < self._hold_ns
        return entry if ours else None

    def _left_by_mouth(self, visit: _Visit, left_ns: int) -> bool:
        mouth = self._mouth
        front = mouth.front_since is not None or mouth.front_pulse.end > left_ns
        back = mouth.back_pulse.end > left_ns
        return (front and back) or mouth.exit_ns > max(visit.arrived_ns, left_ns - BLINK_NS)

    def _drifted_to_back_beam(self, visit: _Visit, left_ns: int) -> bool:
        """Out of the net beams' sight, but seen all the way, and still wholly over the line."""
        back, front = self._mouth.back_since, self._mouth.front_since
        return back is not None and back <= left_ns and front is None and bool(self._entry(visit))

    @property
    def deadline_ns(self) -> int:
        visit = self._visit
        if not visit:
            return NEVER
        return (visit.held_ns if visit.left_ns is None else visit.left_ns) + self._hold_ns

    def expire(self, now_ns: int) -> None:
        visit = self._visit
        if not visit:
            return
        if visit.left_ns is not None and not self._drifted_to_back_beam(visit, visit.left_ns):
            self._gone(visit, visit.left_ns)
        else:
            verdict = self._held(visit)
            self._spent, self._clear_ns = True, now_ns
            self.excused_ns = NEVER if isinstance(verdict, Goal) else LONG_AGO
            self._judge(verdict, now_ns)

    def _held(self, visit: _Visit) -> Verdict:
        if entry := self._entry(visit):
            return Goal(self._end, entry.front.start, entry.speed_mps)
        if doubt := self._doubt(visit):
            return Review(self._end, visit.t_ns, doubt)
        return Goal(self._end, visit.t_ns)

    def _doubt(self, visit: _Visit) -> ReviewReason | None:
        """Why a hold with no clean entry might be something other than a puck."""
        mouth = self._mouth
        front, back = mouth.front_since, mouth.back_since
        over_line = front is not None or visit.arrived_ns - mouth.front_pulse.end < APPROACH_NS
        in_order = visit.depths_mm[0] == self._first_mm and mouth.exit_ns < visit.arrived_ns
        # A cut wire reads as a hold on one beam. A puck comes over the back beam, or breaks two.
        moved = visit.over_back_beam or len(visit.depths_mm) > 1
        if not (visit.through_mouth and over_line and in_order and moved):
            return "no_entry"
        if front is None or back is None or max(front, back) > visit.arrived_ns:
            return None
        # The mouth has been blocked all along: by the goaler, or by a finger that lies in the net.
        one_object = 0.25 < (back - front) / max(visit.arrived_ns - back, 1) < 1
        recent = visit.arrived_ns - front < APPROACH_NS
        return "masked" if (one_object and recent) or not self._sees_hands else None

    def _gone(self, visit: _Visit, left_ns: int) -> None:
        if not visit.through_mouth:
            self._visit = None
        elif self._left_by_mouth(visit, left_ns):
            self._judge(NoGoal(self._end, visit.t_ns, "bounce_out"), left_ns)
        elif visit.over_back_beam or self._entry(visit) or not self._mouth.shape.gap_mm:
            self._judge(Review(self._end, visit.t_ns, "no_hold"), left_ns)
        else:
            self._visit = None

    def _judge(self, verdict: Verdict, until_ns: int) -> None:
        self.verdicts.append(verdict)
        self._visit, self.judged_ns = None, until_ns


def _latest(since_ns: int | None, last: Pulse, now_ns: int) -> Pulse:
    return last if since_ns is None else Pulse(since_ns, now_ns)
