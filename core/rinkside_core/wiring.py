"""What the sections of a table file are made of."""

import re
from typing import Annotated

from msgspec import Meta, Struct

Line = Annotated[int, Meta(ge=0, le=255)] | Annotated[str, Meta(min_length=1, max_length=64)]
KeyPath = tuple[str | int, ...]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


def line_key(line: int | str) -> str:
    """One spelling for each line: 17, "17" and "GPIO17" are the same, and case is ignored."""
    name = str(line).strip().lower()
    number = re.fullmatch(r"(?:gpio)?0*([0-9]+)(?:\.0+)?", name)
    return number[1] if number else name
