"""What a table has after a power cut, a hung disk or a night alone. Its loop runs on a thread."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

from rinkside_cli.referee import named
from rinkside_core.calls import Dismiss, Go, GoalCall, Open, Overrun, Pause
from rinkside_core.errors import UserError
from rinkside_core.events import Review, Summary
from rinkside_core.messages import Entry, Held, Live, Offer, Reply, command
from rinkside_core.records import joined
from rinkside_core.units import SECOND
from rinkside_edge import journal as journals
from rinkside_edge import loop
from rinkside_edge.journal import SavedGame
from rinkside_edge.panel import Panel
from rinkside_edge.sources.paced import PacedSource
from rinkside_edge.sources.recording import Start
from rinkside_edge.unsettled import Unsettled
from rinkside_edge.uplink import Uplink
from rinkside_ingest.archive import Archive
from rinkside_ingest.games import latest_games
from rinkside_plumbing.address import broker_address
from rinkside_plumbing.mqtt import Link
from rinkside_simulator.kits import TWO_BEAMS, kit
from rinkside_simulator.rods import Rods
from tests.edge.test_alerts import Rink
from tests.support.processes import eventually
from tests.support.servers import Mosquitto

BARE = kit("t", ())


def restarted(rink):
    """With the sensors' clock begun again, as after a boot."""
    kept = msgspec.json.encode(rink.keeper.unsettled(rink.ns, None))
    unsettled = msgspec.json.decode(kept, type=Unsettled)
    again = Rink()
    again.keeper.resume(SavedGame("g", rink.keeper.log, rink.keeper.t(rink.ns), unsettled), 0)
    return again


def test_a_review_waits_through_restarts_and_its_goal_keeps_its_time():
    rink = restarted(Rink().at(100).sense(Review("east", 99 * SECOND, "hand")).at(140))
    rink = restarted(rink.at(600)).at(600)
    [name] = rink.keeper.reviews(rink.ns)
    [goal] = rink.call(GoalCall(end="east", review=name)).game.goals
    assert (name, goal.by, goal.clock_s) == (str(99 * SECOND), "home", 81)


def test_a_restored_review_lapses_once_play_has_gone_on():
    rink = restarted(Rink().sense(Review("east", 0, "hand"))).at(100).call(Go())
    assert rink.keeper.reviews(144 * SECOND)
    assert not rink.keeper.reviews(146 * SECOND)


def test_a_review_that_was_answered_or_had_lapsed_does_not_come_back():
    answered = Rink().sense(Review("east", 0, "hand")).call(Dismiss(review="0"))
    lapsed = Rink().sense(Review("east", 0, "hand")).call(Pause()).at(46)
    assert [restarted(each).keeper.reviews(0) for each in (answered, lapsed)] == [{}, {}]


def test_an_alert_has_the_rest_of_its_time_after_a_restart():
    rink = Rink().at(10).overrun().at(14)
    again = restarted(rink).at(5)
    assert (again.alerts, restarted(rink).at(7).alerts) == (rink.alerts, [])
    assert again.call(Overrun(by="home", review=rink.alerts[0])).game.overruns == (1, 0)


class Table(Link, Panel):
    """A table's loop, with its link and its buttons in the test's hands."""

    def __init__(self, folder, source, table, broker):
        Link.__init__(self, broker_address(broker), "table")
        Panel.__init__(self)
        self.path, self._stop = folder / "journal.sqlite", threading.Event()
        self.latest, self.handlers, self.press = {}, {}, None
        self._loop = loop.TableLoop(table, source, "sensor", self, folder, self, Start())

    def on(self, table, name, kind, handle):
        self.handlers[name] = handle
        super().on(table, name, kind, handle)

    def send(self, name, message):
        self.latest[type(message)] = message
        super().send(name, message)

    def listen(self, pressed):
        self.press = pressed

    def start(self, request):
        self.ended = ThreadPoolExecutor().submit(self._loop.run, self._stop.is_set)
        request.addfinalizer(self.stop)
        eventually(lambda: Live in self.latest)
        return self

    def stop(self):
        self._stop.set()
        self.ended.exception(30)

    @property
    def live(self):
        return self.latest[Live]

    def call(self, call):
        self.handlers["command"](command(self.live, named(call)))

    def events(self, kind):
        with closing(sqlite3.connect(self.path)) as database:
            rows = database.execute("SELECT payload FROM entries").fetchall()
        return [event for (row,) in rows if isinstance(event := Entry.decode(row).event, kind)]

    def power_cut(self, folder):
        """What its card holds at this instant."""
        folder.mkdir()
        with (
            closing(sqlite3.connect(self.path)) as card,
            closing(sqlite3.connect(folder / self.path.name)) as copy,
        ):
            card.backup(copy)
        return folder


@pytest.fixture
def silent(tmp_path):
    """A broker that is not running."""
    return Mosquitto(tmp_path / "broker")


@pytest.fixture
def table(request, silent, tmp_path):
    def launch(folder=tmp_path, source=None, table=BARE):
        return Table(folder, source or PacedSource({}, iter(())), table, silent.url).start(request)

    return launch


def test_a_power_cut_keeps_the_running_stretchs_summary_once(table, tmp_path):
    rodded = kit("t", TWO_BEAMS, rods=True)
    rods = Rods(rodded, np.random.default_rng(1))
    records = joined([rods.at_rest(), rods.move(0, 60 * SECOND, 5000)])
    first = table(source=PacedSource(rodded.offsets(), iter([records]), 4), table=rodded)
    first.press("go", False)
    with closing(journals.Journal(tmp_path, "sensor")) as card:
        eventually(lambda: (saved := card.last_game()) and saved.t > 4)
    second = table(first.power_cut(tmp_path / "second"))
    eventually(lambda: second.live.saved)
    third = table(second.power_cut(tmp_path / "third"))
    eventually(lambda: third.live.saved)
    [summary] = third.events(Summary)
    assert summary.seconds == pytest.approx(180 - third.live.game.clock_s, abs=0.2)
    assert sum(rod.slide_m for rod in summary.rods.values()) > 0
    assert first.events(Summary) == []


def test_a_hung_write_is_shown_and_in_the_end_stops_the_table(table, monkeypatch):
    monkeypatch.setattr(loop, "HEARTBEAT_NS", SECOND // 50)
    monkeypatch.setattr(journals, "STOP_S", 0.1)
    card_answers, commit = threading.Event(), journals.Journal._commit
    monkeypatch.setattr(journals.Journal, "_commit", lambda *a: card_answers.wait() and commit(*a))
    running = table()
    running.call(Open())
    assert "not answering" in eventually(lambda: running.live.trouble)
    assert (running.live.saved, Reply in running.latest) == (False, False)
    card_answers.set()
    eventually(lambda: Reply in running.latest and not running.live.trouble)
    card_answers.clear()
    running.call(Go())
    with pytest.raises(UserError, match=r"journal\.sqlite: a write has hung"):
        running.ended.result(30)
    card_answers.set()


def test_the_console_is_told_of_a_hub_that_stores_nothing(table, monkeypatch):
    monkeypatch.setattr(loop, "HEARTBEAT_NS", SECOND // 50)
    running = table()
    running.call(Open())

    def trouble_when_hub_holds(seq):
        offer = running.latest.get(Offer)
        if offer:
            held = dict.fromkeys(offer.journals, seq)
            running.handlers["held"](Held(table="t", hub="hub", offer=offer, journals=held))
        return running.live.trouble

    assert "The hub is not storing" in eventually(lambda: trouble_when_hub_holds(0))
    eventually(lambda: not trouble_when_hub_holds(1))


def test_repeated_and_reordered_answers_start_no_storm_of_offers(tmp_path):
    offers, answers = [], []
    link = SimpleNamespace(on=lambda *a: answers.append(a[-1]), send=lambda _, o: offers.append(o))
    with closing(journals.Journal(tmp_path, "sensor")) as journal:
        uplink, held = Uplink("t", journal, link), []
        for seq in (1, 2):
            uplink.offer()
            held.append(Held(table="t", hub="hub", offer=offers[-1], journals={journal.id: seq}))
        for answer in held * 50:
            answers[0](answer)
    assert len(offers) == 4


def test_a_table_offers_seldom_once_the_hub_holds_everything(tmp_path):
    offers, answers = [], []
    link = SimpleNamespace(on=lambda *a: answers.append(a[-1]), send=lambda _, o: offers.append(o))
    with closing(journals.Journal(tmp_path, "sensor")) as journal:
        uplink = Uplink("t", journal, link)

        def offered_in_8_beats():
            before = len(offers)
            for _ in range(8):
                uplink.offer()
            return [each.journals for each in offers[before:]]

        assert offered_in_8_beats() == [{journal.id: 0}] * 8
        answers[0](Held(table="t", hub="hub", offer=offers[-1], journals={journal.id: 0}))
        assert offered_in_8_beats() == [{}]
        answers[0](Held(table="t", hub="restored", offer=offers[-1], journals={}))
        assert offered_in_8_beats() == [{journal.id: 0}] * 8


def test_a_table_that_played_a_whole_night_offline_catches_up(
    table, silent, start, rinkside, tmp_path
):
    """Twenty games from its buttons, on a clock that the test moves, with a restart half-way."""

    class Night(PacedSource):
        seconds = 0

        def now_ns(self):
            return self.seconds * SECOND

        def read(self, _, patience_ns):
            return super().read(self.now_ns() + SECOND // 100, patience_ns)

    rng, scores = np.random.default_rng(8), []
    for half in range(2):
        running = table(tmp_path / "pi", night := Night({}, iter(())))
        for _ in range(10):
            scores.append([0, 0])
            for period in range(3):
                running.press("go", False)
                for side in [0, 1, *rng.integers(2, size=3)]:
                    night.seconds += 30
                    running.press(("east", "west")[(side + period) % 2], False)
                    running.press("go", False)
                    scores[-1][side] += 1
                night.seconds += 60
        if not half:
            running.stop()
    start(silent)
    rinkside("ingest", "--broker", silent.url)
    with closing(Archive(tmp_path / "data")) as archive:
        eventually(lambda: [list(g.game.score) for g in latest_games(archive, 99)] == scores[::-1])
        eventually(lambda: archive.last_id() == len(running.events(object)) > 600)
