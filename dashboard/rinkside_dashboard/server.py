"""One port for the Streamlit pages and the pushed views."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import streamlit as st
import uvicorn
from starlette.routing import BaseRoute
from starlette.types import ASGIApp
from streamlit.web.bootstrap import load_config_options

from rinkside_core.messages import Checkup, Live, Pose, Reply
from rinkside_dashboard.ahead import Ahead, load_libraries, warm_up
from rinkside_dashboard.guard.connections import Counted, allow_many_files
from rinkside_dashboard.guard.gate import Gate
from rinkside_dashboard.guard.keys import Keys
from rinkside_dashboard.guard.turns import Turns, share_one_heap
from rinkside_dashboard.league import acts, backups, clock_page, prints, wall
from rinkside_dashboard.league.clerk import clerk
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.pages import show_page
from rinkside_dashboard.pushed.board import Board
from rinkside_dashboard.pushed.desk import Desk
from rinkside_dashboard.pushed.doctor_desk import DoctorDesk, Health
from rinkside_dashboard.pushed.drawing import Poses
from rinkside_dashboard.pushed.level_desk import LevelDesk
from rinkside_dashboard.pushed.routes import pushed_routes
from rinkside_dashboard.stats.kit.files import csv_route
from rinkside_ingest.archive import Archive
from rinkside_ingest.history import History
from rinkside_ingest.league.sheets.book import MAX_BYTES
from rinkside_ingest.league.store import League
from rinkside_ingest.series import Series
from rinkside_plumbing.mqtt import Link
from rinkside_plumbing.threads import beside

STREAMLIT = {
    "browser.gatherUsageStats": False,
    # Streamlit's own CSV download would hand a name such as "=1+1" to a spreadsheet as a formula.
    "client.disableDataExport": True,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "logger.level": "warning",
    # A full collection after each page would stop the scoreboard for its whole length.
    "runner.postScriptGC": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_BYTES >> 20,
    # The reader's device chooses light or dark. The font is the one that Streamlit serves itself.
    "theme.baseRadius": "10px",
    "theme.headingFontSizes": ["2rem", "1.5rem", "1.2rem"],
    "theme.headingFontWeights": [800, 800, 800],
    "theme.linkUnderline": False,
    "theme.showWidgetBorder": True,
    "theme.light.primaryColor": "#1560c4",
    "theme.light.backgroundColor": "#f3f5f9",
    "theme.light.secondaryBackgroundColor": "#ffffff",
    "theme.light.textColor": "#14203a",
    "theme.light.borderColor": "#d3dae6",
    "theme.dark.primaryColor": "#3b86e8",
    "theme.dark.backgroundColor": "#0b111c",
    "theme.dark.secondaryBackgroundColor": "#151e2e",
    "theme.dark.textColor": "#e9eef7",
    "theme.dark.borderColor": "#2c3a52",
}
# A browser sends only widgets' values.
MAX_MESSAGE_BYTES = 1 << 18
TURN_S = 0.5


def dashboard(office: Office, poses: Poses, doctor: DoctorDesk) -> ASGIApp:
    load_config_options(STREAMLIT)

    turns = Turns()

    def main() -> None:
        load_libraries()
        acts.allow_if(office.is_organiser)
        with turns.taken():
            show_page(office)

    routes = [csv_route(turns.taken), *own_routes(office, poses, doctor)]
    return Ahead(st.App(main, routes=routes), office, turns.taken)


def own_routes(office: Office, poses: Poses, doctor: DoctorDesk) -> list[BaseRoute]:
    board, link, keys = office.board, office.link, office.keys
    routes = pushed_routes(board, poses, Desk(office), LevelDesk(board, link, keys), doctor, keys)
    routes = [*backups.routes(office.keeper, keys), *clock_page.routes(office), *routes]
    return [*wall.routes(office), *prints.routes(office), *routes]


class _Server(uvicorn.Server):
    def __init__(
        self,
        config: uvicorn.Config,
        ready: Callable[[], None],
        stopping: Callable[[], bool],
        warm: Callable[[], None],
    ) -> None:
        super().__init__(config)
        self._ready, self._stopping, self._warm = ready, stopping, warm

    def capture_signals(self) -> Any:
        """Signals are the command's to handle."""
        return nullcontext()

    async def main_loop(self) -> None:
        """Uvicorn's own wakes ten times a second. A tick of 0 renews the Date header."""
        self._ready()
        with beside(self._warm, lambda: None, None):
            while not await self.on_tick(0) and not self._stopping():
                await asyncio.sleep(TURN_S)


def run_dashboard(
    listener: socket.socket,
    link: Link,
    folder: Path,
    health: Health,
    series: Series | None,
    ready: Callable[[], None],
    stopping: Callable[[], bool],
) -> None:
    share_one_heap()
    allow_many_files()
    board, poses = Board(), Poses()
    link.on("+", "live", Live, board.hear)
    link.on("+", "reply", Reply, board.hear_reply)
    link.on("+", "pose", Pose, poses.hear)
    doctor = DoctorDesk(board, link, keys := Keys(folder), health)
    link.on("+", "checkup", Checkup, doctor.hear)
    with closing(Archive(folder)) as archive, closing(League(folder)) as league, link:
        history = History(league, archive)
        office = Office(league, archive, board, link, keys, history, health.troubles, series)
        config = uvicorn.Config(
            Gate(dashboard(office, poses, doctor), keys, office.key_of_session),
            http=Counted,
            log_level="error",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        with clerk(office), office.keeper.running(), history.digests.kept_up():
            _Server(config, ready, stopping, lambda: warm_up(office)).run([listener])
