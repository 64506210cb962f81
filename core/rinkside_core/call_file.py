"""Calls as people and scripts write them: one JSON object a line."""

import difflib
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
    if name not in _KINDS:
        close = difflib.get_close_matches(name, _KINDS, 1)
        hint = f'Did you mean "{close[0]}"?' if close else f"The calls are: {', '.join(_KINDS)}."
        raise UserError(f"{quoted(name)} is not a call. {hint}")
    try:
        call: Call = msgspec.convert(given, _KINDS[name], strict=False)
    except msgspec.ValidationError as error:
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
