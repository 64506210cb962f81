"""One rod-hockey end's verdicts: gives each beam its part by where it sits, and weighs them."""

from collections.abc import Callable
from enum import Enum, auto

from rinkside_core.events import Event, Goal, NoGoal, Review, ReviewReason, Verdict
from rinkside_core.table import Beam, End, Table
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND
from rinkside_core.wiring import Line
from rinkside_edge import _kernel
from rinkside_edge.goals.base import RESTLESS_BREAKS, RESTLESS_NS, Detector
from rinkside_edge.goals.mouth import Mouth
from rinkside_edge.goals.net import Net
from rinkside_edge.goals.passage import Pulse, Shape
from rinkside_edge.goals.watch import BeamWatch

# No blade stays on the auxiliary line this long in play.
CUT_NS = 3 * SECOND


class Part(Enum):
    FRONT = auto()
    BACK = auto()
    NET = auto()
    HIGH = auto()
    SPARE = auto()


def parts(table: Table, end: End) -> dict[Beam, Part]:
    """A beam at least a puck's width deep cannot see a puck that still touches the goal line."""
    beams = sorted((beam for beam in table.beams if beam.end == end), key=lambda b: b.depth_mm)
    found = {beam: Part.HIGH for beam in beams if beam.height_mm > table.puck_height_mm}
    low = [beam for beam in beams if beam not in found]
    found |= {beam: Part.NET if beam.depth_mm >= table.puck_mm else Part.SPARE for beam in low}
    if mouth := [beam for beam in low if found[beam] is Part.SPARE]:
        found[mouth[0]] = Part.FRONT
        # Beyond two thirds of a puck, both beams are blocked too briefly to show its shape.
        reach = mouth[0].depth_mm + table.puck_mm * 2 / 3
        behind = [beam for beam in mouth if beam.depth_mm > mouth[0].depth_mm]
        if behind:
            found[([beam for beam in behind if beam.depth_mm <= reach] or behind[:1])[-1]] = (
                Part.BACK
            )
    return found


class GoalDetector(Detector):
    def __init__(self, table: Table, end: End, report: Callable[[Event], None]) -> None:
        super().__init__(table, end, report)
        layout = parts(table, end)
        self._parts = {beam.line: part for beam, part in layout.items()}
        depths = {part: [b.depth_mm for b in layout if layout[b] is part] for part in Part}
        gap_mm = depths[Part.BACK][0] - depths[Part.FRONT][0] if depths[Part.BACK] else 0
        self._mouth = Mouth(end, Shape(table.puck_mm, gap_mm), table.detection)
        self._net: Net | None = None
        if depths[Part.NET]:
            sees_hands = bool(depths[Part.HIGH])
            self._net = Net(end, self._mouth, min(depths[Part.NET]), sees_hands, table.detection)
        self._high = [self.watches[beam.line] for beam in layout if layout[beam] is Part.HIGH]
        self._hand_ns, self._rearm_ns = table.detection.hand_ms * MS, table.detection.rearm_ms * MS
        self._hand_until = LONG_AGO

    @property
    def pending_ns(self) -> int:
        return min(self._mouth.pending_ns, self._net.pending_ns if self._net else NEVER)

    def change(self, t_ns: int, line: Line, kind: int, held_ns: int, goaler_ns: int) -> None:
        watch, part = self.watches[line], self._parts[line]
        at_mouth = part in (Part.FRONT, Part.BACK)
        if not self._watch(t_ns, line, kind, goaler_ns if at_mouth else LONG_AGO):
            return
        blocked, at_start = kind != _kernel.CLEAR, kind == _kernel.BLOCKED_AT_START
        if at_start:
            self._fault(watch.fail(t_ns, "stuck_at_start"))
        if at_mouth:
            self._mouth.change(t_ns, part is Part.FRONT, blocked)
            if not blocked and not self._net:
                self._lone_pulse(watch, Pulse(t_ns - held_ns, t_ns))
        elif part is Part.NET and self._net:
            if at_start:
                self._net.blocked_at_start()
            else:
                self._net.change(t_ns, watch.beam.depth_mm, blocked)
        elif part is Part.HIGH and self._hand_until == NEVER and self._hand_at_ns() == NEVER:
            self._set_hand(False)
        self._collect()

    def expire(self) -> None:
        now_ns = self._now_ns = max(self._now_ns, self.deadline_ns)
        if self._hand_until != NEVER and self._hand_at_ns() <= now_ns:
            self._set_hand(True)
        for judge in (self._net, self._mouth):
            if judge and self._due_ns(judge) <= now_ns:
                judge.expire(now_ns)
        for watch in self.watches.values():
            if self._stuck_at_ns(watch) <= now_ns:
                self._fault(watch.fail(now_ns, "stuck"))
        self._collect()

    def _hand_at_ns(self) -> int:
        since = [watch.blocked_since for watch in self._high if watch.blocked_since is not None]
        return min(since) + self._hand_ns if since else NEVER

    def _set_hand(self, there: bool) -> None:
        self._hand_until = NEVER if there else self._now_ns
        if self._net:
            self._net.hand(self._now_ns, there)

    def _due_ns(self, judge: Mouth | Net) -> int:
        """A verdict waits while the high beam may be about to show a hand."""
        hand_ns = NEVER if self._hand_until == NEVER else self._hand_at_ns()
        return judge.deadline_ns if hand_ns == NEVER else max(judge.deadline_ns, hand_ns)

    def _stuck_at_ns(self, watch: BeamWatch) -> int:
        in_net = self._parts[watch.beam.line] is Part.NET
        return watch.stuck_at_ns(self._net.excused_ns if self._net and in_net else LONG_AGO)

    def _lone_pulse(self, watch: BeamWatch, pulse: Pulse) -> None:
        """With one good beam, anything of a puck's length may have been a goal."""
        if watch.distrusted_until < pulse.start and self._mouth.shape.could_be_puck(pulse):
            if self._faulty(pulse.start) or self._other_failing(watch, pulse.start):
                self._rule(Review(self._end, pulse.start, "beam_fault"))
            elif not self._mouth.shape.gap_mm:
                self._rule(Review(self._end, pulse.start, "too_few_beams"))

    def _other_failing(self, good: BeamWatch, t_ns: int) -> bool:
        """Whether the other beam is chattering or cut, though it is not a fault yet."""
        recent_ns, entry = t_ns - RESTLESS_NS, self._mouth.last_entry
        chattering = good.breaks_since(recent_ns) < 3 and any(
            watch.breaks_since(recent_ns) > RESTLESS_BREAKS / 2 for watch in self.watches.values()
        )
        back_ns = self._mouth.back_since or NEVER
        by_the_puck = entry is not None and back_ns < entry.front.start + SECOND
        return chattering or (back_ns < t_ns - CUT_NS and not by_the_puck)

    def _collect(self) -> None:
        mouth, net = self._mouth, self._net
        while net and net.verdicts:
            self._rule(net.verdicts.pop(0))
        while mouth.verdicts:
            if verdict := self._beside_net(mouth.verdicts.pop(0)):
                self._rule(verdict)
        self._note_emptied((net or mouth).emptied_ns)
        self.deadline_ns = min(
            self._due_ns(mouth),
            self._due_ns(net) if net else NEVER,
            NEVER if self._hand_until == NEVER else self._hand_at_ns(),
            *map(self._stuck_at_ns, self.watches.values()),
        )

    def _beside_net(self, verdict: Verdict) -> Verdict | None:
        """Where there are net beams, the mouth speaks only of what they did not see."""
        net = self._net
        if not net:
            return verdict
        if net.claims(verdict.t_ns):
            if isinstance(verdict, Review) and verdict.reason == "masked":
                self._mouth.watch_again()
            return None
        match verdict:
            case Goal() | Review(reason="not_rearmed"):
                reason: ReviewReason = "no_hold" if net.armed(verdict.t_ns) else "not_rearmed"
                return Review(self._end, verdict.t_ns, reason)
            case NoGoal() | Review(reason="on_auxiliary_line"):
                return verdict if net.armed(verdict.t_ns) else None
            case Review():
                return None

    def _rule(self, verdict: Verdict) -> None:
        if self._faulty(verdict.t_ns):
            resting = ("line_blocked", "on_auxiliary_line")
            if not isinstance(verdict, Goal) and verdict.reason in resting:
                return  # the bad beam itself
            verdict = Review(self._end, verdict.t_ns, "beam_fault")
        elif isinstance(verdict, Goal) and (doubt := self._doubt(verdict)):
            verdict = Review(self._end, verdict.t_ns, doubt)
        self._announce(verdict)

    def _doubt(self, goal: Goal) -> ReviewReason | None:
        if goal.t_ns - self._rearm_ns < self._hand_until:
            return "hand"
        if self._net and goal.speed_mps is not None:
            return None  # a clean entry and a hold bear each other out
        deciding = (Part.NET,) if self._net else (Part.FRONT, Part.BACK)
        restless = any(
            watch.breaks_since(goal.t_ns - RESTLESS_NS) >= RESTLESS_BREAKS
            for line, watch in self.watches.items()
            if self._parts[line] in deciding
        )
        return "beam_fault" if restless else None
