"""How each rule book's seasons are kept. Only the hub loads this: a table has no use for it."""

from typing import Any

from rinkside_core.books.names import NAMES, Rules
from rinkside_core.books.nethl import season as nethl
from rinkside_core.books.season_rules import Format, SeasonRules
from rinkside_core.books.sprtec import season as sprtec

SEASON_RULES: dict[Rules, SeasonRules[Any]] = {"nethl": nethl.SEASON, "sprtec": sprtec.SEASON}


def is_tournament(rules: Rules) -> bool:
    return SEASON_RULES[rules].format == "tournament"


def played_as(format: Format | None) -> list[Rules]:
    """The books whose seasons have that format. None is any."""
    return [rules for rules, each in SEASON_RULES.items() if format in (None, each.format)]


TOURNAMENT_NAMES = " or ".join(NAMES[rules] for rules in played_as("tournament"))
