"""Which of a file's games are surely stored ones, and which may as well be rematches.

Players and a score prove nothing, as the same two often play to the same score. The proof is a date
on both sides, or that the file holds an earlier list.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rinkside_ingest.league.sheets.ledger import Import
from rinkside_ingest.league.sheets.leftovers import Earlier, Leftovers, Pairs
from rinkside_ingest.league.sheets.matching import Game, Version, matches
from rinkside_ingest.league.sheets.reading import Reading


class Repeats(NamedTuple):
    by_date: Pairs
    by_list: Pairs
    doubtful: Pairs
    # In doubt too: the sheet may have had a score corrected.
    changed: Pairs


def earlier_lists(done: list[Import], found: Reading, stored: Sequence[Version]) -> list[Earlier]:
    """An export holds the season, and a sheet may hold all that several imports added."""
    lists = [Earlier({each.id for each in stored}, found.exported, whole_only=True)]
    lists.append(Earlier({n for each in done for n in each.held}, whole_only=True))
    lists += (Earlier(each.held, each.file == found.file) for each in done)
    for file in dict.fromkeys(each.file for each in done):
        parts = [each for each in done if each.file == file]
        if len(parts) > 1 and not any(each.shared for each in parts):
            lists.append(Earlier({n for each in parts for n in each.held}, file == found.file))
    return lists


def repeats(games: Sequence[Game], stored: Sequence[Version], files: Sequence[Earlier]) -> Repeats:
    """`files` are the oldest first."""
    dated = {n: game for n, game in enumerate(games) if game.date}
    by_date = matches(dated, [each for each in stored if each.date])
    for n in _on_days_that_differ(dated, stored, by_date):
        del by_date[n]
    rest = Leftovers(games, stored, by_date)
    missing = rest.missing_from({game.date for game in dated.values()})
    by_list: Pairs = {}
    if rest.alike():
        # A file as long as an earlier one is likeliest that one, or else the longest that it holds.
        for earlier in sorted(
            files, key=lambda each: (len(each.ids) != len(games), -len(each.ids))
        ):
            by_list |= rest.take(rest.listed_in(earlier))
        # Of one sheet's copies only the latest, so that a deleted row is not missed for ever.
        edited: set[int] = set()
        for earlier in reversed(files):
            if earlier.whole_only or not edited.isdisjoint(earlier.ids):
                continue
            if (found := rest.nearly_listed_in(earlier)) is not None:
                by_list |= rest.take(found)
                edited |= earlier.ids
        missing |= edited
    doubtful = rest.take(rest.alike())
    doubtful |= rest.take(rest.alike_but_for_the_round())
    return Repeats(by_date, by_list, doubtful, rest.alike_but_for_the_score(missing))


def _on_days_that_differ(
    games: dict[int, Game], stored: Sequence[Version], found: Pairs
) -> list[int]:
    """Two lists of one day that share little, such as a morning's and an evening's."""
    if not 0 < len(found) < len(games):
        return []
    taken, present = set(found.values()), {each.id: each for each in reversed(stored)}
    shared = Counter(games[n].date for n in found)
    new = Counter(game.date for n, game in games.items() if n not in found)
    spare = Counter(each.date for each in present.values() if each.id not in taken)
    days = {day for day, count in shared.items() if count < min(new[day], spare[day])}
    # Unless the one list begins where the other ends.
    first = {game.date: n for n, game in reversed(games.items())}
    last = {present[each].date: each for each in sorted(present)}
    days -= {day for day in days if first[day] in found and last[day] in taken}
    return [n for n in found if games[n].date in days]
