"""The rule books' names. It imports no book, so the table file and the calls can use it."""

from typing import Literal

Rules = Literal["nethl", "sprtec"]
# Of a new season, or a spreadsheet, that names none.
USUAL_RULES: Rules = "nethl"
NAMES: dict[Rules, str] = {"nethl": "NETHL", "sprtec": "Šprtec"}
# For where a newcomer chooses one.
FULL_NAMES: dict[Rules, str] = {"nethl": "NETHL rod hockey", "sprtec": "Šprtec"}
