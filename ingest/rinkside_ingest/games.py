"""Games as they now stand, folded from the archive."""

from typing import NamedTuple

from rinkside_core.fold import AnyGame, fold
from rinkside_core.messages import Entry
from rinkside_ingest.archive import Archive


class GameRecord(NamedTuple):
    id: str
    game: AnyGame
    entries: list[Entry]


def game_of(entries: list[Entry]) -> AnyGame | None:
    return fold([entry.stamp.call for entry in entries if entry.stamp.call])


def latest_games(archive: Archive, limit: int, table: str | None = None) -> list[GameRecord]:
    ids = [entry.stamp.game for entry in archive.latest(("open",), limit, table)]
    logs = {name: archive.of_game(name) for name in ids if name}
    return [GameRecord(name, game, log) for name, log in logs.items() if (game := game_of(log))]
