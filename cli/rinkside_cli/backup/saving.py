"""`rinkside backup`."""

import os
import shutil
from pathlib import Path

from rinkside_core.errors import blaming, cause_of, in_file
from rinkside_ingest.backups.shelf import Shelf
from rinkside_plumbing.storage import sync


def save(folder: Path, to: Path | None, into: bool = False) -> Path:
    """With `into`, `to` must be a folder."""
    if to:
        into = into or _is_folder(to)
        if not _is_folder(place := to if into else to.parent):
            raise in_file(place, None, "there is no such folder.")
        if not into:
            _refuse_to_replace(to)
    made = Shelf(folder).make("manual")
    return _copied(made, to / made.name if into else to) if to else made


def _is_folder(path: Path) -> bool:
    with blaming(path, "cannot be written"):
        return path.is_dir()


def _refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise in_file(path, None, "is already there. Give another name.")


def _copied(made: Path, path: Path) -> Path:
    """It has its name only once it is whole, in case a stick is pulled out."""
    _refuse_to_replace(path)
    part = path.with_name(f".{os.getpid()}.rinkside-part")
    try:
        shutil.copyfile(made, part)
        sync(part)
        part.rename(path)
        sync(path.parent)
    except OSError as error:
        cause = f"cannot be written: {cause_of(error)}. The backup is in {made}."
        raise in_file(path, None, cause) from None
    finally:
        if os.path.lexists(part):
            part.unlink()
    return path
