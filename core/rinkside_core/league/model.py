"""What a league keeps. Standings and brackets are worked out from these, and never stored."""

import unicodedata
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from rinkside_core.books.names import Rules
from rinkside_core.calls import Side
from rinkside_core.errors import UserError, quoted

PlayerId = int
# ISO, such as 2027-01-03.
Date = str
# NETHL 1.a and 13.a: only a regular date is attendance, and a playoff date's games give no points.
DateKind = Literal["regular", "make_up", "playoff"]
# Only "league" counts in the standings. "second" is the event for those not in the playoffs.
Stage = Literal["league", "playoff", "second"]
Ending = Literal["regular", "mercy", "overtime", "forfeit", "incomplete", "double_forfeit"]
Points = Annotated[int, Meta(ge=0, le=10)]
MAX_NAME, MAX_GOALS = 80, 999
GUEST_WORDS = (
    "A guest is a visitor, and is marked so in the standings. Their games and dates count like"
    " anyone's, for their opponents too."
)


class Settings(Struct, frozen=True, kw_only=True):
    """A season's own. All are stored, so that a new default rewrites no old season."""

    win: Points = 2
    tie: Points = 1
    loss: Points = 0
    dates: Annotated[int, Meta(ge=1, le=366)] = 7
    dates_needed: Annotated[int, Meta(ge=0, le=366)] = 4
    # NETHL 7.2.
    binding_overruns: bool = False


class Season(NamedTuple):
    """A tournament is one too."""

    id: int
    name: str
    rules: Rules
    settings: Settings
    closed: bool = False


class Player(NamedTuple):
    """No two have one name: namesakes are told apart, as in "Jan Novák (Brno)"."""

    id: PlayerId
    name: str
    guest: bool = False
    # Šprtec 16.1: those who share either may not referee each other.
    club: str = ""
    family: str = ""


class Result(NamedTuple):
    home: PlayerId
    # None is a bye.
    away: PlayerId | None
    home_goals: int
    away_goals: int
    date: Date | None = None
    ending: Ending = "regular"
    # The loser of a forfeit, whatever the score.
    forfeited_by: Side | None = None
    stage: Stage = "league"
    round: int | None = None
    # Its group, or its place in a bracket.
    slot: str | None = None
    source: Literal["paper", "import", "table"] = "paper"
    fixture: int | None = None
    # The game in the archive that it is read from.
    game: str | None = None
    # 0 until it is stored.
    id: int = 0

    @property
    def was_played(self) -> bool:
        """A bye or a forfeit gives points, but checks nobody in and says nothing of their play."""
        return self.away is not None and not self.forfeited_by and "forfeit" not in self.ending

    @property
    def winner(self) -> Side | None:
        if self.forfeited_by:
            return "away" if self.forfeited_by == "home" else "home"
        if self.home_goals == self.away_goals or self.ending == "double_forfeit":
            return None
        return "home" if self.home_goals > self.away_goals else "away"


class Totals(NamedTuple):
    """A line of a season of which only the final table is known. None is unknown, not zero."""

    player: PlayerId
    played: int | None = None
    wins: int | None = None
    losses: int | None = None
    ties: int | None = None
    goals_for: int | None = None
    goals_against: int | None = None
    points: int | None = None
    rank: int | None = None


class Fixture(NamedTuple):
    """A game that is yet to be played, until a result names it."""

    home: PlayerId
    away: PlayerId
    date: Date | None = None
    stage: Stage = "league"
    round: int | None = None
    slot: str | None = None
    table: str | None = None
    referee: PlayerId | None = None
    # The organiser or a tournament chose it, so replanning leaves it alone.
    pinned: bool = False
    id: int = 0


class Record(NamedTuple):
    """All that a season's standings rest on."""

    season: Season
    players: dict[PlayerId, Player]
    results: list[Result]
    # A date that is not here is regular.
    dates: dict[Date, DateKind]
    checked_in: set[tuple[Date, PlayerId]]
    totals: list[Totals]
    # Draws by lot among players who were level, each with its winner first.
    lots: tuple[tuple[PlayerId, ...], ...] = ()


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def marked(name: str, guest: bool) -> str:
    return f"{name} (guest)" if guest else name


def name_key(name: str) -> str:
    """Letter case and spacing make no other person. An accent may."""
    return tidy(name).casefold()


def checked_name(name: str) -> str:
    if not (name := tidy(name)):
        raise UserError("A name is missing.")
    if len(name) > MAX_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise UserError(f"{quoted(name)} is not a name: use up to {MAX_NAME} ordinary characters.")
    return name
