"""Calls as people and scripts write them: one JSON object a line."""

import difflib
import re
from typing import Any, get_args

import msgspec

from rinkside_core.books.names import NAMES
from rinkside_core.books.shelf import Call
from rinkside_core.calls import Open
from rinkside_core.errors import UserError, in_file, quoted

_KINDS = {kind.__struct_config__.tag: kind for kind in get_args(Call)}
_BY_NAME = {name.lower(): rules for rules, name in NAMES.items()}
# Everything else that is text is one of our fixed words.
_FREE_TEXT = ("id", "of", "review", "home", "away")


def parse_call(fields: dict[str, Any]) -> Call:
    """Letter case is ignored in keys and fixed words, and numbers may be quoted."""
    given = {key.strip().lower(): value for key, value in fields.items()}
    for key, value in given.items():
        if isinstance(value, str) and key not in _FREE_TEXT:
            word = value.strip().lower()
            given[key] = _BY_NAME.get(word, word)
        elif type(value) is int and key in _FREE_TEXT:
            given[key] = str(value)
    if not (name := str(given.get("call") or "")):
        raise UserError('this line needs "call", the name of the call.')
    kind = kind_of(name)
    try:
        call: Call = msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        if wrong := re.fullmatch(r"Invalid enum value .* - at `\$\.(\w+)`", str(error), re.S):
            raise _wrong_word(kind, wrong[1], given[wrong[1]]) from None
        cause = (
            str(error)[:200]
            .replace("Object missing", "it lacks the")
            .replace("Object contains", "there is an")
            .replace(" - at `$.", " for `")
        )
        raise UserError(
            f'in this "{name}" call, {cause[0].lower()}{cause[1:]}.'.replace("`", '"')
        ) from None
    return call


def kind_of(name: str) -> Any:
    if name not in _KINDS:
        close = difflib.get_close_matches(name, _KINDS, 1)
        hint = f'Did you mean "{close[0]}"?' if close else f"The calls are: {', '.join(_KINDS)}."
        raise UserError(f"{quoted(name)} is not a call. {hint}")
    return _KINDS[name]


def _wrong_word(kind: Any, key: str, value: object) -> UserError:
    [field] = (each for each in msgspec.structs.fields(kind) if each.encode_name == key)
    # The second step opens a Literal that may also be None.
    words = [word for part in get_args(field.type) for word in get_args(part) or [part]]
    known = ", ".join(str(word) for word in words if word is not type(None))
    return UserError(f'{quoted(str(value))} is not a valid "{key}". Use one of: {known}.')


def parse_log(name: str, text: str) -> list[Call]:
    log = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                log.append(_parse_line(line))
            except UserError as error:
                raise in_file(name, number, str(error)) from None
    return log


def _parse_line(line: str) -> Call:
    try:
        fields = msgspec.json.decode(line.strip(), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"this is not one JSON object: {error}.") from None
    call = parse_call(fields)
    if not isinstance(call, Open) and "t" not in (key.strip().lower() for key in fields):
        raise UserError('this call needs "t", the seconds since the game was opened.')
    return call
