"""What the league remembers of each game played at a table, by the game's own id."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from rinkside_core.books.names import Rules
from rinkside_core.calls import Side
from rinkside_core.league.model import Date, Ending
from rinkside_ingest.league.store import League

_ALL = "SELECT content FROM papers WHERE season = 0 AND name >= 'game ' AND name < 'game!'"
# "unclaimed" and "disputed" wait for the organiser. "left" is their no.
Standing = Literal["counted", "unclaimed", "disputed", "left"]


class Outcome(NamedTuple):
    """These are a Result's fields too."""

    home_goals: int
    away_goals: int
    ending: Ending
    forfeited_by: Side | None


class Sighting(Struct, frozen=True, kw_only=True):
    game: str
    table: str
    wall_ns: int
    rules: Rules
    simulated: bool
    # Names, not ids, which a merge of two players would leave behind.
    home: str
    away: str
    standing: Standing = "unclaimed"
    why: str = ""
    season: int | None = None
    date: Date | None = None
    fixture: int | None = None
    # That fixture was made for it, so it proves no rematch.
    off_schedule: bool = False
    # The table's last word, after this many calls and entries.
    outcome: Outcome | None = None
    playing: bool = False
    # It ran out at 0–0 with no call, so it has no outcome yet.
    unconfirmed: bool = False
    calls: int = 0
    entries: int = 0

    @property
    def words(self) -> str:
        score = "{}–{}".format(*self.outcome) if self.outcome else "v"
        return f"{self.home} {score} {self.away}"


def sighting(league: League, game: str) -> Sighting | None:
    return league.paper(None, f"game {game}", Sighting)


def remember(league: League, seen: Sighting) -> None:
    league.file_paper(None, f"game {seen.game}", seen)


def entries_seen(league: League) -> dict[str, int]:
    columns = "json_extract(content, '$.game'), json_extract(content, '$.entries')"
    return dict(league.read(_ALL.replace("content", columns)))


def of_date(league: League, season: int, date: Date) -> list[Sighting]:
    both = "json_extract(content, '$.season') = ? AND json_extract(content, '$.date') = ?"
    return _where(league, both, season, date)


def being_played(league: League) -> list[Sighting]:
    return _where(league, "json_extract(content, '$.playing')")


def in_progress(league: League) -> dict[int, Sighting]:
    """By fixture."""
    found = being_played(league)
    return {each.fixture: each for each in found if each.fixture and each.standing == "counted"}


def awaiting_score(league: League) -> dict[int, Sighting]:
    """By fixture, which may have got a result in another way since."""
    found = _where(league, "json_extract(content, '$.unconfirmed')")
    return {each.fixture: each for each in found if each.fixture and each.standing == "counted"}


def waiting(league: League, standings: tuple[Standing, ...]) -> list[Sighting]:
    """Newest first."""
    among = f"json_extract(content, '$.standing') IN ({', '.join('?' * len(standings))})"
    found = _where(league, among, *standings)
    listed = [each for each in found if each.outcome or each.standing == "disputed"]
    return sorted(listed, key=lambda each: -each.wall_ns)


def _where(league: League, condition: str, *values: object) -> list[Sighting]:
    rows = league.read(f"{_ALL} AND {condition}", *values)
    return [msgspec.json.decode(content, type=Sighting) for (content,) in rows]
