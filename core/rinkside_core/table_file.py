"""A table file's text into a Table, or a message that names the line at fault."""

import difflib
import re
import tomllib
from functools import lru_cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from rinkside_core.errors import UserError, in_file, quoted
from rinkside_core.table import Table
from rinkside_core.wiring import KeyPath, Line, Section, line_key

VERSION = 1
_HINTS = {
    "id": "Use up to 64 letters, digits, dots, hyphens and underscores.",
    "blocked": "Use 0 or 1.",
    "bus": "Use the N of /dev/i2c-N.",
    "address": "Write it as 0x1D, without quotes.",
    "legs_mm": "Use [length, width], from leg to leg, each from 100 to 5000.",
    "tolerance_deg": "Use from 0.01 to 5.",
}
# The usual slips, by the look of the line. The parser's own words do not say what to change.
_SLIPS = {
    r"[\u2018-\u201f]": 'Use straight quotation marks, as in "west".',
    r"=\s*-?\d+,\d": "Write a decimal point, as in 8.5.",
    r"=\s*-?(?!0x)[\d.]+ ?(mm|cm|ms|us|s|°)(?!\w)": "Write the number alone, with no unit.",
    r"=\s*(?!true|false)[A-Za-z]": 'Put a word in quotation marks, as in "west".',
    r"^\s*\w+\s*:": "Write it as key = value.",
    r"^\s*\[\[?(beam|rod|gate)\]": "Begin every one with [[{}]], in double brackets.",
}
# Less is centimetres or inches. With two beams no goal is then called, and with five false ones.
LEAST_PUCK_MM = 10


class _Key:
    """What the types in `Table` say of one key. Nothing, if there is no such key."""

    def __init__(self, kind: Any) -> None:
        self.is_line = False
        self.words: list[str] = []
        # The types of a section's keys, and of a list's items.
        self.keys: dict[str | int, Any] = {}
        self.item: Any = None
        self._take(kind)

    def _take(self, kind: Any) -> None:
        origin, parts = get_origin(kind), get_args(kind)
        self.is_line |= kind in get_args(Line)
        if origin in (Union, UnionType, Annotated):
            for part in parts:
                self._take(part)
        elif origin is Literal:
            self.words += [part for part in parts if isinstance(part, str)]
        elif origin is tuple:
            self.item = parts[0]
        elif isinstance(kind, type) and issubclass(kind, Section):
            self.keys = {each.encode_name: each.type for each in msgspec.structs.fields(kind)}


@lru_cache
def _key(path: KeyPath) -> _Key:
    if not path:
        return _Key(Table)
    above = _key(path[:-1])
    return _Key(above.item if isinstance(path[-1], int) else above.keys.get(path[-1]))


def _slip(line: str) -> str | None:
    for pattern, mend in _SLIPS.items():
        if found := re.search(pattern, line.partition("#")[0]):
            return mend.format(*found.groups())
    return None


class TableFile:
    """A parsed table file that can still point at its own lines."""

    def __init__(self, name: str, text: str) -> None:
        self._name, self._lines = name, text.split("\n")
        try:
            self._given = self._folded(tomllib.loads(text), ())
            self._refuse_newer(self._given.pop("version", VERSION))
            self.table = msgspec.convert(self._given, Table, strict=False)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            number = int(line[1]) if line else len(self._lines)
            mend = _slip(self._lines[number - 1]) or f"{cause}."
            if cause == "Cannot overwrite a value":
                mend = "This key is already given above. Is a heading such as [[beam]] missing?"
            raise in_file(name, number, f"this is not valid TOML. {mend}") from None
        except RecursionError:
            raise in_file(name, None, "its brackets are nested too deeply.") from None
        except msgspec.ValidationError as error:
            raise self._explained(str(error)) from None
        except ValueError:
            raise in_file(name, None, "a number in it is thousands of digits long.") from None
        if self.table.puck_mm < LEAST_PUCK_MM:
            cause = f"no puck is {self.table.puck_mm:g} mm across. Give it in millimetres."
            raise self.error(("puck_mm",), cause)
        self._refuse_repeats()
        self._refuse_wrong_address()

    def error(self, path: KeyPath, cause: str) -> UserError:
        return in_file(self._name, self.line_of(path), cause)

    def _refuse_newer(self, version: object) -> None:
        """First, as a newer file's other keys would be called misspelt."""
        if (given := str(version)) != str(VERSION):
            cause = f"its format is version {quoted(given)}, and this rinkside reads {VERSION}."
            raise self.error(("version",), f"{cause} Upgrade rinkside.")

    def _folded(self, value: Any, path: KeyPath) -> Any:
        """The same settings with keys and fixed words in lower case, and "17" as 17."""
        if isinstance(value, list):
            return [self._folded(item, (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, dict):
            keys = [key.lower() for key in value]
            if len(set(keys)) < len(keys):
                twice = max(keys, key=keys.count)
                raise self.error((*path, twice), f"{quoted(twice)} is given twice.")
            return {
                k: self._folded(v, (*path, k)) for k, v in zip(keys, value.values(), strict=True)
            }
        if not isinstance(value, str):
            return value
        if _key(path).is_line and re.fullmatch("[0-9]{1,3}", value):
            return int(value)
        if path[-1] == "legs_mm":
            return value.lower().replace(" ", "").split("x")
        return value.strip().lower() if _key(path).words else value

    def _explained(self, message: str) -> UserError:
        cause, _, place = (
            message.rpartition(" - at `$") if " - at `$" in message else (message, "", "")
        )
        path = tuple(int(key) if key.isdigit() else key for key in re.findall(r"\w+", place))
        section = next((key for key in reversed(path) if isinstance(key, str)), "")
        if unknown := re.match(r"Object contains unknown field `(.*)`", cause, re.S):
            known = list(map(str, _key(path).keys))
            close = difflib.get_close_matches(unknown[1], known, 1)
            hint = f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(known)}."
            if path and unknown[1] in _key(()).keys:
                hint = "Move it to the top of the file, above the first heading."
            return self.error((*path, unknown[1]), f"unknown key {quoted(unknown[1])}. {hint}")
        if missing := re.match(r"Object missing required field `(.*)`", cause):
            return self.error(path, f'this {section or "file"} needs the key "{missing[1]}".')
        value = self._given
        for key in path:
            value = value[key]
        hint = _HINTS.get(section, cause.replace("`", "") + ".")
        if cause.startswith(("Expected `float", "Expected `int")) and "got `str`" in cause:
            hint = _HINTS.get(section, "Write the number alone, as in 8 or 8.5.")
        if words := _key(path).words:
            hint = f"Use one of: {', '.join(words)}."
        elif _key(path).is_line:
            hint = "Use a GPIO number or a line's name."
        return self.error(path, f'{quoted(str(value))} is not a valid "{section}". {hint}')

    def _refuse_repeats(self) -> None:
        table = self.table
        uses = [
            (path, f"line {line_key(line)}", f"line {quoted(str(line))}")
            for path, line in [*table.panel(), *table.wiring()]
        ]
        uses += [(("rod", n), rod.name, f"the rod {rod.name}") for n, rod in enumerate(table.rods)]
        uses += [(path, each.name, f"the {each.name}") for path, each in table.sensors().items()]
        if table.level and not table.chip:
            uses += [
                (("level",), f"line {line}", f"line {line}, the level's {name},")
                for name, line in table.level.header_lines.items()
            ]
        for n, rod in enumerate(table.rods):
            if rod.optical:
                path: KeyPath = ("rod", n, "optical")
                device = f"the device {quoted(rod.optical.device)}"
                uses.append((path, f"device {rod.optical.device}", device))
                for line in rod.optical_lines.values():
                    uses.append((path, f"line {line}", f"the name {quoted(line)}"))
        first: dict[str, KeyPath] = {}
        for path, key, shown in uses:
            if (earlier := first.setdefault(key, path)) != path:
                where = f"line {self.line_of(earlier)} of this file"
                raise self.error(path, f"{shown} is used twice; it is also on {where}.")

    def _refuse_wrong_address(self) -> None:
        level = self.table.level
        if level and level.i2c_address not in level.chip.addresses:
            known = " or ".join(f"0x{address:02X}" for address in level.chip.addresses)
            cause = f"the {level.sensor} answers at {known}, not at {level.i2c_address:#04x}."
            raise self.error(("level", "address"), cause)

    def line_of(self, path: KeyPath) -> int | None:
        """Where a key stands. tomllib keeps no positions, so follow the path down the text."""
        found, start = None, 0
        for index, key in enumerate(path):
            if isinstance(key, int):
                continue
            following = path[index + 1] if index + 1 < len(path) else 0
            pattern = re.compile(rf"""^[^#]*?(?<![\w-])["']?{re.escape(key)}["']? *[=\].]""", re.I)
            if isinstance(following, int) and following:
                pattern = re.compile(rf"\s*\[\[\s*{re.escape(key)}\s*\]\]", re.I)
            hits = [n for n in range(start, len(self._lines)) if pattern.match(self._lines[n])]
            skip = following if isinstance(following, int) else 0
            if len(hits) <= skip:
                break
            start = hits[skip]
            found = start + 1
        return found
