"""The table in plain words: why one is above another, who qualifies, and what was left out."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from rinkside_core.books.season_shelf import SEASON_RULES, is_tournament
from rinkside_core.league.model import Record, Season
from rinkside_core.league.standings import Standing
from rinkside_core.league.tiebreaks import HEAD_TO_HEAD, LEVEL, LOT, POINTS, STILL_TIED, Step
from rinkside_core.plurals import counted_as


def order_of(record: Record) -> tuple[str, ...]:
    rules = SEASON_RULES[record.season.rules]
    own = None if record.totals else rules.own_order
    return POINTS, *(own.steps if own else rules.tiebreaks)


def tie_words(row: Standing) -> str:
    return "" if row.decided_by == POINTS else row.decided_by


def playoff_words(row: Standing, season: Season) -> str:
    if row.attended is None:
        return ""
    if row.eligible or not row.can_qualify:
        return "eligible" if row.eligible else "cannot qualify"
    return f"needs {counted_as(season.settings.dates_needed - row.attended, 'more date')}"


def why(one: Standing, other: Standing) -> list[str]:
    """The answer, then each step that led to it."""
    above, below = sorted((one, other), key=lambda row: row.rank)
    step, told = (_by_steps if above.steps else _by_columns)(above, below)
    if above.rank == below.rank:
        return [f"{above.player} and {below.player} share rank {above.rank}: {LEVEL}.", *told]
    return [f"{above.player} is above {below.player} on {step}.", *told]


def _by_steps(above: Standing, below: Standing) -> tuple[str, list[str]]:
    told: list[str] = []
    before = Step(POINTS, 0, None)
    for ours, theirs in zip(above.steps, below.steps, strict=False):
        if before.name != POINTS and ours.among < before.among:
            told.append(f"That leaves {ours.among} level, who go on from head-to-head.")
        before = ours
        if ours.figure is None and ours.name != POINTS:
            told.append(_skipped(ours))
            continue
        name = f"{ours.name} points among the {ours.among}" if ours.name == HEAD_TO_HEAD else None
        told.append(_compared(name or ours.name, above, ours.figure, below, theirs.figure))
        if ours != theirs:
            break
    return before.name, told


def _by_columns(above: Standing, below: Standing) -> tuple[str, list[str]]:
    told = []
    ours, theirs = ({POINTS: row.points, **row.extra} for row in (above, below))
    for step, figure in ours.items():
        told.append(_compared(step, above, figure, below, theirs[step]))
        if figure != theirs[step]:
            break
        # A step with no column, such as their own game, parts only these two.
        if above.decided_by not in (*ours, STILL_TIED):
            return above.decided_by, told
    return step, told


def _compared(step: str, above: Standing, ours: object, below: Standing, theirs: object) -> str:
    ours, theirs = ("unknown" if each is None else each for each in (ours, theirs))
    figures = f"{above.player} {ours}, {below.player} {theirs}"
    return f"{step.capitalize()}: {f'{ours} each' if ours == theirs else figures}."


def _skipped(step: Step) -> str:
    if step.name == LOT:
        return "No lot has been drawn."
    if step.name == HEAD_TO_HEAD:
        cause = f"the results do not show that the {step.among} have all met, and equally often"
        return f"Head-to-head is skipped: {cause}."
    return f"{step.name.capitalize()} is skipped: it is not known for all {step.among}."


def notes(record: Record) -> Iterator[str]:
    """What a reader who adds the games up by hand needs to know."""
    if record.totals:
        yield (
            "This table comes from totals, so head-to-head and attendance are unknown."
            " A blank is unknown, not zero."
        )
    if is_tournament(record.season.rules):
        return
    kinds = Counter[str]()
    alike = Counter(map(attrgetter("stage", "date", "ending"), record.results))
    for (stage, date, ending), games in alike.items():
        if stage == "league":
            kinds["playoff" if date and record.dates.get(date) == "playoff" else ending] += games
            kinds["undated"] += 0 if date else games
            kinds["added"] += games if record.totals else 0
    for kind, words in _NOTES.items():
        if kinds[kind]:
            yield words.format(counted_as(kinds[kind], "game"))


_NOTES = {
    "added": "Added to those totals: {}.",
    "undated": "Without a date, so giving points but no attendance: {}.",
    "forfeit": "Forfeited, giving a win, a loss and their goals but no attendance: {}.",
    "double_forfeit": "Missed by both players, and left out as unplayed: {}.",
    "incomplete": "Incomplete, and counted at the score when play stopped: {}.",
    "playoff": "On a playoff date, and left out: {}.",
}
