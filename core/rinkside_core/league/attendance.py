"""NETHL 1.a: who came on which regular dates, and who can still come often enough."""

from collections import Counter
from typing import NamedTuple

from rinkside_core.league.model import Date, PlayerId, Record


class Attendance(NamedTuple):
    attended: Counter[PlayerId]
    # The regular dates that have been played, and how many are to come.
    held: set[Date]
    left: int
    # Those who are there so far, if today is one of the dates.
    today: set[PlayerId] | None

    def at_most(self, player: PlayerId) -> int:
        may_yet_arrive = self.today is not None and player not in self.today
        return self.attended[player] + self.left + may_yet_arrive


def attendance(record: Record, today: Date | None = None) -> Attendance:
    came: dict[Date | None, set[PlayerId]] = {}
    # A bracket's game is no attendance, even if nobody marked its date as the playoffs'.
    for game in (game for game in record.results if game.stage == "league"):
        there = came.get(game.date) or came.setdefault(game.date, set())
        if game.away is not None and game.was_played:
            there.add(game.home)
            there.add(game.away)
    for date, player in record.checked_in:
        came.setdefault(date, set()).add(player)
    held = {date for date in came if date and record.dates.get(date, "regular") == "regular"}
    attended = Counter(player for date in held for player in came[date])
    if record.season.closed:
        return Attendance(attended, held, 0, None)
    left = max(0, record.season.settings.dates - len(held))
    return Attendance(attended, held, left, came[today] if today in held else None)
