"""NETHL 1.a, 5 and 13.b."""

import csv
from itertools import combinations, permutations
from pathlib import Path
from random import Random

import pytest

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.league.columns import shown
from rinkside_core.league.model import Player, Result, Settings, Totals
from rinkside_core.league.reasons import notes, playoff_words, why
from rinkside_core.league.seeds import entrants, undrawn_lots
from rinkside_core.league.standings import standings
from tests.support.seasons import IDS, game, games, record, table, totals

PUBLISHED = Path(__file__).parents[3] / "shared" / "data"
CIRCLE = "A 3-1 B, B 4-1 C, C 2-1 A, A 2-0 D, B 5-3 D, C 7-1 D"
DEAD_HEAT = "B 5-0 A, A 2-1 C forfeit, A 3-2 D, B 2-2 C, B 1-1 D incomplete, C 1-1 D"
UNMET = "A 2-1 B, B 4-0 D, C 1-0 D, E 3-0 A, E 2-1 A"


def lines(rows):
    return [
        f"{r.rank} {r.player} {r.wins}-{r.losses}-{r.ties} {r.points}"
        f" {r.goals_for}:{r.goals_against} {r.decided_by}"
        for r in rows.values()
    ]


def test_a_three_way_circle_starts_again_at_head_to_head_in_any_order():
    for order in permutations(games(CIRCLE)):
        assert lines(table(order)) == [
            "1 C 2-1-0 4 10:6 goal difference",
            "2 A 2-1-0 4 6:3 head-to-head",
            "3 B 2-1-0 4 10:7 head-to-head",
            "4 D 0-3-0 0 4:14 points",
        ]


def test_wins_come_before_head_to_head_and_a_dead_heat_shares_its_rank():
    assert lines(table(DEAD_HEAT)) == [
        "1 A 2-1-0 4 5:8 most wins",
        "2 B 1-0-2 4 8:3 most wins",
        "3 C 0-1-2 2 4:5 level on every step",
        "3 D 0-1-2 2 4:5 level on every step",
    ]


def test_head_to_head_is_skipped_unless_all_have_met():
    assert lines(table(UNMET)) == [
        "1 E 2-0-0 4 5:1 points",
        "2 C 1-0-0 2 1:0 fewest losses",
        "3 B 1-1-0 2 5:2 fewest losses",
        "4 A 1-2-0 2 3:6 fewest losses",
        "5 D 0-2-0 0 0:5 points",
    ]


def test_ranks_run_1_2_2_4_until_a_lot_is_drawn():
    played = "A 1-0 B, A 1-0 C, B 1-0 D, C 1-0 D"
    rows = list(table(played).values())
    assert [line["#"] for line in shown(rows)] == ["1", "2=", "2=", "4"]
    assert [row.player for row in undrawn_lots(rows, 2)] == ["B", "C"]
    assert undrawn_lots(rows, 1) == []
    lots = ((IDS["C"], IDS["B"]),)
    drawn = table(played, lots=lots)
    assert list(drawn) == ["A", "C", "B", "D"]
    assert (drawn["B"].rank, drawn["B"].decided_by) == (3, "draw by lot")
    assert list(table(f"{played}, B 0-0 E", lots=lots))[:3] == ["A", "B", "C"]


def test_why_is_he_above_me():
    rows = table(CIRCLE)
    assert why(rows["B"], rows["A"]) == [
        "A is above B on head-to-head.",
        "Points: 4 each.",
        "Most wins: 2 each.",
        "Head-to-head points among the 3: 2 each.",
        "Fewest losses: 1 each.",
        "Goal difference: 3 each.",
        "That leaves 2 level, who go on from head-to-head.",
        "Head-to-head points among the 2: A 2, B 0.",
    ]
    assert why(rows["D"], rows["C"]) == ["C is above D on points.", "Points: C 4, D 0."]
    rows = table(UNMET)
    assert why(rows["A"], rows["B"])[3].startswith("Head-to-head is skipped")
    rows = table(DEAD_HEAT)
    assert why(rows["C"], rows["D"])[0] == "C and D share rank 3: level on every step."


def test_forfeits_mercy_byes_and_playoff_games():  # 5.a, 5.e to 5.g
    played = [
        game("A 4-0 B forfeit", forfeited_by="home"),
        *games("A 7-0 C mercy, B 0-0 C double_forfeit, C 5-0 nobody"),
        game("C 9-0 A", stage="playoff"),
        game("C 9-0 B", "2027-04-01"),
    ]
    season = record(played, dates={"2027-04-01": "playoff"})
    rows = {row.player: row for row in standings(season)}
    assert lines(rows) == [
        "1 B 1-0-0 2 0:4 head-to-head",
        "2 A 1-1-0 2 11:0 head-to-head",
        "3 C 0-1-0 0 0:7 points",
    ]
    said = [note.split(",")[0] for note in notes(season)]
    assert said == ["Without a date", "Forfeited", "Missed by both players", "On a playoff date"]


def test_points_are_the_seasons_own():
    rows = table("A 1-0 B, B 1-1 C", settings=Settings(win=3, tie=2, loss=1))
    assert [(name, row.points) for name, row in rows.items()] == [("A", 3), ("B", 3), ("C", 2)]


def test_a_sprtec_tournament_has_its_own_order_and_counts_byes():
    played = "A 1-0 B, C 0-0 nobody, A 0-0 C double_forfeit, B 9-0 D"
    rows = table(played, "sprtec", settings=SEASON_RULES["sprtec"].settings)
    assert rows["C"][2:9] == (2, 1, 1, 0, 5, 0, 3)
    assert why(rows["D"], rows["A"])[0] == "A is above D on points."
    assert why(rows["C"], rows["A"])[0] == "A is above C on opponents' points."


def test_only_regular_dates_are_attendance():  # 1.a, 13.a
    came = {"A": "123mnp", "B": "12456", "C": "246", "D": "135"}
    checked_in = {(day, IDS[name]) for name, days in came.items() for day in days}
    kinds = {"m": "make_up", "n": "make_up", "p": "playoff"}
    played = [
        *[game("A 1-0 E", "1")] * 10,
        *[game("A 1-0 E", "m")] * 5,
        *[game("B 1-0 E", "2")] * 14,
        *[game("C 1-0 E", "4")] * 12,
        *[game("D 1-0 E", "7")] * 11,
        game("C 1-1 E", "6"),
        game("F 2-1 C forfeit", "7"),
        game("A 2-1 C", "8", stage="second"),
    ]
    rows = table(played, dates=kinds, checked_in=checked_in)
    found = [(name, row.points, row.attended, row.eligible) for name, row in rows.items()]
    assert found[:4] == [
        ("A", 30, 3, False),
        ("B", 28, 5, True),
        ("C", 25, 3, False),
        ("D", 22, 4, True),
    ]
    assert rows["F"].attended == 0
    ranked = [rows[name] for name in "ABCD"]
    assert entrants(ranked, "playoff") == [IDS["B"], IDS["D"]]
    assert entrants(ranked, "second") == [IDS["A"], IDS["C"]]


def test_who_can_still_qualify_after_five_dates():
    came = {"A": "12345", "C": "24", "D": "1"}
    checked_in = {(day, IDS[name]) for name, days in came.items() for day in days}
    season = record(checked_in=checked_in)
    said = [playoff_words(row, season.season) for row in standings(season)]
    assert said == ["eligible", "needs 2 more dates", "cannot qualify"]
    assert table(checked_in=checked_in, today="5")["D"].can_qualify
    assert not table(checked_in=checked_in, closed=True)["C"].can_qualify


def test_totals_stay_totals_and_unknown_is_not_zero():
    kept = [
        totals("A", wins=3, ties=0, losses=1, goals_for=5, goals_against=9),
        totals("B", points=6, wins=3),
        totals("C", played=4),
        totals("D", points=0),
    ]
    rows = table(totals=kept)
    assert [(row.rank, row.points) for row in rows.values()] == [(1, 6), (1, 6), (3, 0), (4, None)]
    assert (rows["A"].played, rows["B"].played, rows["B"].goals_for) == (4, None, None)
    assert (rows["A"].attended, rows["A"].eligible) == (None, None)
    assert "Fewest losses is skipped: it is not known for all 2." in why(rows["A"], rows["B"])
    later = table("B 2-0 A", totals=kept)["B"]
    assert (later.rank, later.points, later.wins, later.goals_for) == (1, 8, 4, None)


def test_an_old_table_keeps_its_published_order_unless_its_points_contradict_it():
    kept = [totals("A", points=6, wins=3, rank=2), totals("B", points=6, wins=2, rank=1)]
    assert [(name, row.decided_by) for name, row in table(totals=kept).items()] == [
        ("B", "published rank"),
        ("A", "published rank"),
    ]
    other_division = totals("C", points=1, wins=0, rank=1)
    assert list(table(totals=[*kept, other_division])) == ["A", "B", "C"]


def oracle(played, worth):
    """13.b read aloud, counting each figure afresh from the games."""

    def sides(player, against):
        for each in played:
            if each.home == player and each.away in against:
                yield each.home_goals, each.away_goals
            if each.away == player and each.home in against:
                yield each.away_goals, each.home_goals

    def points(player, against):
        return sum(worth[(a < b) - (a > b) + 1] for a, b in sides(player, against))

    def figures(player, group):
        own = list(sides(player, everyone))
        meetings = {len(list(sides(a, {b}))) for a, b in combinations(group, 2)}
        return {
            "points": points(player, everyone),
            "most wins": sum(a > b for a, b in own),
            "head-to-head": points(player, group) if len(meetings) == 1 else 0,
            "fewest losses": -sum(a < b for a, b in own),
            "goal difference": sum(a - b for a, b in own),
            "most goals scored": sum(a for a, _ in own),
            "fewest goals conceded": -sum(b for _, b in own),
        }

    def place(player, group, rank):
        known = {each: figures(each, group) for each in group}
        for step, own in known[player].items():
            level = {each for each in group if known[each][step] == own}
            if level != group:
                rank += sum(known[each][step] > own for each in group)
                return (rank, step) if len(level) == 1 else place(player, level, rank)
        return rank, "level on every step"

    everyone = {side for each in played for side in each[:2]}
    return {player: place(player, everyone, 1) for player in everyone}


def test_any_season_in_any_order_agrees_with_a_slow_reading_of_the_book():
    chance, steps = Random(13), set()
    for _ in range(600):
        pairs = list(combinations(range(1, chance.randint(3, 8)), 2)) * chance.randint(1, 2)
        pairs = chance.sample(pairs, max(1, len(pairs) - chance.choice([0, 0, 1, 3])))
        played = [Result(*pair, chance.randint(0, 2), chance.randint(0, 2)) for pair in pairs]
        win, tie, loss = worth = chance.choice([(2, 1, 0), (2, 1, 0), (3, 1, 0), (3, 2, 1)])
        settings = Settings(win=win, tie=tie, loss=loss)
        rows = standings(record(played, settings=settings))
        assert {row.player_id: (row.rank, row.decided_by) for row in rows} == oracle(played, worth)
        mirrored = [Result(b, a, theirs, ours) for a, b, ours, theirs, *_ in reversed(played)]
        assert standings(record(mirrored, settings=settings)) == rows
        for above, below in combinations(rows, 2):
            answer, *_, last = why(above, below)
            assert (" share " in answer) == (above.rank == below.rank)
            assert above.rank == below.rank or not last.endswith("each.")
        steps |= {row.decided_by for row in rows}
    assert len(steps) == 7


@pytest.mark.parametrize("name", ["nhl_1979-80", "tablehockey_stage37"])
def test_every_published_row_of_a_real_competition(name):
    if not PUBLISHED.exists():
        pytest.skip("The published competitions are not here.")
    played, published = (
        list(csv.DictReader((PUBLISHED / f"{name}_{part}.csv").read_text().splitlines()))
        for part in ("games", "standings")
    )
    ids = {line["team"]: number for number, line in enumerate(published, 1)}
    players = {number: Player(number, team) for team, number in ids.items()}
    results = [
        Result(
            ids[each["home"]], ids[each["away"]], int(each["home_goals"]), int(each["away_goals"])
        )
        for each in played
    ]
    figures = [
        [int(line[key]) for key in ("GP", "W", "L", "T", "GF", "GA", "Pts")] for line in published
    ]
    kept = [Totals(n, *figures[n - 1], int(line["rank"])) for n, line in enumerate(published, 1)]
    for season in (record(results, players=players), record(players=players, totals=kept)):
        rows = {row.player: row for row in standings(season)}
        assert [list(rows[team][2:9]) for team in ids] == figures
        for line in published:
            division = [each["team"] for each in published if each["division"] == line["division"]]
            order = [team for team in rows if team in division]
            assert order.index(line["team"]) + 1 == int(line["rank"])
