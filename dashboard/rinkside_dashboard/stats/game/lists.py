"""The league's games and the tables' own, newest first."""

from collections.abc import Callable, Iterator

import numpy as np
import streamlit as st

from rinkside_core.books.names import NAMES
from rinkside_core.stats.details import Details
from rinkside_core.stats.digest import RULES
from rinkside_core.stats.games import ENDINGS, STAGES, Games
from rinkside_core.units import SECOND
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.kit.files import ROWS_AT_A_TIME
from rinkside_ingest.history import History
from rinkside_ingest.history.outcomes import Told, outcome

A_PAGE, PAGES_NEAR, PAGES_FAR = 50, 20, 40
LISTS = {"league": "League results", "tables": "At the tables"}
_STAGES = {"league": "", "playoff": "playoff", "second": "second event"}


@kit.together()
def show(office: Office) -> None:
    kit.title("Games", note="Choose a score to open its game.")
    if kit.switch("List", "list", LISTS, _first_list(office.history)) == "league":
        _league(office)
    else:
        _tables(office.history)


def _first_list(history: History) -> str:
    """The tables', for those who keep no league."""
    return "league" if history.seasons() else "tables"


def ending_words(ending: str, stage: str) -> str:
    how = "" if ending == "regular" else ending.replace("_", " ")
    return ", ".join(filter(None, [_STAGES[stage], how]))


def result_rows(history: History, games: Games, part: slice = slice(None)) -> list[kit.Row]:
    dated, games = not np.isnat(games.day).all(), games[part]
    people, seasons = history.players(), {each.id: each.name for each in history.seasons()}
    columns = (games.id, games.day, games.season, games.home, games.away, games.home_goals)
    more = (games.away_goals, games.ending, games.stage, games.game)
    return [
        {
            "Home": kit.Cell(people[home].name, tone="strong" * (ours > theirs)),
            "Score": kit.score_link({"Home goals": ours, "Away goals": theirs}, number),
            "Away": kit.Cell(people[away].name, tone="strong" * (ours < theirs)),
            **({"Date": kit.day(day and str(day))} if dated else {}),
            "Season": seasons[season],
            "Note": ending_words(ENDINGS[ending], STAGES[stage]),
            "From": "a table" if game else "a sheet",
        }
        for number, day, season, home, away, ours, theirs, ending, stage, game in zip(
            *(column.tolist() for column in (*columns, *more)), strict=True
        )
    ]


def _league(office: Office) -> None:
    history = office.history
    with kit.filters():
        scope = kit.scope(office)
        games = _of_player(history, history.games(scope.rules, scope.season))[::-1]
        page = _page(len(games))
    if not len(games):
        lead = kit.Cell("Import a spreadsheet", href=kit.address("spreadsheets"))
        return kit.empty("No games here yet.", "Run a night, or import past results.", lead)
    kit.table(
        result_rows(history, games, page),
        "games",
        wide_only=["Season", "Note", "From"],
        everything=lambda: _every(len(games), lambda part: result_rows(history, games, part)),
    )
    return kit.rests_on(len(games), "Forfeits and byes are not listed.")


def _of_player(history: History, games: Games) -> Games:
    people = history.players()
    ids = sorted(games.players().tolist(), key=lambda each: people[each].name.casefold())
    options = {"": "Everyone"} | {str(each): people[each].name for each in ids}
    player = kit.choose("Player", "player", options)
    return games.of_player(int(player)) if player else games


def _tables(history: History) -> None:
    books = {rules: found for rules in RULES if len(found := history.digests.every(rules))}
    _reading(history)
    if not books:
        return kit.empty("No games yet.", "Open one from a referee's console.")
    with kit.filters():
        names = {rules: NAMES[rules] for rules in books}
        details = _of_table(books[kit.switch("Rule book", "rules", names)])
        page = _page(len(details))
    newest = details.where(np.argsort(details["opened_ns"])[::-1])
    kit.table(
        table_rows(history, newest.where(page)),
        "games",
        wide_only=["Opened", "Table", "Goals as played"],
        everything=lambda: _every(
            len(newest), lambda part: table_rows(history, newest.where(part))
        ),
    )
    return kit.rests_on(len(details), "Live and practice games are here too.")


def _reading(history: History) -> None:
    if (done := history.digests.progress()) is not None:
        kit.note(f"Older games are still being read: {done:.0%} done. Reload in a minute.")


def _of_table(details: Details) -> Details:
    used = sorted(details.tables[n] for n in np.flatnonzero(np.bincount(details.table)))
    table = kit.choose("Table", "table", {"": "All tables"} | {name: name for name in used})
    return details.where(details.table == details.tables.index(table)) if table else details


def table_rows(history: History, details: Details) -> list[kit.Row]:
    fields = ("opened_ns", "score", "scored", "simulated", "forfeit")
    labels, rows = history.digests.labels(details), list[kit.Row]()
    for (game, home, away, phase), table, opened_ns, score, scored, simulated, forfeit in zip(
        labels, details.table, *(details[field].tolist() for field in fields), strict=True
    ):
        now = outcome(history, game, Told(home, away, tuple(score), tuple(scored), forfeit))
        goals = {"Home goals": now.score[0], "Away goals": now.score[1]}
        state = f"{phase}, {now.set_aside}" if now.set_aside and not forfeit else phase
        rows.append(
            {
                "Home": now.home,
                "Score": kit.score_link(goals, game=game),
                "Away": now.away,
                "State": state + " (simulated)" * simulated,
                "Opened": kit.moment(opened_ns / SECOND),
                "Table": details.tables[table],
                "Goals as played": "" if tuple(scored) == now.score else "{}–{}".format(*scored),
            }
        )
    return rows


def _every(games: int, rows: Callable[[slice], list[kit.Row]]) -> Iterator[kit.Row]:
    for start in range(0, games, ROWS_AT_A_TIME):
        yield from rows(slice(start, start + ROWS_AT_A_TIME))


def _page(games: int) -> slice:
    """A long list offers the pages near this one, and others at even steps."""
    last, word = -(-games // A_PAGE), st.query_params.get("page", "")
    here = int(word) if word.isdecimal() and len(word) <= len(str(last)) else 1
    near, far = range(here - PAGES_NEAR, here + PAGES_NEAR), range(1, last, last // PAGES_FAR + 1)
    numbers = sorted(n for n in {*near, *far, last} if 1 <= n <= last)
    pages = {n: f"{(n - 1) * A_PAGE + 1:,} to {min(n * A_PAGE, games):,}" for n in numbers}
    number = kit.choose("Newest first", "page", pages, pin=False) if len(pages) > 1 else 1
    return slice((number - 1) * A_PAGE, number * A_PAGE)
