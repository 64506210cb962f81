"""The calls of NETHL rod hockey. A referee says what happened; the rules work out what follows."""

from typing import Annotated, Literal

from msgspec import Meta

from rinkside_core.calls import (
    BaseCall,
    CallId,
    GoalerReversed,
    Hand,
    Jump,
    Overrun,
    SharedCall,
    Side,
)

# As seen by the player who last touched the puck.
Zone = Literal["attacking", "neutral", "defending"]
BankKind = Literal["forward", "icing", "own_net"]
Lie = Literal["goal_line", "out_of_reach", "slot", "crease", "steered"]


class PutBack(BaseCall, frozen=True, kw_only=True, tag="put_back"):
    seconds: Annotated[float, Meta(ge=0.1, le=3600)]


class BothJumped(BaseCall, frozen=True, kw_only=True, tag="both_jumped"):
    pass


class ClumsyStart(BaseCall, frozen=True, kw_only=True, tag="clumsy_start"):
    play_on: bool = False


class Timeout(BaseCall, frozen=True, kw_only=True, tag="timeout"):
    by: Side


class StopPlay(BaseCall, frozen=True, kw_only=True, tag="stop_play"):
    reason: Literal["breakdown", "injury"]


class PuckOut(BaseCall, frozen=True, kw_only=True, tag="puck_out"):
    """`by` touched it last, in `zone`; or shot it off the opponent's net."""

    by: Side
    zone: Zone = "attacking"
    off_net: bool = False
    side: Hand | None = None


class Freeze(BaseCall, frozen=True, kw_only=True, tag="freeze"):
    """`by` asks for a freeze. Where the puck lies decides the answer."""

    by: Side
    puck: Lie = "goal_line"
    side: Hand | None = None


class Bank(BaseCall, frozen=True, kw_only=True, tag="bank"):
    """Takes back the goal `of`, or else the last one."""

    of: CallId | None = None
    kind: BankKind = "forward"
    zone: Zone = "attacking"
    doubted: bool = False
    side: Hand | None = None


class Pico(BaseCall, frozen=True, kw_only=True, tag="pico"):
    of: CallId | None = None
    side: Hand | None = None


class InAndOut(BaseCall, frozen=True, kw_only=True, tag="in_and_out"):
    of: CallId | None = None


class WaveOff(BaseCall, frozen=True, kw_only=True, tag="wave_off"):
    """A bank or Pico that was never entered as a goal, as on a table with no beams."""

    by: Side
    kind: BankKind | Literal["pico"] = "forward"
    zone: Zone = "attacking"
    side: Hand | None = None


class WordOfWarning(BaseCall, frozen=True, kw_only=True, tag="word_of_warning"):
    by: Side


class GoalerLocked(BaseCall, frozen=True, kw_only=True, tag="goaler_locked"):
    by: Side


class BladeInCrease(BaseCall, frozen=True, kw_only=True, tag="blade_in_crease"):
    by: Side
    blocked: bool = True


NethlCall = (
    SharedCall
    | Overrun
    | PutBack
    | Jump
    | BothJumped
    | ClumsyStart
    | Timeout
    | StopPlay
    | PuckOut
    | Freeze
    | Bank
    | Pico
    | InAndOut
    | WaveOff
    | WordOfWarning
    | GoalerReversed
    | GoalerLocked
    | BladeInCrease
)
