"""`rinkside league standings`."""

import sys
from typing import TYPE_CHECKING

from rinkside_cli.options import Data, Json, SeasonName

if TYPE_CHECKING:
    from rinkside_core.league.model import Season
    from rinkside_core.league.standings import Standing

_LEFT_OUT = ("player_id", "extra", "steps")


def standings(season: SeasonName, as_json: Json = False, data: Data = None) -> None:
    """A season's table, and the step that split each tie."""
    import gc
    import json
    from contextlib import closing

    from rinkside_cli.stores import checked_folder
    from rinkside_core.errors import UserError, quoted
    from rinkside_core.league import reasons
    from rinkside_core.league.standings import standings as ranked
    from rinkside_ingest.league.seasons import record_of, season_called
    from rinkside_ingest.league.store import FILE, League
    from rinkside_ingest.league.table_games import catch_up
    from rinkside_ingest.league.upkeep import open_date

    # Results hold no cycles, and looking for some slows a large season.
    gc.disable()
    folder = checked_folder(data)
    if not (folder / FILE).exists():
        raise UserError(f"There is no season {quoted(season)}: {folder} holds no league.")
    with closing(League(folder)) as league:
        found = season_called(league, season)
        catch_up(league, folder)
        record = record_of(league, found)
        rows = ranked(record, open_date(league, found))
    if as_json:
        print(json.dumps([_fields(row) for row in rows]))
    else:
        print(*_lines(rows, record.season), sep="\n")
        print(f"\nOrder: {', '.join(reasons.order_of(record))}.")
    for note in reasons.notes(record):
        print(note, file=sys.stderr if as_json else sys.stdout)


def _fields(row: "Standing") -> dict[str, object]:
    fields = {name: value for name, value in row._asdict().items() if name not in _LEFT_OUT}
    return fields | ({"tiebreaks": row.extra} if row.extra else {})


def _lines(rows: list["Standing"], season: "Season") -> list[str]:
    from rinkside_core.league.columns import shown

    if not (table := shown(rows, season)):
        return ["No results yet."]
    columns = []
    for heading, first in table[0].items():
        cells = [heading, *("?" if line[heading] is None else str(line[heading]) for line in table)]
        width, pad = max(map(len, cells)), str.ljust if isinstance(first, str) else str.rjust
        columns.append([pad(cell, width) for cell in cells])
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
