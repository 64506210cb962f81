"""Billiard-hockey Šprtec, by the rules of January 2020."""

from rinkside_core.books.book import Book, RoundClock
from rinkside_core.books.sprtec.calls import SprtecCall
from rinkside_core.books.sprtec.clock import ROUND_S, THIRD_S, describe, open_game, run_clock
from rinkside_core.books.sprtec.field import MOVE_S
from rinkside_core.books.sprtec.journal import apply
from rinkside_core.books.sprtec.menus import menus
from rinkside_core.books.sprtec.round import round_s, waits_for_round
from rinkside_core.books.sprtec.ruling import phase
from rinkside_core.books.sprtec.sensed import explains, sensed
from rinkside_core.books.sprtec.state import THIRDS, SprtecGame

__all__ = ["BOOK", "SprtecCall", "SprtecGame"]

BOOK: Book[SprtecGame, SprtecCall] = Book(
    calls=SprtecCall,
    periods=THIRDS,
    period_s=THIRD_S,
    open=open_game,
    run_clock=run_clock,
    apply=apply,
    sensed=sensed,
    menus=menus,
    phase=phase,
    cues=((60, "one minute"), (10, "ten seconds")),
    describe=describe,
    last_move_s=MOVE_S,
    explains=explains,
    keeper_in_beams=True,
    draws_lot=True,
    round_clock=RoundClock(ROUND_S, lambda game: game.elapsed_s, round_s, waits_for_round),
)
