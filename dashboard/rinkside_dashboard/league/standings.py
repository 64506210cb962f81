"""The Standings page."""

from collections import defaultdict
from collections.abc import Mapping

import streamlit as st

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.league.columns import shown
from rinkside_core.league.model import GUEST_WORDS, Season
from rinkside_core.league.reasons import order_of, playoff_words, tie_words, why
from rinkside_core.league.standings import Standing
from rinkside_core.plurals import counted_as
from rinkside_dashboard.league.office import Office, explained, literal
from rinkside_dashboard.league.reading import Reading, reading
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.first_steps import no_results
from rinkside_ingest.league.upkeep import record_lot, withdraw_lots

ROWS_SHOWN = 1000
_HEADINGS = {"GP": "Games played", "GF": "Goals for", "GA": "Goals against"}


def show(office: Office) -> None:
    with kit.filters():
        scope = kit.scope(office, all_seasons=False)
    season = scope.season
    kit.title("Standings", season and scope.label)
    if not season or not (read := reading(office.league, season)).rows:
        no_results()
        return
    show_table(read.rows, season, sortable=True)
    guests = [GUEST_WORDS] * any(row.guest for row in read.rows)
    order = f"Order: {', '.join(order_of(read.record))}."
    kit.note(" ".join([order, _attendance_words(read), *guests, *read.notes]))
    if len(read.rows) > 1:
        _why(read)
    if not (SEASON_RULES[season.rules].own_order or season.closed):
        _lots(office, read)


def ahead(office: Office, query: Mapping[str, str]) -> None:
    if season := kit.likely_season(office, query):
        reading(office.league, season)


def show_table(
    rows: list[Standing], season: Season, group: str = "", sortable: bool = False
) -> None:
    scope = kit.Scope(season.rules, season)
    lines = [
        {
            **line,
            "#": kit.Cell(row.rank, str(line["#"])),
            "Player": kit.player_link(row.player_id, str(line["Player"]), scope),
            "Points": kit.Cell(row.points, tone="strong"),
        }
        for row, line in zip(rows, shown(rows, season), strict=True)
    ]
    name = f"standings-{group or 'all'}"
    kit.table(lines, name, hints=_HEADINGS, limit=ROWS_SHOWN, sortable=sortable)


def _attendance_words(read: Reading) -> str:
    settings, came = read.season.settings, read.attendance
    if not settings.dates_needed or read.record.totals:
        return ""
    return (
        f"The playoffs need {settings.dates_needed} of the {settings.dates} regular dates:"
        f" {len(came.held)} played, {came.left} to come."
    )


def _why(read: Reading) -> None:
    kit.section("Why is one above another?")
    names = {row.player_id: row.player for row in read.rows}
    ids, tied = list(names), next((n for n, row in enumerate(read.rows[:-1]) if tie_words(row)), 0)
    with kit.filters():
        one = kit.choose("Player", "player", names, ids[tied + 1], pin=False)
        others = {each: name for each, name in names.items() if each != one}
        other = kit.choose("Compared with", "other", others, ids[abs(ids.index(one) - 1)], False)
    answer, *steps = map(literal, why(read.by_id[one], read.by_id[other]))
    st.markdown("\n".join([f"**{answer}**", *(f"1. {step}" for step in steps)]))
    row = read.by_id[one]
    if read.season.settings.dates_needed and row.attended is not None:
        came = f"{row.player} has attended {counted_as(row.attended, 'regular date')}."
        st.markdown(literal(f"{came} Playoffs: {playoff_words(row, read.season)}."))


def _lots(office: Office, read: Reading) -> None:
    sharing = defaultdict(list)
    for row in read.rows:
        sharing[row.rank].append(row.player_id)
    level = {rank: ids for rank, ids in sharing.items() if len(ids) > 1}
    if read.record.totals or not (level or read.record.lots):
        return
    kit.section("Draw by lot")
    st.caption("If a playoff place depends on a shared rank, draw lots and record the order here.")
    if not office.unlocked():
        return
    with explained():
        if level:
            ids = level[st.selectbox("Shared rank", level, width=300)]
            order = st.multiselect("In the order drawn, winner first", ids, format_func=read.name)
            if st.button("Record the draw", disabled=len(order) < len(ids)):
                record_lot(office.league, read.season, order)
                st.rerun()
        if read.record.lots and st.button("Withdraw the draws"):
            withdraw_lots(office.league, read.season)
            st.rerun()
