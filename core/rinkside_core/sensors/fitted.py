"""Each kind of sensor, under its key in the table file."""

from typing import Annotated

from msgspec import Meta, field

from rinkside_core.sensors.gates import Gate
from rinkside_core.sensors.possession_buttons import PossessionButtons
from rinkside_core.wiring import Section


class Fitted(Section, frozen=True, kw_only=True):
    gates: Annotated[tuple[Gate, ...], Meta(max_length=2)] = field(default=(), name="gate")
    possession_buttons: PossessionButtons | None = None
