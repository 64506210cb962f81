"""A Šprtec day, through the functions that its page calls."""

import json
from collections import Counter
from contextlib import closing
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rinkside_core.errors import UserError
from rinkside_core.league.model import Result
from rinkside_core.league.standings import standings
from rinkside_core.league.swiss import meetings
from rinkside_ingest.league.entrants import enter, set_up, withdraw
from rinkside_ingest.league.merging import merge
from rinkside_ingest.league.players import add_player, find_player, players
from rinkside_ingest.league.playoffs import bracket_of
from rinkside_ingest.league.results import add_results, correct_result, strike_result
from rinkside_ingest.league.rounds import draw_knockout, draw_round, group_games, redraw, undraw
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.seating import bar, choose_referee, free_in, move_game, swap_coaches
from rinkside_ingest.league.store import League
from rinkside_ingest.league.tournament import day_of
from tests.support.processes import run

DATE = "2027-01-09"


class Cup:
    def __init__(self, league, coaches, tables, groups=0, clubs=4, name="Cup"):
        self.league, self.season, self.lot = league, add_season(league, name, "sprtec"), Random(1)
        self.do(set_up, DATE, groups, [f"t{n}" for n in range(tables)])
        self.do(enter, "\n".join(f"C{n}, Club {n % clubs}" for n in range(coaches)))

    def do(self, action, *values):
        action(self.league, self.season, *values)
        return self.day

    @property
    def day(self):
        return day_of(self.league, self.season)

    def draw(self):
        return self.do(draw_round, self.lot)

    def play(self, matches=None, score=None):
        for match in self.day.waiting if matches is None else matches:
            home, away, date, stage, number, slot = match.fixture[:6]
            goals = score or (self.lot.randrange(7), self.lot.randrange(7))
            more = {"stage": stage, "round": number, "slot": slot, "fixture": match.fixture.id}
            self.do(add_results, [Result(home, away, *goals, date, **more)])
        return self.day

    def rows(self):
        return {row.player_id: row for row in standings(self.day.record)}


@pytest.fixture
def league(tmp_path):
    with closing(League(tmp_path)) as league:
        yield league


def assert_in_order(day):
    """Nobody and no table is in two places, and no referee is barred."""
    for sitting in {each.sitting for each in day.waiting}:
        games = [each for each in day.waiting if each.sitting == sitting]
        people = [n for each in games for n in (*each.coaches, each.fixture.referee) if n]
        assert len(set(people)) == len(people)
        assert day.withdrawn.isdisjoint(people)
        assert len({each.fixture.table for each in games} & set(day.plan.tables)) == len(games)
        for each in games:
            barred = each.fixture.referee and bar(day, each, each.fixture.referee)
            assert not barred or each.fixture.id in day.plan.agreed


def test_a_day_of_sixteen_coaches(league):
    cup = Cup(league, 16, tables=4)
    for _ in range(5):
        day = cup.draw()
        assert_in_order(day)
        assert list(Counter(each.sitting for each in day.waiting).values()) == [4, 4]
        day = cup.play()
    assert set(meetings(day.games).values()) == {1}
    duties = Counter(each.fixture.referee for each in day.matches)
    assert set(duties) == set(day.coaches)
    assert set(duties.values()) <= {2, 3}
    before, seeds = cup.rows(), day.seeds()
    assert seeds == list(before)

    day = cup.do(draw_knockout, seeds[:8])
    assert day.waiting[0].coaches == (seeds[0], seeds[7])
    for games in (4, 2, 1):
        assert_in_order(day)
        assert [bool(each.fixture.referee) for each in day.waiting] == [True] * games
        cup.play(score=(2, 1))
        day = cup.draw() if games > 1 else day
    assert bracket_of(league, cup.season, "playoff")[-1][0].winner == seeds[0]
    assert cup.rows() == before
    with pytest.raises(UserError, match="knockout is over"):
        cup.draw()


def test_when_everybody_plays_only_extra_people_referee(league):
    cup = Cup(league, 16, tables=8)
    assert {each.fixture.referee for each in cup.draw().waiting} == {None}
    day = cup.do(enter, "R1\nR2", False)
    named = [day.name(each.fixture.referee) for each in day.waiting if each.fixture.referee]
    assert (sorted(named), len(day.coaches)) == (["R1", "R2"], 16)


def test_a_clubmate_referees_only_if_both_agree_which_is_recorded(league):  # Šprtec 16.2
    cup = Cup(league, 4, tables=1, clubs=1)
    first = cup.draw().waiting[0]
    assert first.fixture.referee is None
    mate = free_in(cup.day, first.sitting)[0]
    with pytest.raises(UserError, match=r"a clubmate of C\d, so both coaches must agree"):
        cup.do(choose_referee, first.fixture.id, mate)
    with pytest.raises(UserError, match="is playing then"):
        cup.do(choose_referee, first.fixture.id, first.fixture.home, True)
    assert cup.do(choose_referee, first.fixture.id, mate, True).waiting[0].fixture.referee == mate
    assert "accepted" in league.changes(cup.season, 1)[0][1]
    other = next(each for each in free_in(cup.day, first.sitting) if each != mate)
    assert cup.do(swap_coaches, first.fixture.home, other).waiting[0].fixture.referee is None


def test_a_round_is_redrawn_until_it_has_a_result(league):
    cup = Cup(league, 5, tables=3)
    resting = cup.draw().bye.home
    assert cup.rows()[resting][2:9] == (1, 1, 0, 0, 5, 0, 3)
    with pytest.raises(UserError, match="results first"):
        cup.draw()
    cup.do(enter, "Late")
    day = cup.do(redraw)
    assert (day.round, len(day.waiting), day.games) == (1, 3, [])
    cup.play(day.waiting[:1])
    with pytest.raises(UserError, match="until it has a result"):
        cup.do(redraw)


def test_a_leaver_keeps_results_forfeits_the_drawn_game_and_is_not_drawn_again(league):
    cup = Cup(league, 6, tables=3)
    cup.draw()
    cup.play(score=(2, 0))
    leaver, opponent = cup.draw().waiting[0].coaches
    cup.do(withdraw, leaver)
    assert [cup.rows()[each].points for each in (leaver, opponent)] == [3, 6]
    assert cup.rows()[opponent].goals_for == 7
    day = cup.do(redraw)
    assert (cup.rows()[leaver].played, len(day.waiting), day.bye is None) == (1, 2, False)
    assert leaver not in day.seeds()


def test_pairings_tables_and_the_bye_can_be_overruled(league):
    cup = Cup(league, 5, tables=2)
    day = cup.draw()
    (home, away), resting = day.waiting[0].coaches, day.bye.home
    day = cup.do(swap_coaches, home, resting)
    assert (day.waiting[0].coaches, day.bye.home) == ((resting, away), home)
    day = cup.do(move_game, day.waiting[0].fixture.id, "t1")
    assert [each.fixture.table for each in day.waiting] == ["t1", "t0"]
    day = cup.do(set_up, DATE, 0, ["t0"])
    assert [(each.sitting, each.fixture.table) for each in day.waiting] == [(1, "t0"), (2, "t0")]
    assert_in_order(day)


def test_groups_take_a_late_entry_and_a_leaver_and_send_their_winners_on(league):
    cup = Cup(league, 7, tables=4, groups=2)
    day = cup.draw()
    assert [[day.name(n) for n in each] for each in day.groups.values()] == [
        ["C0", "C3", "C4"],
        ["C1", "C2", "C5", "C6"],
    ]
    cup.play()
    with pytest.raises(UserError, match="cannot change"):
        cup.do(set_up, DATE, 0, ["t0"])
    cup.do(enter, "Late")
    cup.do(withdraw, find_player(league, "C6"))
    while group_games(cup.day):
        assert_in_order(cup.draw())
        day = cup.play()
    assert {row.played for row in cup.rows().values()} == {3}
    assert sum(each.ending == "forfeit" for each in day.games) == 2
    winners = {standings(day.group_record(name))[0].player_id for name in "AB"}
    assert set(day.seeds()[:2]) == winners


def test_a_corrected_knockout_game_sends_the_other_coach_on(league):
    cup = Cup(league, 4, tables=2)
    cup.do(draw_knockout, cup.day.coaches)
    assert cup.do(undraw).matches == []
    first, _, _, last = cup.do(draw_knockout, cup.day.coaches).coaches
    cup.play(score=(1, 0))
    assert first in cup.draw().waiting[0].coaches
    cup.do(correct_result, cup.day.record.results[0]._replace(away_goals=3), "")
    assert [last in each.coaches for each in cup.draw().waiting] == [True]


def test_a_knockout_with_byes_plays_each_round_together(league):
    cup = Cup(league, 5, tables=4)
    day, rounds = cup.do(draw_knockout, cup.day.coaches), []
    for last in (False, False, True):
        rounds.append([day.title(each.sitting) for each in day.waiting])
        cup.play(score=(1, 0))
        day = day if last else cup.draw()
    assert rounds == [["Quarter-final"], ["Semi-final"] * 2, ["Final"]]


def test_a_leaver_who_comes_back_plays_the_games_whose_forfeits_are_struck_out(league):
    cup = Cup(league, 4, tables=2, groups=1)
    cup.draw()
    cup.play()
    cup.do(withdraw, find_player(league, "C0"))
    for _ in range(2):
        cup.draw()
        cup.play()
    for game in cup.do(enter, "C0").games:
        if game.forfeited_by:
            cup.do(strike_result, game.id, "")
    for _ in range(2):
        assert len(cup.draw().waiting) == 1
        day = cup.play()
    assert list(meetings(day.games).values()) == [1] * 6


def test_a_coach_who_is_merged_into_another_spelling_stays_entered(league):
    cup, kept = Cup(league, 4, tables=2), add_player(league, "C Zero")
    cup.draw()
    cup.play()
    merge(league, find_player(league, "C0"), kept)
    assert kept in {coach for each in cup.draw().waiting for coach in each.coaches}


@pytest.mark.parametrize("change", ["redraw", "swap"])
def test_a_struck_result_is_not_restored_into_a_changed_draw(league, change):
    cup = Cup(league, 4, 2)
    first, second = cup.draw().waiting
    [game] = cup.play([first]).games
    cup.do(strike_result, game.id, "Struck.")
    if change == "redraw":
        cup.do(redraw, cup.lot)
    else:
        cup.do(swap_coaches, first.coaches[0], second.coaches[0])
    with pytest.raises(UserError, match="draw has changed"):
        cup.do(strike_result, game.id, "Restored.", False)
    assert len(cup.day.waiting) == 2


def test_two_whose_game_is_due_again_are_not_merged(league):
    cup = Cup(league, 2, 1)
    cup.draw()
    [game] = cup.play().games
    cup.do(strike_result, game.id, "Struck.")
    with pytest.raises(UserError, match="due to play each other"):
        merge(league, game.home, game.away)


@settings(max_examples=25)
@given(st.integers(4, 11), st.integers(1, 5), st.integers(0, 2), st.integers(0, 9999))
def test_whatever_the_organiser_does_the_day_stays_in_order(
    tmp_path_factory, coaches, tables, groups, seed
):
    with closing(League(tmp_path_factory.mktemp("cup"))) as league, league.changing(None):
        cup, lot = Cup(league, coaches, tables, groups), Random(seed)
        for step in range(25):
            day = cup.day
            people = [each.player for each in day.plan.entrants]
            fixture = lot.choice([each.fixture.id for each in day.waiting] or [0])
            action = lot.choice(
                [
                    *[(draw_round, lot)] * 3,
                    (enter, f"Late {step}, Club 1"),
                    (withdraw, lot.choice(people)),
                    (swap_coaches, lot.choice(people), lot.choice(people)),
                    (move_game, fixture, "t0"),
                    (choose_referee, fixture, lot.choice(people), lot.random() < 0.5),
                ]
            )
            try:
                assert_in_order(cup.do(*action))
            except UserError:
                day = cup.play(day.waiting[: lot.randrange(6)])
                rounds = [(g.round, n) for g in day.games for n in (g.home, g.away) if n]
                assert len(set(rounds)) == len(rounds)


@pytest.mark.parametrize(
    "text",
    [
        "Jan Novák, Brno, Novák\nNA",
        "Name\tClub\tFamily\r\nJan  Novák\tBrno\tNovák\t\r\n\t\t\r\nNA\t\t",
        '\nJméno;Klub\n"Jan Novák"; Brno ;Novák\n\nNA;\n',
        "Entries for the cup\nPaid,Family,Name,Club\nyes,Novák,Jan Novák,Brno\nno,,NA,",
    ],
)
def test_a_pasted_list_is_read_as_people_write_it(league, text):
    enter(league, add_season(league, "Cup", "sprtec"), text)
    found = [(each.name, each.club, each.family) for each in players(league).values()]
    assert found == [("Jan Novák", "Brno", "Novák"), ("NA", "", "")]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Jan\n\nJAN", "Line 3: .* twice"),
        ("Jan\n, Brno", "Line 2: A name is missing"),
        ('Eva\n"Jan\nNovák", Brno', "Line 2: A quotation mark is not closed"),
        ("Jan\n-----", "Line 2: .* no letter or digit"),
        ("club, family\nBrno, Novák", 'Line 1: No column is headed "name"'),
        ("Jan, a, b, c", "Line 1: Give a name"),
        ("Jan\n" + "x" * 200_000, "Line 2"),
        ("\n".join(map(str, range(300))), "limit is 256"),
        (" \n", "one a line"),
    ],
    ids=range(9),
)
def test_a_bad_list_is_named_and_enters_nobody(league, text, why):
    with pytest.raises(UserError, match=why):
        enter(league, add_season(league, "Cup", "sprtec"), text)
    assert players(league) == {}


def test_a_set_up_with_no_table_says_what_to_do(league):
    with pytest.raises(UserError, match="Tap a table, or give a number of paper tables"):
        set_up(league, add_season(league, "Cup", "sprtec"), "2027-01-04", 0, [])


def test_a_nethl_season_is_no_tournament_and_keeps_its_own_games(league):
    cup, nethl = Cup(league, 2, tables=1), add_season(league, "Winter")
    add_results(league, nethl, [Result(*cup.day.coaches, 4, 0)])
    assert cup.day.games == []
    with pytest.raises(UserError, match="other rules"):
        draw_round(league, nethl)


def test_an_imported_tournament_has_the_same_order(tmp_path):
    (tmp_path / "cup.csv").write_text(
        "home,away,home_goals,away_goals\nA,B,1,0\nC,A,1,0\nB,D,9,0\nC,D,1,0\n"
    )
    where = ("--season", "Cup", "--data", tmp_path / "data")
    run("league", "import", tmp_path / "cup.csv", "--rules", "sprtec", *where)
    rows = json.loads(run("league", "standings", "--json", *where).stdout)
    assert [(row["player"], row["points"], row["decided_by"]) for row in rows] == [
        ("C", 6, "points"),
        ("A", 3, "their own game"),
        ("B", 3, "their own game"),
        ("D", 0, "points"),
    ]
