"""One night's results, what they did to the table, and a recap to send round."""

from rinkside_core.league.model import Date, Result
from rinkside_core.plurals import counted_as
from rinkside_core.stats.race import Move, moves
from rinkside_core.stats.recap import Highlights, highlights, recap
from rinkside_dashboard.league.documents import occasion, remark
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.league.reading import Reading
from rinkside_dashboard.stats import kit
from rinkside_ingest.league.playoffs import bracket_of

CARDS, TABLE_ROWS = 12, 16


@kit.together()
def show(office: Office, scope: kit.Scope, read: Reading, date: Date | None) -> None:
    """With no date, the season's results, which then have none."""
    games = office.history.cached_by_league(
        ("night", read.key, date), lambda: [g for g in read.record.results if g.date == date]
    )
    if not games:
        _nothing(scope, date)
        return
    table, best = office.history.cached_by_league(
        ("moves", read.key, date), lambda: _summed_up(office, read, games, date)
    )
    _tiles(best, read, scope)
    _results(games[::-1], read, scope)
    left, right = kit.columns([3, 2])
    with left:
        kit.section("Movers in the standings" if date else "Standings")
        rows = [_move(each, scope, bool(date)) for each in table]
        hints = {"Night": "Wins, losses and ties"}
        kit.table(rows, "movers", limit=TABLE_ROWS, hints=hints, sortable=True)
    with right:
        kit.section("Recap", "Tap or hold the text to select all of it, then copy it.")
        heading = ", ".join(filter(None, [read.season.name, date and kit.day_words(date)]))
        kit.html("recap.html", text=recap(heading, best, table, read.name))


def _summed_up(
    office: Office, read: Reading, games: list[Result], date: Date | None
) -> tuple[list[Move], Highlights]:
    table = moves(read.record, date) if date else [Move(row, None, 0, 0, 0, 0) for row in read.rows]
    rounds = bracket_of(office.league, read.season, "playoff")
    return table, highlights(games, table, rounds[-1][0] if rounds else None)


def _nothing(scope: kit.Scope, date: Date | None) -> None:
    table = kit.Cell("See the standings", href=kit.address("standings", scope))
    if date:
        kit.empty("No game has ended yet", "Results appear here as they come in.", table)
    else:
        kit.empty("This season has no games", "Its table comes from totals or check-ins.", table)


def _tiles(best: Highlights, read: Reading, scope: kit.Scope) -> None:
    tiles = [
        kit.Tile("Games played", f"{best.games:,}", f"by {counted_as(best.players, 'player')}")
    ]
    if best.games:
        tiles.append(kit.Tile("Goals", f"{best.goals:,}", f"{best.goals / best.games:.1f} a game"))
    if best.champion:
        winner = kit.player_link(best.champion, read.name(best.champion), scope)
        tiles.insert(0, kit.Tile("Champion", winner, "won the playoffs"))
    if best.top:
        tiles.append(_feat("Most points", best.top, counted_as(best.top[0].points, "point"), scope))
    if best.climbers:
        places = counted_as(best.climbers[0].places or 0, "place")
        tiles.append(_feat("Biggest climb", best.climbers, f"up {places}", scope))
    kit.tiles(*tiles)


def _feat(label: str, sharing: list[Move], words: str, scope: kit.Scope) -> kit.Tile:
    row, more = sharing[0].row, f", shared with {len(sharing) - 1} more" * (len(sharing) > 1)
    return kit.Tile(label, kit.player_link(row.player_id, row.player, scope), words + more)


def _results(games: list[Result], read: Reading, scope: kit.Scope) -> None:
    kit.section("Results", "The latest first.")
    count = CARDS
    if len(games) > CARDS:
        most = min(len(games), 20 * CARDS)
        words = f"All {most}" if most == len(games) else f"Latest {most} of {len(games):,}"
        options = {"latest": f"Latest {CARDS}", "all": words}
        count = most if kit.switch("Results", "results", options) == "all" else CARDS
    kit.scores(_score(game, read, scope) for game in games[:count])
    kit.download(lambda: (_row(game, read) for game in games), "results")


def _score(game: Result, read: Reading, scope: kit.Scope) -> kit.Score:
    home = kit.player_link(game.home, read.name(game.home), scope)
    if not game.away:
        return kit.Score(home, "Bye", None, None, None, occasion(game))
    away = kit.player_link(game.away, read.name(game.away), scope)
    note = " · ".join(filter(None, (occasion(game), remark(game).capitalize()))) or "Final score"
    href = kit.game_link("", game.id).href if game.was_played else ""
    return kit.Score(home, away, game.home_goals, game.away_goals, game.winner, note, href)


def _row(game: Result, read: Reading) -> kit.Row:
    return {
        "Date": game.date,
        "Home": read.name(game.home),
        "Away": game.away and read.name(game.away),
        "Home goals": game.away and game.home_goals,
        "Away goals": game.away and game.away_goals,
        "Occasion": occasion(game),
        "Remark": remark(game) if game.away else "bye",
    }


def _move(move: Move, scope: kit.Scope, dated: bool) -> kit.Row:
    row, played = move.row, move.wins + move.losses + move.ties
    line = {
        "#": row.rank,
        "Player": kit.player_link(row.player_id, row.player, scope),
        "Points": kit.Cell(row.points, tone="strong"),
    }
    if not dated:
        return line | {"GP": row.played}
    return line | {
        "Gained": kit.Cell(move.points, f"+{move.points}" if move.points else "0")
        if played
        else None,
        "Moved": kit.Cell(None, "new") if move.places is None else kit.change(move.places),
        "Night": f"{move.wins}–{move.losses}–{move.ties}" if played else None,
    }
