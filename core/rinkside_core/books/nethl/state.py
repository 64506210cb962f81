"""A NETHL game's state: what the screens show, and what the rules must remember."""

from typing import Literal

from msgspec import Struct, field

from rinkside_core.books.nethl.face_off import CENTRE, LAST_PLAY, FaceOff
from rinkside_core.calls import Side
from rinkside_core.game import Game, plus

PERIODS = 3


class Mark(Struct, frozen=True):
    """On the score sheet (5.d). "P" is written when a shot is awarded, whatever comes of it."""

    by: Side
    kind: Literal["goal", "P", "penalty_goal"]


class Shot(Struct, frozen=True):
    """A penalty shot that is owed. One for a blade in the crease yields to a rebound goal."""

    by: Side
    for_blade: bool = False


class NethlGame(Game, kw_only=True, tag="nethl"):
    """Pairs are [home, away]."""

    face_off: FaceOff | None = None
    # One list of marks for each period begun.
    sheet: list[list[Mark]] = field(default_factory=lambda: [[]])
    overruns: tuple[int, int] = (0, 0)
    goaler_reversed: tuple[int, int] = (0, 0)
    goaler_locked: tuple[int, int] = (0, 0)
    jumps: tuple[int, int] = (0, 0)
    timeouts_left: tuple[int, int] = (1, 1)
    # 5.f: the 2–1 was awarded, so it stays out of scoring records.
    walkover: bool = False
    # With no tap on Go since a goal or a sensed face-off, only the referee knows if play is on.
    play: Literal["live", "stoppage", "after_goal"] = "stoppage"

    # The rest is the rules' memory. `news` opens the ruling.
    news: str = ""
    # The face-off that was called. A shot, a break or a result comes before it.
    restart: FaceOff | None = CENTRE
    restart_lapses_t: float | None = None
    # The clock was stopped by a delay call, and starts again with the face-off.
    delayed: bool = False
    # When the period ends, while the clock runs.
    horn_t: float | None = None
    go_t: float | None = None
    goal_t: float | None = None
    last_face_off: FaceOff | None = None
    # The count that the last Go or horn cleared, in case a jump from before it is still to come.
    jumps_cleared: tuple[int, int] = (0, 0)
    shots: list[Shot] = field(default_factory=list)
    shot_go_t: float | None = None

    def points(self) -> tuple[int, int] | None:
        """For the standings (5.a). Not a field, as a correction can change the winner."""
        if self.result is None:
            return None
        if self.playoff:
            return (0, 0)
        return plus((0, 0), self.winner, 2) if self.winner else (1, 1)

    def since(self, t: float | None) -> float:
        return float("inf") if t is None else round(self.t - t, 6)

    def after(self, seconds: float) -> float:
        return round(self.t + seconds, 6)

    def in_play(self) -> bool:
        return self.running and self.play != "stoppage"

    def awaits_face_off(self) -> bool:
        """One that the rods may start: not a period's first, nor after a pause or timeout."""
        due = self.restart is not None and not self.shots and self.clock_s > 0
        return due and (self.running or self.delayed)

    def play_on(self) -> None:
        self.play, self.restart, self.restart_lapses_t = "live", None, None

    def stop_play(self, restart: FaceOff) -> None:
        self.play, self.restart, self.restart_lapses_t = "stoppage", restart, None

    def stop_clock(self, restart: FaceOff | None = None) -> None:
        """With no spot given, a face-off that is already due keeps its own (4.c)."""
        self.stop_play(restart or self.restart or LAST_PLAY)
        self.running, self.horn_t, self.delayed = False, None, False

    def clear_jumps(self) -> None:
        self.jumps = self.jumps_cleared = (0, 0)
