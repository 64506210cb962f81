"""Each limit of docs/security.md, tried on the product under a cap on its memory and CPU time."""

import io
import json
import re
import subprocess
import time
import zipfile
from contextlib import ExitStack, suppress
from functools import partial

import pytest
import xlsxwriter
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rinkside_dashboard.guard import connections, gate
from rinkside_dashboard.guard.keys import Keys
from rinkside_dashboard.pushed.sockets import MAX_TAPS_PER_S
from rinkside_dashboard.server import MAX_MESSAGE_BYTES
from rinkside_ingest.league.sheets.book import MAX_BYTES
from tests.support.guarded import Device, heard, key_in
from tests.support.processes import RINKSIDE, Process, eventually, free_port
from tests.support.sheets import xlsx

CAPPED = ("prlimit", f"--data={1 << 30}", "--cpu=30", "--nofile=200:4096", RINKSIDE)
IMPORT = "league import"
UPGRADE = (
    b"GET /pushed/feed HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
HEADER = "home,away,home_goals,away_goals\n"


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("limits"), free_port()
    words = ("run", "--host", "127.0.0.1", "--port", port, "--data", folder)
    with Process(folder, *CAPPED, *words) as process:
        process.says("Ctrl-C stops")
        process.port, process.key = port, key_in(Keys(folder).organiser_link(""))
        # Opened now, so that its ten seconds pass while the other tests run.
        process.mute = Device(port, 9).connection()
        yield process
        process.mute.close()
        assert not re.search("Traceback|Starting it again", process.output)


def console(hub, number):
    return Device(hub.port, number).socket("/pushed/referee", {"table": "table-1", "key": hub.key})


def test_a_tap_that_is_too_long_too_deep_or_misnamed(hub):
    with console(hub, 2) as phone:
        seen = heard(phone, "view")["view"]["seen"]
        long_name = {"id": "a", "seen": seen, "call": {"call": "open", "home": "x" * 81}}
        for tap, cause in (
            (" " * 4097, "too long"),
            ('{"x":' + "[" * 4000, "not valid"),
            (json.dumps(long_name), "length <="),
        ):
            phone.send(tap)
            assert cause in heard(phone, "invalid")["invalid"]
        with suppress(ConnectionClosed):
            phone.send(" " * (MAX_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosed):
            heard(phone, "invalid")


@pytest.mark.parametrize(
    ("desk", "tap"),
    [
        ("referee", {}),
        ("level", {"action": "cancel", "journal": "a", "now_ns": 0}),
        ("doctor", {"run": "a", "action": "stop", "asked": 0, "wall_ms": 1}),
    ],
)
def test_taps_past_the_rate_wait_their_turn(hub, desk, tap):
    """Only a least time is asserted, which no slow machine can miss."""
    hello, taps = {"table": "table-1", "key": hub.key, "wall_ms": 1}, 8
    with Device(hub.port, 16).socket(f"/pushed/{desk}", hello) as phone:
        phone.recv(60)
        start_s = time.monotonic()
        for text in [json.dumps(tap)] * taps + [" " * 4097]:
            phone.send(text)
        # The last is answered on a console, and closes the others.
        with suppress(ConnectionClosed):
            while "too long" not in heard(phone, "invalid")["invalid"]:
                pass
        assert time.monotonic() - start_s >= (taps - 1) / MAX_TAPS_PER_S


def test_taps_on_pages_past_the_rate_wait_their_turn(hub):
    device, beat, over = Device(hub.port, 17), BackMsg(app_heartbeat=True), 6
    with device.socket(gate.STREAM, subprotocols=["streamlit"]) as page:
        start_s = time.monotonic()
        for _ in range(gate.ASKS + over):
            page.send(beat.SerializeToString())
        for _ in range(gate.ASKS + over):
            page.recv(60)
        assert time.monotonic() - start_s >= over / gate.ASKS_PER_S


def test_an_upload_or_headers_that_are_too_big(hub):
    device = Device(hub.port, 3)
    with device.page("spreadsheets", key=hub.key) as viewer:
        assert device.upload(viewer, Content_Length=str(2 * MAX_BYTES)).status == 413
    with device.connection() as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nX: " + b"x" * 70_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_a_device_that_hoards_connections_costs_no_other(hub):
    hoarder = Device(hub.port, 4)
    with ExitStack() as held:
        for _ in range(connections.MAX_CONNECTIONS_EACH):
            held.enter_context(hoarder.connection())
        assert b"too many connections" in held.enter_context(hoarder.connection()).recv(200)
        with console(hub, 5) as phone:
            assert heard(phone, "view")


def test_a_device_has_only_so_many_pages_but_the_organiser_gets_in(hub):
    device = Device(hub.port, 6)
    with ExitStack() as held:
        for _ in range(gate.MAX_PAGES_EACH):
            held.enter_context(device.socket(gate.STREAM, subprotocols=["streamlit"]))
        with pytest.raises(InvalidStatus):
            device.socket(gate.STREAM, subprotocols=["streamlit"])
        with device.page("backups", key=hub.key) as viewer:
            assert viewer.elements("link_button")


def upgraded(held, device, path):
    """The connection, if the hub takes it."""
    connection = held.enter_context(device.connection())
    connection.sendall(UPGRADE.replace(b"/pushed/feed", path.encode()))
    return {b"101": connection, b"403": None}[connection.recv(12)[9:]]


def test_the_hall_has_only_so_many_pages_and_a_closed_one_frees_its_place(hub):
    connections.allow_many_files()
    with ExitStack() as held:

        def page(number):
            return upgraded(held, Device(hub.port, 20 + number % 10), gate.STREAM)

        pages = [eventually(partial(page, number)) for number in range(gate.MAX_PAGES)]
        assert not page(0)
        with Device(hub.port, 30).page("backups", key=hub.key) as viewer, console(hub, 30) as phone:
            assert viewer.elements("link_button")
            assert heard(phone, "view")
        pages[0].close()
        eventually(partial(page, 0))
        assert not page(0)


def test_a_hall_full_of_watchers_keeps_no_referee_out(hub):
    connections.allow_many_files()
    with ExitStack() as held:
        for number in range(gate.MAX_SCREENS + 1):
            taken = upgraded(held, Device(hub.port, 10 + number % 5), "/pushed/feed")
            assert bool(taken) == (number < gate.MAX_SCREENS)
        with console(hub, 15) as phone:
            assert heard(phone, "view")


def test_a_flood_of_requests_is_refused_and_costs_no_other(hub):
    device = Device(hub.port, 7)
    eventually(lambda: device.ask("/print/standings").status == 429)
    assert Device(hub.port, 8).ask("/print/standings").status == 404


def stray_cell():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        (sheet := book.add_worksheet()).write(0, 0, "home")
        sheet.write(99_000, 999, "x")
    return content.getvalue()


def swollen(admits):
    """One long text in very many cells: 10 GB."""
    cells = '<c t="s"><v>0</v></c>' * 100
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 1_000_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{f'<row>{cells}</row>' * 100}"
        "</sheetData></worksheet>",
    }
    good = zipfile.ZipFile(io.BytesIO(xlsx(games=[["home"]])))
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name in good.namelist():
            book.writestr(name, parts.get(name) or good.read(name))
        if admits:
            book.filelist[0].file_size = 1 << 30
    return content.getvalue()


FILES = {
    "a stray cell": (IMPORT, stray_cell, "too big once unpacked"),
    "a swollen workbook": (IMPORT, lambda: swollen(False), "too big once unpacked"),
    "a workbook that says so": (IMPORT, lambda: swollen(True), "200 MB when unpacked"),
    "a long name": (IMPORT, lambda: f"{HEADER}{'x' * 81},b,1,0".encode(), "80"),
    "a deep call": ("game", lambda: b'{"call":' + b"[" * 500_000, "not one JSON object"),
    "a long log": ("game", lambda: b"\n" * (2 << 20), "limit of 1,024 KB"),
    "a deep table file": (
        "replay x --table",
        lambda: b"id = " + b"[" * 60_000,
        "nested too deeply",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused_in_words(name, tmp_path):
    command, content, cause = FILES[name]
    (path := tmp_path / "given").write_bytes(content())
    more = ["--season", "S"] * (command == IMPORT)
    words = [*CAPPED, *command.split(), path, *more, "--data", tmp_path / "data"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 1
    assert re.search(f"given.*{cause}", done.stderr, re.S)
    assert "Traceback" not in done.stderr


def test_a_connection_that_never_asks_is_closed(hub):
    assert hub.mute.recv(1) == b""
