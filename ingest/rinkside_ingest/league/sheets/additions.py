"""What a file would add to a season."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from rinkside_core.books.names import USUAL_RULES, Rules
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.errors import UserError, in_file, quoted
from rinkside_core.league.model import (
    Date,
    DateKind,
    PlayerId,
    Result,
    Season,
    Settings,
    Totals,
    checked_name,
)
from rinkside_ingest.league.players import keys_of, players
from rinkside_ingest.league.seasons import dates, find_season
from rinkside_ingest.league.sheets.doubts import Rematches, lookalikes, settled, undated
from rinkside_ingest.league.sheets.ledger import imports
from rinkside_ingest.league.sheets.matching import Version, matches, versions
from rinkside_ingest.league.sheets.reading import Reading
from rinkside_ingest.league.sheets.repeats import earlier_lists, repeats
from rinkside_ingest.league.spellings import alike, plain
from rinkside_ingest.league.store import League


class Target(NamedTuple):
    season: str
    # None is the season's own, or the usual book for a new one.
    rules: Rules | None = None
    # Every game is a new one, however like a stored one.
    all_new: bool = False
    rematches: Rematches = None


class Additions(NamedTuple):
    """Players who are not stored yet have the ids below 0 that `newcomers` gives."""

    file: str
    season: Season
    newcomers: dict[PlayerId, str]
    # As they were read: `ids` gives the player for each of the file's numbers.
    games: list[Result]
    ids: list[PlayerId]
    totals: list[Totals]
    check_ins: list[tuple[Date, PlayerId]]
    dates: dict[Date, DateKind]
    lots: list[list[PlayerId]]
    shared: list[int]
    already: int
    notes: list[str]

    @property
    def anything(self) -> bool:
        return bool(self.games or self.totals or self.check_ins or self.dates or self.lots)

    @property
    def words(self) -> str:
        counts = {
            "result": len(self.games),
            "player's totals": len(self.totals),
            "check-in": len(self.check_ins),
            "new player": len(self.newcomers),
        }
        return ", ".join(_counted(n, what) for what, n in counts.items() if n) or "no results"

    def report(self, stored: bool) -> str:
        already = f" Already there: {self.already:,}." * bool(self.already)
        season = f"{'the new season ' * (not self.season.id)}{quoted(self.season.name)}"
        return f"{'Added' if stored else 'Would add'} {self.words} to {season}.{already}"


def additions(league: League, found: Reading, target: Target) -> Additions:
    """It stores nothing. A season that is not stored yet has the id 0."""
    season, notes = _season(league, found, target), list(found.notes)
    stored = [] if target.all_new else versions(league, season)
    ids = _ids(league, found, stored, notes)
    _check_self_play(found, ids)
    games = renumbered(found.games, ids) if stored else []
    like = repeats(games, stored, earlier_lists(imports(league, season), found, stored))
    shared = like.by_list | settled(found, like, stored, target.rematches)
    new = [game for n, game in enumerate(found.games) if n not in like.by_date and n not in shared]
    totals = _new_totals(league, season, found, ids)
    came = set(league.read("SELECT date, player FROM check_ins WHERE season = ?", season.id))
    check_ins = sorted({(date, ids[player]) for date, player in found.check_ins} - came)
    known = dates(league, season)
    kinds = {date: kind for date, kind in found.dates.items() if date not in known}
    drawn = [] if season.id else [[ids[player] for player in lot] for lot in found.lots.values()]
    newcomers = {n: found.names[-1 - n] for n in ids if n < 0}
    if stored:
        notes += undated(found, shared, stored)
        there = like.by_date | like.by_list | like.doubtful | like.changed
        notes += lookalikes(league, season, found.game_rows, games, there)
    notes += _doubts(league, season, found, set(newcomers.values()))
    already = len(found.games) - len(new) + len(found.totals) - len(totals)
    added = (new, ids, totals, check_ins, kinds, drawn, sorted(shared.values()))
    return Additions(found.file, season, newcomers, *added, already, notes)


def _season(league: League, found: Reading, target: Target) -> Season:
    if not (season := find_season(league, target.season)):
        rules, terms = target.rules or USUAL_RULES, found.terms
        own = terms if terms and terms.rules == rules else SEASON_RULES[rules].settings
        settings = msgspec.convert(msgspec.structs.asdict(own), Settings)
        return Season(0, checked_name(target.season), rules, settings)
    if target.rules not in (None, season.rules):
        cause = f"is played by the {season.rules} rules, not {target.rules}"
        raise UserError(f"The season {quoted(season.name)} {cause}. Import into another season.")
    if season.closed:
        raise UserError(f"The season {quoted(season.name)} is closed. Reopen it first.")
    other = "results WHERE NOT struck AND" if found.totals else "totals WHERE"
    has_both = found.totals and found.games
    if not has_both and league.read(f"SELECT 1 FROM {other} season = ? LIMIT 1", season.id):
        has = "games" if found.totals else "only totals"
        cause = f"the season {quoted(season.name)} has {has}, and these would count twice"
        raise in_file(found.file, None, f"{cause}. Import into another season.")
    return season


def _ids(league: League, found: Reading, stored: list[Version], notes: list[str]) -> list[PlayerId]:
    """A name that lost its accents is a stored player's, if it has one of that player's games."""
    known = dict(league.read("SELECT key, player FROM spellings"))
    ids = []
    for n, keys in enumerate(map(keys_of, found.names)):
        ids.append(next(filter(None, map(known.get, keys)), 0) or known.setdefault(keys[1], -1 - n))
    absent = ({v.home for v in stored} | {v.away for v in stored}) - set(ids)
    by_plain = {plain(p.name): p for p in players(league).values() if p.id in absent}
    guesses = {
        n: player
        for n, name in enumerate(found.names)
        if ids[n] < 0 and (player := by_plain.pop(plain(name), None))
    }
    if guesses:
        guessed = [guesses[n].id if n in guesses else each for n, each in enumerate(ids)]
        there = matches(dict(enumerate(renumbered(found.games, guessed))), stored)
        matched = [found.games[n] for n in there]
        for n in sorted(guesses.keys() & {p for game in matched for p in game[:2]}):
            ids[n], name = guesses[n].id, quoted(guesses[n].name)
            notes.append(f"{quoted(found.names[n])} is taken for {name}, who has the same games.")
    return ids


def renumbered(games: Sequence[Result], ids: list[PlayerId]) -> list[Result]:
    if not games:
        return []
    home, away, *rest = zip(*games, strict=True)
    player = dict(enumerate(ids)).get
    return list(map(Result._make, zip(map(player, home), map(player, away), *rest, strict=True)))


def _check_self_play(found: Reading, ids: list[PlayerId]) -> None:
    for game, row in zip(found.games, found.game_rows, strict=True):
        if game.away is not None and ids[game.home] == ids[game.away]:
            names = " and ".join(quoted(found.names[each or 0]) for each in game[:2])
            cause = f"{names} are one player, who cannot play against themselves"
            raise UserError(f"{found.file}, row {row}: {cause}. Nothing was imported.")


def _new_totals(league: League, season: Season, found: Reading, ids: list[int]) -> list[Totals]:
    query = f"SELECT {', '.join(Totals._fields)} FROM totals WHERE season = ?"
    lines = {row[0]: Totals._make(row) for row in league.read(query, season.id)}
    new = []
    for written in found.totals.values():
        line = written._replace(player=ids[written.player])
        if (old := lines.setdefault(line.player, line)) is line:
            new.append(line)
        elif any(value not in (None, was) for value, was in zip(line, old, strict=True)):
            cause = f"{quoted(found.names[written.player])} has other totals in this season"
            raise in_file(found.file, None, f"{cause}. Take back the earlier import first.")
    return new


def _doubts(league: League, season: Season, found: Reading, newcomers: set[str]) -> list[str]:
    notes = []
    if found.terms and found.terms.rules != season.rules:
        notes.append(f"This was exported from a season with --rules {found.terms.rules}.")
    names = newcomers and newcomers | {player.name for player in players(league).values()}
    if pairs := [pair for pair in alike(names) if newcomers.intersection(pair)]:
        some = "; ".join(" and ".join(map(quoted, pair)) for pair in pairs[:5])
        notes.append(f"These may be one player, whom the Player list page can merge: {some}.")
    return notes


def _counted(number: int, what: str) -> str:
    many = "players' totals" if what == "player's totals" else f"{what}s"
    return f"{number:,} {what if number == 1 else many}"
