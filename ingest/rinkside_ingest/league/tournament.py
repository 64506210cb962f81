"""A tournament as it stands: who is entered, its games, and its tables of results."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rinkside_core.books.season_rules import SeasonRules
from rinkside_core.books.season_shelf import SEASON_RULES, TOURNAMENT_NAMES
from rinkside_core.errors import UserError, quoted
from rinkside_core.league.groups import across
from rinkside_core.league.model import Date, Fixture, PlayerId, Record, Result, Season
from rinkside_core.league.standings import places
from rinkside_ingest.league.players import find_player
from rinkside_ingest.league.seasons import record_of
from rinkside_ingest.league.store import League

PAPER = "tournament"
_FIXTURES = """
SELECT home, away, date, stage, round, slot, table_id, referee, pinned, id FROM fixtures
WHERE season = ? ORDER BY id
"""


class Entrant(Struct, frozen=True):
    player: PlayerId
    # Finds them again if they are merged into another player.
    name: str
    # Otherwise they only referee.
    plays: bool = True
    withdrawn: bool = False
    group: str | None = None


class Tournament(Struct, frozen=True, kw_only=True):
    date: Date | None = None
    # With none, the rounds are Swiss.
    groups: int = 0
    consoles: tuple[str, ...] = ()
    papers: int = 0
    # The best seed first.
    entrants: tuple[Entrant, ...] = ()
    # By fixture. The games of one sitting are played together, on one clock.
    sittings: dict[int, int] = {}
    # Šprtec 16.2: the fixtures whose referee both coaches have accepted.
    agreed: frozenset[int] = frozenset()

    @property
    def tables(self) -> tuple[str, ...]:
        return *self.consoles, *(f"paper-{n + 1}" for n in range(self.papers))

    def has_console(self, table: str) -> bool:
        return table in self.consoles


class Match(NamedTuple):
    fixture: Fixture
    # None until it has its place in the day.
    sitting: int | None
    result: Result | None

    @property
    def coaches(self) -> tuple[PlayerId, PlayerId]:
        return self.fixture.home, self.fixture.away

    @property
    def turn(self) -> tuple[str, int]:
        """Its round, in the order of play."""
        return self.fixture.stage, self.fixture.round or 0

    @property
    def is_on(self) -> bool:
        """A forfeit takes no table and no referee."""
        return not (self.result and self.result.ending in ("forfeit", "double_forfeit"))


@dataclass(frozen=True)
class Day:
    plan: Tournament
    record: Record
    matches: list[Match]

    @property
    def rules(self) -> SeasonRules[Any]:
        return SEASON_RULES[self.record.season.rules]

    def name(self, player: PlayerId) -> str:
        return self.record.players[player].name

    @cached_property
    def coaches(self) -> list[PlayerId]:
        """Those who are still to be drawn."""
        return [each.player for each in self.plan.entrants if each.plays and not each.withdrawn]

    @cached_property
    def withdrawn(self) -> set[PlayerId]:
        return {each.player for each in self.plan.entrants if each.withdrawn}

    @cached_property
    def groups(self) -> dict[str, list[PlayerId]]:
        entrants = self.plan.entrants if self.plan.groups else ()
        names = sorted({each.group for each in entrants if each.group})
        return {name: [each.player for each in entrants if each.group == name] for name in names}

    @cached_property
    def games(self) -> list[Result]:
        """Those that count for the order."""
        return [each for each in self.record.results if each.stage == "league"]

    @cached_property
    def round(self) -> int:
        """The latest Swiss or group round, or 0."""
        drawn = [each.fixture for each in self.matches if each.fixture.stage == "league"]
        return max([0, *(each.round or 0 for each in drawn), *(g.round or 0 for g in self.games)])

    @cached_property
    def latest(self) -> list[Match]:
        """That round's games."""
        return [each for each in self.matches if each.turn == ("league", self.round)]

    @cached_property
    def bye(self) -> Result | None:
        return next((g for g in self.games if g.away is None and g.round == self.round), None)

    @cached_property
    def waiting(self) -> list[Match]:
        """Those that have their place and no result, in the order of play."""
        seated = [each for each in self.matches if each.sitting and not each.result]
        return sorted(seated, key=lambda each: each.sitting or 0)

    def sitting(self, number: int | None) -> list[Match]:
        return [each for each in self.matches if each.sitting == number]

    def title(self, sitting: int) -> str:
        """Such as "Round 2, sitting 1 of 2" or "Final"."""
        first = self.sitting(sitting)[0]
        stage, number = first.turn
        name = f"Round {number}" if stage == "league" else str(first.fixture.slot).split(" #")[0]
        alike = sorted({m.sitting for m in self.matches if m.sitting and m.turn == first.turn})
        return f"{name}, sitting {alike.index(sitting) + 1} of {len(alike)}" if alike[1:] else name

    def label(self, match: Match) -> str:
        return f"{match.fixture.table}: {' v '.join(map(self.name, match.coaches))}"

    def group_record(self, group: str) -> Record:
        members = self.groups[group]
        return self.record._replace(
            results=[each for each in self.games if each.home in members],
            checked_in={(self.plan.date or "", each) for each in members},
        )

    def seeds(self) -> list[PlayerId]:
        """The coaches who are still in, in their order for a knockout."""
        tables = [places(self.group_record(name), group) for name, group in self.groups.items()]
        tables = tables or [places(self.record, self.coaches)]
        staying = [[each for each in table if each.player in self.coaches] for table in tables]
        return across(staying, self.games)


def day_of(league: League, season: Season) -> Day:
    if SEASON_RULES[season.rules].format != "tournament":
        raise UserError(
            f"{quoted(season.name)} is played by other rules than {TOURNAMENT_NAMES}'s."
        )
    plan, record = (
        league.paper(season, PAPER, Tournament) or Tournament(),
        record_of(league, season),
    )
    entrants: dict[PlayerId, Entrant] = {}
    for each in plan.entrants:
        player = each.player if each.player in record.players else find_player(league, each.name)
        if player:
            name = record.players[player].name
            entrants.setdefault(player, replace(each, player=player, name=name))
    results = {each.fixture: each for each in record.results}
    fixtures = map(Fixture._make, league.read(_FIXTURES, season.id))
    matches = [Match(each, plan.sittings.get(each.id), results.get(each.id)) for each in fixtures]
    return Day(replace(plan, entrants=tuple(entrants.values())), record, matches)


def amend(league: League, season: Season, words: str = "", **changes: object) -> Day:
    with league.changing(season):
        league.file_paper(season, PAPER, replace(day_of(league, season).plan, **changes), words)
        return day_of(league, season)
