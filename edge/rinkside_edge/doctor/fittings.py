"""The buttons and other contacts, the horn, the lamp and the level."""

from collections.abc import Callable
from typing import Literal

from rinkside_core.doctor import Answer, Finding
from rinkside_core.level.state import LevelState, reading_words
from rinkside_core.sensors.sensor import Contact
from rinkside_core.table import Level
from rinkside_core.units import MS, SECOND
from rinkside_core.wiring import Line
from rinkside_edge.doctor.bench import Bench, Waiting

Output = Literal["horn", "lamp"]
PULSE_NS: dict[Output, int] = {"horn": 200 * MS, "lamp": SECOND}
REPEAT_NS = 2 * SECOND
LEVEL_S = 5


def contact(bench: Bench, due: Contact, spent: set[Line]) -> Waiting[None]:
    on = {each.line: each for each in bench.table.contacts()}
    part, wires = due.name, bench.pins(due.line)

    def pressed() -> list[Line]:
        down = [change.line for change in bench.changes if not change.level]
        return [each for each in down if each in on and each not in spent]

    outcome = yield from bench.wait(due.ask, "It makes no call.", pressed)
    if outcome == "skip":
        return bench.find(Finding(part, "skipped", "It was not pressed."))
    if outcome == "late":
        fix = "It must join its pin to ground while it is pressed, and only then. Check both wires."
        return bench.find(Finding(part, "fail", "No press was seen.", fix, "silent", wires))
    spent.add(found := pressed()[0])
    if found == due.line:
        return bench.find(Finding(part, "ok", "It works.", wires=wires))
    says = f"It arrives on {bench.pins(found)}, the pin of the {on[found].name}."
    fix, edit = f"Move its wire to {wires}, or change the table file.", bench.edit(due.key, found)
    return bench.find(Finding(part, "fail", says, fix, "swapped", wires, (edit,)))


def output(bench: Bench, part: Output, line: Line, other: Line | None) -> Waiting[None]:
    due_ns, wires = bench.now_ns, bench.pins(line)

    def pulse() -> None:
        nonlocal due_ns
        if bench.now_ns >= due_ns:
            bench.panel.pulse(part, bench.now_ns + PULSE_NS[part])
            due_ns = bench.now_ns + REPEAT_NS

    answers: dict[Answer, str] = {"yes": "Yes", "no": "No"}
    if other is not None:
        answers["other"] = "The lamp flashes" if part == "horn" else "The horn beeps"
    question = "Does the horn beep?" if part == "horn" else "Does the lamp flash?"
    outcome = yield from bench.wait(question, "", pulse, answers=answers | {"skip": "Skip"})
    if outcome == "yes":
        bench.find(Finding(part, "ok", "It works.", wires=wires))
    elif outcome == "no":
        fix = "Check its 12 V supply, the ground that this shares with the Pi, and its Q2."
        bench.find(Finding(part, "fail", "It does not switch.", fix, "silent", wires))
    elif outcome == "other" and other is not None:
        says, fix = "The horn and the lamp are swapped.", "Swap them, or change the table file."
        bench.find(
            Finding(part, "fail", says, fix, "swapped", wires, (bench.edit((part,), other),))
        )
    else:
        bench.find(Finding(part, "skipped", "There was no answer."))


def level(bench: Bench, fitted: Level, state: Callable[[], LevelState]) -> Waiting[None]:
    yield from bench.wait(
        "Hands off",
        "Reading the level.",
        lambda: state().check.unknown not in ("starting", "moving"),
        LEVEL_S,
    )
    now, wires = state(), bench.pins(*fitted.header_lines.values())
    says = f"{reading_words(now.check)}."
    if now.check.unknown in ("no_sensor", "starting"):
        fix = now.trouble or "Check every pin under Level on your kit's page, and that I2C is on."
        bench.find(Finding("level", "fail", says, fix, "silent", wires))
    elif now.check.level:
        bench.find(Finding("level", "ok", says, wires=wires))
    else:
        fix, cause = "The sensor answers. Go on at the page /level.", now.check.unknown
        bench.find(Finding("level", "warn", says, fix, cause or "crooked", wires))
