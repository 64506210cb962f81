"""Who may do what, on every route and page of a running hub."""

import asyncio
import stat
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from msgspec.structs import replace
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.web.server.starlette.starlette_app import create_streamlit_routes
from websockets.exceptions import InvalidStatus

from rinkside_cli.league.demo import seed_demo_season
from rinkside_core.calls import Correct, GoalCall, Open
from rinkside_core.fold import fold
from rinkside_core.messages import Live
from rinkside_dashboard.guard import gate
from rinkside_dashboard.guard.discreet import discreet
from rinkside_dashboard.guard.guesses import GUESSES, GUESSES_PER_S, Guesses
from rinkside_dashboard.guard.keys import Keys
from rinkside_dashboard.guard.origin import foreign
from rinkside_dashboard.pushed import desk
from rinkside_dashboard.pushed.board import Board
from rinkside_dashboard.server import own_routes
from rinkside_ingest.archive import Archive
from rinkside_ingest.league import night
from rinkside_ingest.league.seasons import seasons
from rinkside_ingest.league.store import League
from rinkside_plumbing.allowance import Allowance
from tests.support.entries import Written
from tests.support.guarded import Device, heard, key_in
from tests.support.processes import Rinkside, free_port, run
from tests.support.viewer import menu

# A new route fails here until it is listed: as one that only shows, or with a test of its own.
ONLY_SHOW = {
    *(
        f"/{page}{end}"
        for page in ["scoreboard", "referee", "join", "level", "doctor", "clock"]
        for end in ("", "/")
    ),
    *(f"/pushed{name}" for name in ("/files", "/feed", "/poses", "/lineup", "/clock")),
    *(f"/print/{name}" for name in ("schedule", "standings", "sheets")),
}
GUARDED = {"/pushed/referee", "/pushed/level", "/pushed/doctor", "/pushed/codes", "/backup/{name}"}
# What a watcher's page may be made of: things to read, and choices of what to read.
TO_READ = {
    *[
        "alert",
        "dataframe",
        "empty",
        "heading",
        "html",
        "iframe",
        "imgs",
        "markdown",
        "metric",
        "table",
        "text",
        "toast",
    ],
    *[
        "vega_lite_chart",
        "download_button",
        "link_button",
        "page_link",
        "selectbox",
        "button_group",
    ],
}
TOURNAMENT = ("Round", "Standings", "Knockout", "Results", "Coaches", "Set-up", "New")


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    data, port = tmp_path_factory.mktemp("rights") / "data", free_port()
    seed_demo_season(data)
    words = ("run", "--bare", 2, "--host", "127.0.0.1", "--port", port, "--data", data)
    before = set(data.rglob("*"))
    with Rinkside(data.parent, *words) as process:
        process.says("Ctrl-C stops")
        keys, site = Keys(data), f"http://127.0.0.1:{port}"
        yield SimpleNamespace(
            data=data,
            before=before,
            port=port,
            site=site,
            process=process,
            watcher=Device(port),
            organiser=key_in(keys.organiser_link("")),
            referee=key_in(keys.referee_link("", "table-1")),
        )


def test_every_route_is_accounted_for():
    routes = own_routes(MagicMock(), MagicMock(), MagicMock())
    assert {route.path for route in routes} == ONLY_SHOW | GUARDED


def test_streamlits_other_routes_are_shut(hub):
    paths = {route.path for route in create_streamlit_routes(MagicMock())}
    assert "/_stcore/metrics" in paths
    for path in paths - {"", gate.STREAM, "/_stcore/health", "/_stcore/host-config"}:
        assert hub.watcher.ask(path.replace("{", "").replace("}", "")).status in (403, 404), path
    for path in (paths | ONLY_SHOW | GUARDED) - {""}:
        assert hub.watcher.ask(path, "POST").status in (403, 405), path


def test_a_developers_requests_never_reach_streamlit():
    asked = BackMsg(clear_cache=True), BackMsg(load_git_info=True), BackMsg(set_run_on_save=True)
    (skills := BackMsg()).backend_operation_request.install_skills.SetInParent()
    sent = [b"\xff", *(each.SerializeToString() for each in (*asked, skills))]
    sent.append(last := BackMsg(app_heartbeat=True).SerializeToString())

    async def receive():
        return {"type": "websocket.receive", "bytes": sent.pop(0)}

    assert asyncio.run(gate.Gate(None, None, None)._sifted(receive, "a")())["bytes"] == last


def controls(viewer):
    shown = [each.new_element for each in viewer.sent("delta") if each.HasField("new_element")]
    kinds = ((each.WhichOneof("type"), each) for each in shown)
    found = [(kind, getattr(each, kind)) for kind, each in kinds if kind not in TO_READ]
    assert not any(table.editing_mode for table in viewer.elements("dataframe"))
    return {(kind, getattr(each, "label", str(each))) for kind, each in found}


def test_no_page_gives_a_watcher_or_a_referee_anything_to_act_with(hub):
    with closing(League(hub.data)) as league:
        known = seasons(league)
        addresses = [(path, "") for path in menu(hub.site)]
        addresses += [("tournament", f"view={view}") for view in TOURNAMENT]
        addresses += [(path, f"season={known[-2].name}") for path in ("standings", "season")]
        found = set()
        for number, (path, query) in enumerate([*addresses, ("night", "")]):
            if number == len(addresses):
                night.open_night(league, known[0], "2099-01-01")
            with hub.watcher.page(path, query, hub.referee) as viewer:
                found |= controls(viewer)
                assert not [each for each in viewer.elements("link_button") if "ticket" in each.url]
    assert found == {("text_input", "The organiser's link"), ("date_input", "Up to")}
    with hub.watcher.page("night", key=hub.organiser) as viewer:
        assert ("button", "End the night") in controls(viewer)


def test_a_watcher_cannot_press_the_organisers_button(hub):
    with hub.watcher.page("night", key=hub.organiser) as viewer:
        [button] = [each for each in viewer.elements("button") if each.label == "End the night"]
    with hub.watcher.page("night") as viewer, closing(League(hub.data)) as league:
        viewer.press(button)
        assert night.tonight(league)


def test_only_the_organiser_uploads_or_sees_codes_and_backups(hub):
    for key, upload, codes in (("", 403, 403), (hub.referee, 403, 403), (hub.organiser, 204, 200)):
        with hub.watcher.page("spreadsheets", key=key) as viewer:
            assert hub.watcher.upload(viewer).status == upload
        assert hub.watcher.ask("/pushed/codes", x_key=key).status == codes
    assert hub.watcher.ask("/pushed/codes", "POST", x_key=hub.referee).status == 403
    for path in ("/backup/new", "/pushed/files/../keys.py", "/pushed/files/%2e%2e/keys.py"):
        assert hub.watcher.ask(path).status in (400, 403, 404)


@pytest.mark.parametrize("table", ["table-1", "table-2"])
def test_a_referees_code_opens_one_table(hub, table):
    with hub.watcher.socket("/pushed/referee", {"table": table, "key": hub.referee}) as console:
        assert ("view" in heard(console, "view", "locked")) == (table == "table-1")
    for path in ("/pushed/level", "/pushed/doctor"):
        hello = {"table": table, "keys": [hub.referee], "wall_ms": 0}
        with hub.watcher.socket(path, hello) as opened:
            assert heard(opened, "allowed")["allowed"] == (table == "table-1")


def test_other_sites_are_refused_and_pages_have_headers(hub):
    assert hub.watcher.ask("/", Origin="http://other.example").status == 403
    rebound = hub.watcher.ask("/", Host="other.example", Origin="http://other.example")
    assert (rebound.status, "RINKSIDE_SITE" in rebound.text) == (403, True)
    with pytest.raises(InvalidStatus, match="403"):
        hub.watcher.socket("/pushed/feed", origin="null")
    for path in ("/", "/standings", "/referee"):
        answer = hub.watcher.ask(path)
        assert "frame-ancestors 'self'" in answer.getheader("content-security-policy")
        assert answer.getheader("x-content-type-options") == "nosniff"


def test_the_names_that_a_hub_goes_by(monkeypatch):
    monkeypatch.setenv("RINKSIDE_SITE", "https://league.example/")
    for host in [
        "10.42.0.1:8501",
        "[::1]:80",
        "pi",
        "Rinkside.local.:8501",
        "pi.lan",
        "league.example",
    ]:
        assert not foreign({"host": host})
    for host in ("a.example", "pi.local.example", "10.0.0.1.example", "pi; script-src *", ""):
        assert foreign({"host": host})


def test_a_guesser_is_slowed_and_locks_nobody_out():
    now_s, looked_at = 0, []
    guesses = Guesses(Allowance(GUESSES_PER_S, GUESSES, lambda: now_s))

    def opens(address, key):
        return guesses.judge(address, key, lambda: looked_at.append(key) or key.startswith("good"))

    assert all(opens("a", f"good {n}") and not opens("a", "old") for n in range(100))
    looked_at.clear()
    assert not any(opens("a", str(n)) for n in range(1000))
    assert len(looked_at) == GUESSES - 1
    assert (opens("a", "good 1"), opens("a", "good"), opens("b", "good")) == (True, False, True)
    now_s += 1 / GUESSES_PER_S
    assert opens("a", "good")


def test_the_hub_counts_guesses_by_device_at_every_door(hub):
    guesser, other = Device(hub.port, 2), Device(hub.port, 3)
    for n in range(GUESSES + 2):
        with guesser.socket("/pushed/referee", {"table": "table-1", "key": str(n)}) as console:
            heard(console, "locked")
    # It earns a guess now and then, so a slow machine may need a second go.
    tries = (
        guesser.ask("/pushed/codes", x_key=key).status for key in ("x", "y", "z", hub.organiser)
    )
    assert set(tries) == {403}
    assert other.ask("/pushed/codes", x_key=hub.organiser).status == 200


@pytest.mark.parametrize(
    ("after_s", "off_s", "refused"),
    [(60, 0, False), (desk.ARGUING_S + 60, 0, True), (60, 120, False), (60, 7 * 86400, True)],
)
def test_a_referee_cannot_change_a_game_that_is_long_over(
    tmp_path, monkeypatch, after_s, off_s, refused
):
    (table := Written().open()).call(5, GoalCall(end="west"))
    game = replace(fold(table.log, 5), result="regular", t=5 + after_s)
    table.call(game.t - 1, Correct(score=(2, 0)))
    last = table.entries[-2].stamp
    monkeypatch.setattr(desk.time, "time", lambda: last.wall_ns / 1e9 + after_s + off_s)
    journal = "restarted" if off_s else last.journal
    live = Live(
        table="t", journal=journal, source="sensor", now_ns=0, game=game, game_id=table.game
    )
    (board := Board()).hear(live)
    keys, seen = Keys(tmp_path), desk.Seen("j", 0, table.game, 1)

    def is_refused(link, call):
        office = SimpleNamespace(board=board, archive=archive, link=None, keys=keys)
        phone = desk._Phone(
            desk.Desk(office), MagicMock(client=None), desk.Hello("t", key_in(link))
        )
        return bool(asyncio.run(phone._too_late(desk.Tap("a", seen, call))))

    with closing(Archive(tmp_path)) as archive:
        archive.add(table.entries)
        assert is_refused(keys.referee_link("", "t"), Correct(score=(9, 0))) == refused
        assert not is_refused(keys.referee_link("", "t"), Open())
        assert not is_refused(keys.organiser_link(""), Correct(score=(9, 0)))


def test_a_watchers_errors_name_no_folder_or_server():
    assert (
        discreet("/home/a b/data/league.sqlite: cannot be read") == "league.sqlite: cannot be read"
    )
    assert discreet("At http://10.0.0.2:8086: no.") == "At its address: no."
    assert discreet(words := "Ann/Bo: /dev/i2c-1 cannot be opened.") == words


def test_a_changed_code_stops_working_at_once_and_for_good(hub):
    device = hub.watcher
    hello = {"table": "table-1", "key": hub.referee}
    with device.socket("/pushed/referee", hello) as console:
        heard(console, "view")
        other = Keys(hub.data).referee_link("", "table-2")
        assert device.ask("/pushed/codes?table=table-1", "POST", x_key=hub.organiser).status == 200
        heard(console, "locked")
    assert Keys(hub.data).referee_link("", "table-2") == other
    assert not Keys(hub.data).opens(hub.referee, "table-1", "")
    with device.page("backups", key=hub.organiser) as viewer:
        backup = viewer.elements("link_button")[0].url
    with device.page("night", key=hub.organiser) as viewer, closing(League(hub.data)) as league:
        new = key_in(device.ask("/pushed/codes", "POST", x_key=hub.organiser).text)
        viewer.press(*(each for each in viewer.elements("button") if each.label == "End the night"))
        assert night.tonight(league)
        assert device.upload(viewer).status == 403
    assert device.ask(backup).status == 403
    assert device.ask("/pushed/codes", x_key=hub.organiser).status == 403
    assert device.ask("/pushed/codes", x_key=new).status == 200
    assert new == key_in(Keys(hub.data).organiser_link("")) != hub.organiser


def test_only_exports_are_open_to_other_users_and_no_code_is_logged(hub):
    made = set(hub.data.rglob("*")) - hub.before
    # SQLite gives its side files the mode of the file itself, which this test made.
    made = {path for path in made if not path.name.startswith(("league.", "archive."))}
    assert {"secret", "journal.sqlite", "renewed.json"} <= {path.name for path in made}
    assert [path for path in made if path.stat().st_mode & 0o077] == []
    (plain := hub.data.parent / "plain").touch()
    out = plain.with_name("out.csv")
    run("league", "export", out, "--season", "Demo season (simulated)", "--data", hub.data)
    assert stat.filemode(out.stat().st_mode) == stat.filemode(plain.stat().st_mode)
    assert not any(each in hub.process.output for each in (hub.organiser, hub.referee, "Traceback"))
