"""What one game at a table comes to, as numpy records. What nothing sensed is NaN, never zero."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from rinkside_core.books.names import Rules
from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.events import FaultReason
from rinkside_core.rink import FIGURES

Records = NDArray[np.void]
# Each tuple below is the order of an axis, or the meaning of a code.
RULES: tuple[Rules, ...] = get_args(Rules)
FAULTS: tuple[FaultReason, ...] = get_args(FaultReason)
PLACES = 10

# Each is counted against the offender: a penalty shot or a technical goal is one conceded.
PENALTIES = tuple(dict.fromkeys(kind for book in SEASON_RULES.values() for kind in book.penalties))

# A review asks "was that a goal?", so it is upheld if the referee gave one.
Detector = Literal["goal", "no_goal", "review", "overrun", "jump", "goaler_reversed", "face_off"]
DETECTORS: tuple[Detector, ...] = get_args(Detector)
# "overruled" was dismissed or undone. "ruled_out" is a puck that did go in, but no goal under the
# rules, such as a bank. "by_referee" is a call made unprompted, on a table with no sensor too.
Fate = Literal["upheld", "overruled", "ruled_out", "unanswered", "by_referee"]
FATES: tuple[Fate, ...] = get_args(Fate)

GOAL = np.dtype(
    [
        # 0 is home, 1 is away. An own goal is the other player's goal.
        ("side", "i1"),
        # The net that it went into: 0 is west, 1 is east.
        ("end", "i1"),
        # Over 3 is overtime.
        ("period", "<i2"),
        # Playing time since the game began.
        ("at_s", "<f4"),
        ("speed_mps", "<f4"),
        # From a penalty shot, or awarded: not from open play.
        ("penalty", "?"),
    ]
)

_ROD = (2, len(FIGURES))
# These have home and away as their first axis.
SIDED = np.dtype(
    [
        # The goals that count, which a correction or a forfeit may set apart from `score`.
        ("scored", "<i2", 2),
        ("score", "<i2", 2),
        ("penalties", "u1", (2, len(PENALTIES))),
        ("possession_s", "<f4", 2),
        ("sensed_s", "<f4", _ROD),
        ("active_s", "<f4", _ROD),
        ("slide_m", "<f4", _ROD),
        ("turns", "<f4", _ROD),
        # Each tenth of the slot's time, in 255ths of the busiest tenth's. All 0 if not known.
        ("places", "u1", (*_ROD, PLACES)),
    ]
)
GAME = np.dtype(
    [
        ("rules", "i1"),
        ("opened_ns", "<i8"),
        # By the simulator, or replayed from a trace.
        ("simulated", "?"),
        ("finished", "?"),
        ("forfeit", "?"),
        ("period_s", "<f4"),
        ("played_s", "<f4"),
        # As the game opened: along the rink (east high), and across it (north high).
        ("tilt_deg", "<f4", 2),
        ("tilt_error_deg", "<f4"),
        ("shifted", "?"),
        ("calls", "u1", (len(DETECTORS), len(FATES))),
        ("faults", "u1", len(FAULTS)),
        *SIDED.descr,
    ]
)


class Digest(NamedTuple):
    table: str
    home: str
    away: str
    # "Period 2" or "Final, mercy rule".
    phase: str
    # One GAME, with no axis.
    record: Records
    # A GOAL for each that counts, in order.
    goals: Records
