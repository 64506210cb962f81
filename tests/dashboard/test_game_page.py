"""The Game page of one running hub, through each kind of game and of correction."""

import re
from contextlib import closing
from html import unescape

from rinkside_core.calls import Abandon, Correct, Go, Open, Tick
from rinkside_core.events import RodWork, Summary
from rinkside_core.league.model import Result
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game import chances
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import History
from rinkside_ingest.history.one_game import one_game
from rinkside_ingest.league.claims import claim
from rinkside_ingest.league.merging import merge
from rinkside_ingest.league.paper import amend_result, reversed_score
from rinkside_ingest.league.players import add_player
from rinkside_ingest.league.results import add_results, results, strike_result
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League
from rinkside_ingest.league.table_games import catch_up
from tests.stats.test_digests import three_one
from tests.support.entries import Written
from tests.support.processes import free_port
from tests.support.viewer import Viewer

NAME, FORMULA = "1. HC *[a](b)* $a$ <b>", "=1+1"


def test_a_score_that_the_referee_reversed_ends_on_its_real_winner(monkeypatch, start, tmp_path):
    league, archive = (start(closing(kind(tmp_path))) for kind in (League, Archive))
    game, charts = three_one(table := Written()), []
    table.call(60, Abandon()), table.call(61, Correct(score=(1, 3)))
    archive.add(table.entries)
    ann, bob = (add_player(league, name) for name in ("Ann", "Bob"))
    add_results(league, add_season(league, "2001"), [Result(ann, bob, 1, 3, game=game)])
    monkeypatch.setattr(kit, "line_chart", lambda lines, *_, **__: charts.append(lines))
    chances.show(history := History(league, archive), one_game(history, 1, None))
    assert {line.name: line.y[-1] for line in charts[0]} == {"Bob": 1, "Ann": 0}
    # Bob was at home on the table, and so red on the scoreboard.
    assert {line.name: line.colour for line in charts[0]} == {"Bob": "#e5484d", "Ann": "#2f7de1"}


def test_each_game_is_told_as_the_league_now_has_it(rinkside, start, tmp_path):
    def page(query=""):
        with Viewer(f"http://127.0.0.1:{port}", "games", query) as viewer:
            assert not viewer.elements("exception"), query
            html = " ".join(each.body for each in viewer.elements("html"))
        assert NAME not in html
        return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())

    def amend(change):
        amend_result(league, season, old := results(league, season)[0], change(old))

    rinkside("run", "--port", port := free_port(), "--host", "127.0.0.1").says("Ctrl-C stops")
    assert "No games yet" in page()
    for query in ("result=1", "result=x", f"result={'9' * 30}", "game=%00'"):
        assert "no game at that address" in page(query)

    league, archive = (start(closing(kind(tmp_path / "data"))) for kind in (League, Archive))
    game = three_one(table := Written())
    table.sensed(51, Summary(0, 1, 1, {"east.centre": RodWork(1, 1, 1, 1, (0.1,) * 10)}))
    archive.add(table.entries)
    assert "Red 3 – 1 Blue Period 1 · 2:21 left" in page(f"game={game}")
    table.call(200, Go()), table.call(400, Go()), table.call(600, Tick())
    table.game, table.log = "unbegun", []
    table.call(0, Open(rules="sprtec"))
    archive.add(table.entries)
    assert "counts in no record" in page(f"game={game}")
    assert "Nothing has been called yet" in page("game=unbegun")
    assert "Red 3–1 Blue Final" in page()

    season = add_season(league, "2001")
    one, other, namesake = (add_player(league, name) for name in (NAME, FORMULA, "Twin"))
    catch_up(league, archive)
    claim(league, game, season, one, other, "2001-01-01")
    assert f"2:51 1–0 {NAME}'s goal 1.0 m/s" in (text := page(f"game={game}"))
    assert "Red" not in text.replace("Red is", "")
    assert f"Its id at the table is {game}." in page("result=1")
    assert "the new game" in page("result=1&calls=log")

    amend(reversed_score)
    assert f"{FORMULA} 3 – 1 {NAME}" in (text := page("result=1"))
    assert f"1–0 {FORMULA}'s goal" in text
    assert f"changed from {NAME} 3–1 {FORMULA} to {NAME} 1–3 {FORMULA}" in text
    merge(league, other, namesake)
    assert "1–0 Twin's goal" in (text := page("result=1"))
    assert text.count("changed from") == 1

    amend(lambda old: old._replace(home_goals=2))
    assert f"{NAME} 2 – 3 Twin" in (text := page("result=1"))
    assert "The table counted Red 3–1 Blue" in text
    assert "A dot is a goal" not in text

    forfeit, bye = Result(one, namesake, 2, 1, None, "forfeit", "away"), Result(one, None, 5, 0)
    add_results(league, season, [Result(namesake, one, 4, 4), forfeit, bye])
    assert "Their other games" in page("result=2")
    assert "Forfeit, given up by Twin" in page("result=3")
    assert "Win probability" not in page("result=4")
    assert "Rests on 2 games" in page(f"player={one}")
    strike_result(league, season, 1, "")
    assert "struck this result out" in page("result=1")
    assert "Rests on 1 game." in page()
