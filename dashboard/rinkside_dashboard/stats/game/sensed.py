"""What the sensors measured in one game. What nothing sensed is left blank."""

import numpy as np

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.shelf import book_of
from rinkside_core.calls import SIDES, Side
from rinkside_core.events import RodWork
from rinkside_core.game import Game
from rinkside_core.rink import FIGURES
from rinkside_core.stats.digest import PENALTIES, RULES, Digest
from rinkside_core.words import clock
from rinkside_dashboard.logs.level_rows import game_level
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game.chances import COLOURS, goal_marks, period_ends, time_ticks
from rinkside_dashboard.stats.game.heat_map import heat_map
from rinkside_ingest.history.digesting import TableGame
from rinkside_ingest.summaries import GameSummary, game_summary


def comparison(table: TableGame, digest: Digest) -> None:
    if lines := compared(digest):
        home, away = table.game.home, table.game.away
        kit.section("Side by side")
        kit.versus(home, away, lines)
        kit.download(lambda: [_compared_row(line) for line in lines], "side-by-side")
        if np.isfinite(digest.record["possession_s"]).any():
            kit.note("Safe possession is estimated from the rods.")


def compared(digest: Digest) -> list[kit.Versus]:
    """Only lines with something to say."""
    goals, record = digest.goals, digest.record
    timed = goals[np.isfinite(goals["speed_mps"])]
    speeds = [timed["speed_mps"][timed["side"] == side].tolist() for side in (0, 1)]
    held = [None if np.isnan(each) else each for each in record["possession_s"].tolist()]
    total_s = float(record["possession_s"].sum())
    lines = [
        _line("Fastest goal (m/s)", [max(each, default=None) for each in speeds], ".1f"),
        _line("Median goal (m/s)", [float(np.median(e)) if e else None for e in speeds], ".1f"),
        _line("Safe possession (s)", held, ".0f"),
        _line("Share of it", [(s or 0) / total_s if total_s > 0 else None for s in held], ".0%"),
    ]
    for kind, words in SEASON_RULES[RULES[int(record["rules"])]].penalties.items():
        if any(counts := record["penalties"][:, PENALTIES.index(kind)].tolist()):
            lines.append(_line(words, counts))
    return [line for line in lines if line.left is not None or line.right is not None]


def shot_speeds(game: Game, digest: Digest) -> None:
    speeds = digest.goals["speed_mps"].astype(float)
    if not (marks := goal_marks(game, digest, lambda goal: speeds[goal])):
        return
    kit.section(
        "Shot speeds", f"Across the goal line: {len(marks)} of {len(speeds)} goals were timed."
    )
    kit.line_chart(
        [kit.Series(game.name(side), [], [], colour=COLOURS[n]) for n, side in enumerate(SIDES)],
        "Each goal's speed, through the game",
        y_title="m/s",
        x_ticks=time_ticks(game),
        x_lines=period_ends(game),
        y_range=(0, np.ceil(np.nanmax(speeds))),
        marks=[mark._replace(hint=f"{mark.y:.1f} m/s: {mark.hint}") for mark in marks],
        height_px=160,
    )


def rods(table: TableGame, digest: Digest) -> None:
    game, summary = table.game, game_summary(table.entries)
    if not summary.rods:
        return
    kit.section("Rods", f"Over {clock(round(summary.seconds))} of play. A dash was not sensed.")
    if digest.record["places"].any():
        kit.picture(heat_map(digest.record["places"]), "Where each figure stood on the rink", 860)
        kit.note(
            f"{game.home} is red and attacks to the right. {game.away} is blue. A figure stood"
            " longest where its slot is darkest. A grey slot was not sensed."
        )
    rows = [row for side in SIDES for row in rod_rows(game, summary, side)]
    kit.table(rows, "rods", styles={"Turns": ".0f"}, wide_only=["Sensed"])


def rod_rows(game: Game, summary: GameSummary, side: Side) -> list[kit.Row]:
    return [
        {"Player": game.name(side), "Rod": figure.replace("_", " ")}
        | _work(summary.rods.get((side, figure)))
        for figure in FIGURES
    ]


def level(table: TableGame, digest: Digest) -> None:
    words, (length_deg, width_deg) = game_level(table.entries), digest.record["tilt_deg"]
    if np.isfinite(length_deg):
        words += (
            f" At the start it sloped {length_deg:+.2f}° along the rink and {width_deg:+.2f}°"
            f" across it, ± {digest.record['tilt_error_deg']:.2f}°. East and north are up at +."
        )
    if words:
        kit.section("Level check", words)


def missing(table: TableGame, digest: Digest) -> None:
    """One line for all the sections that have nothing to show."""
    has_rods = book_of(table.game).rods
    absent = {
        "shot speeds": len(digest.goals) and np.isnan(digest.goals["speed_mps"]).all(),
        "possession and rod work": has_rods and not game_summary(table.entries).rods,
        "the table's level": not game_level(table.entries),
    }
    if things := [thing for thing, lacking in absent.items() if lacking]:
        kit.note(
            f"Not measured in this game: {'; '.join(things)}. These need sensors on the table."
        )


def _line(label: str, pair: list[float | None], style: str = "") -> kit.Versus:
    return kit.Versus(label, pair[0], pair[1], style)


def _compared_row(line: kit.Versus) -> kit.Row:
    pair = (None if each is None else round(each, 3) for each in (line.left, line.right))
    return {"Figure": line.label} | dict(zip(("Home", "Away"), pair, strict=True))


def _work(work: RodWork | None) -> dict[str, object]:
    return {
        "Moving": kit.share(work.active_s / work.sensed_s if work else None),
        "Slide (m)": work and work.slide_m,
        "Turns": work and work.turns,
        "Sensed": work and clock(round(work.sensed_s)),
    }
