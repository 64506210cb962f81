"""Games as they now stand, folded from the archive."""

from typing import NamedTuple

from rinkside_core.books.shelf import AnyGame, Call
from rinkside_core.calls import Dismiss, Side
from rinkside_core.fold import fold, standing
from rinkside_core.game import other, west_in
from rinkside_core.messages import Entry
from rinkside_core.table import End
from rinkside_ingest.archive import Archive


class GameRecord(NamedTuple):
    id: str
    game: AnyGame
    entries: list[Entry]


def calls_of(entries: list[Entry]) -> list[Call]:
    return [entry.stamp.call for entry in entries if entry.stamp.call]


def game_of(entries: list[Entry]) -> AnyGame | None:
    return fold(calls_of(entries))


def answers(entries: list[Entry]) -> dict[str, Call]:
    """The referee's answer to each review and alert, by its id: the last that stands.

    Failing that, it is a "yes" that was undone. An undone "no" leaves the question open.
    """
    log = calls_of(entries)
    ranked = [call for call in log if not isinstance(call, Dismiss)] + standing(log)
    return {name: call for call in ranked if (name := getattr(call, "review", None))}


def defender(end: End, period: int) -> Side:
    return west_in(period) if end == "west" else other(west_in(period))


def latest_games(archive: Archive, limit: int, table: str | None = None) -> list[GameRecord]:
    ids = [entry.stamp.game for entry in archive.latest(("open",), limit, table)]
    logs = {name: archive.of_game(name) for name in ids if name}
    return [GameRecord(name, game, log) for name, log in logs.items() if (game := game_of(log))]
