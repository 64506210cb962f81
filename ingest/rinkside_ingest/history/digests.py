"""Keeps a digest of every game in the archive, folding each once per change."""

import logging
import threading
import time
from contextlib import AbstractContextManager, suppress

import numpy as np

from rinkside_core.books.names import Rules
from rinkside_core.errors import UserError
from rinkside_core.stats.details import Column, Details
from rinkside_core.stats.digest import RULES
from rinkside_core.stats.games import Games
from rinkside_ingest.archive import Archive
from rinkside_ingest.history.digest_file import TROUBLES, DigestFile, Span, Stored
from rinkside_ingest.history.digesting import digest, no_game, table_game
from rinkside_ingest.history.shelving import Shelving
from rinkside_plumbing.threads import beside

log = logging.getLogger(__name__)
# How many entries are looked through at a time.
WINDOW = 256
# A reader does this much itself: enough for a correction, or for a hall's live games.
READER_STEPS = 16
SAVE_EVERY, IDLE_S = 200, 5.0


class Digests:
    """For any thread. New entries come first, and then the past, from its latest game back."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._file = archive, DigestFile(archive.folder)
        self._lock = threading.RLock()
        self._shelving = Shelving()
        self._span: Span | None = None
        self._unsaved: dict[str, Stored] = {}
        self._row_of_result = np.zeros(0, np.int32)
        # How many games have been digested, for what is worked out from them.
        self.edition = 0
        self._warned = ""

    def of(self, games: Games) -> Details:
        """Of those that a table saw, and whose goals bear out the league's result."""
        with self._lock:
            self.catch_up(READER_STEPS)
            rows, shelf = self._rows_of(games), self._shelving.shelf()
        seen = np.flatnonzero(rows >= 0)
        details = Details(shelf, rows[seen], seen, np.zeros(len(seen), bool))
        return details.agreeing(games.home_goals[seen], games.away_goals[seen])

    def every(self, rules: Rules) -> Details:
        """As the tables tell them: live, practice, struck and simulated games too. No `rows`."""
        with self._lock:
            self.catch_up(READER_STEPS)
            current, shelf = self._shelving.current()[:-1], self._shelving.shelf()
        rows = np.flatnonzero(current & (shelf.records["rules"] == RULES.index(rules)))
        return Details(shelf, rows, np.full(len(rows), -1), np.zeros(len(rows), bool))

    def labels(self, details: Details) -> list[tuple[str, ...]]:
        """For a few games: the id, the table's names for home and away, and the phase."""
        with self._lock:
            return self._shelving.labels(details.shelf_rows.tolist())

    def progress(self) -> float | None:
        """The share of the archive that has been read. None once only live play is left."""
        span, last = self._span, self._archive.last_id()
        done = span.up_to - span.after if span else 0
        return None if not (span and span.after) and last - done <= WINDOW else done / last

    def catch_up(self, steps: int | None = None) -> None:
        """With no limit, it reads the whole archive and saves the result."""
        while steps != 0 and self._step():
            steps = steps and steps - 1
        if steps is None:
            self._save()

    def kept_up(self) -> AbstractContextManager[None]:
        stop = threading.Event()
        return beside(lambda: self._keep_up(stop), stop.set, None)

    def _keep_up(self, stop: threading.Event) -> None:
        rest_s = 0.0
        while not stop.wait(rest_s):
            began, rest_s = time.thread_time(), IDLE_S
            try:
                if self._step():
                    # The scoreboard shares this process, so it is left free half of the time.
                    rest_s = min(time.thread_time() - began, IDLE_S)
                elif len(self._unsaved) > READER_STEPS:
                    self._save()
            except UserError as error:
                self._warn(f"Statistics are not up to date: {error}")
        self._save()

    def _step(self) -> bool:
        """Digest one game, or move on. False if there is nothing to do."""
        with self._lock:
            span, last = self._span or self._load(), self._archive.last_id()
            if span.up_to < last:
                if self._is_done(span.up_to, up_to := min(span.up_to + WINDOW, last)):
                    self._span = Span(span.after, up_to, self._archive.mark(up_to))
            elif span.after and self._is_done(after := max(span.after - WINDOW, 0), span.after):
                self._span = span._replace(after=after)
            return span.up_to < last or span.after > 0

    def _is_done(self, after: int, up_to: int) -> bool:
        """Whether these entries' games were all digested. If not, one more now is."""
        for game, entry_id in self._archive.games_among(after, up_to):
            if entry_id > self._shelving.last_entry(game):
                self._digest(game)
                return False
        return True

    def _digest(self, game: str) -> None:
        last_entry, found = self._archive.last_id(), no_game()
        try:
            if opened := table_game(self._archive.whole_game(game)):
                found = digest(opened)
        except Exception as error:
            # One damaged game must not hide all the others.
            log.warning("Game %s is left out of the statistics: %s", game, error)
        stored = Stored(game, last_entry, *found[:4], found.record.tobytes(), found.goals.tobytes())
        self._shelving.add([stored])
        self._unsaved[game], self.edition = stored, self.edition + 1
        if len(self._unsaved) % SAVE_EVERY == 0:
            self._save()

    def _load(self) -> Span:
        with suppress(*TROUBLES):
            shelving, span = Shelving(), self._file.span()
            if span and span.mark == self._archive.mark(span.up_to):
                newest = 0
                for chunk in self._file.chunks():
                    shelving.add(chunk)
                    newest = max(newest, *(each.last_entry for each in chunk))
                if newest <= self._archive.last_id():
                    self._shelving, self._span = shelving, span
                    return span
        with suppress(OSError):
            self._file.remove()
        self._span = Span(last := self._archive.last_id(), last, self._archive.mark(last))
        return self._span

    def _save(self) -> None:
        with self._lock:
            try:
                if self._span:
                    self._file.save(list(self._unsaved.values()), self._span, len(self._shelving))
                self._unsaved.clear()
            except TROUBLES as error:
                self._warn(f"The next start will read the latest games again: {error}")

    def _warn(self, words: str) -> None:
        if self._warned != words:
            log.warning("%s", words)
        self._warned = words

    def _rows_of(self, games: Games) -> Column:
        """A result never names another game, so its row holds until that game changes."""
        if (missing := games.id.max(initial=0) + 1 - len(self._row_of_result)) > 0:
            self._row_of_result = np.pad(self._row_of_result, (0, missing), constant_values=-1)
        rows = self._row_of_result[games.id]
        unknown = np.flatnonzero(~self._shelving.current()[rows])
        unknown = unknown[games.game[unknown].astype(bool)]
        rows[unknown] = np.fromiter(map(self._shelving.row_of, games.game[unknown]), np.int32)
        self._row_of_result[games.id[unknown]] = rows[unknown]
        return rows
