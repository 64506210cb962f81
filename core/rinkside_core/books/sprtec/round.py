"""A game within a round, where every table plays to one clock."""

from rinkside_core.books.sprtec.state import THIRDS, SprtecGame


def round_s(game: SprtecGame) -> float | None:
    """How long its round has run, while it runs. Sudden death is its own affair."""
    if game.next_t is not None and game.period <= THIRDS:
        return game.elapsed_s
    return None


def waits_for_round(game: SprtecGame) -> bool:
    """Not started yet, or stopped by a power cut, with some of its thirds still to play."""
    if game.result:
        return False
    return game.next_t is None and game.stage != "after" and game.period <= THIRDS
