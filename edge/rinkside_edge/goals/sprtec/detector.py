"""One Šprtec goal's verdicts: weighs each visit against the last goal and the other end."""

from collections.abc import Callable

from rinkside_core.books.sprtec.field import MOVE_S
from rinkside_core.events import Event, Goal, NoGoal, Review, Verdict
from rinkside_core.table import Beam, End, Table
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND
from rinkside_core.wiring import Line
from rinkside_edge import _kernel
from rinkside_edge.goals.base import RESTLESS_BREAKS, RESTLESS_NS, Detector
from rinkside_edge.goals.mouth import LATE_FETCH_NS
from rinkside_edge.goals.net import KNUCKLES_NS
from rinkside_edge.goals.sprtec import reading
from rinkside_edge.goals.sprtec.layout import Layout
from rinkside_edge.goals.sprtec.proof import Proof, proofs
from rinkside_edge.goals.sprtec.stuck import Resting
from rinkside_edge.goals.sprtec.visit import Visit

MOVE_NS = round(MOVE_S * SECOND)
# On a slick field, a puck that bounced out may be on its way for even longer.
LONG_MOVE_NS = 4 * SECOND
# A stick's blade can be as long as the puck. It goes in this slowly, and soon comes out.
BLADE_MPS = 0.5
# The lines' first levels come one by one.
START_NS = 10 * MS


class SprtecDetector(Detector):
    def __init__(self, table: Table, end: End, report: Callable[[Event], None]) -> None:
        super().__init__(table, end, report)
        self._layout = Layout(table, [watch.beam for watch in self.watches.values()])
        self._resting = Resting(self._layout)
        detection = table.detection
        self._hold_ns, self._rearm_ns = detection.hold_ms * MS, detection.rearm_ms * MS
        self._bounce_out_scores = detection.bounce_out_scores
        self.opposite: SprtecDetector | None = None
        self._blocked: set[Beam] = set()
        self._at_start: dict[Beam, int] = {}
        self._visit: Visit | None = None
        self._look_ns = NEVER
        self._high_ns = self._still_ns = LONG_AGO
        # The last goal; the last that came out again; the last that may have been; the last review.
        self._goal_ns = self._bounced_ns = self._reached_ns = self._doubted_ns = LONG_AGO
        # From a goal until the beams are still, and the net is empty or a hand has been in it.
        self._spent = False
        # With no net beams, whether the last goal's puck is thought to be there still.
        self._unfetched = False

    @property
    def pending_ns(self) -> int:
        return self._visit.start_ns if self._visit else NEVER

    def change(self, t_ns: int, line: Line, kind: int, held_ns: int, goaler_ns: int) -> None:
        watch = self.watches[line]
        beam, blocked = watch.beam, kind != _kernel.CLEAR
        if self._watch(t_ns, line, kind, LONG_AGO):
            if kind == _kernel.BLOCKED_AT_START:
                self._at_start[beam] = t_ns
            elif watch.reason != "chattering" or watch.distrusted_until < t_ns:
                self._visit_at(t_ns).change(t_ns, beam, blocked)
                self._high_ns = t_ns if beam in self._layout.high else self._high_ns
            self._blocked = self._blocked | {beam} if blocked else self._blocked - {beam}
        elif kind == _kernel.LOST:
            self._visit_at(t_ns).lost_ns = t_ns  # a whole goal may be among the lost edges
        self._schedule()

    def expire(self) -> None:
        now_ns = self._now_ns = max(self._now_ns, self.deadline_ns)
        if self._visit and self._look_ns <= now_ns:
            self._look(self._visit, now_ns)
        for watch in self.watches.values():
            beam, excused_ns = watch.beam, self._resting.excused_ns[watch.beam]
            if self._at_start.get(beam, NEVER) <= now_ns - START_NS:
                t_ns = self._at_start.pop(beam)
                if beam in self._blocked and excused_ns < NEVER:
                    self._fault(watch.fail(t_ns, "stuck_at_start"))
            if watch.stuck_at_ns(excused_ns) <= now_ns:
                self._fault(watch.fail(now_ns, "stuck"))
        self._schedule()

    def _schedule(self) -> None:
        self._resting.update(self._now_ns, self._blocked)
        occupied = self._spent and not self._blocked.isdisjoint(self._layout.inside)
        self._note_emptied(NEVER if occupied else self._still_ns)
        self.deadline_ns = min(
            self._look_ns,
            NEVER,
            *(t_ns + START_NS for t_ns in self._at_start.values()),
            *(w.stuck_at_ns(self._resting.excused_ns[w.beam]) for w in self.watches.values()),
        )

    def _visit_at(self, t_ns: int) -> Visit:
        if self._visit is None:
            layout = self._layout
            handled = self._high_ns > self._goal_ns + self._hold_ns
            emptied = handled or self._blocked.isdisjoint(layout.inside)
            if emptied and t_ns >= self._still_ns + self._rearm_ns:
                self._spent = False
            levels = {beam: beam in self._blocked for beam in layout.beams}
            self._visit, self._look_ns = Visit(t_ns, levels, self._high_ns), t_ns + self._hold_ns
        return self._visit

    def _look(self, visit: Visit, now_ns: int) -> None:
        found = proofs(self._layout, visit)
        # Where a bounce-out does not score, only the puck's last entry can.
        proof = found[0 if self._bounce_out_scores else -1] if found else None
        if now_ns < (due_ns := self._due_ns(visit, proof)):
            self._look_ns = min(due_ns, now_ns + self._hold_ns)
            return
        self._visit, self._look_ns = None, NEVER
        verdict = self._proved(visit, proof) if proof else self._unproved(visit)
        self._resting.arrived(visit, scored=bool(proof) or self._in_goal_move(visit.start_ns))
        if visit.changes_ns(self._layout.beams):
            self._still_ns = visit.last_ns
        if verdict and (verdict := self._beside_other_end(verdict)):
            self._rule(verdict, visit, proof)

    def _due_ns(self, visit: Visit, proof: Proof | None) -> int:
        longest_ns = visit.start_ns + max(MOVE_NS, self._hold_ns)
        still_ns = min(visit.last_ns + self._hold_ns, longest_ns)
        if proof:
            return max(self._held_ns(proof), LONG_AGO if self._bounce_out_scores else still_ns)
        layout = self._layout
        hand = [beam for beam in layout.high if beam in layout.inside and visit.arrivals([beam])]
        return longest_ns if visit.was_blocked(layout.net) and visit.is_blocked(hand) else still_ns

    def _held_ns(self, proof: Proof) -> int:
        hold_ns = self._hold_ns * (2 if self._like_a_blade(proof) else 1)
        return max(proof.entry_ns + hold_ns, proof.proved_ns + KNUCKLES_NS)

    def _like_a_blade(self, proof: Proof) -> bool:
        return not self._layout.high and (proof.speed_mps or BLADE_MPS) < BLADE_MPS

    def _in_goal_move(self, t_ns: int) -> bool:
        return self._goal_ns <= t_ns < self._goal_ns + MOVE_NS

    def _proved(self, visit: Visit, proof: Proof) -> Verdict | None:
        end, t_ns = self._end, proof.entry_ns
        meddled = reading.meddled(self._layout, visit, proof, self._held_ns(proof))
        if self._spent or t_ns < self._bounced_ns + MOVE_NS:
            same_puck = meddled or self._in_goal_move(t_ns)
            return None if same_puck else Review(end, t_ns, "not_rearmed")
        if meddled:
            return Review(end, t_ns, "keeper")
        if any(self._restless(beam, t_ns) for beam in proof.beams):
            return Review(end, t_ns, "beam_fault")
        place = reading.stayed(self._layout, visit, proof)
        if place != "in" and self._like_a_blade(proof):
            return Review(end, t_ns, "not_a_puck")
        if place == "in" or self._bounce_out_scores:
            return Goal(end, t_ns, proof.speed_mps)
        return NoGoal(end, t_ns, "bounce_out") if place == "out" else Review(end, t_ns, "no_hold")

    def _restless(self, beam: Beam, t_ns: int) -> bool:
        """A puck can rattle in the goal, but it cannot break a beam before it comes."""
        watch = self.watches[beam.line]
        breaks = watch.breaks_since(t_ns - RESTLESS_NS)
        return breaks >= RESTLESS_BREAKS or breaks - watch.breaks_since(t_ns) > 1

    def _unproved(self, visit: Visit) -> Review | None:
        layout = self._layout
        if not (doubt := reading.doubt(layout, visit)):
            return None
        t_ns, reason = doubt
        if self._spent and self._in_goal_move(t_ns):
            return None
        expected = self._spent or (self._unfetched and t_ns < self._goal_ns + LATE_FETCH_NS)
        fetched = expected and reading.fetched(layout, visit)
        if reason != "beam_fault" and (fetched or reading.cleared_out(layout, visit)):
            self._spent, self._unfetched = True, False
            return None
        if reason == "keeper" and reading.keeper_only(layout, visit) and not self._faulty(t_ns):
            return None
        # The rest of a keeper's move, which the referee has just been asked about.
        until_ns = min(self._doubted_ns + MOVE_NS, self._still_ns + self._rearm_ns)
        again = reason == "keeper" and t_ns < until_ns
        return None if again and not visit.arrivals(layout.net) else Review(self._end, t_ns, reason)

    def _beside_other_end(self, verdict: Verdict) -> Verdict | None:
        """Šprtec 14.4: of two goals in one move, only the first counts."""
        other, t_ns = self.opposite, verdict.t_ns
        if other is None or isinstance(verdict, NoGoal):
            return verdict
        if other._in_goal_move(t_ns):
            self._spent = True
            return NoGoal(self._end, t_ns, "second_goal") if isinstance(verdict, Goal) else None
        unjudged_ns = reading.reached_ns(other._layout, other._visit) if other._visit else LONG_AGO
        second = any(0 <= t_ns - ns < MOVE_NS for ns in (other._reached_ns, unjudged_ns))
        if isinstance(verdict, Goal) and (second or 0 <= t_ns - other._bounced_ns < LONG_MOVE_NS):
            return Review(self._end, t_ns, "both_goals")
        return verdict

    def _rule(self, verdict: Verdict, visit: Visit, proof: Proof | None) -> None:
        layout = self._layout
        if self._faulty(verdict.t_ns):
            verdict = Review(self._end, verdict.t_ns, "beam_fault")
        if proof and isinstance(verdict, Goal):
            stayed = reading.stayed(layout, visit, proof) == "in"
            self._goal_ns, self._bounced_ns = verdict.t_ns, LONG_AGO if stayed else verdict.t_ns
            self._spent, self._unfetched = True, stayed and not layout.net
        elif isinstance(verdict, Review):
            self._doubted_ns = verdict.t_ns
            self._reached_ns = max(self._reached_ns, reading.reached_ns(layout, visit))
        self._announce(verdict)
