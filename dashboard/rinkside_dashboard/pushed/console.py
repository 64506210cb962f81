"""Everything that the referee's console shows and offers at one table."""

from typing import Any

import msgspec
from msgspec.structs import replace

from rinkside_core.books.book import Menus, RodRules
from rinkside_core.books.names import FULL_NAMES
from rinkside_core.books.shelf import BOOKS, book_of
from rinkside_core.calls import SIDES, Confirm, Dismiss, GoalCall, Overrun, Undo
from rinkside_core.events import Alert, Hint, Review
from rinkside_core.game import Game, other
from rinkside_core.messages import Live
from rinkside_core.words import MEANINGS, clock
from rinkside_dashboard.league.lineup import Lineup
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.bubble import console_level
from rinkside_dashboard.pushed.card import card, round_s, waits_for_round, warnings

# A label, with a `call` to make, `choices` to open, or an `action` of the page's or the hub's.
Button = dict[str, Any]
NO_LINEUP = Lineup()
# What the form for a new game offers, and which of its options each book has.
_BOOKS = {
    rules: {"name": FULL_NAMES[rules], "lot": book.draws_lot, "timed": bool(book.rods)}
    for rules, book in BOOKS.items()
}


def console(
    heard: Heard, hall: list[Heard], organiser: bool, lineup: Lineup = NO_LINEUP
) -> dict[str, Any]:
    live, game = heard.live, heard.live.game
    menus = book_of(game).menus(game) if game else None
    rods = book_of(game).rods if game else None
    buttons: dict[str, Any] = {"go": {"label": "New game", "action": "new_game"}}
    if game and menus:
        buttons |= _book_buttons(game, menus)
    if live.last_call and live.last_call.id:
        buttons["undo"] = {
            "label": f"Undo {live.last_call.words}",
            "call": Undo(of=live.last_call.id),
        }
    more = [*(menus.more if menus else ()), *_extras(live, organiser)]
    buttons["more"] = {"label": "More…", "choices": more}
    prompt: list[Any] = list(menus.prompt) if menus else []
    if waits_for_round(game):
        if round_clock_s(hall) is not None:
            prompt.append({"label": "Join the round's clock", "action": "join_round"})
        elif organiser:
            prompt.append({"label": "Start all tables", "action": "start_round"})
    if not (prompt or live.reviews or (game and not game.result)):
        called = _next_game(lineup, live)
        prompt += called or _confirmation(live)
        if prompt:
            buttons["go"] |= {"label": "Another game…", "minor": True}
    view = {
        "card": card(heard),
        # Sent back with each tap, so that a tap held up by the network expires.
        "seen": {
            "journal": live.journal,
            "now_ns": str(live.now_ns),
            "game": live.game_id,
            "period": game.period if game else None,
        },
        "rules": game.rules if game else live.rules,
        "books": _BOOKS,
        "buttons": buttons,
        "prompt": prompt,
        "here": lineup.here,
        "binding": lineup.binding_overruns,
        "review": next((_review(game, *each) for each in reversed(live.reviews.items())), None),
        "alert": _alert(game, rods, live.alerts) if game and rods else None,
        "holds": _holds(game, rods) if game and rods else {},
        "warnings": warnings(live),
        "level": console_level(live.level),
        "notes": {game.defended_by(side): note for side, note in menus.notes.items()}
        if game and menus
        else {},
        "spots": game.spots if game else (),
        "flagged": " ".join(lineup.hints_for(live.game_id)) or _flagged(game),
    }
    built: dict[str, Any] = msgspec.to_builtins(view)
    return built


def _next_game(lineup: Lineup, live: Live) -> list[Button]:
    if live.source == "replay" or not (call := lineup.next_at(live.table)):
        return []
    if live.unconfirmed and any(each.game == live.game_id for each in lineup.unconfirmed):
        return []  # this game's score comes first
    referee = f" · referee {call.referee}" if call.referee else ""
    label = f"Open {call.opening.home} v {call.opening.away}{referee}"
    return [{"label": label, "call": call.opening}]


def _confirmation(live: Live) -> list[Button]:
    if not (live.unconfirmed and (game := live.game)):
        return []
    result = {"game": live.game_id, "home": game.home, "away": game.away, "score": game.score}
    return [
        {"label": "Enter the score…", "action": "correct", **result},
        {"label": "It was 0–0", "call": Confirm()},
    ]


def round_clock_s(hall: list[Heard]) -> float | None:
    """How long the round has run, by the middle one of the tables that are playing it."""
    times = [
        s + each.age_s
        for each in hall
        if not each.silent and (s := round_s(each.live.game)) is not None
    ]
    return sorted(times)[len(times) // 2] if times else None


def _book_buttons(game: Game, menus: Menus) -> dict[str, Any]:
    buttons: dict[str, Any] = {
        "pause": menus.pause,
        "no-goal": {"label": "No goal…", "choices": menus.no_goal},
    }
    if not game.result:
        buttons["go"] = menus.go
    for end, side in (("west", game.west), ("east", other(game.west))):
        title = f"Against {game.name(side)}"
        buttons[f"goal-{end}"] = menus.goal[side]
        buttons[f"against-{end}"] = {
            "label": "Call against…",
            "title": title,
            "choices": menus.against[side],
        }
    return buttons


def _extras(live: Live, organiser: bool) -> list[Button]:
    game = live.game
    earlier = [
        {"label": f"{each.words} ({each.period}, {clock(each.clock_s)})", "call": Undo(of=each.id)}
        for each in reversed(game.history if game else [])
        if each.id
    ]
    may_correct = organiser or bool(game and game.result)
    return [
        {"label": "Undo an earlier call…", "choices": earlier},
        {"label": "Redo", "call": Undo(of=live.last_undo) if live.last_undo else None},
        {"label": "Correct a result…", "action": "results" if may_correct else None},
        {"label": "Mirror the screen", "action": "mirror"},
        *([{"label": "Level the table", "action": "level"}] if live.level else []),
    ]


def _review(game: Game | None, name: str, review: Review) -> dict[str, Any]:
    scorer = f" for {game.name(game.scorer_in(review.end))}" if game else ""
    return {
        "words": f"Goal{scorer}? {MEANINGS[review.reason].capitalize()}.",
        "evidence": review.evidence,
        "choices": [
            {"label": "Goal", "call": GoalCall(end=review.end, review=name)},
            {"label": "No", "call": Dismiss(review=name)},
        ],
    }


def _alert(game: Game, rods: RodRules[Any], alerts: dict[str, Alert]) -> dict[str, Any] | None:
    """The one to answer first: an overrun before a hint, and then the latest."""
    if not alerts:
        return None
    name = max(alerts, key=lambda each: (not isinstance(alerts[each], Hint), alerts[each].t_ns))
    alert = alerts[name]
    words, grounds = _asked(alert)
    call = replace(game.answer_to(alert), review=name)
    return {
        "id": name,
        "end": alert.end,
        "words": words,
        "player": game.name(call.by),
        "grounds": grounds,
        "choices": [
            {"label": rods.accept_label(game, call), "call": call},
            {"label": "No", "call": Dismiss(review=name)},
        ],
    }


def _asked(alert: Alert) -> tuple[str, str]:
    if isinstance(alert, Hint):
        return "Jump?" if alert.reason == "jump" else "Goaler reversed?", "a hint from the rods"
    # Rounding must not make an estimate look certain.
    sure = f"{min(alert.confidence, 0.99):.0%} sure" if alert.confidence < 1 else "certain"
    figure = f", {alert.figure.replace('_', ' ')}" if alert.figure else ""
    return "Over 4 seconds?", sure + figure


def _holds(game: Game, rods: RodRules[Any]) -> dict[str, Any]:
    """Each end's possession button. A hold ends with no call if its `spell` changes.

    It works at a face-off too, which may get no Go.
    """
    spell = (game.period, game.score, rods.overruns(game))
    sides = SIDES if game.running else ()
    return {game.defended_by(by): {"call": Overrun(by=by), "spell": spell} for by in sides}


def _flagged(game: Game | None) -> str:
    """A call that an undo has made illegal since."""
    if not (game and game.refused):
        return ""
    refused = game.refused[-1]
    return f"An earlier {refused.call['call'].replace('_', ' ')} no longer counts. {refused.why}"
