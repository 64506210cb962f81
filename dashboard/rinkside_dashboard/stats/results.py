"""The results that a page's filters choose, and the ways that the players' pages show them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from rinkside_core.league.model import PlayerId, name_key
from rinkside_core.stats.appearances import Appearances, appearances
from rinkside_core.stats.careers import Line, SeasonLines, careers, season_lines
from rinkside_core.stats.games import ENDINGS, STAGES, Games
from rinkside_core.stats.ratings import Ratings
from rinkside_core.stats.strengths import Strengths
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import kit
from rinkside_ingest.history import History

HINTS = {
    "GP": "Games played",
    "W": "Wins",
    "L": "Losses",
    "T": "Ties",
    "GF": "Goals for",
    "GA": "Goals against",
    "Won": "Share of games won, with a tie as half",
    "±": "The true rating is this near, 19 times in 20",
}
LEFT_OUT = "Playoffs count. Forfeits and byes do not."
_REMARKS = {"overtime": "OT", "mercy": "mercy", "incomplete": "unfinished", "playoff": "playoff"}


@dataclass(frozen=True)
class Results:
    """Made for one view of a page."""

    history: History
    scope: kit.Scope

    @cached_property
    def games(self) -> Games:
        return self.history.games(*self.scope)

    @cached_property
    def seen(self) -> Appearances:
        return self.history.cached_by_results(
            ("appearances", self.games), lambda: appearances(self.games)
        )

    @cached_property
    def lines(self) -> SeasonLines:
        return self.history.cached_by_league(
            ("season lines", self.scope, self.games),
            lambda: season_lines(self.seen, self.history.totals(*self.scope)),
        )

    @cached_property
    def careers(self) -> dict[PlayerId, Line]:
        return self.history.cached_by_league(("careers", self.lines), lambda: careers(self.lines))

    @cached_property
    def ratings(self) -> Ratings:
        return self.history.ratings(*self.scope)

    @cached_property
    def strengths(self) -> Strengths:
        """Now, or as the chosen season left them."""
        return self.ratings.after(self.scope.season.id) if self.scope.season else self.ratings.now

    @cached_property
    def ranked(self) -> list[PlayerId]:
        """Those with a game here, the highest rated first."""
        players = self.games.players()
        return list(players[(-self.strengths.rating(players)).argsort(kind="stable")].tolist())

    @cached_property
    def names(self) -> dict[PlayerId, str]:
        """Everyone's, from A to Z. One who is added while the page is being made has a blank."""
        players = sorted(self.history.players().values(), key=lambda each: name_key(each.name))
        return defaultdict(str, {each.id: each.name for each in players})

    @cached_property
    def seasons(self) -> dict[int, str]:
        """Their names, the latest first."""
        seasons = self.history.seasons(self.scope.rules)
        return defaultdict(str, {each.id: each.name for each in seasons})

    @property
    def label(self) -> str:
        simulated = not self.scope.season and self.history.simulated()
        return self.scope.label + " · simulated" * simulated

    def choose_player(self, label: str, name: str) -> PlayerId | None:
        options = {"": "Everyone"} | {str(n): called for n, called in self.names.items()}
        return int(kit.choose(label, name, options) or 0) or None

    def link(self, player: PlayerId) -> kit.Cell:
        return kit.player_link(int(player), self.names[player], self.scope)

    def when(self, row: int) -> kit.Cell:
        """A game's date, or else its season."""
        day = self.games.day[row].item()
        return kit.day(str(day)) if day else kit.Cell(self.seasons[self.games.season[row]])

    def score(self, row: int, ours: int, theirs: int) -> kit.Cell:
        return kit.score_link({"GF": int(ours), "GA": int(theirs)}, int(self.games.id[row]))

    def game_rows(self, own: Appearances) -> list[kit.Row]:
        rows = [self._game_row(own[n : n + 1]) for n in range(len(own))]
        noted = any(row["Note"] for row in rows)
        return [{h: cell for h, cell in row.items() if noted or h != "Note"} for row in rows]

    def nothing_yet(self) -> None:
        if self.careers:
            kit.empty("Only totals were kept.", "This page needs single games. Import them.", _ADD)
        else:
            step = "Play a night, or import the results that you have in a spreadsheet."
            kit.empty("No results yet.", step, kit.Cell("Run the night", href="/night"), _ADD)

    def _game_row(self, one: Appearances) -> kit.Row:
        row = one.row[0]
        kinds = (STAGES[self.games.stage[row]], ENDINGS[self.games.ending[row]])
        return {
            "Opponent": self.link(one.opponent[0]),
            "Result": kit.form(one.form()),
            "Score": self.score(row, one.scored[0], one.conceded[0]),
            "When": self.when(row),
            "Note": ", ".join(_REMARKS[each] for each in kinds if each in _REMARKS),
        }


_ADD = kit.Cell("Import a spreadsheet", href="/spreadsheets")


def rate_ahead(office: Office, query: Mapping[str, str]) -> None:
    """Each new result means a new fit."""
    if season := kit.likely_season(office, query):
        office.history.ratings(season.rules, season if "season" in query else None)


def line_cells(line: Line) -> dict[str, object]:
    return dict(zip(("GP", "W", "L", "T", "GF", "GA"), line, strict=True))


def record_words(line: Line) -> str:
    return "–".join("?" if n is None else f"{n:,}" for n in (line.wins, line.losses, line.ties))
