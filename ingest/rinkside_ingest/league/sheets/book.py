"""A file's bytes as rows of cells, within limits."""

import csv
import io
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

import webencodings
from chardetng_py import detect

from rinkside_core.errors import UserError, in_file
from rinkside_ingest.league.sheets import unpacker
from rinkside_ingest.league.sheets.columns import HEADER_ROWS, known_headings
from rinkside_ingest.league.sheets.unpacker import MAX_UNPACKED_BYTES, limit_passed

Rows = Sequence[Sequence[object]]
MAX_BYTES = 32 << 20
SEPARATORS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE = "Save it as .xlsx, or as CSV in UTF-8."


class Book(NamedTuple):
    name: str
    content: bytes

    def sheets(self) -> list[str]:
        """Hidden ones last. Text has none."""
        if len(self.content) > MAX_BYTES:
            raise _too_big(self.name, f"{MAX_BYTES >> 20} MB")
        if not self.content.startswith((_ZIP, _OLD_EXCEL)):
            return []
        return cast(list[str], self._unpacked(None))

    def sheet_rows(self, name: str) -> Rows:
        return cast(Rows, self._unpacked(name))

    def text_rows(self, encoding: str | None) -> tuple[Rows, str]:
        """With the encoding that they were read in."""
        try:
            # As Firefox does. Other detectors mistook most western names for Czech ones.
            label = encoding or detect(self.content, allow_utf8=True)
            text, used = webencodings.decode(self.content, label, "strict")
        except (LookupError, UnicodeError):
            cause = f"this is not {encoding or 'readable'} text. {_SAVE}"
            raise in_file(self.name, None, cause) from None
        return _split(self.name, text), used.name

    def _unpacked(self, sheet: str | None) -> object:
        self._check_zip()
        asked, words = (
            pickle.dumps((self.content, sheet)),
            [sys.executable, "-P", unpacker.__file__],
        )
        done = subprocess.run(words, input=asked, capture_output=True, check=False)
        if done.returncode or len(done.stdout) > MAX_UNPACKED_BYTES:
            cause = (
                "it is damaged, or too big once unpacked. Delete stray cells, or save it as CSV."
            )
            raise in_file(self.name, None, cause)
        how, found = pickle.loads(done.stdout)
        if how == "locked":
            raise in_file(self.name, None, "it has a password. Save a copy without one.")
        if how != "read":
            raise (_too_big if how == "too big" else _damaged)(self.name, found)
        return found

    def _check_zip(self) -> None:
        if not self.content.startswith(_ZIP):
            return
        try:
            parts = zipfile.ZipFile(io.BytesIO(self.content)).infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise _damaged(self.name, str(error)) from None
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise _too_big(self.name, f"{MAX_UNPACKED_BYTES >> 20} MB when unpacked")


def _split(name: str, text: str) -> Rows:
    separator = max(SEPARATORS, key=lambda each: _fit(text[: 1 << 15], each))
    if limit := limit_passed(max(text.count("\n"), text.count("\r")), text.count(separator)):
        raise _too_big(name, limit)
    rows: list[list[str]] = []
    try:
        # Unless strict, a quotation mark left open swallows the rows below it.
        rows.extend(_reader(text, separator, strict=True))
    except csv.Error:
        cause = (
            'a quotation mark is not closed, or a cell is far too long. Write " in a cell as "".'
        )
        raise UserError(f"{name}, row {len(rows) + 1}: {cause}") from None
    return rows


def _fit(start: str, separator: str) -> tuple[int, int]:
    """A title would mislead csv.Sniffer, so the separator is the one that shows most headings."""
    rows = list(islice(_reader(start, separator, strict=False), HEADER_ROWS))
    return max(map(known_headings, rows), default=0), sum(map(len, rows))


def _reader(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _damaged(name: str, cause: str) -> UserError:
    return in_file(name, None, f"cannot be read as a workbook ({cause}). {_SAVE}")


def _too_big(name: str, limit: str) -> UserError:
    return in_file(name, None, f"is over the limit of {limit}. Split it, or delete stray cells.")
