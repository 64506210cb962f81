"""The possession count that the screens show: a console's button's, or else the sensors'."""

from rinkside_core.books.shelf import AnyGame, book_of
from rinkside_core.messages import HOLDING_NS, Holding, PossessionCount
from rinkside_core.units import LONG_AGO, SECOND
from rinkside_edge.rods.watch import RodWatch


class ShownCount:
    def __init__(self, rod_watch: RodWatch) -> None:
        self._rod_watch = rod_watch
        self._held: PossessionCount | None = None
        self._until_ns = LONG_AGO
        self._shown: object = None

    def hold(self, holding: Holding, now_ns: int) -> None:
        """A repeat keeps the first one's start, so that bad Wi-Fi does not shake the count."""
        since_ns, held = now_ns - round(holding.held_s * SECOND), self._held
        same = held and held.end == holding.end and abs(since_ns - held.since_ns) < HOLDING_NS / 2
        if not (same and self.by_referee(now_ns)):
            self._held = PossessionCount(holding.end, since_ns, 1) if holding.end else None
        self._until_ns = now_ns + HOLDING_NS

    def by_referee(self, now_ns: int) -> bool:
        """Also just after a release: the estimate needs time to see what the referee saw."""
        return now_ns < self._until_ns

    def changed(self, now_ns: int) -> bool:
        count, before = self._count(now_ns), self._shown
        self._shown = count and (count.end, count.since_ns)
        return self._shown != before

    def within(self, game: AnyGame | None, now_ns: int) -> PossessionCount | None:
        count = self._count(now_ns)
        if not (count and game):
            return count
        since_t = game.t - (now_ns - count.since_ns) / SECOND
        rods = book_of(game).rods
        return count if rods and rods.timed(game, since_t, count.confidence == 1) else None

    def _count(self, now_ns: int) -> PossessionCount | None:
        return self._held if self.by_referee(now_ns) else self._rod_watch.count
