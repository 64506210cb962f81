"""Whether one beam can be trusted."""

from collections import deque

from rinkside_core.events import Fault, FaultReason
from rinkside_core.table import Beam, Detection
from rinkside_core.units import LONG_AGO, MS, NEVER, SECOND

# Chatter is over 10 breaks a second for 2 s, with no pause as long as LULL_NS.
CHATTER_BREAKS, CHATTER_NS, LULL_NS = 20, 2 * SECOND, 300 * MS
# One edge's flicker counts as one break.
BREAK_NS = 10 * MS
QUIET_NS = 5 * SECOND


class BeamWatch:
    def __init__(self, beam: Beam, detection: Detection) -> None:
        self.beam = beam
        self.blocked_since: int | None = None
        self.distrusted_until = LONG_AGO
        self.reason: FaultReason | None = None
        self._stuck_ns = detection.stuck_s * SECOND
        self._breaks: deque[int] = deque([LONG_AGO], maxlen=CHATTER_BREAKS + 1)
        self._run_since = LONG_AGO

    def change(self, t_ns: int, blocked: bool, goaler_ns: int) -> Fault | None:
        """`goaler_ns` is when a goaler that can reach this beam last moved."""
        self.blocked_since = t_ns if blocked else None
        if not blocked:
            if self.distrusted_until == NEVER:
                self.distrusted_until = t_ns + QUIET_NS
            return None
        pause_ns = t_ns - self._breaks[-1]
        if pause_ns < BREAK_NS:
            return None
        self._breaks.append(t_ns)
        if pause_ns > LULL_NS or t_ns - goaler_ns < LULL_NS:
            self._run_since = t_ns
        lasting = t_ns - self._run_since >= CHATTER_NS - 100 * MS
        if lasting and self._breaks[0] >= t_ns - CHATTER_NS:
            return self.fail(t_ns, "chattering")
        return None

    def breaks_since(self, t_ns: int) -> int:
        return sum(1 for broken_ns in self._breaks if broken_ns >= t_ns)

    def stuck_at_ns(self, excused_ns: int) -> int:
        if self.blocked_since is None or self.distrusted_until == NEVER:
            return NEVER
        return min(max(self.blocked_since, excused_ns) + self._stuck_ns, NEVER)

    def fail(self, t_ns: int, reason: FaultReason) -> Fault | None:
        """Distrust the beam. A fault that is still standing is not reported again."""
        stuck = reason in ("stuck", "stuck_at_start")
        fresh = stuck or t_ns > self.distrusted_until
        self.distrusted_until = NEVER if stuck else max(self.distrusted_until, t_ns + QUIET_NS)
        if not fresh:
            return None
        self.reason = reason
        return Fault(self.beam.line, t_ns, reason)
