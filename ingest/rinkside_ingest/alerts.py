"""Overruns and hints with the referee's verdicts, for InfluxDB and the dashboard alike."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rinkside_core.books.shelf import Call
from rinkside_core.calls import Dismiss, Overrun, Side
from rinkside_core.events import Alert, Possession, alert_id
from rinkside_core.game import Game, attacked_by, other
from rinkside_core.messages import Entry, Stamp
from rinkside_core.table import End
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import answers, defender, game_of

OVERRUNS, ALERTS = ("possession",), ("possession", "hint")
# "applied" needed no tap: it was binding, or the referee's own call.
Answer = Literal["accepted", "dismissed", "applied", "none"]


class AlertRecord(NamedTuple):
    stamp: Stamp
    end: End
    # None for an overrun that the referee called unprompted.
    alert: Alert | None
    verdict: Answer = "none"
    # Dismissed, or its call no longer counts.
    voided: bool = False
    game: Game | None = None
    period: int | None = None
    clock_s: float | None = None

    @property
    def side(self) -> Side:
        return defender(self.end, self.period or 1)

    @property
    def player(self) -> str | None:
        """As the table has it."""
        return self.game.name(self.side) if self.game else None

    @property
    def basis(self) -> str:
        if isinstance(self.alert, Possession):
            return self.alert.basis
        return "rods" if self.alert else "referee"

    @property
    def confidence(self) -> float | None:
        if isinstance(self.alert, Possession):
            return self.alert.confidence
        return None if self.alert else 1.0


def latest_alerts(
    archive: Archive,
    kinds: tuple[str, ...] = ALERTS,
    limit: int | None = None,
    table: str | None = None,
) -> list[AlertRecord]:
    """Newest first. By default, every alert in the archive."""
    records = alerts_touched(archive, archive.latest(kinds, limit, table), kinds)
    return sorted(records, key=lambda record: -record.stamp.wall_ns)[:limit]


def alerts_touched(
    archive: Archive, entries: Iterable[Entry], kinds: tuple[str, ...] = ALERTS
) -> list[AlertRecord]:
    """The free-play alerts among these entries, and every alert of each game that they touch."""
    records, games = list[AlertRecord](), dict[str, None]()
    for entry in entries:
        stamp, event = entry.stamp, entry.event
        if stamp.game and (stamp.call or isinstance(event, Alert)):
            games[stamp.game] = None
        elif isinstance(event, Alert):
            records.append(AlertRecord(stamp, event.end, event))
    return records + [record for game in games for record in _alerts_of(archive, game, kinds)]


def _alerts_of(archive: Archive, game_id: str, kinds: tuple[str, ...]) -> Iterator[AlertRecord]:
    if not (entries := archive.in_game(game_id, kinds)):
        return
    log = archive.of_game(game_id)
    game, answered = game_of(log), answers(log)
    counted = {each.id: each for each in game.history} if game else {}
    for entry in entries:
        record, call = _judged(entry, answered)
        period = _period(call) or _period_at(entry.stamp, log)
        if game:
            record = record._replace(game=game, period=period)
        if call and (logged := counted.get(call.id)):
            yield record._replace(clock_s=logged.clock_s)
        else:
            yield record._replace(voided=call is not None)


def _judged(entry: Entry, answered: dict[str, Call]) -> tuple[AlertRecord, Call | None]:
    """With the call that applied it or answered it."""
    stamp, event = entry.stamp, entry.event
    if not isinstance(event, Alert):
        assert isinstance(stamp.call, Overrun)
        # From the call alone: `end` is a tag, so it must not change as more of the game arrives.
        end = attacked_by(other(stamp.call.by), _period(stamp.call) or 1)
        return AlertRecord(stamp, end, None, "applied"), stamp.call
    if stamp.call:
        return AlertRecord(stamp, event.end, event, "applied"), stamp.call
    if call := answered.get(alert_id(event)):
        verdict: Answer = "dismissed" if isinstance(call, Dismiss) else "accepted"
        return AlertRecord(stamp, event.end, event, verdict), call
    return AlertRecord(stamp, event.end, event), None


def _period(call: Call | None) -> int | None:
    return call.period or call.during if call else None


def _period_at(stamp: Stamp, log: list[Entry]) -> int:
    before = game_of([entry for entry in log if _is_before(entry.stamp, stamp)])
    return before.period if before else 1


def _is_before(one: Stamp, later: Stamp) -> bool:
    """By the calendar only across a restart, as a table's date may jump."""
    return one.seq < later.seq if one.journal == later.journal else one.wall_ns < later.wall_ns
