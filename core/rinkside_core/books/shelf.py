"""Every rule book, and the unions of their calls and games."""

from typing import Any

from rinkside_core.books import nethl, sprtec
from rinkside_core.books.book import Book
from rinkside_core.books.names import Rules
from rinkside_core.calls import Confirm, Correct, Dismiss, Open, Tick, Undo
from rinkside_core.game import Game

BOOKS: dict[Rules, Book[Any, Any]] = {"nethl": nethl.BOOK, "sprtec": sprtec.BOOK}
Call = Open | Correct | Confirm | Dismiss | Undo | Tick | nethl.NethlCall | sprtec.SprtecCall
AnyGame = nethl.NethlGame | sprtec.SprtecGame


def book_of(game: Game) -> Book[Any, Any]:
    return BOOKS[game.rules]
