"""What each beam of a Šprtec goal can see, from where it sits."""

from itertools import combinations

from rinkside_core.books.sprtec.field import AUXILIARY_MM, KEEPER_HEIGHT_MM, PUCK_MM, STONE_MM
from rinkside_core.table import Beam, Table

# A stone must span two beams by this much, or a mount's error could hide the overlap.
OVERLAP_MM = 3


class Layout:
    def __init__(self, table: Table, beams: list[Beam]) -> None:
        # The table file's default is a rod-hockey puck, which no Šprtec table has (1.6).
        self.puck_mm = PUCK_MM if table.puck_mm == Table(table.id).puck_mm else table.puck_mm
        self.beams = sorted(beams, key=lambda beam: beam.depth_mm)
        self.high = [beam for beam in self.beams if beam.height_mm > table.puck_height_mm]
        self.low = [beam for beam in self.beams if beam not in self.high]
        # Those in which a keeper stands at home (4.1.a).
        self.covered = [
            beam
            for beam in self.beams
            if beam.depth_mm <= STONE_MM / 2 and beam.height_mm <= KEEPER_HEIGHT_MM
        ]
        self.inside = [beam for beam in self.beams if beam not in self.covered]
        self.net = [beam for beam in self.low if beam not in self.covered]
        # A piece in the goal line's beam alone has not scored, if a deeper one would have seen it.
        on_line = len(self.low) > 1 and self.low[0].depth_mm < AUXILIARY_MM[0]
        self.front = self.low[0] if on_line else None
        self.behind = [beam for beam in self.low if beam != self.front]
        # Outer and inner beams that a stone blocks together, and the puck never does.
        self.pairs = [
            (outer, inner)
            for outer, inner in combinations(self.low, 2)
            if self.puck_mm < inner.depth_mm - outer.depth_mm <= STONE_MM - OVERLAP_MM
        ]
