"""A table's order, kept in the address: sort=NAME.HEADING, with a minus before it for falling."""

import re
from collections.abc import Sequence
from datetime import date
from numbers import Real
from typing import Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st

from rinkside_core.league.model import name_key
from rinkside_dashboard.stats.kit.cells import Row, cell


class Order(NamedTuple):
    heading: str
    falling: bool


def chosen_order(name: str, rows: Sequence[Row]) -> Order | None:
    word = st.query_params.get("sort", "")
    named = (h for h in rows[0] if word.removeprefix("-") == f"{name}.{h}")
    return next((Order(heading, word.startswith("-")) for heading in named), None)


def order_link(name: str, heading: str, order: Order | None, numbers: bool) -> str:
    """Figures begin with the highest, and words and places with the first. Again turns it round."""
    again = order and order.heading == heading
    falling = not order.falling if order and again else numbers and heading != "#"
    return "?" + urlencode({**st.query_params, "sort": f"{'-' * falling}{name}.{heading}"})


def in_order(rows: Sequence[Row], order: Order) -> list[Row]:
    """Equals stay as they were, and what is unknown comes last either way."""
    values = [(cell(row.get(order.heading)).value, row) for row in rows]
    known = [(_key(value), row) for value, row in values if value not in (None, "")]
    known.sort(key=lambda each: each[0], reverse=order.falling)
    return [row for _, row in known] + [row for value, row in values if value in (None, "")]


def _key(value: object) -> tuple[int, Any]:
    if isinstance(value, Real):
        return 0, value
    if isinstance(value, date):
        return 1, value.isoformat()
    # So that "9–1" comes before "10–0".
    parts = re.split(r"(\d+)", name_key(str(value)))
    return 2, [int(part) if place % 2 else part for place, part in enumerate(parts)]
