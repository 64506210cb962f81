"""The whole menu, in Chromium."""

import threading
from contextlib import suppress

import pytest

from rinkside_cli.league.demo import seed_demo_season
from rinkside_dashboard.ahead import scripts_of
from rinkside_dashboard.guard.turns import Turns
from rinkside_dashboard.pages import PAGES
from tests.support.drawn import WATCH, drawn_ms
from tests.support.processes import eventually
from tests.support.viewer import menu


@pytest.mark.parametrize("seeded", [True, False], ids=["demo", "empty"])
def test_no_page_shows_an_exception_or_asks_another_machine(hall, seeded):
    if seeded:
        seed_demo_season(hall.data)
    page, paths = hall.page, menu(hall.start().site)
    page.add_init_script(WATCH)
    page.on("websocket", lambda socket: hall.requests.append(socket.url.replace("ws", "http", 1)))
    assert {"standings", "player", "head-to-head", "records"} < set(paths)
    for path in paths:
        drawn_ms(hall.open(f"/{path}"), quiet_ms=0)
        assert page.get_by_test_id("stException").all_inner_texts() == [], (path, hall.hub.output)
        assert page.locator(".stMain").inner_text().strip(), path
    assert "Traceback" not in hall.hub.output
    assert [url for url in hall.requests if not url.startswith((hall.site, "data:", "blob:"))] == []


def test_the_menu_has_no_address_or_place_twice():
    assert len({page.address for page in PAGES}) == len(PAGES)
    assert len({(page.section, page.place) for page in PAGES}) == len(PAGES)


def test_a_widgets_script_is_preloaded_with_what_it_imports():
    names = [address.split("/")[-1].split(".")[0] for address in scripts_of(["Html"])]
    assert names[0] == "Html"
    assert "purify" in names


def follow(turns, done):
    def page():
        with turns.taken():
            done.append("second")

    (thread := threading.Thread(target=page, daemon=True)).start()
    return thread


def test_a_page_waits_for_the_one_before_even_if_that_fails():
    turns, done = Turns(turn_s=600), []
    with suppress(ZeroDivisionError), turns.taken():
        follow(turns, done).join(0.05)
        done.append("first")
        raise ZeroDivisionError
    assert eventually(lambda: done == ["first", "second"])


def test_a_page_that_stands_still_holds_up_no_other_for_long():
    turns, done = Turns(turn_s=0.01), []
    with turns.taken():
        follow(turns, done)
        assert eventually(lambda: done)
