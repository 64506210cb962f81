"""The console's count, possession buttons and alerts, in Chromium. Time is virtual."""

import json
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rinkside_core.calls import Go, GoalCall, Open, Overrun, Pause, Tick
from rinkside_core.events import Fault, Hint, Possession, Review, alert_id
from rinkside_core.fold import fold
from rinkside_core.messages import Health, Live, PossessionCount
from rinkside_core.rink import ROD_NAMES
from rinkside_core.units import SECOND
from rinkside_dashboard.pushed.board import Heard
from rinkside_dashboard.pushed.console import console
from rinkside_dashboard.pushed.routes import STATIC
from tests.dashboard.test_console import BOXES
from tests.support.servers import Missing, chromium

PLAY = (Open(id="open", home="Ann", away="Bob"), Go(id="go"))
# The hub's end of the socket is in the page, so that nothing runs on real time.
HUB = """
window.buzzes = [];
window.sent = [];
navigator.vibrate = (pattern) => buzzes.push(pattern);
window.WebSocket = class {
  static OPEN = 1;
  static CLOSED = 3;
  readyState = 1;
  constructor() { window.socket = this; }
  send(text) {
    const tap = JSON.parse(text);
    sent.push(tap);
    const data = JSON.stringify({ reply: { id: tap.id, refused: null } });
    if (tap.call) setTimeout(() => this.onmessage({ data }));
  }
  close() {}
};
window.push = (view) => socket.onmessage({ data: JSON.stringify({ view: (window.view = view) }) });
window.beat = setInterval(() => window.view && push(view), 500);
"""


class Console:
    def __init__(self, page):
        self.page, self.find = page, page.locator
        page.goto("http://localhost/referee.html?table=t")
        self.show()

    def show(self, *calls, log=PLAY, **state):
        game = fold([*log, *calls])
        heading = {"table": "t", "journal": "j", "source": "sensor", "game_id": "g"}
        live = Live(**heading, now_ns=10 * SECOND, game=game, calls=len(calls), **state)
        view = console(Heard(live, time.monotonic()), [], organiser=False)
        self.page.evaluate("push", json.loads(json.dumps(view)))
        return self

    def alert(self, *alerts, calls=(), **state):
        return self.show(*calls, alerts={alert_id(each): each for each in alerts}, **state)

    def wait(self, seconds):
        self.page.clock.run_for(round(seconds * 1000))
        return self

    def press(self, selector):
        box = self.find(selector).bounding_box()
        self.page.mouse.move(box["x"] + 9, box["y"] + 9)
        self.page.mouse.down()
        return self

    def release(self):
        self.page.mouse.up()
        return self

    def tap(self, selector):
        return self.wait(0.7).press(selector).release()

    def sent(self, part):
        return [tap[part] for tap in self.page.evaluate("sent") if part in tap]


@pytest.fixture(scope="module")
def page():
    def serve(route):
        route.fulfill(path=STATIC / Path(route.request.url.partition("?")[0]).name)

    with ExitStack() as stack:
        try:
            browser = stack.enter_context(chromium())
        except Missing as missing:
            pytest.skip(str(missing))
        page = browser.new_page(viewport={"width": 320, "height": 520})
        page.route("**/*", serve)
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.add_init_script(HUB)
        yield page


@pytest.fixture
def phone(page):
    yield Console(page)
    page.mouse.up()
    assert page.page_errors() == []


def test_a_hold_cues_at_three_seconds_and_calls_once_past_four(phone):
    count = phone.find(".names .east")
    phone.press("#hold-east").wait(2.9)
    assert (count.get_attribute("data-count"), phone.page.evaluate("buzzes")) == ("running", [])
    phone.wait(0.2)
    assert (count.get_attribute("data-count"), phone.page.evaluate("buzzes")) == ("cue", [120])
    assert phone.wait(0.9).sent("call") == []
    assert phone.wait(0.15).sent("call") == [{"call": "overrun", "by": "away"}]
    expect(count.locator(".possession")).to_have_text("4.1certain")
    assert len(phone.show(Overrun(by="away")).wait(5).release().sent("call")) == 1
    *held, last = phone.sent("hold")
    assert ({each["end"] for each in held}, last) == ({"east"}, {"end": None})
    assert len(held) > 30


@pytest.mark.parametrize(("seconds", "calls"), [(4.0, 0), (4.01, 1)])
def test_exactly_four_seconds_is_legal(phone, seconds, calls):  # NETHL 7.2
    assert len(phone.press("#hold-west").wait(seconds).release().wait(1).sent("call")) == calls


def script(code):
    return lambda phone: phone.page.evaluate(f"() => {{ {code} }}")


MISHAPS = {
    "cancelled touch": script("dispatchEvent(new PointerEvent('pointercancel', {pointerId: 1}))"),
    "locked screen": script(
        "document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))"
    ),
    "frozen page": lambda phone: phone.page.clock.fast_forward(2500),
    "closed link": script("socket.readyState = 3"),
    "dead link": script("clearInterval(beat)"),
    "pause": lambda phone: phone.show(Pause(t=1)),
    "goal": lambda phone: phone.show(GoalCall(t=1, end="west")),
    "overrun called by the table": lambda phone: phone.show(Overrun(t=1, by="home", sensed=True)),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_broken_hold_makes_no_call(phone, mishap):
    MISHAPS[mishap](phone.press("#hold-west").wait(2))
    assert phone.wait(3).release().sent("call") == []


def test_a_hold_outlasts_a_sensed_face_off_and_follows_the_change_of_ends(phone):
    second_period = (Go(t=200), GoalCall(t=201, end="west"))
    phone.show(*second_period).press("#hold-west").wait(1)
    phone.show(*second_period, Go(t=205, sensed=True)).wait(3.2)
    assert phone.sent("call") == [{"call": "overrun", "by": "away"}]


def test_the_tables_count_runs_on_between_messages_and_stops_with_its_word(phone):
    phone.page.evaluate("clearInterval(beat)")
    phone.show(possession=PossessionCount("west", 8 * SECOND, 0.9)).wait(0.55)
    expect(phone.find(".names .west .possession")).to_have_text("≈2.5estimate")
    expect(phone.wait(2).find(".names .west")).to_have_attribute("data-count", "over")
    expect(phone.wait(1).find(".names .west b")).to_be_hidden()
    assert phone.sent("call") == []


def test_each_alert_takes_one_tap_and_an_overrun_comes_first(phone):
    overrun = Possession("east", 1, 0.917, figure="left_wing")
    jump, goaler = Hint("west", 2, "jump"), Hint("east", 3, "goaler_reversed")
    words = phone.alert(overrun, jump).find("#ask :is(b, strong, span, button)")
    expect(words).to_have_text(["Over 4 seconds?", "Bob", "92% sure, left wing", "Warn", "No"])
    phone.tap("#ask button >> nth=0").alert(jump).tap("#ask button >> nth=0")
    phone.alert(goaler).tap("#ask button >> nth=0").tap("#ask button >> nth=1")
    assert phone.sent("call") == [
        {"call": "overrun", "by": "away", "review": "overrun-east-1"},
        {"call": "jump", "by": "home", "review": "jump-west-2"},
        {"call": "goaler_reversed", "by": "away", "review": "goaler_reversed-east-3"},
        {"call": "dismiss", "review": "goaler_reversed-east-3"},
    ]
    expect(phone.alert(overrun, calls=[Overrun(by="away")]).find("#ask")).to_contain_text("delay")


def test_a_tap_meant_for_an_alert_cannot_accept_the_goal_that_takes_its_place(phone):
    overrun = Possession("east", 1, 0.9)
    phone.alert(overrun).wait(1).alert(overrun, reviews={"2": Review("west", 2, "hand")})
    assert phone.wait(0.2).press("#ask button >> nth=0").release().sent("call") == []
    assert phone.tap("#ask button >> nth=0").sent("call")[0]["call"] == "goal"


def test_nothing_that_appears_moves_a_button_and_faults_take_turns(phone):
    places = phone.page.evaluate(BOXES)
    faults = [Fault(rod, 0, "unplugged") for rod in ROD_NAMES[:6]]
    health = Health(rods=12, faults=(*faults, Fault("east.left_wing", 0, "silent")))
    phone.alert(
        Possession("east", 1, 0.9),
        log=[Open(home="W" * 80, away="<b>" * 20), Go()],
        possession=PossessionCount("east", 0, 0.9),
        health=health,
    )
    assert phone.page.evaluate(BOXES) == places
    assert {phone.wait(4).find("#status").text_content().partition(":")[0] for _ in "12"} == {
        "1/2 West goaler rod (and 5 more)",
        "2/2 East left wing rod",
    }
    before = [phone.find(each).bounding_box() for each in ("#goal-west", "#undo", "#go")]
    expect(phone.show(log=[Open(rules="sprtec"), Go()]).find("#hold-west")).to_be_hidden()
    assert [phone.find(each).bounding_box() for each in ("#goal-west", "#undo", "#go")] == before


def test_binding_overruns_are_off_by_default_and_need_rods(phone):
    binding = phone.find("[name=binding]")
    expect(phone.show(log=[]).tap("#go").find("#new-game")).to_be_visible()
    expect(binding).to_be_hidden()
    phone.tap("#new-game .main").show(log=[], health=Health(rods=2))
    phone.tap("#go").tap(".binding").tap("#new-game .main").tap("#go").tap("#new-game .main")
    assert [call["binding_overruns"] for call in phone.sent("call")] == [False, True, False]


def test_a_console_that_nobody_tapped_asks_for_its_score(phone):
    over = [Open(rules="sprtec", home="Ann", away="Bob"), Go(), Tick(t=1200)]
    expect(phone.show(log=over, unconfirmed=True).find("#ruling")).to_contain_text("confirmed")
    phone.tap("#ask button:last-child").tap("#ask button:first-child")
    phone.find("#correct [name=home]").fill("3")
    phone.tap("#correct .main")
    assert phone.sent("call") == [{"call": "confirm"}, {"call": "correct", "score": [3, 0]}]


@pytest.mark.parametrize(
    ("rules", "taps", "heading"),
    [
        ("nethl", ("#against-east", "Forfeit"), "Bob forfeits to Ann"),
        ("sprtec", ("#against-west", "Forfeit"), "Ann forfeits to Bob"),
        ("nethl", ("#more", "End unfinished"), "End unfinished: Ann 1–0 Bob"),
        ("sprtec", ("#more", "End unfinished"), "End unfinished: Ann 1–0 Bob"),
        ("nethl", ("#against-west", "Puck out"), "Against Ann: Puck out"),
        ("sprtec", ("#against-east", "Keeper"), "Against Bob: Keeper"),
    ],
)
def test_the_last_tap_of_a_call_says_whom_it_is_about(phone, rules, taps, heading):
    phone.show(GoalCall(t=9, end="east"), log=[Open(rules=rules, home="Ann", away="Bob"), Go()])
    phone.tap(taps[0]).tap(f"#menu button:has-text('{taps[1]}')")
    assert phone.find("#menu h2").text_content() == heading


def test_a_console_that_is_cut_off_stops_its_clock_and_never_turns_it_back(phone):
    phone.page.evaluate("clearInterval(beat)")
    shown = [phone.wait(1.3).find("time").text_content() for _ in range(4)]
    assert shown == ["2:59", "2:58", "2:57", "2:57"]


def test_a_forfeit_between_long_names_is_asked_in_full(phone):
    phone.show(log=[Open(home="Christopher Vandenberg", away="Marie-Claire Thibodeau")])
    phone.tap("#against-east").tap("#menu button:has-text('Forfeit')")
    whole = "(h) => h.scrollWidth <= h.clientWidth && h.scrollHeight <= h.clientHeight + 2"
    assert phone.find("#menu h2").evaluate(whole)
