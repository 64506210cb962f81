"""The rule book of the New England Table Hockey League, 2024-25."""

from rinkside_core.books.book import Book
from rinkside_core.books.nethl import clock, goals, menus, rules, ruling, taps
from rinkside_core.books.nethl.calls import NethlCall
from rinkside_core.books.nethl.rods import ROD_RULES
from rinkside_core.books.nethl.state import PERIODS, NethlGame

__all__ = ["BOOK", "NethlCall", "NethlGame"]

BOOK: Book[NethlGame, NethlCall] = Book(
    calls=NethlCall,
    periods=PERIODS,
    period_s=clock.PERIOD_S,
    open=clock.open_game,
    run_clock=clock.run_clock,
    apply=rules.apply,
    tapped=taps.tapped,
    sensed=goals.sensed,
    menus=menus.menus,
    phase=ruling.phase,
    cues=(
        (90, "a buck and a half"),
        (60, "one minute"),
        (30, "thirty seconds"),
        (10, "ten seconds"),
    ),
    needs_face_off=True,
    rods=ROD_RULES,
)
