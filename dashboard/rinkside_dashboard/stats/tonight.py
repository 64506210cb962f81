"""The front page: the tables now, and the latest night."""

from collections.abc import Mapping

import streamlit as st

from rinkside_core.league.model import Date, Season
from rinkside_dashboard.league.office import Office, literal
from rinkside_dashboard.league.reading import reading
from rinkside_dashboard.logs.rows import event_rows, health_rows
from rinkside_dashboard.pushed.doctor_desk import NOT_RUNNING
from rinkside_dashboard.stats import kit, night_report
from rinkside_dashboard.stats.first_steps import no_results
from rinkside_ingest.league.night import season_by_id, tonight
from rinkside_ingest.league.upkeep import open_date

EVENTS = 10
_LATEST = """
SELECT season FROM results WHERE NOT struck AND (?1 IS NULL OR date = ?1)
ORDER BY date DESC, id DESC LIMIT 1
"""


def show(office: Office) -> None:
    seen = _news(office)
    with st.container():
        for trouble in _troubles(office):
            st.error(f"{literal(trouble)} [Check the hub](/doctor)")
    with kit.filters():
        scope = kit.scope(office, False, _season(office, st.query_params.get("date")), pin=False)
        dates = _dates(office, scope.season) if scope.season else []
        options = {"": "Latest"} | {date: kit.day_words(date) for date in dates}
        chosen = kit.choose("Night", "date", options) if dates else ""
    date = chosen or next(iter(dates), None)
    _title(office, scope, date, bool(chosen))
    with st.container():
        if not chosen and _is_live(office):
            st.iframe("/scoreboard", height=420)
    if scope.season and (date or reading(office.league, scope.season).rows):
        night_report.show(office, scope, reading(office.league, scope.season), date)
    else:
        no_results()
    _hall()
    _watch(office, seen)


def ahead(office: Office, query: Mapping[str, str]) -> None:
    if season := _season(office, query.get("date")):
        reading(office.league, season)


def _troubles(office: Office) -> list[str]:
    failed = ["The automatic backup failed. The Backups page says why."]
    stopped = office.stopped()
    if stopped and not office.is_organiser():
        stopped = [NOT_RUNNING]
    return stopped + (failed if office.keeper.trouble else [])


def _season(office: Office, date: Date | None) -> Season | None:
    """The open night's, or else that of the latest result. A date alone finds its own."""
    if not date and (found := tonight(office.league)):
        return found[0]
    rows = office.history.cached_by_league(
        ("latest season", date), lambda: office.league.read(_LATEST, date)
    )
    return season_by_id(office.league, rows[0][0]) if rows else None


def _dates(office: Office, season: Season) -> list[Date]:
    """The open night, then the latest first."""
    played = sorted(filter(None, reading(office.league, season).games_on), reverse=True)
    return list(dict.fromkeys(filter(None, [open_date(office.league, season), *played])))


def _title(office: Office, scope: kit.Scope, date: Date | None, chosen: bool) -> None:
    if not (scope.season and date):
        kit.title("Latest results" if scope.season else "Tonight", scope.season and scope.label)
    elif date == open_date(office.league, scope.season):
        kit.title("Tonight", scope.label, kit.day_words(date))
    else:
        kit.title("League night" if chosen else "Latest night", scope.label, kit.day_words(date))


@kit.together()
def _hall() -> None:
    kit.section("In the hall")
    kit.links(
        kit.Cell("Scoreboard for a wall screen", href="/scoreboard"),
        kit.Cell("Referees' codes", href="/join"),
        kit.Cell("Level a table", href="/level"),
        kit.Cell("Test a table", href="/doctor"),
    )


def _calls_and_health(office: Office) -> None:
    events, health = kit.columns(2)
    with events:
        kit.section("Latest calls")
        if rows := office.history.cached("calls", lambda: event_rows(office.archive, EVENTS)):
            kit.table(rows, "latest-calls")
        else:
            kit.note("Nothing yet. Goals, overruns and faults appear here as they are called.")
    with health:
        kit.section("Table health")
        if rows := health_rows(office.board.tables()):
            kit.table(rows, "table-health")
        else:
            kit.note("No table has been heard. Start one with the command rinkside edge.")


def _news(office: Office) -> object:
    return office.league.edition(), _troubles(office), _is_live(office)


def _is_live(office: Office) -> bool:
    """Idle tables are not worth the top of the page between nights."""
    return any(heard.live.game for heard in office.board.tables()) or bool(tonight(office.league))


@st.fragment(run_every=3)
def _watch(office: Office, seen: object) -> None:
    """The rest is drawn again only when it has news, as a hall full of phones may have it open."""
    if _news(office) != seen:
        st.rerun()
    _calls_and_health(office)
