"""The files and folders that a user names."""

from pathlib import Path

from platformdirs import user_data_path

from rinkside_core.errors import in_file
from rinkside_core.table_file import TableFile

MAX_TABLE_FILE = 1 << 16
# Where `run` leaves the embedded broker's URL, for `call`.
BROKER_FILE = "broker.url"


def data_folder(given: Path | None, name: str = "rinkside") -> Path:
    return (given or user_data_path(name, appauthor=False)).absolute()


def read_table(path: Path) -> TableFile:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_TABLE_FILE + 1)
    except OSError as error:
        raise in_file(path, None, f"cannot be read: {error.strerror}.") from None
    if len(text) > MAX_TABLE_FILE:
        raise in_file(path, None, "is over 64 KB, far more than any table file.")
    if "\0" in text:
        raise in_file(path, 1, "this is not UTF-8 text. Save it as UTF-8.")
    return TableFile(str(path), text)
