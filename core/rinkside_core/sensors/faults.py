"""What can go wrong with these sensors. Apart from them, as they import the events."""

from typing import Literal

SensorFault = Literal["gate_stuck", "button_stuck"]
SENSOR_FAULTS: dict[SensorFault, str] = {
    "gate_stuck": "a zone gate is blocked: clear it, or check its wire and emitter",
    "button_stuck": "a possession button is stuck down: free it, or check its wire",
}
