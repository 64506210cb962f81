"""Their options. Each imports only what it uses."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rinkside_cli.options import Data
from rinkside_core.errors import blaming


def backup(
    to: Annotated[
        str | None,
        typer.Argument(metavar="[TO]", help="Also copy it to this new file, or into this folder."),
    ] = None,
    data: Data = None,
) -> None:
    """Back up the league, the games and the calibrations. Safe during play."""
    from rinkside_cli.backup.saving import save
    from rinkside_cli.stores import checked_folder

    # A Path drops the slash, and a stick that is not plugged in would become a file's name.
    into = bool(to and to.endswith("/"))
    print(save(checked_folder(data), None if to is None else Path(to), into))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup. - is standard input.")],
    data: Data = None,
) -> None:
    """Take the league back to a backup. What it replaces is kept."""
    from rinkside_cli.backup.restoring import restore_from
    from rinkside_cli.stores import checked_folder

    piped = str(file) == "-"
    with blaming(file, "cannot be read"):
        source = sys.stdin.buffer if piped else file.open("rb")
    with source:
        name = "standard input" if piped else file
        print(*restore_from(source, name, checked_folder(data)), sep="\n")


def rebuild(
    influx: Annotated[
        str, typer.Option(metavar="URL", envvar="RINKSIDE_INFLUX", help="At http://HOST:PORT.")
    ],
    clean: Annotated[
        bool, typer.Option("--clean", help="First delete the events of the archive's tables.")
    ] = False,
    data: Data = None,
) -> None:
    """Write every event in the archive to InfluxDB again. Safe during play."""
    from rinkside_cli.stores import checked_folder
    from rinkside_ingest.rebuild import rebuild_events
    from rinkside_plumbing.address import DATABASE, influx_address

    address = influx_address(influx)
    entries = rebuild_events(checked_folder(data), address, DATABASE, clean)
    print(f"InfluxDB at {address} has the events of {entries:,} entries.")
