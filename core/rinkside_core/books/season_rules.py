"""How a rule book's seasons are kept. Each book's `season.py` has one, named SEASON."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, Literal, NamedTuple

from msgspec import Struct

from rinkside_core.books.book import G
from rinkside_core.calls import BaseCall, Side
from rinkside_core.league.model import Result, Settings
from rinkside_core.league.tally import Tally
from rinkside_core.league.tiebreaks import Place

# League nights with playoffs, or one day of Swiss rounds or groups with a knockout.
Format = Literal["nights", "tournament"]
# The rules that the organiser's pages may cite.
Clause = Literal["mercy", "neutral_referee", "round_clock"]
# The offender, and the kind of penalty.
Against = tuple[Side, str]


class OwnOrder(NamedTuple):
    """For ties that no list of the steps in `league/tiebreaks.py` would split."""

    # Its steps after points, in words.
    steps: tuple[str, ...]
    # From the games that count, and their sums.
    places: Callable[[list[Result], Tally], Iterable[Place]]


class Retraction(NamedTuple):
    """A call that takes back a goal or a punishment."""

    # None is the last.
    of: str | None
    # The puck did not go in, or did not stay, so a detector that gave a goal was wrong.
    never_in: bool


class SeasonRules(Struct, Generic[G], frozen=True, kw_only=True):
    # A tournament needs the book's `round_clock`.
    format: Format
    # A new season's.
    settings: Settings
    # The steps after points, from `league/tiebreaks.py`. With an own order, only for totals.
    tiebreaks: tuple[str, ...]
    own_order: OwnOrder | None = None
    # The winner's and the loser's, in a game that was never played.
    forfeit_goals: tuple[int, int]
    # The lead that can end a game early.
    mercy_lead: int | None = None
    # What was decided where the book is silent, as Markdown.
    silences: str = ""
    clauses: dict[Clause, str] = {}
    # The book's own words.
    player: str = "player"
    players: str = "players"
    period: str = "period"

    # The rest is read from a game at a table. Each kind of penalty, with its heading.
    penalties: dict[str, str] = {}
    # Those that stand, given the game's calls.
    called: Callable[[G, Sequence[BaseCall]], Iterable[Against]] = lambda game, calls: ()
    # For each goal, whether it came from a penalty shot or was awarded.
    penalty_goals: Callable[[G], list[bool]] = lambda game: [False] * len(game.goals)
    # For a score sheet that numbers the goals and has P for a penalty shot: each period's marks.
    marks: Callable[[G], dict[Side, list[str]]] | None = None
    retraction: Callable[[BaseCall], Retraction | None] = lambda call: None
    # The calls that are too common for a game's story.
    routine: tuple[type[BaseCall], ...] = ()

    @property
    def forfeit_score(self) -> str:
        return "{}–{}".format(*self.forfeit_goals)

    def cited(self, clause: Clause) -> str:
        """For the end of a sentence."""
        return f" ({self.clauses[clause]})" if clause in self.clauses else ""
