"""One player's page. With nobody chosen, it is the ranking."""

import numpy as np

from rinkside_core.league.model import PlayerId
from rinkside_core.plurals import counted_as
from rinkside_core.stats.appearances import Appearances, runs
from rinkside_core.stats.careers import SeasonLines
from rinkside_core.stats.meetings import best_wins, lines_by
from rinkside_core.stats.strengths import NEWCOMER
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.stats import kit, player_details, ranking
from rinkside_dashboard.stats.results import HINTS, LEFT_OUT, Results, line_cells, record_words

LATEST, BEST_WINS, RIVALS = 10, 5, 5


@kit.together()
def show(office: Office) -> None:
    with kit.filters():
        results = Results(office.history, kit.scope(office))
        player = results.choose_player("Player", "player")
    if not player:
        kit.title("Players", results.label, "Ranked by rating")
        ranking.show(results)
        return
    kit.title(results.names[player], results.label)
    if player not in results.careers:
        step = "Choose another season or rule book above, or check in at the next night."
        kit.empty("No games here yet.", step, kit.Cell("Run the night", href="/night"))
        return
    own, lines = results.seen.of(player), results.lines[results.lines.player == player]
    _headline(results, player, own, lines)
    if not len(own):
        _seasons(results, lines)
        return
    _rating(results, player)
    left, right = kit.columns(2)
    with left:
        _latest(results, own)
        _best_wins(results, own)
    with right:
        _seasons(results, lines)
        _rivals(results, player, own)
    player_details.show(office, results.scope, player)


def _headline(results: Results, player: PlayerId, own: Appearances, lines: SeasonLines) -> None:
    career, scored = results.careers[player], lines.per_game("goals_for")
    conceded = lines.per_game("goals_against")
    tiles = [
        kit.Tile("Record", record_words(career), "wins, losses, ties"),
        kit.Tile("Won", _percent(lines.share()), "a tie is half"),
        kit.Tile("Goals a game", scored, "" if conceded is None else f"{conceded:.1f} against"),
    ]
    if len(own):
        rating, doubt = results.strengths.rating(player), results.strengths.doubt(player)
        place = f"no. {results.ranked.index(player) + 1} of {len(results.ranked)}"
        longest = int(runs(own, own.won).length.max(initial=0))
        tiles.insert(0, kit.Tile("Rating", f"{rating:.0f}", f"± {doubt:.0f} · {place}"))
        tiles.append(kit.Tile("Form", kit.form(own.form()), "the latest last"))
        tiles.append(kit.Tile("Best run", longest, "wins in a row"))
    kit.tiles(*tiles)
    totals = int(lines.from_totals.sum())
    also = f"The record adds what is known of {counted_as(totals, 'season')} kept as totals. "
    kit.rests_on(len(own), also * bool(totals) + LEFT_OUT)


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _rating(results: Results, player: PlayerId) -> None:
    course, start = results.ratings.course(player), results.ratings.steps[0]
    played = np.append(0, course.played)
    rating = np.append(start.rating(player), course.rating)
    doubt = np.append(start.doubt(player), course.doubt)
    shown = np.arange(len(played))
    if season := results.scope.season:
        within = np.flatnonzero(course.season == season.id)
        shown = shown[within[0] : within[-1] + 2] if len(within) else shown
    kit.section("Rating", "The true rating is within the band, 19 times in 20.")
    band = ((rating - doubt)[shown], (rating + doubt)[shown])
    kit.line_chart(
        [kit.Series("Rating", played[shown], rating[shown], *band)],
        f"The rating of {results.names[player]}, game by game",
        x_title="Games in all seasons",
        y_style=".0f",
        level=NEWCOMER,
    )
    columns = (course.played, course.day, course.season, course.rating, course.doubt)
    kit.download(
        lambda: (
            {"Games": games, "Date": day and str(day), "Season": results.seasons[number]}
            | {"Rating": round(points), "±": round(within)}
            for games, day, number, points, within in zip(
                *(c.tolist() for c in columns), strict=True
            )
        ),
        "rating",
    )


def _seasons(results: Results, lines: SeasonLines) -> None:
    places = {number: place for place, number in enumerate(results.seasons)}
    rows = []
    for n in sorted(range(len(lines)), key=lambda n: (places.get(int(lines.season[n]), 0), -n)):
        name, line = results.seasons[lines.season[n]], lines.line(n)
        href = kit.address("player", season=name, player=lines.player[n])
        season = kit.Cell(name + " (totals)" * bool(lines.from_totals[n]), href=href)
        rows.append({"Season": season, **line_cells(line), "Won": kit.share(line.share)})
    kit.section("Seasons")
    kit.table(rows, "seasons", hints=HINTS, wide_only=("GF", "GA"), sortable=True)


def _latest(results: Results, own: Appearances) -> None:
    kit.section("Latest games", "The CSV file has every game." * (len(own) > LATEST))
    kit.table(
        results.game_rows(own[::-1][:LATEST]),
        "games",
        everything=lambda: results.game_rows(own[::-1]),
    )


def _best_wins(results: Results, own: Appearances) -> None:
    wins, rated = best_wins(own, results.games, results.ratings, BEST_WINS)
    rows = [
        {"Opponent": row["Opponent"], "Rated": round(points)}
        | {h: row[h] for h in ("Score", "When")}
        for row, points in zip(results.game_rows(wins), rated.tolist(), strict=True)
    ]
    if rows:
        kit.section("Best wins", "By the opponent's rating at the time.")
        kit.table(rows, "best-wins")


def _rivals(results: Results, player: PlayerId, own: Appearances) -> None:
    met = sorted(lines_by(own, own.opponent).items(), key=lambda each: -(each[1].played or 0))

    def rows(count: int | None = None) -> list[kit.Row]:
        return [
            {"Opponent": kit.pair_link(player, other, results.names[other], results.scope)}
            | {**line_cells(line), "Won": kit.share(line.share)}
            for other, line in met[:count]
        ]

    kit.section("Rivals", "Those met most often.")
    kit.table(rows(RIVALS), "opponents", hints=HINTS, wide_only=("GF", "GA"), everything=rows)
