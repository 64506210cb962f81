"""What every step of the test can see and do."""

import json
import math
from collections.abc import Callable, Generator
from typing import Literal, NamedTuple, TypeVar

from rinkside_core.doctor import Answer, Edit, Finding, Prompt
from rinkside_core.header import PIN_OF_GPIO
from rinkside_core.table_file import TableFile
from rinkside_core.units import SECOND
from rinkside_core.wiring import KeyPath, Line, line_key
from rinkside_edge.panel import Panel

PATIENCE_S = 30
T = TypeVar("T")
# A step yields what to show, once for each turn of the table's loop.
Waiting = Generator[Prompt, None, T]
Step = Callable[[], Waiting[None]]
Outcome = Literal["seen", "late"] | Answer
SKIP: dict[Answer, str] = {"skip": "Skip"}


class Change(NamedTuple):
    t_ns: int
    line: Line
    level: int


class Bench:
    def __init__(self, file: TableFile, panel: Panel, levels: dict[Line, int], now_ns: int) -> None:
        self.file, self.table, self.panel = file, file.table, panel
        self.now_ns = now_ns
        # Of the beams and the sensors' contacts.
        self.levels = levels
        # Since the present prompt went up. A panel button's release is a change to 0.
        self.changes: list[Change] = []
        self.noisy: set[Line] = set()
        self.edged: set[Line] = set()
        self.answer: Answer | None = None
        # Counts the prompts, so that a late answer cannot be taken for the next one's.
        self.asked = 0
        self.findings: dict[str, Finding] = {}

    def wait(
        self,
        headline: str,
        detail: str,
        seen: Callable[[], object] = bool,
        seconds: float = PATIENCE_S,
        answers: dict[Answer, str] = SKIP,
    ) -> Waiting[Outcome]:
        self.changes, self.noisy, self.edged, self.answer = [], set(), set(), None
        self.asked += 1
        until_ns = self.now_ns + seconds * SECOND
        while not seen():
            if self.answer and self.answer in answers:
                return self.answer
            if self.now_ns >= until_ns:
                return "late"
            yield Prompt(headline, detail, answers, math.ceil((until_ns - self.now_ns) / SECOND))
        return "seen"

    def since_s(self, t_ns: int) -> float:
        return (self.now_ns - t_ns) / SECOND

    def find(self, finding: Finding) -> None:
        self.findings[finding.part] = finding

    def pins(self, *lines: Line) -> str:
        return " and ".join(map(self._pin, lines))

    def edit(self, key: KeyPath, value: int | str | dict[str, int | float | str]) -> Edit:
        setting = f"{key[-1]} = {_toml(value)}"
        if self._is_given(key):
            return Edit(key, value, str(self.file.error(key, f"set {setting}")))
        return Edit(key, value, str(self.file.error(key[:-1], f"under it, add {setting}")))

    def _is_given(self, key: KeyPath) -> bool:
        """The search for a key that is left to its default runs on into later sections."""
        line_of = self.file.line_of
        if len(key) < 3:
            return True
        starts = [line_of(path) or 0 for path, _ in self.table.sections() if len(path) == 2]
        start, found = line_of(key[:2]) or 0, line_of(key) or 0
        return found > start and not any(start < other <= found for other in starts)

    def _pin(self, line: Line) -> str:
        on_header = (self.table.chip or "pinctrl-").startswith("pinctrl-")
        key = line_key(line)
        pin = PIN_OF_GPIO.get(int(key)) if on_header and key.isdecimal() else None
        return f"GPIO{key} (pin {pin})" if pin else f"line {line}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
