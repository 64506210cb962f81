"""The league's played games in memory. After the first time, only what changed is read."""

import msgspec
import numpy as np

from rinkside_core.stats.games import ENDINGS, STAGES, Games
from rinkside_ingest.league.store import League


def _place(column: str, names: tuple[str, ...]) -> str:
    cases = " ".join(f"WHEN '{name}' THEN {place}" for place, name in enumerate(names))
    return f"CASE {column} {cases} END"


_COLUMNS = (
    *("id", "season", "date", "coalesce(round, -1)", "home", "away", "home_goals", "away_goals"),
    *(_place("ending", ENDINGS), _place("stage", STAGES), "coalesce(game, '')"),
)
# The last line is `Result.was_played`.
_PLAYED = f"""
SELECT {", ".join(f"json_group_array({each})" for each in _COLUMNS)} FROM results WHERE NOT struck
AND away NOT NULL AND forfeited_by IS NULL AND ending NOT LIKE '%forfeit'
"""
_MARKS = """
SELECT (SELECT coalesce(max(id), 0) FROM results), (SELECT coalesce(max(id), 0) FROM result_edits)
"""
_EDITED = "SELECT DISTINCT result FROM result_edits WHERE id > ? AND id <= ? AND result <= ?"
# Between two reads, the scoreboard gets the interpreter, and a table's result gets the file.
_ROWS_A_READ = 4000


class Played:
    def __init__(self, league: League) -> None:
        self._league = league
        self._last_result = self._last_edit = 0
        # As they were stored. It is a new object whenever anything in it has changed.
        self.games = Games.of([])

    def catch_up(self) -> None:
        [(last_result, last_edit)] = self._league.read(_MARKS)
        edits = self._league.read(_EDITED, self._last_edit, last_edit, self._last_result)
        edited, new = [each for (each,) in edits], range(self._last_result + 1, last_result + 1)
        if edited or new:
            kept = self.games[~np.isin(self.games.id, edited)] if edited else self.games
            games = Games.joined([kept, *self._read(edited), *self._read(new)])
            self.games = games[np.argsort(games.id, kind="stable")] if edited else games
        self._last_result, self._last_edit = max(last_result, self._last_result), last_edit

    def _read(self, ids: list[int] | range) -> list[Games]:
        query, parts = f"{_PLAYED} AND id IN (SELECT value FROM json_each(?))", []
        for start in range(0, len(ids), _ROWS_A_READ):
            some = msgspec.json.encode(list(ids[start : start + _ROWS_A_READ])).decode()
            [columns] = self._league.read(query, some)
            parts.append(Games.of_columns(*map(msgspec.json.decode, columns)))
        return parts
