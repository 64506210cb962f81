"""Where play restarts, and who says "Ready" first (NETHL 8)."""

from functools import cache
from typing import Literal

from msgspec import Struct

from rinkside_core.books.nethl.calls import Zone
from rinkside_core.calls import Hand, Side
from rinkside_core.game import Spot, other
from rinkside_core.rink import CORNER_X, NEUTRAL_X, SPOT_Y


class FaceOff(Struct, frozen=True):
    """What the calls tell of a face-off. Whatever is None is left to the referee."""

    at: Literal["centre", "neutral", "corner", "off_centre", "last_play"]
    # Who defends the corner.
    owner: Side | None = None
    side: Hand | None = None
    shot_side: bool = False
    ready_first: Side | None = None


CENTRE = FaceOff("centre")
OFF_CENTRE = FaceOff("off_centre")
LAST_PLAY = FaceOff("last_play")


def after_goal(scorer: Side) -> FaceOff:
    return FaceOff("centre", ready_first=other(scorer))


def corner(owner: Side, side: Hand | None = None, shot_side: bool = False) -> FaceOff:
    return FaceOff("corner", owner, side, shot_side, ready_first=owner)


def in_zone(player: Side, zone: Zone, side: Hand | None, shot_side: bool = False) -> FaceOff:
    match zone:
        case "attacking":
            return corner(other(player), side, shot_side)
        case "neutral":
            return FaceOff("neutral", shot_side=shot_side)
        case "defending":
            return corner(player, side, shot_side)


@cache
def spots(face_off: FaceOff, west: Side) -> tuple[Spot, ...]:
    match face_off.at:
        case "centre":
            return (Spot(0.0, 0.0),)
        case "neutral":
            return _four(NEUTRAL_X)
        case "corner":
            east = -1 if face_off.owner == west else 1
            # Looking up the rink from the west, left is north.
            hands = {"left": -east * SPOT_Y, "right": east * SPOT_Y}
            return tuple(
                Spot(east * CORNER_X, y)
                for hand, y in hands.items()
                if face_off.side in (None, hand)
            )
        case "off_centre":
            return _four(NEUTRAL_X) + _four(CORNER_X)
        case "last_play":
            return spots(CENTRE, west) + spots(OFF_CENTRE, west)


def _four(x: float) -> tuple[Spot, ...]:
    return tuple(Spot(east * x, north * SPOT_Y) for east in (-1, 1) for north in (1, -1))
