"""A correction shows in each log of a table's play."""

from contextlib import closing

import pytest

from rinkside_core.calls import Abandon, Correct
from rinkside_core.league.model import Result
from rinkside_dashboard.logs.disputes import KINDS, dispute
from rinkside_dashboard.logs.goal_rows import goal_figures, goal_rows, latest_goals
from rinkside_dashboard.logs.overrun_rows import overrun_rows
from rinkside_dashboard.stats.game.lists import table_rows
from rinkside_ingest.alerts import OVERRUNS, latest_alerts
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import History
from rinkside_ingest.league.players import add_player
from rinkside_ingest.league.results import add_results, strike_result
from rinkside_ingest.league.seasons import add_season
from rinkside_ingest.league.store import League
from tests.stats.test_digests import three_one
from tests.support.entries import Written


@pytest.mark.parametrize(
    ("by_referee", "in_league", "scoreline", "why"),
    [
        (None, None, "Red 3–1 Blue", ""),
        ((2, 2), None, "Red 2–2 Blue", "score corrected"),
        (None, (3, 1), "Ann 3–1 Bob", ""),
        (None, (1, 3), "Bob 3–1 Ann", ""),
        ((1, 3), (1, 3), "Bob 3–1 Ann", ""),
        (None, (2, 3), "Ann 2–3 Bob", "score corrected"),
        (None, (3, 1), "Ann 3–1 Bob", "struck out"),
    ],
)
def test_every_log_follows_the_result(start, tmp_path, by_referee, in_league, scoreline, why):
    league, archive = (start(closing(kind(tmp_path))) for kind in (League, Archive))
    history, game = History(league, archive), three_one(table := Written())
    table.alert(55, "west"), table.call(60, Abandon())
    if by_referee:
        table.call(61, Correct(score=by_referee))
    archive.add(table.entries)
    if in_league:
        ann, bob = (add_player(league, name) for name in ("Ann", "Bob"))
        add_results(
            league, season := add_season(league, "2001"), [Result(ann, bob, *in_league, game=game)]
        )
        strike_result(league, season, 1, "", why == "struck out")
    home, _, away = scoreline.split()

    rows = goal_rows(goals := latest_goals(history, 9, None))
    assert [row["Scorer"] for row in rows] == (
        [f"({why})"] * 4 if why else [home, away, home, home]
    )
    assert {row["Game"] for row in rows} == {scoreline}
    assert goal_figures(goals) == ((0, 0, 4, []) if why else (4, 0, 0, [4, 3, 2, 1]))

    told = dispute(history, archive.latest(KINDS, 1)[0])
    assert told.game == scoreline
    assert (why or f"It counts for {home}") in told.outcome
    assert ("It counts" in told.outcome) != bool(why)

    [row] = table_rows(history, history.digests.every("nethl"))
    assert f"{row['Home']} {row['Score'].text} {row['Away']}" == scoreline
    assert why in row["State"]
    assert overrun_rows(history, latest_alerts(archive, OVERRUNS))[0]["Player"] == home
