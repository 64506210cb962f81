"""The score, where it counts, and the ways on from it."""

import numpy as np

from rinkside_core.books.names import NAMES
from rinkside_core.league.model import PlayerId, Result
from rinkside_core.words import clock
from rinkside_dashboard.logs.rows import when
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game.lists import ending_words, result_rows
from rinkside_ingest.history import History
from rinkside_ingest.history.one_game import OneGame

ALL_GAMES = kit.Cell("All games", href=kit.address("games"))
MEETINGS = 10
_ONE_GOAL = " Either the names were the wrong way round, or one goal went to the wrong player."
_SOURCES = {"paper": "Entered from paper", "import": "Imported", "table": "From a table"}


def show(history: History, found: OneGame) -> None:
    kit.scores([_score(history, found)], large=True)
    if remark := _remark(found):
        kit.html("remark.html", text=remark)
    leads, result = [ALL_GAMES], found.result
    if result and result.away:
        leads.insert(0, kit.pair_link(result.home, result.away, "Head-to-head", _scope(found)))
    if found.digest and found.table and not found.table.game.result:
        href = kit.address("scoreboard", table=found.digest.table)
        leads.insert(0, kit.Cell("Scoreboard", href=href))
    kit.links(*leads)


def meetings(history: History, found: OneGame) -> None:
    """What there is to say of a game that no table saw."""
    if not (found.listed and (result := found.listed.result).away):
        return
    games = history.all_games(found.rules, found.listed.season).between(result.home, result.away)
    if len(others := games[np.flatnonzero(games.id != result.id)][::-1]):
        kit.section("Their other games")
        kit.table(
            result_rows(history, others), "meetings", limit=MEETINGS, wide_only=["Season", "From"]
        )
        kit.rests_on(len(others))
    if result.game:
        kit.note("Its calls are not in this hub's archive. Switch its table on to send them again.")
    else:
        kit.note("Only its score is known. A game that is refereed from a console has a timeline.")


def _score(history: History, found: OneGame) -> kit.Score:
    note = " · ".join(filter(None, [*_state(history, found), *_occasion(found)]))
    if result := found.result:
        home, away = (_player(history, found, each) for each in result[:2])
        return kit.Score(home, away, result.home_goals, result.away_goals, result.winner, note)
    assert found.table
    game = found.table.game
    return kit.Score(game.home, game.away, *game.score, game.winner, note)


def _player(history: History, found: OneGame, player: PlayerId | None) -> object:
    return (
        kit.player_link(player, history.players()[player].name, _scope(found)) if player else "Bye"
    )


def _scope(found: OneGame) -> kit.Scope:
    return kit.Scope(found.rules, found.listed.season if found.listed else None)


def _state(history: History, found: OneGame) -> list[str]:
    if result := found.result:
        return [
            "Final" * (result.ending != "incomplete"),
            _ending(history, result),
            kit.day_words(result.date) if result.date else "",
        ]
    assert found.table
    game, opened = found.table.game, found.table.log[0].stamp
    left = "" if game.result else f"{clock(game.clock_s)} left at the last call"
    return [found.table.phase, left, str(when(opened).text)]


def _ending(history: History, result: Result) -> str:
    words = ending_words(result.ending, result.stage).capitalize()
    loser = result.forfeited_by and (result.home if result.forfeited_by == "home" else result.away)
    return f"{words}, given up by {history.players()[loser].name}" if loser else words


def _occasion(found: OneGame) -> list[str]:
    words = [NAMES[found.rules], found.listed.season.name if found.listed else ""]
    if found.digest:
        return [*words, found.digest.table, "Simulated" * bool(found.digest.record["simulated"])]
    return [*words, _SOURCES[found.result.source] if found.result else ""]


def _remark(found: OneGame) -> str:
    result, table = found.result, found.table
    if not (found.listed and result):
        if table and table.unconfirmed:
            return "Nobody made a call at its console, so this 0–0 counts in no record."
        over = table and table.game.result
        return "This game is in no season, so it counts in no record." if over else ""
    if found.listed.struck:
        return "The organiser struck this result out. It counts in no standings and no record."
    if "forfeit" in result.ending or not result.away:
        return "A forfeit or a bye counts in the standings, but in no rating or record."
    if found.swapped:
        return "The score was reversed, so each player has what the table gave to the other."
    if found.digest and not found.agrees:
        home, away = found.digest.record["scored"]
        why = _ONE_GOAL * ((away, home) == result[2:4])
        return (
            f"The result was corrected. The table counted {found.digest.home} {home}–{away}"
            f" {found.digest.away}.{why} The corrected score counts everywhere. The table's goals"
            " and speeds follow, but are left out of the players' statistics."
        )
    return ""
