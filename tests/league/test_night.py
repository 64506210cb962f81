"""A night's results, from tables and from paper, and the organiser's last word."""

from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from rinkside_core.calls import Abandon, Correct, Forfeit, GoalCall, Occasion, Open, Undo
from rinkside_core.errors import UserError
from rinkside_core.league.bracket import Seeding
from rinkside_core.league.columns import shown
from rinkside_core.league.model import Fixture, Result
from rinkside_core.league.planner import Rink
from rinkside_core.league.standings import standings
from rinkside_core.messages import Entry
from rinkside_dashboard.league.clerk import lineup_of
from rinkside_ingest.archive import Archive
from rinkside_ingest.league import night, playoffs, replanning
from rinkside_ingest.league.claims import claim, leave, repeated, settle
from rinkside_ingest.league.merging import merge
from rinkside_ingest.league.paper import LikelyDouble, amend_result, enter_result, reversed_score
from rinkside_ingest.league.players import add_player, player_called
from rinkside_ingest.league.redating import move_night
from rinkside_ingest.league.results import (
    add_fixtures,
    add_results,
    fixtures,
    played_fixtures,
    results,
    strike_result,
    times_met,
)
from rinkside_ingest.league.seasons import add_season, record_of
from rinkside_ingest.league.sightings import waiting
from rinkside_ingest.league.store import League
from rinkside_ingest.league.table_games import catch_up
from tests.support.entries import Written

DATE = "2026-10-04"
ANN, BOB, CY, DEE, ED, FLO = range(1, 7)


class Club:
    def __init__(self, league, archive, name="Autumn"):
        self.league, self.archive, self.table, self._after = league, archive, Written(), 0
        self.season = add_season(league, name)
        ids = [player_called(league, each) for each in ("Ann", "Bob", "Cy", "Dee", "Ed", "Flo")]
        night.open_night(league, self.season, DATE)
        night.check_in(league, ids[:5])
        for table in ("t", "paper"):
            night.open_table(league, Rink(table))
        replanning.replan(league)

    def open(self, *names, **settings):
        """As a console does: the proposed game, or one whose names were typed."""
        lineup = lineup_of(self.league)
        typed = names and lineup.marked("t", Open(home=names[0], away=names[1], **settings))
        call = typed or lineup.next_at("t").opening
        self.table.open(
            call.home, call.away, rules=call.rules, playoff=call.playoff, league=call.league
        )
        return self.sync()

    def win(self):
        self.table.call(5, GoalCall(end="east"))
        self.end = self.table.call(9, Abandon())
        return self.sync()

    def call(self, call):
        self.table.call(self.table.log[-1].t + 1, call)
        return self.sync()

    def sync(self):
        self.archive.add(self.table.entries)
        self._after = catch_up(self.league, self.archive, self._after)
        replanning.replan(self.league)
        return self

    def shut(self, closed=True):
        with self.league.changing(None) as database:
            database.execute("UPDATE seasons SET closed = ?", (closed,))

    def enter(self, *fields, rematch=False, **more):
        enter_result(self.league, self.season, Result(*fields, DATE, **more), rematch)

    def at(self, table):
        return next((f for f in fixtures(self.league, self.season) if f.table == table), None)

    def listed(self):
        return [each.why for each in waiting(self.league, ("unclaimed", "disputed"))]

    @property
    def results(self):
        return results(self.league, self.season)

    @property
    def scores(self):
        return [(each.home_goals, each.away_goals) for each in self.results]


@pytest.fixture
def club(tmp_path):
    with closing(League(tmp_path)) as league, closing(Archive(tmp_path)) as archive:
        yield Club(league, archive)


def test_a_proposed_game_counts_once_and_follows_its_table(club, tmp_path):
    proposed = club.at("t")
    club.open()
    assert lineup_of(club.league).next_at("t") is None
    [result] = club.win().results
    assert result[:6] == (proposed.home, proposed.away, 1, 0, DATE, "incomplete")
    assert club.at("t").id != proposed.id
    catch_up(club.league, tmp_path)
    assert club.call(Undo(of=club.end)).scores == []
    assert club.at("t").id == proposed.id
    club.table.call(201, Forfeit(by="home"))
    assert club.sync().results[0].winner == "away"
    assert club.call(Correct(score=(4, 2))).scores == [(4, 2)]
    assert "corrected 1–0" in club.league.changes(club.season, 1)[0][1]


@pytest.mark.parametrize("seed", range(3))
def test_an_archive_refilled_in_any_order_changes_nothing(club, tmp_path, seed):
    club.open().win().call(Correct(score=(3, 5))).open().win()
    before, entries, after = club.results, list(club.table.entries), 0
    if seed:
        Random(seed).shuffle(entries)
    with closing(Archive(tmp_path / "rebuilt")) as archive:
        for entry in entries:
            archive.add([entry])
            after = catch_up(club.league, archive, after)
            assert club.results == before
        club.table.call(30, Correct(score=(2, 2)))
        archive.add(club.table.entries)
        catch_up(club.league, archive, after)
    assert club.scores == [(3, 5), (2, 2)]


def test_a_struck_game_stays_out(club):
    [result] = club.open().win().results
    strike_result(club.league, club.season, result.id, "Struck.")
    assert club.call(Correct(score=(4, 2))).scores == []
    assert result.fixture not in {each.id for each in fixtures(club.league, club.season)}


@pytest.mark.parametrize(("for_table", "score"), [(True, (4, 2)), (False, (0, 1))])
def test_a_table_does_not_overwrite_the_organiser(club, for_table, score):
    [result] = club.open().win().results
    amend_result(club.league, club.season, result, reversed_score(result))
    assert club.call(Correct(score=(4, 2))).scores == [(0, 1)]
    assert club.listed() == ["The organiser has corrected it too."]
    settle(club.league, result.game, for_table)
    assert (club.scores, club.listed()) == ([score], [])


def test_a_closed_season_takes_nothing_from_a_table(club):
    game = club.open().win().table.game
    club.shut()
    assert club.call(Correct(score=(4, 2))).scores == [(1, 0)]
    club.table.open("Ann", "Bob", league=Occasion("Autumn", DATE))
    assert club.win().scores == [(1, 0)]
    assert club.listed() == ["Its season is closed."] * 2
    with pytest.raises(UserError, match="closed"):
        settle(club.league, game, for_table=True)


def test_a_game_off_the_schedule_counts_and_the_night_plans_round_it(club):
    paper = club.at("paper")
    name = {ANN: "ann", BOB: "bob", CY: "cy", DEE: "dee", ED: "ed"}[paper.home]
    club.open(name, "FLO")
    assert club.at("t")[:2] == (paper.home, FLO)
    assert paper.home not in club.at("paper")[:2]
    assert club.win().results[0][:4] == (paper.home, FLO, 1, 0)
    assert (DATE, FLO) in record_of(club.league, club.season).checked_in


def test_other_games_wait_to_be_claimed_or_left(club):
    club.table.open("Ann", "Bob")  # by a clock that says it was long before tonight
    old = club.win().table.game
    game = club.open("Annie", "Bob").win().table.game
    assert club.scores == []
    assert club.listed() == ["Its names are not those of two players.", "No night was open."]
    leave(club.league, old)
    claim(club.league, game, club.season, ANN, BOB, DATE)
    assert (club.call(Correct(score=(4, 2))).scores, club.listed()) == ([(4, 2)], [])
    with pytest.raises(UserError, match="counted already"):
        claim(club.league, game, club.season, ANN, BOB, DATE)


def test_the_other_rule_book_never_counts(club):
    game = club.open("Ann", "Bob", rules="sprtec").call(Forfeit(by="away")).table.game
    with pytest.raises(UserError, match="other rule book"):
        claim(club.league, game, club.season, ANN, BOB, DATE)
    assert club.scores == []


@pytest.mark.parametrize(
    ("source", "season", "counted"),
    [
        ("simulator", "Unsimulated", 0),
        ("replay", "(Simulated)", 0),
        ("simulator", "1 (Simulated)", 1),
    ],
)
def test_only_a_simulated_season_takes_a_simulated_game(tmp_path, source, season, counted):
    with closing(League(tmp_path)) as league, closing(Archive(tmp_path)) as archive:
        club = Club(league, archive, season)
        club.table.open("Ann", "Bob", league=Occasion(season, DATE)).call(9, Abandon())
        archive.add(Entry(replace(e.stamp, source=source), e.event) for e in club.table.entries)
        catch_up(league, archive)
        assert (len(club.results), club.listed()) == (counted, [])


def test_a_double_entry_is_flagged_and_a_rematch_can_be_confirmed(club):
    club.enter(ANN, FLO, 3, 1)
    for again in ((ANN, FLO, 3, 1), (FLO, ANN, 1, 3), (FLO, ANN, 3, 1)):
        with pytest.raises(LikelyDouble, match="Ann 3–1 Flo"):
            club.enter(*again)
    club.enter(ANN, FLO, 3, 1, rematch=True)
    club.enter(ANN, FLO, 2, 2)
    assert club.scores == [(3, 1), (3, 1), (2, 2)]


def test_a_game_on_paper_and_at_its_table_counts_once_whichever_is_first(club):
    game = club.at("t")
    club.open().win()
    with pytest.raises(LikelyDouble, match="from its table"):
        club.enter(game.away, game.home, 2, 5)
    game = club.at("t")
    club.open().enter(game.home, game.away, 6, 6)
    assert club.win().scores == [(1, 0), (6, 6)]
    assert club.listed() == ["It may be the same game as Ann 6–6 Bob, which is in from paper."]


def doubled(club):
    """Gives the paper result, and the terms that claim the table's game."""
    game = club.at("t")
    club.open().enter(game.home, game.away, 6, 6)
    return club.win().results[0], (club.table.game, club.season, game.home, game.away, DATE)


def test_a_claim_does_not_double_a_paper_result_unasked(club):
    paper, terms = doubled(club)
    assert repeated(club.league, *terms) == paper
    with pytest.raises(LikelyDouble, match="6–6"):
        claim(club.league, *terms)
    leave(club.league, terms[0])
    assert (club.results, club.listed()) == ([paper], [])
    claim(club.league, *terms, rematch=True)
    assert [(*each[2:4], each.fixture) for each in club.results] == [
        (6, 6, paper.fixture),
        (1, 0, None),
    ]


def test_a_tables_game_replaces_the_paper_result_and_settles_its_fixture(club):
    paper, terms = doubled(club)
    with pytest.raises(UserError, match="just been changed"):
        claim(club.league, *terms, replacing=paper._replace(home_goals=5))
    claim(club.league, *terms, replacing=paper)
    assert [(*each[2:4], each.fixture) for each in club.results] == [(1, 0, paper.fixture)]
    assert [each.id for each in played_fixtures(club.league, club.season, DATE)] == [paper.fixture]
    assert (club.call(Correct(score=(4, 2))).scores, club.listed()) == ([(4, 2)], [])


def test_a_game_under_a_nickname_is_checked_against_paper_too(club):
    add_fixtures(club.league, club.season, [Fixture(ANN, FLO, DATE, pinned=True)])
    game = club.open("Annie", "Flo").win().table.game
    club.enter(ANN, FLO, 1, 0)
    with pytest.raises(LikelyDouble, match="Ann 1–0 Flo"):
        claim(club.league, game, club.season, ANN, FLO, DATE)


@pytest.mark.parametrize("cause", ["6–6", "called off"])
def test_a_console_that_the_night_has_overtaken_gets_a_hint(club, cause):
    game = club.open().at("t")
    assert lineup_of(club.league).hints_for(club.table.game) == []
    if cause == "6–6":
        club.enter(game.home, game.away, 6, 6)
    else:
        replanning.call_off(club.league, game)
    [hint] = lineup_of(club.sync().league).hints_for(club.table.game)
    assert cause in hint
    assert "End unfinished" in hint
    assert lineup_of(club.call(Abandon()).league).overtaken == ()


def test_a_game_that_never_began_is_no_tie_and_stays_due(club):
    due = club.at("t")
    club.open().call(Undo(of=club.table.log[-1].id)).call(Abandon())
    assert (club.scores, club.listed(), club.at("t")) == ([], [], due)
    assert lineup_of(club.league).next_at("t").opening.league.fixture == due.id
    [result] = club.open().call(Abandon()).results  # NETHL 5.g: this one had its Go
    assert (*result[2:4], result.ending, result.fixture) == (0, 0, "incomplete", due.id)


def test_a_game_that_never_began_counts_once_it_is_given_a_score(club):
    club.open().call(Undo(of=club.table.log[-1].id)).call(Abandon())
    assert club.call(Correct(score=(3, 1))).scores == [(3, 1)]


def test_the_night_does_not_end_over_a_started_paper_game_unasked(club):
    game = club.open().at("paper")
    for each in (game, club.at("t")):
        replanning.mark_begun(club.league, each.id)
    with pytest.raises(UserError, match=r"no result: \w+ v \w+ at paper\.$"):
        replanning.end_night(club.league)
    assert club.at("paper") == game
    replanning.end_night(club.league, {game.id})
    assert night.tonight(club.league) is None
    assert "at paper" in club.league.changes(club.season, 1)[0][1]


def test_the_wall_keeps_the_standings_after_the_night(club):
    club.enter(ANN, FLO, 3, 1)
    last = lineup_of(club.league).season
    replanning.end_night(club.league)
    after = lineup_of(club.league, last)
    assert (after.leaders[0], after.calls, after.occasion) == ((1, "Ann", 2), (), None)
    assert lineup_of(club.league).leaders == ()


def test_the_wall_skips_no_rank_for_those_who_have_yet_to_play(club):
    assert lineup_of(club.league).leaders == ()
    club.enter(ANN, BOB, 3, 1)
    ranks = [(rank, name) for rank, name, _ in lineup_of(club.league).leaders]
    assert ranks == [(1, "Ann"), (2, "Cy"), (2, "Dee"), (2, "Ed"), (5, "Bob")]


def test_a_guest_is_marked_and_counts(club):
    club.enter(add_player(club.league, "Gus", guest=True), ANN, 3, 1)
    first, second, *_ = shown(standings(record_of(club.league, club.season)))
    assert (first["Player"], first["Points"], second["Player"]) == ("Gus (guest)", 2, "Bob")


def test_results_by_date_and_stage_come_in_the_order_stored(club):
    later = Result(ANN, BOB, 1, 0, "2026-11-01", stage="playoff")
    add_results(club.league, club.season, [later, Result(CY, None, 5, 0)])
    for goals in (2, 3, 4):
        club.enter(ANN, FLO, goals, 0)
    strike_result(club.league, club.season, 4, "")
    assert [each.id for each in club.results] == [1, 2, 3, 5]
    assert [each.id for each in results(club.league, club.season, DATE)] == [3, 5]
    assert results(club.league, club.season, stage="playoff") == [later._replace(id=1)]


def test_paper_endings(club):
    club.enter(ANN, FLO, 0, 0, ending="forfeit", forfeited_by="home")
    club.enter(BOB, FLO, 4, 0, ending="forfeit", forfeited_by="home")
    assert club.scores == [(1, 2), (4, 0)]  # NETHL 5.f, and conduct
    assert [each.winner for each in club.results] == ["away", "away"]
    with pytest.raises(UserError, match="lead of 7"):
        club.enter(CY, FLO, 6, 0, ending="mercy")
    with pytest.raises(UserError, match="themselves"):
        club.enter(CY, CY, 1, 0)


def test_a_second_tap_does_not_swap_a_score_back(club):
    club.enter(ANN, FLO, 3, 1)
    [old] = club.results
    amend_result(club.league, club.season, old, reversed_score(old))
    with pytest.raises(UserError, match="just been changed"):
        amend_result(club.league, club.season, old, reversed_score(old))
    assert club.league.changes(club.season, 1)[0][1] == "Corrected Ann 3–1 Flo to Ann 1–3 Flo."


def test_a_closed_table_and_a_leaver_move_no_game_in_progress(club):
    playing, proposed = club.open().at("t"), club.at("paper")
    night.close_table(club.league, "t")
    night.check_out(club.league, proposed.home)
    night.check_in(club.league, [FLO])
    replanning.propose_afresh(club.league)
    assert club.sync().at("t") == playing
    assert proposed.home not in club.at("paper")[:2]
    assert club.win().at("t") is None
    assert (DATE, proposed.home) in record_of(club.league, club.season).checked_in


def test_an_overruled_game_stays_and_one_called_off_is_not_proposed_again(club):
    replanning.overrule(club.league, club.at("paper")._replace(home=FLO, away=ANN, referee=BOB))
    replanning.propose_afresh(club.league)
    chosen, proposed = club.sync().at("paper"), club.at("t")
    assert (chosen.home, chosen.away, chosen.referee) == (FLO, ANN, BOB)
    assert {*proposed[:2], proposed.referee} == {CY, DEE, ED}
    replanning.call_off(club.league, proposed)
    assert {*club.sync().at("t")[:2]} != {*proposed[:2]}


def test_a_playoff_game_gets_a_table_and_cannot_end_tied(club):
    playoffs.draw_bracket(club.league, club.season, "playoff", Seeding((ANN, BOB)))
    replanning.stop_proposing(club.league)
    assert lineup_of(club.sync().league).next_at("t").opening.playoff
    assert club.at("paper") is None
    with pytest.raises(UserError, match="needs a winner"):
        club.enter(ANN, BOB, 2, 2)
    assert club.open().call(Abandon()).scores == []  # NETHL 5.g
    [result] = club.call(Forfeit(by="away")).results
    assert (result.stage, result.slot, result.winner) == ("playoff", "Final", "home")


def test_a_wrong_date_is_put_right_and_the_last_game_outlasts_the_night(club):
    club.open().win().open()
    move_night(club.league, "2027-01-03")
    replanning.end_night(club.league)
    record = record_of(club.win().league, club.season)
    assert [each.date for each in record.results] == ["2027-01-03"] * 2
    assert {date for date, _ in record.checked_in} == set(record.dates) == {"2027-01-03"}
    assert lineup_of(club.league).calls == ()


def test_a_night_begun_on_the_last_ones_date_moves_without_it(club):
    club.enter(ANN, BOB, 3, 1)
    replanning.end_night(club.league)
    night.open_night(club.league, club.season, DATE)
    night.check_in(club.league, [CY, FLO])
    club.enter(CY, FLO, 2, 0)
    move_night(club.league, later := "2026-11-01")
    record = record_of(club.league, club.season)
    assert [each.date for each in record.results] == list(record.dates) == [DATE, later]
    came = {(DATE, each) for each in (ANN, BOB, CY, DEE, ED)} | {(later, CY), (later, FLO)}
    assert record.checked_in == came


@pytest.mark.parametrize(("first", "second"), [("regular", "playoff"), ("make_up", "regular")])
def test_a_night_that_moves_leaves_the_last_ones_kind_as_it_was(club, first, second):
    move_night(club.league, DATE, first)
    club.enter(ANN, BOB, 3, 1)
    replanning.end_night(club.league)
    before = standings(record_of(club.league, club.season))
    night.open_night(club.league, club.season, DATE, second)
    move_night(club.league, "2026-11-01", second)
    record = record_of(club.league, club.season)
    assert record.dates == {DATE: first, "2026-11-01": second}
    assert standings(record) == before


def test_a_game_that_waits_to_be_claimed_moves_with_its_night(club):
    club.open("Annie", "Bob").win()
    move_night(club.league, "2026-11-01")
    assert [each.date for each in waiting(club.league, ("unclaimed",))] == ["2026-11-01"]


def test_a_paper_game_that_is_then_typed_into_a_console_is_flagged(club):
    add_fixtures(club.league, club.season, [Fixture(ANN, FLO, DATE, pinned=True)])
    club.enter(ANN, FLO, 1, 0)
    assert club.sync().open("Ann", "Flo").win().scores == [(1, 0)]
    assert club.listed() == ["It may be the same game as Ann 1–0 Flo, which is in from paper."]


def test_a_scheduled_rematch_may_end_as_the_paper_game_did(club):
    for _ in range(2):
        replanning.overrule(club.league, Fixture(ANN, FLO, table="t"))
    club.enter(ANN, FLO, 1, 0)
    assert (club.sync().open().win().scores, club.listed()) == ([(1, 0)] * 2, [])


def test_a_claim_settles_the_game_that_its_table_was_to_play(club):
    due = club.at("t")
    claim(club.league, club.open("Red", "Blue").win().table.game, club.season, *due[:2], DATE)
    assert [each.fixture for each in club.results] == [due.id]


def test_a_claim_settles_a_swiss_game_whatever_the_tables_date(club):
    cup = add_season(club.league, "Cup", "sprtec")
    add_fixtures(club.league, cup, [Fixture(ANN, BOB, DATE, round=1, table="t2", pinned=True)])
    game = club.open("Annie", "Bob", rules="sprtec").call(Forfeit(by="away")).table.game
    claim(club.league, game, cup, ANN, BOB, "1970-01-01")
    assert [(each.date, each.round) for each in results(club.league, cup)] == [(DATE, 1)]
    assert fixtures(club.league, cup) == []


@pytest.mark.parametrize("source", ["paper", "claim", "table"])
def test_a_late_league_result_decides_no_playoff(club, source):
    club.enter(CY, DEE, 2, 2)
    replanning.end_night(club.league)
    playoffs.draw_bracket(club.league, club.season, "playoff", Seeding((ANN, BOB)))
    if source == "paper":
        club.enter(ANN, BOB, 1, 0)
    else:
        club.table.open(
            "Ann" if source == "table" else "Red", "Bob", league=Occasion("Autumn", DATE)
        )
        club.win()
    if source == "claim":
        claim(club.league, club.table.game, club.season, ANN, BOB, DATE)
    assert [each.stage for each in club.results] == ["league"] * 2
    assert [each.slot for each in playoffs.due_fixtures(club.league, club.season)] == ["Final"]


def final_at_the_table(club):
    playoffs.draw_bracket(club.league, club.season, "playoff", Seeding((ANN, BOB)))
    replanning.stop_proposing(club.league)
    [result] = club.sync().open().win().results
    return result


def test_a_struck_playoff_game_gets_a_table_on_a_later_night(club):
    result = final_at_the_table(club)
    replanning.end_night(club.league)
    strike_result(club.league, club.season, result.id, "Struck.")
    night.open_night(club.league, club.season, later := "2026-11-01", "playoff")
    night.check_in(club.league, [ANN, BOB])
    night.open_table(club.league, Rink("t"))
    [replay] = club.sync().open().win().results
    assert (replay.date, replay.slot) == (later, "Final")


def test_a_tables_correction_leaves_a_playoff_game_in_the_playoffs(club):
    result = final_at_the_table(club)
    strike_result(club.league, club.season, result.id, "Struck.")
    playoffs.withdraw_bracket(club.league, club.season, "playoff")
    strike_result(club.league, club.season, result.id, "Restored.", False)
    assert club.call(Correct(score=(4, 2))).results == [result._replace(home_goals=4, away_goals=2)]


def test_a_withdrawn_brackets_game_is_not_due_again_when_it_is_struck_out(club):
    result = final_at_the_table(club)
    playoffs.withdraw_bracket(club.league, club.season, "playoff")
    strike_result(club.league, club.season, result.id, "Struck.")
    assert lineup_of(club.sync().league).calls == ()


def test_a_result_is_not_restored_beside_the_one_that_replaced_it(club):
    paper, terms = doubled(club)
    claim(club.league, *terms, replacing=paper)
    with pytest.raises(UserError, match="another result"):
        strike_result(club.league, club.season, paper.id, "Restored.", False)
    assert club.scores == [(1, 0)]


def test_a_game_between_two_spellings_is_not_restored_once_they_are_merged(club):
    club.enter(ANN, FLO, 3, 1)
    strike_result(club.league, club.season, 1, "Struck.")
    merge(club.league, FLO, ANN)
    with pytest.raises(UserError, match="against themselves"):
        strike_result(club.league, club.season, 1, "Restored.", False)


@pytest.mark.parametrize(("goals", "corrected"), [((0, 0), (2, 1)), ((1, 4), (1, 4))])
def test_a_walkovers_goals_follow_a_corrected_forfeit(club, goals, corrected):  # NETHL 5.f
    club.enter(ANN, FLO, *goals, ending="forfeit", forfeited_by="home")
    [old] = club.results
    amend_result(club.league, club.season, old, old._replace(forfeited_by="away"))
    assert club.scores == [corrected]


def test_a_game_that_both_missed_is_no_meeting(club):  # NETHL 5.f
    club.enter(ANN, FLO, 0, 0, ending="double_forfeit")
    club.enter(BOB, FLO, 0, 0, ending="forfeit", forfeited_by="away")
    assert times_met(club.league, club.season) == {(BOB, FLO): 1}
