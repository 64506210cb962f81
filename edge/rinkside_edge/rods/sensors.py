"""The sensors of `core/sensors/`, which are read at the rods' pace."""

from rinkside_core.sensors.sensor import Watch
from rinkside_core.table import Table
from rinkside_core.units import SECOND
from rinkside_edge.rods.motion import STEP_NS


def sensor_watches(table: Table, for_possession: bool) -> list[Watch]:
    stuck_steps = table.detection.stuck_s * SECOND // STEP_NS
    sensors = [each for each in table.sensors().values() if each.for_possession == for_possession]
    return [watch for sensor in sensors for watch in sensor.watches(stuck_steps)]
