"""The playoff odds on the Season race page."""

from collections.abc import Mapping

from rinkside_core.errors import UserError
from rinkside_core.league.reasons import playoff_words
from rinkside_core.plurals import counted_as
from rinkside_core.stats.odds import Odds, Outlook, has_odds, outlook
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.league.reading import Reading
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.playoffs import seeding_of
from rinkside_ingest.league.results import fixtures
from rinkside_ingest.league.upkeep import open_date

SIZES, ALL = (2, 4, 6, 8, 12, 16, 24, 32, 64), 0
_DETAILS = ("Projected", "Range", "Eligible", "Attendance")
_HINTS = {
    "Playoffs": "The chance of a place in the playoffs",
    "Top seed": "The chance of being the best who is eligible",
    "Eligible": "The chance of attending enough dates",
    "Projected": "Final points: half of the runs end above this",
    "Range": "Final points in 8 runs of 10",
}


def choose_places(office: Office, read: Reading) -> int | None:
    if not _is_open(office, read):
        return None
    return kit.choose("Playoff places", "places", *_sizes(office, read)) or None


def ahead(office: Office, read: Reading, query: Mapping[str, str]) -> None:
    if _is_open(office, read):
        options, usual = _sizes(office, read)
        named = [size for size in options if str(size) == query.get("places")]
        _outlook(office, read, next(n for n in (*named, usual, ALL) if n in options) or None)


def _is_open(office: Office, read: Reading) -> bool:
    racing = has_odds(read.season.rules) and read.rows and not read.record.totals
    return bool(racing) and not _is_settled(office, read)


def _sizes(office: Office, read: Reading) -> tuple[dict[int, str], int]:
    """The rule book gives no bracket size, so the league's last is the first guess."""
    seasons = office.history.peers(read.season.rules, read.season)
    drawn = (seeding_of(office.league, each, "playoff") for each in seasons)
    usual = next((len(each.seeds) for each in drawn if each), 8 if len(read.rows) > 8 else ALL)
    sizes = sorted({size for size in (*SIZES, usual) if 0 < size < len(read.rows)})
    return {ALL: "All eligible"} | {size: f"Top {size}" for size in sizes}, usual


def show(office: Office, read: Reading, scope: kit.Scope, places: int | None) -> None:
    kit.section("Playoff odds")
    season_page = kit.Cell("Open the Season page", href=kit.address("season", scope))
    if _is_settled(office, read):
        kit.empty("The race is over", "The bracket is drawn, or the season closed.", season_page)
        return
    try:
        found = _outlook(office, read, places)
    except UserError as error:
        kit.empty("No odds for this season yet", f"{error} Check its dates.", season_page)
        return
    odds = {each.player: each for each in found.odds}
    rows = [_row(read, odds[row.player_id], scope) for row in read.rows]
    if not (found.left.dates or found.left.games):
        rows = [{**row, "Projected": "", "Range": ""} for row in rows]
    kit.table(rows, "playoff-odds", hints=_HINTS, wide_only=_DETAILS, sortable=True)
    kit.rests_on(len(read.counted), _assumptions(found, read, places))


def _is_settled(office: Office, read: Reading) -> bool:
    return read.season.closed or bool(seeding_of(office.league, read.season, "playoff"))


def _outlook(office: Office, read: Reading, places: int | None) -> Outlook:
    league, season = office.league, read.season

    def simulate() -> Outlook:
        now, due = office.history.ratings(season.rules, season).now, fixtures(league, season)
        return outlook(read.record, now, places, open_date(league, season), due)

    return office.history.cached_by_league(("odds", read.key, places), simulate)


def _row(read: Reading, odds: Odds, scope: kit.Scope) -> kit.Row:
    row, (low, middle, high) = read.by_id[odds.player], odds.points
    return {
        "#": row.rank,
        "Player": kit.player_link(row.player_id, row.player, scope),
        "Points": kit.Cell(row.points, tone="strong"),
        "Playoffs": _chance(odds.playoffs)._replace(bar=odds.playoffs),
        "Top seed": _chance(odds.top_seed),
        "Projected": middle,
        "Range": kit.Cell(f"{low} to {high}", tone="muted"),
        "Eligible": _chance(odds.eligible),
        "Attendance": f"{row.attended}, {playoff_words(row, read.season)}",
    }


def _chance(share: float) -> kit.Cell:
    """Rounding must not make it look certain."""
    if share in (0, 1):
        return kit.Cell(share, f"{share:.0%}", tone="good" if share else "muted")
    return kit.Cell(share, "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}")


def _assumptions(found: Outlook, read: Reading, places: int | None) -> str:
    left, needed = found.left, read.season.settings.dates_needed
    who = f"The best {places} of those" if places else "All"
    rule = f"{who} who attend {counted_as(needed, 'date')} go through."
    if not (left.dates or left.games):
        return (
            f"{rule} No regular date is left, so the table decides, and then lots. If more are to"
            " come, raise the number of dates in the season's settings."
        )
    return (
        f"{rule} The rest of the season"
        f" ({counted_as(left.dates, 'more date')}, about {counted_as(left.games, 'game')}) was"
        f" simulated {found.runs:,} times, which alone blurs a chance by {found.runs**-0.5:.0%}"
        " either way. Each player keeps coming about as often as so far, and gets"
        f" {left.games_each:.1f} games a night. Scores follow the ratings, and ties are split as"
        " in the standings, then by lot. Planned make-up games are played, and nobody new joins."
        " 0% and 100% are shown only where they are certain."
    )
