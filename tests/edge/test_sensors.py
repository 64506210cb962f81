"""A sensor that the loop, the doctor and the plans have never heard of."""

from typing import get_args

from hardware.plans.parts import Part, parts
from rinkside_core.events import Fault
from rinkside_core.level.chips import CHIPS, ChipName
from rinkside_core.records import edge_ids, make_records
from rinkside_core.sensors.faults import SENSOR_FAULTS, SensorFault
from rinkside_core.sensors.sensor import Contact, Sensor
from rinkside_core.table import Table
from rinkside_core.units import SECOND
from rinkside_core.wiring import Line
from rinkside_edge.sensing import Sensing


class Lid(Sensor, frozen=True):
    line: Line
    name = "lid"

    def switches(self, key):
        return [Contact((*key, "line"), self.line, "lid", "Shut the lid", ("Reed switch", 1))]

    def watches(self, stuck_steps):
        return [LidWatch()]


class LidWatch:
    def __init__(self):
        self.faults = {}

    def step(self, t_ns, changes):
        shut = [Fault(each.line, each.t_ns, "stuck") for each in changes if each.blocked]
        self.faults |= {each.line: each for each in shut}
        return shut


class Lidded(Table, frozen=True):
    lid: Lid | None = None


TABLE = Lidded("t", rules="sprtec", lid=Lid(5))


def test_its_events_and_faults_come_out_of_the_loop():
    sensing, times = Sensing(TABLE, TABLE.offsets()), [0, 2.01, 2.02, 2.03]
    t_ns = [round(t * SECOND) for t in times]
    events = sensing.feed(make_records(t_ns, 0, edge_ids([1, 0, 1, 0])), 3 * SECOND)
    assert events == [Fault(5, t, "stuck") for t in t_ns[1::2]]
    assert sensing.health().faults == (events[-1],)


def test_its_line_is_claimed_tested_and_bought():
    assert list(TABLE.wiring()) == [(("lid", "line"), 5)]
    assert [each.ask for each in TABLE.contacts()] == ["Shut the lid"]
    assert Part(1, "Reed switch", 1) in parts(TABLE)


def test_every_listed_name_has_its_entry():
    assert (tuple(CHIPS), tuple(SENSOR_FAULTS)) == (get_args(ChipName), get_args(SensorFault))
    for chip in CHIPS.values():
        assert dict(chip.settings)[chip.awake[0]] == chip.awake[1]
