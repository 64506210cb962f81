"""`rinkside game`."""

import sys
from pathlib import Path

import msgspec

from rinkside_cli.files import read_text
from rinkside_core.call_file import parse_log
from rinkside_core.errors import in_file
from rinkside_core.fold import fold
from rinkside_core.words import summary

MAX_LOG_FILE = 1 << 20


def print_game(path: Path, as_json: bool) -> None:
    game = fold(parse_log(str(path), read_text(path, MAX_LOG_FILE)))
    if game is None:
        raise in_file(path, None, 'there is no "open" call, so there is no game.')
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(game) + b"\n")
        return
    print(summary(game))
    for refused in game.refused:
        print(f"Refused at {refused.call.get('t', 0):g} s, {refused.call['call']}: {refused.why}")
