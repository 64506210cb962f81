"""Two players against each other. With no pair chosen, it is the league's matrix."""

from rinkside_core.league.model import PlayerId
from rinkside_core.plurals import counted_as
from rinkside_core.stats.appearances import Appearances, runs
from rinkside_core.stats.careers import Line
from rinkside_core.stats.meetings import lines_by
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import kit, matrix
from rinkside_dashboard.stats.results import HINTS, LEFT_OUT, Results, line_cells

LATEST = 20


@kit.together()
def show(office: Office) -> None:
    with kit.filters():
        results = Results(office.history, kit.scope(office))
        player = results.choose_player("Player", "player")
        opponent = results.choose_player("Against", "opponent")
    if player and opponent and player != opponent:
        kit.title(f"{results.names[player]} v {results.names[opponent]}", results.label)
        _pair(results, player, opponent)
        return
    alone = player or opponent
    kit.title(f"{results.names[alone]} v everyone" if alone else "Head-to-head", results.label)
    if not len(results.games):
        results.nothing_yet()
    elif alone:
        matrix.show_row(results, alone)
    else:
        matrix.show(results)


def _pair(results: Results, player: PlayerId, opponent: PlayerId) -> None:
    own, other = results.seen.of(player), results.seen.of(opponent)
    ours, theirs = own[own.opponent == opponent], other[other.opponent == player]
    if len(ours):
        _record(results, ours, theirs)
    else:
        kit.empty("They have not met here yet.", "Choose another season or rule book above.")
    if len(own) and len(other):
        _next_game(results, player, opponent)
    if len(ours):
        _meetings(results, ours)


def _record(results: Results, ours: Appearances, theirs: Appearances) -> None:
    figures = [_figures(ours), _figures(theirs)]
    lines = [kit.Versus(name, figures[0][name], figures[1][name], ",") for name in figures[0]]
    kit.versus(results.link(ours.player[0]), results.link(theirs.player[0]), lines)
    ties = int((ours.scored == ours.conceded).sum())
    kit.rests_on(len(ours), f"{counted_as(ties, 'tie')}. {LEFT_OUT}")


def _figures(own: Appearances) -> dict[str, int]:
    return {
        "Wins": int(own.won.sum()),
        "Goals": int(own.scored.sum()),
        "Shutouts": int((own.conceded == 0).sum()),
        "Widest win": int((own.scored - own.conceded).max(initial=0)),
        "Wins in a row": int(runs(own, own.won).length.max(initial=0)),
    }


def _next_game(results: Results, player: PlayerId, opponent: PlayerId) -> None:
    now, rated = results.ratings.now, results.ratings.games
    chances, goals = now.chances(player, opponent), now.expected_goals(player, opponent)
    played = [int(((rated.home == n) | (rated.away == n)).sum()) for n in (player, opponent)]
    kit.section("If they played today", "From today's ratings, before any overtime.")
    first, second = (
        kit.Tile(
            results.names[who],
            f"{chance:.0%}",
            f"rated {now.rating(who):.0f} ± {now.doubt(who):.0f} on {counted_as(games, 'game')}",
        )
        for who, chance, games in zip((player, opponent), chances[::2], played, strict=True)
    )
    expected = kit.Tile("Expected goals", "{:.1f}–{:.1f}".format(*goals))
    kit.tiles(first, second, kit.Tile("Tie", f"{chances.tie:.0%}"), expected)


def _meetings(results: Results, ours: Appearances) -> None:
    whose = f"As {results.names[ours.player[0]]} saw them."
    kit.section("Latest meetings", whose + " The CSV file has all." * (len(ours) > LATEST))
    kit.table(
        [{**row, "Opponent": ""} for row in results.game_rows(ours[::-1][:LATEST])],
        "meetings",
        everything=lambda: results.game_rows(ours[::-1]),
    )
    seasons: dict[int, Line] = lines_by(ours, ours.season)
    if len(seasons) > 1:
        kit.section("By season", whose)
        names = results.seasons.items()
        rows = [{"Season": name, **line_cells(seasons[n])} for n, name in names if n in seasons]
        kit.table(rows, "meetings-by-season", hints=HINTS, sortable=True)
