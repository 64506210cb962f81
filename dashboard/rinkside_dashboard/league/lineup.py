"""Who is wanted where, in names, for the consoles and the wall. They never read the league."""

from typing import NamedTuple

from msgspec.structs import replace

from rinkside_core.calls import Occasion, Open
from rinkside_core.league.model import name_key


class Call(NamedTuple):
    """A table's game, now or next."""

    table: str
    opening: Open
    referee: str | None
    begun: bool
    # A player who has yet to finish at another table.
    waits_for: str | None = None


class Unconfirmed(NamedTuple):
    """A game that its console ran out at 0–0 with no call. Its fixture still needs a score."""

    game: str
    fixture: int
    table: str
    players: str


class Lineup(NamedTuple):
    calls: tuple[Call, ...] = ()
    unconfirmed: tuple[Unconfirmed, ...] = ()
    # Only while a night is open.
    occasion: Occasion | None = None
    binding_overruns: bool = False
    here: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    # Rank, name and points.
    leaders: tuple[tuple[int, str, int | None], ...] = ()
    # The season that they lead.
    season: int | None = None
    # Of its playoffs or knockout, who need not be the first of them.
    winner: str | None = None
    # Games still open at a console that the league has gone on without: the id, and what to do.
    overtaken: tuple[tuple[str, str], ...] = ()

    def hints_for(self, game: str | None) -> list[str]:
        return [words for each, words in self.overtaken if each == game]

    def next_at(self, table: str) -> Call | None:
        return next((each for each in self.calls if each.table == table and not each.begun), None)

    def marked(self, table: str, opening: Open) -> Open:
        """A game whose names were typed, with the fixture or the night that it is part of."""
        if opening.league:
            return opening
        for call in sorted(self.calls, key=lambda each: each.table != table):
            if not call.begun and _game(call.opening) == _game(opening):
                playoff = opening.playoff or call.opening.playoff
                return replace(opening, league=call.opening.league, playoff=playoff)
        return replace(opening, league=self.occasion) if self.occasion else opening


def _game(opening: Open) -> object:
    return opening.rules, {name_key(opening.home), name_key(opening.away)}
