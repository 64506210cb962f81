"""Overruns and the referees' verdicts, as plain data."""

from rinkside_core.words import clock
from rinkside_dashboard.logs.rows import SOURCES, Row, when, whole_percent
from rinkside_ingest.alerts import AlertRecord
from rinkside_ingest.history import History
from rinkside_ingest.history.outcomes import outcome_of

_BASES = {"rods": "rods", "gates": "rods and gates", "button": "button", "referee": "referee"}


def overrun_rows(history: History, records: list[AlertRecord]) -> list[Row]:
    return [
        {
            "Date": when(record.stamp, seconds=True),
            "Verdict": _verdict(record),
            "Confidence": whole_percent(record.confidence) if record.alert else None,
            "Player": _player(history, record),
            "Table": record.stamp.table,
            "Period": record.period,
            "Clock": None if record.clock_s is None else clock(record.clock_s),
            "End": record.end,
            "From": _origin(record),
        }
        for record in records
    ]


def _player(history: History, record: AlertRecord) -> str | None:
    if not (game_id := record.stamp.game):
        return "(free play)"
    return outcome_of(history, game_id, record.game).name(record.side) if record.game else None


def _verdict(record: AlertRecord) -> str:
    if record.verdict == "none":
        return "unanswered"
    return "taken back" if record.voided and record.verdict != "dismissed" else record.verdict


def _origin(record: AlertRecord) -> str:
    basis, source = _BASES[record.basis], record.stamp.source
    return basis if source in ("sensor", "referee") else f"{basis} ({SOURCES[source]})"
