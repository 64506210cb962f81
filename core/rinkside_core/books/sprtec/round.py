"""A game within a round, where every table plays to one clock."""

from rinkside_core.books.sprtec.state import THIRDS, SprtecGame
from rinkside_core.game import Game


def round_s(game: Game | None) -> float | None:
    """How long a Šprtec table's round has run, while it runs. Sudden death is its own affair."""
    if isinstance(game, SprtecGame) and game.next_t is not None and game.period <= THIRDS:
        return game.elapsed_s
    return None


def waits_for_round(game: Game | None) -> bool:
    """Not started yet, or stopped by a power cut, with some of its thirds still to play."""
    if not isinstance(game, SprtecGame) or game.result:
        return False
    return game.next_t is None and game.stage != "after" and game.period <= THIRDS
