"""What a folder says of each of its pages."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from rinkside_dashboard.league.office import Office

# The first has no heading: its pages are everyone's.
Section = Literal["", "Organiser", "Technician"]


class Page(NamedTuple):
    title: str
    address: str
    section: Section
    # Within its section, the lowest first. The first page of all is also at /.
    place: int
    show: Callable[[Office], None]
    # Works out slow figures, from the address's choices, while the browser is still starting.
    ahead: Callable[[Office, Mapping[str, str]], None] | None = None
