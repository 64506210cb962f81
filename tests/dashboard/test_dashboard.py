"""The pages of overruns, rods and disputed goals, in Chromium."""

from contextlib import closing

from playwright.sync_api import expect

from rinkside_core.calls import Dismiss, GoalCall, Overrun, Undo
from rinkside_core.events import BeamEdge, Goal, RodWork, Summary
from rinkside_ingest.archive import Archive
from tests.support.entries import Written

NAME, BEAM = "<b>x $a$ *[a](b)*", "![N](planted) <i>"


def played():
    table = Written().open()
    table.call(5, GoalCall(end="west"))
    table.open(NAME, "Blue")
    table.call(11, Overrun(by="home", review=table.alert(10, "west", 0.87)))
    table.call(21, Dismiss(review=table.alert(20, "east")))
    edges = [(17, 0, True), (17, 2000, False), (BEAM, 2400, True), (BEAM, 502_400, False)]
    goal = Goal("east", 0, None, tuple(BeamEdge(*edge) for edge in edges))
    table.call(33, Undo(of=table.call(30, GoalCall(end="east", sensed=True), goal)))
    table.sensed(40, Summary(0, 1, 39, {"west.left_wing": RodWork(39, 13, 4.2)}, {"west": 7}))
    return table.entries


def test_pages_say_what_to_do_when_empty_and_then_show_a_game_as_typed(hall):
    page = hall.start().open("/tables?view=overruns")
    expect(page.get_by_text("No overruns yet")).to_be_visible()
    page.goto(f"{hall.site}/disputes")
    expect(page.get_by_text("Nothing to dispute yet")).to_be_visible()
    with closing(Archive(hall.data)) as archive:
        archive.add(played())

    page.goto(f"{hall.site}/tables?view=overruns")
    for words in (NAME, "accepted", "dismissed"):
        expect(page.locator("td", has_text=words).first).to_be_attached()

    page.goto(f"{hall.site}/disputes")
    for words in ("It was taken back", f"{NAME} 0–0 Blue", "2.0 ms", "500 ms", "line 17", BEAM):
        expect(page.locator(".rs-beams")).to_contain_text(words)

    page.get_by_role("link", name="The whole game").click()
    expect(page.locator("h1")).to_have_text(f"{NAME} 0–0 Blue")
    expect(page.get_by_text("Over 0:39 of play")).to_be_visible()
    expect(page.locator(".rs-versus").last).to_contain_text("7Safe possession (s)–")
    expect(page.locator("td", has_text=f"undo {NAME}'s goal")).to_be_visible()
    page.get_by_role("link", name="All games").click()
    page.get_by_role("link", name="0–1").click()
    expect(page.get_by_text("possession and rod work")).to_be_visible()
    expect(page.locator("h2", has_text="Evidence")).to_have_count(0)
    assert [url for url in hall.requests if not url.startswith((hall.site, "data:", "blob:"))] == []
    assert not any("planted" in url for url in hall.requests)
