"""`rinkside run` and `rinkside demo`: hub and tables on one machine."""

import errno
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from functools import partial
from importlib import import_module
from itertools import count, islice
from pathlib import Path

from rinkside_cli import parts
from rinkside_cli.doctor.page import HubHealth
from rinkside_cli.files import BROKER_FILE, SITE_FILE, read_table
from rinkside_cli.process import Part
from rinkside_cli.stores import checked_folder
from rinkside_cli.supervisor import Troubles, supervise
from rinkside_cli.tables import real_table, simulated_table
from rinkside_core.errors import UserError, blaming
from rinkside_core.table_file import TableFile
from rinkside_dashboard.guard.keys import Keys
from rinkside_ingest.series import Series
from rinkside_plumbing.address import DATABASE, Address, broker_address, influx_address
from rinkside_plumbing.storage import sole_use

# Tables by id. Each still needs its broker, data folder and life.
Tables = dict[str, Callable[..., None]]
EVERYWHERE = ("0.0.0.0", "::")
DEMO_DATABASE = "rinkside_demo"


def run_demo(
    host: str, port: int, broker: str | None, influx: str | None, data: Path | None
) -> None:
    from rinkside_simulator.demo import TABLES

    tables: Tables = {table.id: partial(simulated_table, table) for table in TABLES}
    _run(tables, host, port, broker, influx, DEMO_DATABASE, checked_folder(data, "rinkside-demo"))


def run_night(
    paths: list[Path],
    bare: int | None,
    host: str,
    port: int,
    broker: str | None,
    influx: str | None,
    data: Path | None,
) -> None:
    tables: Tables = {}
    for file in map(read_table, paths):
        if file.table.id in tables:
            raise file.error(("id",), f'another table file has the id "{file.table.id}" too.')
        tables[file.table.id] = partial(real_table, file)
    unused = (name for n in count(1) if (name := f"table-{n}") not in tables)
    for name in list(islice(unused, bare or (0 if paths else 1))):
        tables[name] = partial(real_table, TableFile(name, f'id = "{name}"'))
    _run(tables, host, port, broker, influx, DATABASE, checked_folder(data))


def _run(
    tables: Tables,
    host: str,
    port: int,
    broker: str | None,
    influx: str | None,
    database: str,
    data: Path,
) -> None:
    address = broker_address(broker) if broker else parts.embedded_broker()
    target = influx_address(influx) if influx else None
    with _listen(host, port) as listener, sole_use(data, "hub"), ExitStack() as stack:
        if database == DEMO_DATABASE:
            _seed_demo(data)
        site = Address("http", "localhost" if host in EVERYWHERE else host, port)
        for name, url in ((BROKER_FILE, address), (SITE_FILE, site)):
            stack.callback((data / name).unlink, missing_ok=True)
            _note(data / name, url)
        # A real night's key is kept out of logs.
        shown = sys.stdout.isatty() or database == DEMO_DATABASE
        link = Keys(data).organiser_link(str(site))
        codes = link if shown else "run `rinkside join`"
        hub: dict[str, Part] = {
            "ingest": partial(parts.ingest, address, target, database, data),
        }
        rinks = {f"table {name}": partial(table, address, data) for name, table in tables.items()}
        troubles = Troubles()
        health = HubHealth(address, target, database, data, troubles.read)
        series = Series(target, database) if target else None
        rest: dict[str, Part] = {
            "dashboard": partial(parts.dashboard, listener, address, data, health, series)
        }
        embedded: dict[str, Part] = {} if broker else {"broker": partial(parts.broker, address)}
        announce = partial(_announce, site, codes, address)
        # Before the fork, so that the tables share one copy of their code, numpy's with it.
        import_module("rinkside_edge.loop")
        supervise([embedded, hub, rest | rinks], announce, rinks, troubles)


def _seed_demo(data: Path) -> None:
    from rinkside_cli.league.demo import seed_demo_season
    from rinkside_cli.league.demo_night import open_demo_night

    seed_demo_season(data)
    open_demo_night(data, date.today())


def _note(path: Path, url: Address) -> None:
    with blaming(path, "cannot be written"):
        path.write_text(f"{url}\n")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = (
                "is already in use, perhaps by another rinkside. Stop that, or give another --port"
            )
            raise UserError(f"Port {port} {cause}.") from None
        raise UserError(f"Cannot serve on {host}, port {port}: {error}.") from None
    # Inherited by each connection. Without it, a goal can wait 40 ms behind a heartbeat.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(site: Address, codes: str, broker: Address) -> None:
    lines = {
        "Dashboard": site,
        "Scoreboard": f"{site}/scoreboard",
        "Organiser": codes,
        "Broker": broker,
    }
    listed = "".join(f"  {name:<12}{where}\n" for name, where in lines.items())
    print(f"\n{listed}\n  Ctrl-C stops everything.\n", flush=True)
