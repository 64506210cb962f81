"""People, and the spellings that they go by."""

from collections import Counter
from collections.abc import Iterable

from rinkside_core.books.names import Rules
from rinkside_core.errors import UserError, quoted
from rinkside_core.league.model import Player, PlayerId, checked_name, name_key, tidy
from rinkside_ingest.league.store import League

# Every column that holds a player.
PLACES = {
    "results": ("home", "away"),
    "former_results": ("home", "away"),
    "fixtures": ("home", "away", "referee"),
    "check_ins": ("player",),
    "totals": ("player",),
}

# Who has played, been checked in or been entered, under this rule book (=) or any other (!=).
_TOOK_PART = """
WITH among AS (SELECT id FROM seasons WHERE rules {} ?)
SELECT home FROM results WHERE season IN among
UNION SELECT away FROM results WHERE season IN among AND away NOT NULL
UNION SELECT player FROM check_ins WHERE season IN among
UNION SELECT player FROM totals WHERE season IN among
UNION SELECT json_extract(value, '$.player') FROM papers, json_each(content, '$.entrants')
WHERE season IN among AND name = 'tournament'
"""


def players(league: League) -> dict[PlayerId, Player]:
    rows = league.read("SELECT id, name, guest, club, family FROM players")
    return {n: Player(n, name, bool(guest), club, family) for n, name, guest, club, family in rows}


def outsiders(league: League, rules: Rules) -> set[PlayerId]:
    """Those who have only ever taken part under other rule books."""
    others = {player for (player,) in league.read(_TOOK_PART.format("!="), rules)}
    return others and others - {player for (player,) in league.read(_TOOK_PART.format("="), rules)}


def keys_of(name: str) -> tuple[str, str, str]:
    """Its own key first. Phones and word processors curl an apostrophe, and keyboards do not."""
    key, curled = name_key(name), "\u2019"
    return key, key.replace(curled, "'"), key.replace("'", curled)


def find_player(league: League, name: str) -> PlayerId | None:
    query = "SELECT player FROM spellings WHERE key IN (?1, ?2, ?3) ORDER BY key != ?1"
    rows = league.read(query, *keys_of(name))
    return rows[0][0] if rows else None


def add_player(
    league: League, name: str, guest: bool = False, club: str = "", family: str = ""
) -> PlayerId:
    name = checked_name(name)
    with league.changing(None) as database:
        _check_free(league, name)
        query = "INSERT INTO players VALUES (NULL, ?, ?, ?, ?) RETURNING id"
        [(player,)] = database.execute(query, (name, guest, club, family))
        database.execute("INSERT INTO spellings VALUES (?, ?)", (name_key(name), player))
    return int(player)


def player_called(league: League, name: str) -> PlayerId:
    """Added if there is none."""
    with league.changing(None):
        return find_player(league, name) or add_player(league, name)


def edit_player(league: League, player: Player) -> None:
    """A former name stays one of their spellings, so that old files still find them."""
    name, was = checked_name(player.name), players(league)[player.id].name
    club, family = (tidy(each) and checked_name(each) for each in (player.club, player.family))
    with league.changing(None, f"Renamed {was} to {name}." * (name != was)) as database:
        _check_free(league, name, player.id)
        update = "UPDATE players SET name = ?, guest = ?, club = ?, family = ? WHERE id = ?"
        database.execute(update, (name, player.guest, club, family, player.id))
        database.execute(
            "INSERT OR IGNORE INTO spellings VALUES (?, ?)", (name_key(name), player.id)
        )


def other_spellings(league: League, player: Player) -> list[str]:
    query = "SELECT key FROM spellings WHERE player = ? AND key != ? ORDER BY 1"
    return [key for (key,) in league.read(query, player.id, name_key(player.name))]


def free_spelling(league: League, player: Player, spelling: str) -> None:
    """So that it can be someone else's name."""
    with league.changing(None, f"{spelling} no longer means {player.name}.") as database:
        delete = "DELETE FROM spellings WHERE player = ? AND key = ? AND key != ?"
        database.execute(delete, (player.id, spelling, name_key(player.name)))


def games_played(league: League) -> Counter[PlayerId]:
    """In all seasons."""
    counts: Counter[PlayerId] = Counter()
    for side in ("home", "away"):
        query = f"SELECT {side}, count(*) FROM results WHERE away AND NOT struck GROUP BY 1"
        counts.update(dict(league.read(query)))
    counts.update(dict(league.read("SELECT player, total(played) FROM totals GROUP BY 1")))
    return Counter({player: int(count) for player, count in counts.items()})


def forget_if_unused(league: League, ids: Iterable[PlayerId]) -> None:
    """To be safe, any number in a paper is taken for a player."""
    uses = [f"SELECT {column} FROM {table}" for table in PLACES for column in PLACES[table]] + [
        "SELECT player FROM spellings GROUP BY 1 HAVING count(*) > 1",
        "SELECT id FROM players WHERE club != '' OR family != ''",
        "SELECT atom FROM papers, json_tree(content) WHERE name NOT IN ('imports', 'merges')",
    ]
    with league.changing(None) as database:
        unused = set(zip(ids)) - set(league.read(" UNION ".join(uses)))
        database.executemany("DELETE FROM players WHERE id = ?", unused)
        database.executemany("DELETE FROM spellings WHERE player = ?", unused)


def _check_free(league: League, name: str, but_for: PlayerId | None = None) -> None:
    if (owner := find_player(league, name)) not in (None, but_for):
        hint = "For a namesake, add something in brackets, such as their town."
        called = players(league)[owner or 0].name
        now = f", now {quoted(called)}" * (name_key(called) != name_key(name))
        raise UserError(f"There is already a player called {quoted(name)}{now}. {hint}")
