"""Plays game after game at one table, with taps and pucks, and keeps the truth on paper."""

import random
import threading
import time
from collections import Counter

from rinkside_core.books.nethl.calls import Timeout
from rinkside_core.calls import Abandon, Correct, Dismiss, Go, GoalCall, Open, Overrun, Pause, Undo
from rinkside_core.units import NEVER, SECOND
from tests.faults.truth import SIDES, Sheet, net_of

PERIOD_S = 6
# By then a puck has been judged. A review is open for 45 s.
VERDICT_NS, REVIEW_S = 3 * SECOND, 40


class Referee:
    def __init__(self, machine, phone, players, occasion, seed):
        self.machine, self.phone, self._players, self._occasion = machine, phone, players, occasion
        self.sheets, self.refused, self.wrongs, self.put_back_s = [], [], [], []
        self.tally, self.going_home, self.busy_s = Counter(), False, time.monotonic()
        self.live, self._heard = None, threading.Condition()
        self._random = random.Random(f"{seed} {machine.table}")
        # When each tap was sent and answered.
        self._acted_ns, self._taps_ns = 0, []
        self.thread = threading.Thread(target=self._play, daemon=True)

    def hear(self, live):
        """Every table here has one monotonic clock, so a message that was overtaken is plain."""
        with self._heard:
            before = self.live
            if before is None or live.now_ns > before.now_ns:
                if before and before.journal != live.journal and before.game and live.game:
                    self._restarted(before, live)
                self.live = live
                self._heard.notify_all()

    def _restarted(self, before, live):
        self.tally["games resumed"] += not live.game.result
        if live.game.running:
            self._wrong("it came back with its clock running")
        kill_ns, sound = next((k for k in self.machine.kills if k[0] > before.now_ns), (0, False))
        tapped = any(sent < kill_ns and done > before.now_ns for sent, done in self._taps_ns)
        if sound and before.game.running and not tapped:
            true_s = max(0, before.game.clock_s - (kill_ns - before.now_ns) / SECOND)
            self.put_back_s.append(live.game.clock_s - true_s)

    def _wrong(self, what):
        self.wrongs.append(f"{self.machine.table}: {what}")

    def _await(self, wanted=lambda _: True):
        """The table as it stands since the last act, with everything saved."""
        with self._heard:
            self._heard.wait_for(
                lambda: (v := self.live) and v.saved and v.now_ns > self._acted_ns and wanted(v)
            )
            self.busy_s = time.monotonic()
            return self.live

    def _look(self):
        live = self._await()
        if self.sheets:
            sheet = self.sheets[-1]
            sheet.game = sheet.game or live.game_id
            same = live.game and live.game_id == sheet.game
            for what in sheet.differences(live.game) if same else [f"game {sheet.game} is gone"]:
                self._wrong(f"the table shows {what}")
        return live

    def _tap(self, call, live):
        """Its id, if it was confirmed."""
        self._taps_ns.append([time.monotonic_ns(), NEVER])
        name, refused = self.phone.tap(call, live)
        self._acted_ns = self._taps_ns[-1][1] = time.monotonic_ns()
        self.tally["taps refused" if refused else "taps confirmed"] += 1
        if isinstance(call, Open) and not refused:
            self.sheets.append(Sheet(self.machine.table, [call.home, call.away]))
        (self.refused if refused else self.sheets[-1].calls).append(name)
        return None if refused else name

    def _play(self):
        while not self.wrongs:
            time.sleep(self._random.uniform(0.02, 0.4))
            live = self._look()
            if self.wrongs:
                return
            if live.game and not live.game.result:
                self._tap(Abandon(), live) if self.going_home else self._act(live)
            elif self.going_home:
                return
            else:
                self._between_games(live)

    def _between_games(self, live):
        if live.game and self._random.random() < 0.15:
            score = (self._random.randrange(9), self._random.randrange(9))
            if self._tap(Correct(score=score), live):
                self.sheets[-1].corrected = score
        else:
            home, away = self._random.sample(self._players, 2)
            self._tap(Open(home=home, away=away, period_s=PERIOD_S, league=self._occasion), live)

    def _act(self, live):
        game, sheet, side = live.game, self.sheets[-1], self._random.choice(SIDES)
        left_s = game.clock_s - (time.monotonic_ns() - live.now_ns) / SECOND
        last = sheet.calls[-1]
        odds = {
            "go": 8 * (game.play != "live"),
            "pause": 0.5 * game.running,
            # After the last horn a puck would belong to no game.
            "puck": 4 * (not game.running or game.period < 3 or left_s > 3),
            "goal": 1.5,
            "undo": 2 * (last in sheet.goals),
            "overrun": game.running and side not in sheet.overruns,
            "timeout": not game.running and side not in sheet.timeouts,
        }
        match self._random.choices(list(odds), list(odds.values()))[0]:
            case "go":
                self._tap(Go(), live)
            case "pause":
                self._tap(Pause(), live)
            case "puck":
                self._puck(side, live)
            case "goal":
                self._goal(side, net_of(side, game.period), live)
            case "undo" if self._tap(Undo(of=last), live):
                sheet.undone.add(last)
            case "overrun" if self._tap(Overrun(by=side), live):
                sheet.overruns.append(side)
            case "timeout" if self._tap(Timeout(by=side), live):
                sheet.timeouts.append(side)

    def _goal(self, side, end, live, review=None):
        if name := self._tap(GoalCall(end=end, review=review), live):
            self.sheets[-1].goals[name] = (side, end)
        return name

    def _puck(self, side, before):
        """It must score or be put to the referee, unless the table dies before it has saved it."""
        sheet, end = self.sheets[-1], net_of(side, before.game.period)

        def news(live):
            goals = [goal.id for goal in live.game.goals if goal.id not in sheet.goals]
            return goals, [name for name in live.reviews if name not in sheet.reviews]

        shot_ns = time.monotonic_ns()
        self.machine.shoot(end)
        live = self._await(lambda v: any(news(v)) or v.now_ns > shot_ns + VERDICT_NS)
        goals, reviews = news(live)
        if goals:
            self.tally["goals sensed"] += 1
            sheet.goals[goals[0]] = (side, end)
            sheet.calls.append(goals[0])
        elif reviews:
            self.tally["reviews"] += 1
            sheet.reviews.append(reviews[0])
            self._review(reviews[0], side, end, live)
        elif live.journal != before.journal:
            self.tally["pucks that a killed table had not saved"] += 1
        else:
            self._wrong(f"a puck in the {end} net of game {sheet.game} went unseen")
        # The puck is fetched from the net.
        time.sleep(max(0, 1.2 - (time.monotonic_ns() - shot_ns) / SECOND))

    def _review(self, name, side, end, raised):
        """It is left open for a while, for a kill to find it."""
        time.sleep(self._random.uniform(0, 3))
        while name in (live := self._look()).reviews:
            goal = self._random.random() < 0.6
            if self._goal(side, end, live, name) if goal else self._tap(Dismiss(review=name), live):
                self.tally["reviews answered after a restart"] += live.journal != raised.journal
                return
        # Its name is its time.
        if live.now_ns - int(name) < REVIEW_S * SECOND:
            self._wrong(f"the review {name} vanished unanswered")
