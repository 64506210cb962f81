"""The score sheet, the timeline, and the beams behind each goal."""

import re
from collections.abc import Mapping, Sequence

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import AnyGame, book_of
from rinkside_core.calls import SIDES, Go, Open, Side, Undo
from rinkside_core.events import Called
from rinkside_core.game import Game
from rinkside_core.messages import Entry
from rinkside_core.words import clock
from rinkside_dashboard.logs.disputes import choices, dispute, is_at_net, kind_of
from rinkside_dashboard.logs.evidence import show_dispute
from rinkside_dashboard.logs.rows import time_of_day
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game.calls import Made, calls_made
from rinkside_ingest.history import History
from rinkside_ingest.history.digesting import TableGame

VIEWS = {"story": "Goals and calls", "log": "Whole log"}


def period_label(game: Game, period: int) -> str:
    overtime = period - book_of(game).periods
    return f"OT{overtime}" if overtime > 0 else str(period)


def period_name(game: Game, period: int) -> str:
    return "Period " * (period <= book_of(game).periods) + period_label(game, period)


def score_sheet(game: AnyGame) -> None:
    rules = SEASON_RULES[game.rules]
    sheet, note = _goals_by_period(game), f"Goals in each {rules.period}."
    cells: Mapping[Side, Sequence[object]] = sheet
    if rules.marks:
        note = f"By {rules.period}. #1 is the game's first goal, and P is a penalty shot."
        marks = rules.marks(game)
        cells = {side: [_numbered(each) for each in marks[side]] for side in SIDES}
    rows = [
        {"Player": game.name(side)}
        | {period_label(game, n): each for n, each in enumerate(cells[side], 1)}
        | {"Goals": kit.Cell(sum(sheet[side]), tone="strong")}
        for side in SIDES
    ]
    kit.section("Score sheet", note)
    periods = [period_label(game, n) for n in range(1, game.period + 1)]
    kit.table(rows, "score-sheet", words=periods if rules.marks else ())


def timeline(table: TableGame) -> None:
    kit.section("Timeline", "The clock is the time left in the period.")
    made = calls_made(table)
    if kit.switch("Calls", "calls", VIEWS) == "log":
        rows = [_log_row(table.game, each) for each in made]
        return kit.table(rows, "calls", wide_only=["When", "From"], limit=len(rows))
    places = {each.id: place for place, each in enumerate(table.game.history)}
    routine: tuple[type, ...] = (Go, Open, *SEASON_RULES[table.game.rules].routine)
    story = [e for e in made if e.call.id in places and not isinstance(e.call, routine)]
    if not story:
        return kit.note("Nothing has been called yet.")
    story.sort(key=lambda each: places[each.call.id])
    sides = {puck: goal.by for puck, goal in table.game.goals_by_puck().items()}
    lines = [(each, sides.get(each.call.id), _story_row(table.game, each)) for each in story]
    kit.html("game_timeline.html", lines=lines)
    return kit.download(lambda: [row for *_, row in lines], "timeline")


def evidence(history: History, table: TableGame) -> None:
    pucks = choices(filter(is_at_net, table.entries))
    if all(isinstance(entry.event, Called) for entry in pucks.values()):
        return
    kit.section("Evidence", "What the beams saw of each puck at a net.")
    options = {name: _puck_words(table, entry) for name, entry in pucks.items()}
    with kit.filters():
        chosen = kit.choose("Goal, no-goal or review", "puck", options, pin=False, wide=True)
    show_dispute(dispute(history, pucks[chosen])._replace(game=None))


def _numbered(marks: str) -> kit.Cell:
    """A bare 4 would read as four goals."""
    listed = marks.replace(" ", ", ")
    return kit.Cell(listed or None, re.sub(r"\d+", r"#\g<0>", re.sub(r"P(\d+)", r"\1 (P)", listed)))


def _puck_words(table: TableGame, entry: Entry) -> str:
    call, game = entry.stamp.call, table.game
    for number, (puck, goal) in enumerate(game.goals_by_puck().items(), 1):
        if call and call.id in (puck, goal.id):
            return f"Goal {number} · {game.name(goal.by)}"
    return f"{time_of_day(entry.stamp)} · {kind_of(entry)}" + ", taken back" * bool(call)


def _goals_by_period(game: Game) -> dict[Side, list[int]]:
    periods = range(1, game.period + 1)
    scored = [(goal.by, goal.period) for goal in game.goals]
    return {side: [scored.count((side, period)) for period in periods] for side in SIDES}


def _story_row(game: Game, made: Made) -> kit.Row:
    words = made.logged.words
    return {
        "Period": period_label(game, made.logged.period),
        "Clock": clock(made.logged.clock_s),
        "Score": "{}–{}".format(*made.score) if made.score else "",
        "Call": words,
        "Since": made.since,
        "Speed (m/s)": made.speed_mps,
    }


def _log_row(game: Game, made: Made) -> kit.Row:
    row = {key: value for key, value in _story_row(game, made).items() if key != "Speed (m/s)"}
    untimed = {"Period": "", "Clock": ""} if isinstance(made.call, Undo) else {}
    return {"When": time_of_day(made.entry.stamp)} | row | untimed | {"From": made.origin}
