"""The scoreboard page on its own, in Chromium: cards are pushed by hand and time is virtual."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.processes import eventually

STATIC = Path(__file__).parents[2] / "dashboard/rinkside_dashboard/static"
SITE = "http://localhost"
POLICY = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
CUES = [[90, "a buck and a half"], [60, "one minute"], [30, "thirty seconds"], [10, "ten seconds"]]
MOVE = "move the puck"
LONG_NAME = ("Bartholomew Wojciechowski-Featherstonehaugh of the Upper Valley " * 2)[:80]
SPY = """
window.spy = { sounds: [], speech: [], sockets: 0, messages: 0, locks: 0, contexts: 0 };
const wrap = (owner, name, note) => {
  const real = owner[name];
  owner[name] = function (...all) {
    const result = real.apply(this, all);
    note.call(this, result, ...all);
    return result;
  };
};
const clips = new WeakMap();
window.loads = [];
wrap(Response.prototype, "arrayBuffer", function (read) {
  read.then((bytes) => clips.set(bytes, this.url.match(/say-(.*).mp3/)[1].replaceAll("-", " ")));
});
wrap(BaseAudioContext.prototype, "decodeAudioData", (decoded, bytes) => {
  loads.push(decoded.then((buffer) => clips.set(buffer, clips.get(bytes)), () => {}));
});
wrap(AudioBufferSourceNode.prototype, "start", function (_, at) {
  spy.sounds.push(clips.get(this.buffer));
  spy.speech.push([at, at + this.buffer.duration]);
});
let reeds = 0;
wrap(OscillatorNode.prototype, "start", function (_, at) { this.at = at; });
wrap(OscillatorNode.prototype, "stop", function (_, at) {
  if (reeds++ % 3 === 0) spy.sounds.push(at - this.at > 1 ? "long horn" : "short horn");
});
// Playwright's own calls count as taps, so the browser's block on sound is played here.
window.AudioContext = class extends AudioContext {
  tapped = false;
  constructor() { super(); spy.contexts++; }
  get state() { return this.tapped ? super.state : "suspended"; }
  async resume() {
    await super.resume();
    this.tapped = true;
    this.dispatchEvent(new Event("statechange"));
  }
};
navigator.wakeLock.request = async () => spy.locks++;
window.WebSocket = class extends WebSocket {
  set onmessage(handle) {
    this.addEventListener("open", () => spy.sockets++);
    this.addEventListener("message", (event) => {
      handle(event);
      spy.goals = [...document.querySelectorAll(".goals")].map((each) => each.textContent);
      spy.messages++;
    });
  }
};
"""
# The figures that leave their card or touch each other, and the smallest of them in pixels.
MEASURE = """() => {
  const figures = [...document.querySelectorAll(".goals, time, .count")];
  const boxes = figures.filter((each) => each.textContent).map((each) => {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    const card = each.closest(".card").getBoundingClientRect();
    const inside = left >= card.left && right <= card.right && top >= card.top
      && bottom <= card.bottom && card.right <= innerWidth && card.bottom <= innerHeight;
    return { left, right, top, bottom, inside, px: parseFloat(getComputedStyle(each).fontSize) };
  });
  const touch = (a, b) => a !== b && a.left < b.right && b.left < a.right
    && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  return {
    misplaced: boxes.filter((a) => !a.inside || boxes.some((b) => touch(a, b))),
    px: Math.min(...boxes.map((each) => each.px)),
  };
}"""


def card(table="t1", score=(0, 0), names=("Ann", "Bob"), swapped=False, **changes):
    home = {"side": "home", "name": names[0], "goals": score[0]}
    away = {"side": "away", "name": names[1], "goals": score[1]}
    return {
        "table": table,
        "title": table,
        "game": "g1",
        "phase": "Period 1",
        "period": 1,
        "final": False,
        "west": away if swapped else home,
        "east": home if swapped else away,
        "clock_s": 170,
        "running": True,
        "timer": None,
        "timer_s": None,
        "round_s": None,
        "cues": CUES,
        "ruling": "",
        "say": None,
        "calls": 5,
        "last_call": "open",
        "news": "",
        "mood": "",
        "warning": "",
        "possession": None,
        "cue_s": 3,
        "overrun_s": 4,
        "rods": 0,
        "dead_rods": [],
        "saved": True,
        "age_s": 0,
        "silent_s": 3,
    } | changes


def sprtec(table, run_s, **changes):
    return card(table, **{"round_s": run_s, "clock_s": 360 - run_s} | changes)


def paused(timer, timer_s, **changes):
    return card(timer=timer, timer_s=timer_s, running=False, **changes)


class Wall:
    def __init__(self, browser):
        self.page, self.errors = browser.new_page(viewport={"width": 1920, "height": 1080}), []
        self.drawings = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.route("**/*", self._serve)
        self.page.route_web_socket("**/pushed/feed", lambda socket: setattr(self, "socket", socket))
        self.page.route_web_socket("**/pushed/poses", lambda socket: self.drawings.append(socket))
        self.page.add_init_script(SPY)
        self.page.clock.install(time=0)
        self.page.clock.pause_at(1000)
        self.find = self.page.locator

    def _serve(self, route):
        path = route.request.url.removeprefix(SITE).split("?")[0]
        file = STATIC / ("scoreboard.html" if path == "/scoreboard" else Path(path).name)
        if path == "/framed":
            route.fulfill(content_type="text/html", body='<iframe src="/scoreboard"></iframe>')
        elif file.is_file():
            route.fulfill(path=file, headers=POLICY)
        else:
            route.fulfill(status=404)

    def open(self, path="/scoreboard", tap=True):
        self.page.goto(SITE + path)
        self.frame = self.page.frames[-1]
        eventually(lambda: self.spy("sockets"))
        if tap:
            self.find("#unmute").click()
            expect(self.find("#unmute")).to_be_hidden()
        return self

    def spy(self, name):
        return self.frame.evaluate(f"spy.{name}")

    def push(self, *cards):
        count = self.spy("messages")
        self.socket.send(json.dumps(cards))
        eventually(lambda: self.spy("messages") > count)
        return self

    def wait(self, seconds):
        self.page.clock.run_for(round(seconds * 1000))
        return self

    def settle(self):
        """Forces a frame, in which the page picks its columns."""
        self.page.screenshot(clip={"x": 0, "y": 0, "width": 1, "height": 1})

    def hears(self, *sounds):
        """Exactly these since the last time of asking."""
        eventually(lambda: len(self.spy("sounds")) >= len(sounds), seconds=10)
        self.frame.evaluate("Promise.all(loads).then(() => {})")
        assert tuple(self.spy("sounds.splice(0)")) == sounds

    def flashes(self):
        return self.frame.locator("[data-flash]").evaluate_all(
            "all => all.map((each) => `${each.dataset.table ?? each.id} ${each.dataset.flash}`)"
        )


@pytest.fixture
def wall(browser):
    wall = Wall(browser)
    yield wall
    assert wall.errors == []


def test_a_card_is_shown_in_its_messages_task_and_as_text(wall):
    wall.open().push(card(score=(2, 1), names=("<b>x", "&amp;"), ruling="<i>Face-off"))
    assert wall.spy("goals") == ["2", "1"]
    expect(wall.find(".name")).to_have_text(["<b>x", "&amp;"])
    expect(wall.find(".news")).to_have_text("<i>Face-off")
    expect(wall.find(".phase")).to_have_text("Period 1")
    expect(wall.wait(2.1).find("time")).to_have_text("2:48")


def test_one_table_can_be_picked_and_silence_is_shown(wall):
    wall.open("/scoreboard?table=t2").push(card("t1"))
    expect(wall.find("#notice")).to_have_text("Waiting for t2…")
    expect(wall.push(card("t1"), card("t2")).find(".title")).to_have_text(["t2"])
    expect(wall.wait(3.2).find(".warning")).to_contain_text("No word from this table")
    expect(wall.find("#notice")).to_contain_text("No connection")


def test_a_timer_counts_and_news_takes_the_rulings_place(wall):
    wall.open().push(paused("Timeout", 30, ruling="Face-off", news="Goal")).wait(2.1)
    expect(wall.find(".timer")).to_have_text("Timeout 0:28")
    expect(wall.find("time")).to_have_text("2:50")
    expect(wall.find(".news")).to_have_text("Goal")
    expect(wall.push(card(ruling="Face-off")).find(".news")).to_have_text("Face-off")
    expect(wall.find(".timer")).to_be_hidden()


SCORE_LINES = """(all) => all.map((news) => {
  const texts = document.createTreeWalker(news, NodeFilter.SHOW_TEXT), score = new Range();
  while (!texts.nextNode().data.includes("12–10"));
  const at = texts.currentNode.data.indexOf("12–10");
  score.setStart(texts.currentNode, at);
  score.setEnd(texts.currentNode, at + 5);
  return new Set([...score.getClientRects()].map((each) => each.top)).size;
})"""


def test_no_line_breaks_inside_a_score(wall):
    rulings = [f"Ann {'i ' * n}wins 12–10 in overtime.".ljust(170, "!") for n in range(30, 70)]
    wall.open(tap=False)
    for some in (rulings[n : n + 8] for n in range(0, 40, 8)):
        wall.push(*(card(f"t{n}", ruling=words) for n, words in enumerate(some))).settle()
        assert wall.find(".news").all_text_contents() == some
        assert wall.find(".news").evaluate_all(SCORE_LINES) == [1] * 8


@pytest.mark.parametrize(("count", "least_px"), [(1, 250), (2, 250), (4, 125), (8, 120)])
def test_figures_are_large_and_fit_on_a_wall_in_a_frame_and_on_a_phone(wall, count, least_px):
    wall.open()
    for width, height in [(1920, 1080), (1100, 420), (390, 750)]:
        wall.page.set_viewport_size({"width": width, "height": height})
        for more in [{}, {"round_s": 5}, {"timer": "Penalty shot", "timer_s": 9}]:
            tables = [card(f"t{n}", (12, 10), [LONG_NAME] * 2, **more) for n in range(count)]
            wall.push(*tables).settle()
            measured = wall.page.evaluate(MEASURE)
            assert measured["misplaced"] == []
            assert width < 1920 or "timer" in more or measured["px"] >= least_px


@pytest.mark.parametrize("count", [1, 3, 6])
def test_figures_fit_beside_a_rink(wall, count):
    wall.open()
    for width, height in [(1920, 1080), (1100, 420), (390, 750)]:
        wall.page.set_viewport_size({"width": width, "height": height})
        for more in [{}, {"timer": "Penalty shot", "timer_s": 9}]:
            tables = [
                card(f"t{n}", (12, 10), [LONG_NAME] * 2, rods=12, **more) for n in range(count)
            ]
            wall.push(*tables).settle()
            assert wall.page.evaluate(MEASURE)["misplaced"] == []
    expect(wall.find(".rink:visible")).to_have_count(count)
    assert len(wall.drawings) == 1


def test_a_screen_with_no_drawing_asks_for_no_poses(wall):
    for query, rods, count in [("", 0, 1), ("?plain", 12, 1), ("?stream", 12, 1), ("", 12, 7)]:
        wall.open(f"/scoreboard{query}", tap=False)
        wall.push(*(card(f"t{n}", rods=rods) for n in range(count))).settle()
        assert (wall.find(".rink:visible").count(), wall.drawings) == (0, [])


def test_the_possession_count_runs_and_cues_in_silence(wall):
    held, count = {"end": "east", "held_s": 0.5, "certain": False}, wall.find(".possession")
    wall.open().push(card(possession=held))
    expect(count).to_be_hidden()
    expect(wall.wait(1.07).find(".possession:visible")).to_have_text("≈1.5estimate")
    assert count.bounding_box()["x"] > 1920 / 3
    expect(wall.wait(1.5).find("article")).to_have_attribute("data-count", "cue")
    wall.push(card(possession=held | {"held_s": 4.1, "certain": True})).hears()
    expect(count).to_have_text("4.1certain")
    expect(wall.find("article")).to_have_attribute("data-count", "over")
    expect(wall.wait(3.1).find(".possession")).to_be_hidden()


def test_tables_that_agree_share_one_clock(wall):
    wall.open().push(sprtec("a", 100), sprtec("b", 100.9), sprtec("c", 130), card("d"))
    expect(wall.find("time:visible")).to_have_text(["4:20", "3:50", "2:50"])
    expect(wall.find("#round .phase")).to_have_text("Period 1")
    expect(wall.find("[data-table=a] .phase")).to_be_empty()
    wall.push(sprtec("c", 98, age_s=2.5))
    expect(wall.find("time:visible")).to_have_text(["4:20", "2:50"])
    wall.push(sprtec("b", 200), card("c"))
    expect(wall.find("#round")).to_have_count(0)


@pytest.mark.parametrize("count", [2, 4, 8])
def test_a_rounds_cards_show_larger_scores(wall, count):
    wall.open().push(*(card(f"t{n}") for n in range(count))).settle()
    alone = wall.find(".goals").first.bounding_box()["height"]
    wall.push(*(sprtec(f"t{n}", 5) for n in range(count))).settle()
    assert wall.find(".goals").first.bounding_box()["height"] > alone


def test_a_round_shows_its_break_and_a_table_its_penalty_shot(wall):
    rest = {"clock_s": 0, "running": False, "timer": "Break", "timer_s": 20}
    shot = rest | {"timer": "Penalty shot", "timer_s": 5}
    wall.open().push(sprtec("a", 370, **shot), sprtec("b", 370, **rest), sprtec("c", 370, **rest))
    expect(wall.find(".timer:visible")).to_have_text(["Break 0:20", "Penalty shot 0:05"])


def test_a_round_gives_one_cue_and_one_horn_even_as_it_breaks_up(wall):
    wall.open().push(sprtec("a", 349.5), sprtec("b", 348.8)).wait(1.5).hears("ten seconds")
    assert wall.flashes() == ["round cue"]
    wall.push(sprtec("a", 359.8), sprtec("b", 359.1)).wait(0.1)
    wall.push(card("a", clock_s=0, running=False, final=True)).wait(1.5).hears("long horn")


def test_the_stream_is_a_small_bug_on_nothing(wall):
    wall.open("/scoreboard?stream").push(card(score=(12, 10), names=[LONG_NAME] * 2))
    for part in ("html", "body", "main"):
        expect(wall.find(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    box = wall.find(".card").bounding_box()
    assert box["width"] * box["height"] < 0.04 * 1920 * 1080
    assert wall.page.evaluate(MEASURE)["misplaced"] == []


def test_a_goal_sounds_but_a_change_of_ends_or_of_game_does_not(wall):
    wall.open().push(card(score=(2, 0))).push(card(score=(2, 0), swapped=True))
    wall.push(card(score=(3, 1), game="g2")).hears()
    assert wall.flashes() == []
    wall.push(card(score=(3, 2), game="g2", last_call="goal")).hears("short horn")
    assert wall.flashes() == ["t1 goal"]
    assert wall.wait(3.1).flashes() == []


def test_a_late_entry_sounds_but_a_corrected_result_does_not(wall):
    wall.open().push(card()).push(card(score=(1, 0), final=True)).hears("short horn")
    wall.push(card(score=(1, 2), final=True, last_call="correct")).hears()


def test_a_cue_and_the_end_sound_once_though_a_heartbeat_nudges_the_clock_back(wall):
    wall.open().push(card(clock_s=30.4)).wait(0.5).hears("thirty seconds")
    expect(wall.find(".flash")).to_have_text("thirty seconds")
    wall.push(card(clock_s=30.2)).wait(0.5).hears()
    wall.push(card(clock_s=0.4)).wait(0.5).hears("long horn")
    assert wall.flashes() == ["t1 end"]
    wall.push(card(clock_s=0.2)).wait(0.5).push(card(clock_s=0, running=False)).hears()
    wall.push(card(clock_s=180, period=2)).push(card(clock_s=30.4, period=2))
    wall.wait(0.5).hears("thirty seconds")


def test_a_break_ends_with_a_horn_unless_cut_short_and_a_timeout_does_not(wall):
    wall.open().push(paused("Break", 0.4)).wait(0.5).push(card()).hears("long horn")
    wall.push(paused("Break", 30)).push(paused("Break", 0.1)).push(card()).hears("long horn")
    wall.push(paused("Break", 20)).push(card()).push(paused("Timeout", 0.4)).wait(0.5).hears()


def test_a_call_is_spoken_once_and_an_undo_is_silent(wall):
    warned = card(say=MOVE, last_call="warn")
    wall.open().push(card()).push(warned).push(warned).hears(MOVE)
    expect(wall.find(".flash")).to_have_text(MOVE)
    goal = card(score=(1, 0), last_call="goal")
    wall.push(goal).hears("short horn")
    wall.push(card(last_call="no goal", calls=6)).push(goal).push(warned | {"calls": 4}).hears()
    wall.push(card(say=MOVE, last_call="from before this page", calls=3)).hears()
    wall.push(warned | {"clock_s": 29.5}).push(warned | {"clock_s": 0}).hears()
    wall.push(card(say=MOVE, last_call="warn again")).hears(MOVE)


def test_nothing_old_sounds_on_loading_or_after_a_gap(wall):
    wall.open().push(card(score=(1, 0), say=MOVE, clock_s=61, running=False), card("t2", clock_s=0))
    wall.socket.close()
    eventually(lambda: wall.wait(0.25).spy("sockets") == 2)
    wall.push(card(score=(2, 0), say=MOVE, last_call="missed", clock_s=59.5)).hears()
    wall.wait(2).push().wait(2).push(card(score=(3, 0), last_call="while silent")).hears()
    assert wall.flashes() == []
    wall.push(card(score=(4, 0), last_call="new")).hears("short horn")


def test_every_clip_decodes_and_speech_is_queued(wall):
    phrases = [*(words for _, words in CUES), MOVE]
    clips = {f"say-{words.replace(' ', '-')}.mp3" for words in phrases}
    assert {file.name for file in STATIC.glob("say-*") if file.stat().st_size < 8000} == clips
    wall.open().push(card()).push(card(say="words with no clip", last_call="other"))
    wall.push(*(card(say=words, last_call=words) for words in phrases)).hears(*phrases)
    speech = wall.spy("speech")
    assert all(end - start > 0.4 for start, end in speech)
    assert all(first[1] <= second[0] for first, second in pairwise(speech))


def test_sound_waits_for_a_tap_and_what_came_before_is_dropped(wall):
    wall.open(tap=False).push(card()).push(card(score=(1, 0), say=MOVE, last_call="goal"))
    wall.page.get_by_role("button", name="Tap for sound").click()
    expect(wall.find("#unmute")).to_be_hidden()
    wall.hears()


@pytest.mark.parametrize("path", ["/scoreboard?quiet", "/framed"])
def test_a_quiet_or_framed_page_only_flashes(wall, path):
    wall.open(path, tap=False).push(card()).push(card(score=(1, 0), last_call="goal"))
    assert (wall.flashes(), wall.spy("contexts")) == (["t1 goal"], 0)
    expect(wall.frame.locator("#unmute")).to_be_hidden()


def test_cards_pulse_slowly_on_one_beat_and_not_at_all_with_reduced_motion(wall):
    wall.open().push(card("a"), card("b"))
    wall.push(card("a", (1, 0))).wait(0.3).push(card("b", (1, 0))).wait(0.1)
    pulses = "document.getAnimations().map((a) => [a.startTime, a.effect.getTiming().duration])"
    assert wall.page.evaluate(pulses) == [[0, 1000], [0, 1000]]
    wall.page.emulate_media(reduced_motion="reduce")
    assert (wall.page.evaluate(pulses), wall.flashes()) == ([], ["a goal", "b goal"])


def test_the_screen_is_kept_awake_again_on_coming_back(wall):
    assert wall.open(tap=False).spy("locks") == 1
    wall.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert wall.spy("locks") == 2


def test_over_plain_http_a_video_keeps_the_screen_awake(wall):
    wall.open().page.evaluate("delete Navigator.prototype.wakeLock")
    wall.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    eventually(lambda: wall.wait(1).find("video").evaluate("(video) => video.currentTime") > 0)
    assert wall.page.locator("video").bounding_box()["width"] == wall.page.viewport_size["width"]


def test_the_band_calls_two_full_names_and_their_referee_whole(wall):
    home, away = "Christopher Vandenberg", "Marie-Claire Thibodeau"
    games = [
        {"table": f"t{n}", "state": "next", "players": players, "referee": home}
        for n, players in enumerate((f"{home} v {away}", "Michael Johnson v Robert Anderson"))
    ]
    over = [{"table": "t0", "state": "unconfirmed", "players": "Al v Bo"}]
    notice = {"games": games, "over": over, "waiting": [], "leaders": [[1, away, 12], [2, "Al", 9]]}
    wall.page.route_web_socket("**/pushed/lineup", lambda socket: socket.send(json.dumps(notice)))
    wall.open(tap=False).push(card())
    eventually(lambda: wall.wait(0.1).find("#lineup .leader").count())
    cut = """(all) => all.filter((each) => each.scrollWidth > each.clientWidth
      || each.scrollHeight > each.parentElement.clientHeight + 4).map((each) => each.textContent)"""
    assert wall.find("#lineup li > *").evaluate_all(cut) == []
    expect(wall.find(".unconfirmed > *")).to_have_text(["t0", "Over", "Al v Bo", "Score due"])
