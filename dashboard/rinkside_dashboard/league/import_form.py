"""A file, how to read it, what it would add, and the button that adds it."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import TypeVar, cast

import streamlit as st

from rinkside_core.books.names import NAMES
from rinkside_core.errors import UserError
from rinkside_core.league.model import Season
from rinkside_dashboard.league import acts
from rinkside_dashboard.league.office import literal
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.sheets import columns as headed
from rinkside_ingest.league.sheets.additions import Additions, Target, additions
from rinkside_ingest.league.sheets.book import MAX_BYTES, Book
from rinkside_ingest.league.sheets.cells import text
from rinkside_ingest.league.sheets.dates import Order
from rinkside_ingest.league.sheets.doubts import InDoubt
from rinkside_ingest.league.sheets.imports import store
from rinkside_ingest.league.sheets.layout import Layout, lay_out
from rinkside_ingest.league.sheets.reading import Reading, read
from rinkside_ingest.league.sheets.rows import Progress
from rinkside_ingest.league.store import League

T = TypeVar("T")
PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 40
_ORDERS: dict[Order | None, str] = {
    None: "As the file shows",
    "dmy": "Day first",
    "mdy": "Month first",
}
_ENCODINGS = {
    None: "Detected",
    "cp1250": "Czech (Windows-1250)",
    "cp1252": "Western (Windows-1252)",
}
# A message names the command's options. Here each is a control.
_CONTROLS = {
    r"Give --dates dmy or --dates mdy": "Choose the order of dates",
    r" --sheet chooses another\.": "",
    r"give --encoding .*\)": "choose the encoding",
    r"give --column \S+=HEADING": "choose the columns",
    r"with --rules (\w+)": r"under the \1 rules",
}


def import_form(league: League, season: Season | None) -> None:
    label, key = "A list of games or a final table: CSV or a workbook", acts.fresh_key("import")
    if not (file := st.file_uploader(label, key=key, max_upload_size=MAX_BYTES >> 20)):
        st.session_state.pop("import-kept", None)
        if done := st.session_state.get("import-report"):
            st.success(literal(done))
        st.caption("The plainest has the columns date, home, away, home_goals and away_goals.")
        return
    st.session_state.pop("import-report", None)
    book = Book(file.name, file.getvalue())
    try:
        found = _reading(book, file.file_id)
        _offer(league, found, _target(season, found, file.file_id), file.file_id)
    except UserError as error:
        st.error(_in_page_words(str(error)))


def _reading(book: Book, key: str) -> Reading:
    with st.container(horizontal=True):
        sheet = encoding = None
        if sheets := _kept("sheets", key, book.sheets):
            hint = "The first with results"
            sheet = st.selectbox(
                "Sheet", sheets, None, key=f"sheet{key}", placeholder=hint, width=220
            )
        else:
            encoding = st.selectbox(
                "Encoding", _ENCODINGS, 0, _ENCODINGS.__getitem__, f"code{key}", width=220
            )
        order = st.selectbox(
            "Order of dates", _ORDERS, 0, _ORDERS.__getitem__, f"order{key}", width=220
        )
    key = f"{key} {sheet} {encoding}"
    layout = _kept("layout", key, lambda: lay_out(book, sheet, None, encoding))
    _preview(layout)
    guess = headed.used(headed.guessed(layout.headings))
    with st.expander("Choose the columns", expanded=bool(headed.lacking(guess))):
        label, most = "The row with the headings (0 for none)", len(layout.rows)
        row = st.number_input(label, 0, most, layout.header_row, key=f"row{key}", width=300)
        layout = layout._replace(header_row=row)
        choices = _columns(layout, f"{key} {row}")
    given = (key, row, choices, order)
    return _kept(
        "read", given, lambda: _with_bar("Checking", lambda bar: read(layout, choices, order, bar))
    )


def _preview(layout: Layout) -> None:
    rows = layout.rows[: layout.header_row + PREVIEW_ROWS]
    st.dataframe(
        [
            {"Row": str(number)}
            | {headed.letter(n): text(cell) for n, cell in enumerate(row[:PREVIEW_COLUMNS])}
            for number, row in enumerate(rows, 1)
        ],
        hide_index=True,
        placeholder="",
    )
    st.caption(literal(f"The first of {len(layout.rows):,} rows of {layout.place}."))


def _columns(layout: Layout, key: str) -> dict[str, str]:
    guess, headings = headed.used(headed.guessed(layout.headings)), layout.headings[:200]
    kinds, totals = ("A list of games", "A final table"), headed.holds_totals(guess)
    kind = st.radio("This is", kinds, int(totals), key=f"kind{key}", horizontal=True)
    fields = headed.GAMES if kind == kinds[0] else headed.TOTALS
    labels = {None: "none"} | {n: f"{headed.letter(n)} {words}" for n, words in enumerate(headings)}
    choices = dict.fromkeys(headed.TOTALS if kind == kinds[0] else headed.GAMES, "")
    with st.container(horizontal=True):
        for field in fields:
            label = (
                "Score, in one cell" if field == "score" else field.replace("_", " ").capitalize()
            )
            start = list(labels).index(guess.get(field))
            index = st.selectbox(
                label, labels, start, labels.__getitem__, f"{field}{kind}{key}", width=150
            )
            choices[field] = "" if index is None else f"[{headed.letter(index)}]"
            if field == "round" and index == guess.get(field) is not None:
                del choices[field]
    return choices


def _target(season: Season | None, found: Reading, key: str) -> Target:
    labels = {True: "A new season"} | ({False: literal(season.name)} if season else {})
    # Years of files are loaded one after another, so the season in view is no safe default.
    if not st.radio("Import into", labels, 0, labels.__getitem__, f"into{key}") and season:
        hint = "Add even the games that have the date, players and score of a stored one."
        return Target(
            season.name, None, st.checkbox("Every game is new", key=f"all{key}", help=hint)
        )
    name = st.text_input("Its name", PurePath(found.file).stem[:80], key=f"name{key}", width=300)
    start = list(NAMES).index(found.terms.rules) if found.terms else 0
    return Target(name, st.radio("Rules", NAMES, start, NAMES.__getitem__, horizontal=True))


def _offer(league: League, found: Reading, target: Target, key: str) -> None:
    try:
        new = _additions(league, found, target)
    except InDoubt as doubt:
        if (rematches := _rematches(doubt, f"{key} {target.season} {hash(str(doubt))}")) is None:
            return
        target = target._replace(rematches=rematches)
        new = _additions(league, found, target)
    st.info(_in_page_words("\n".join([new.report(stored=False), *new.notes])))
    st.dataframe(_as_read(found), hide_index=True, placeholder="")
    if new.anything and st.button("Import", type="primary", width=300):
        stored = _with_bar("Storing", lambda bar: store(league, found, target, bar))
        st.session_state["import-report"] = stored.report(stored=True)
        st.session_state["season"] = stored.season.name
        st.query_params.pop("season", None)
        acts.once("import", lambda: None)()
        st.rerun()


def _additions(league: League, found: Reading, target: Target) -> Additions:
    given = (id(found), target, league.edition())
    return _kept("new", given, lambda: (found, additions(league, found, target)))[1]


def _rematches(doubt: InDoubt, key: str) -> frozenset[int] | None:
    st.warning(_in_page_words("\n".join(doubt.causes)))
    answers = ("Games that are already there", "Rematches", "Some of each")
    choices = answers[: 1 + min(2, len(doubt.rows))]
    if not (answer := st.radio("These rows are", choices, None, key=f"doubt{key}")):
        return None
    if answer != answers[2]:
        return frozenset(doubt.rows if answer == answers[1] else ())
    rows = st.multiselect("The rematches' rows", doubt.rows, key=f"rematches{key}", width=300)
    return frozenset(rows) or None


def _as_read(found: Reading) -> list[dict[str, object]]:
    name, totals = found.names, list(found.totals.values())[:PREVIEW_ROWS]
    return [line._asdict() | {"player": name[line.player]} for line in totals] or [
        {
            "Date": kit.dated(game.date),
            "Home": name[game.home],
            "Score": f"{game.home_goals}–{game.away_goals}",
            "Away": "bye" if game.away is None else name[game.away],
        }
        for game in found.games[:PREVIEW_ROWS]
    ]


def _with_bar(words: str, work: Callable[[Progress], T]) -> T:
    bar = st.progress(0.0, words)

    def move(done: float) -> None:
        bar.progress(done, words)

    try:
        return work(move)
    finally:
        bar.empty()


def _kept(name: str, given: object, work: Callable[[], T]) -> T:
    """A long file is read again only when what it is read with changes."""
    kept = st.session_state.setdefault("import-kept", {})
    if name not in kept or kept[name][0] != given:
        kept[name] = given, work()
    return cast(T, kept[name][1])


def _in_page_words(message: str) -> str:
    for option, control in _CONTROLS.items():
        message = re.sub(option, control, message)
    return "\n\n".join(map(literal, message.splitlines()))
