"""Each parser with some good files. Given any bytes, it may read them or refuse them in words."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import get_args

import msgspec

from rinkside_cli.level import _read as read_level
from rinkside_core import messages
from rinkside_core.books.shelf import Call
from rinkside_core.call_file import parse_log
from rinkside_core.calls import Correct, GoalCall, Pause, Undo
from rinkside_core.errors import UserError
from rinkside_core.fold import fold
from rinkside_core.records import edge_ids, make_records
from rinkside_core.table_file import TableFile
from rinkside_core.words import summary
from rinkside_dashboard.pushed import desk, sockets
from rinkside_edge.replay import replay
from rinkside_edge.sources import recording
from rinkside_edge.sources.trace import Trace, table_in
from tests.support.entries import Written
from tests.support.sheets import ods, reading, xlsx

TABLES = Path(__file__).parents[2] / "hardware/tables"
TABLE = TableFile("benej", (TABLES / "benej.toml").read_text()).table
WORDS = [
    *(b"%d" % each for each in (0, -1, 255, 256, 2**31, 2**62, 2**63, 2**64, 10**400)),
    *b"nan inf -inf 1e308 1e-320 0.5 null true [] {} \" ' , ; # $end $var \\ud800 \0 \xff".split(),
    *(each.encode() for each in ("\n", "\r", "", " ", "²", "٣", "\u2028", "9" * 5000, "[" * 2000)),
]


def mutated(source, data):
    """A few slips: a word or number swapped, a byte changed, a stretch cut, doubled or moved."""
    for _ in range(source.choice((1, 1, 2, 4))):
        start = source.randrange(len(data) + 1)
        end, way = start + source.choice((0, 1, 4, 40)), source.randrange(8)
        if way < 5 and (words := list(re.finditer(rb"[\w.]+" if way < 2 else rb"[\d.]+", data))):
            start, end = source.choice(words).span()
        new = [source.randbytes(1), data[start:end] * 2, data[source.randrange(end + 1) :][:30]]
        data = data[:start] + source.choice(WORDS if way < 6 else new) + data[end:]
    return data


def _as_file(data, read, suffix=""):
    with NamedTemporaryFile(suffix=suffix) as file:
        file.write(data)
        file.flush()
        return read(Path(file.name))


def _trace(data, suffix=""):
    def read(path):
        table = table_in(path) if data.startswith(recording.MAGIC) else TABLE
        trace = Trace(path, table)
        return msgspec.json.encode(replay(table, trace.offsets, trace, trace.start)), trace.notes()

    return _as_file(data, read, suffix)


def _blocks(data):
    """Packed after the damage, or a checksum would stop nearly every input."""
    packed = (zlib.compress(part) for part in (*data.split(b"\n--\n"), b""))
    blocks = b"".join(len(each).to_bytes(4, "little") + each for each in packed)
    return _trace(recording.MAGIC + b"2\n" + blocks)


def _game(data):
    game = fold(parse_log("calls", data.decode(errors="replace")))
    return game and (summary(game), msgspec.json.encode(game))


def _message(data):
    with suppress(ValueError):
        return sockets.parse(data.decode(errors="replace"), desk.Tap)
    for kind in (messages.Live, messages.Command):
        with suppress(UserError):
            return messages.decode(data, kind)
    return messages.Entry.decode(data)


def _workbook(data):
    """The bytes are one part of a workbook, named on their first line."""
    name, _, part = data.partition(b"\n")
    whole = io.BytesIO()
    good = zipfile.ZipFile(io.BytesIO(_books()[name == b"content.xml"]))
    with zipfile.ZipFile(whole, "w") as bad:
        for each in good.namelist():
            bad.writestr(each, part if each.encode() == name else good.read(each))
    return reading(whole.getvalue())


_ROWS = [
    ["date", "home", "away", "home_goals", "away_goals"],
    ["2024-01-13", "Ann", "Šárka", 3, 1],
    ["2024-01-14", "Bo", "Ann", 0, 2],
]


def _csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


@cache
def _books():
    return xlsx(games=_ROWS), ods(_ROWS)


@cache
def seeds():
    west, east = map(str, list(TABLE.offsets())[:2])
    edges = [(0, west, 1), (0, east, 1), (10**9, west, 0), (10**9 + 3 * 10**6, west, 1)]
    t_ns, lines, levels = zip(*edges, strict=True)
    offsets = [TABLE.offsets()[int(line)] for line in lines]
    records = make_records(list(t_ns), offsets, [edge_ids(level) for level in levels])
    start = recording.Start(
        1, {"west.goaler": [0.0, 1.0, 2.0, 3.0], "west.goaler.usual": [1.0] * 6}, {0: 1}
    )
    opening = recording.opening(TABLE.offsets(), start, TABLE)
    header, block = opening.partition(b"\n")[2], recording.packed(records)
    written = Written().open()
    written.call(9, Undo(of=written.call(5, GoalCall(end="west"))))
    written.call(12, Pause())
    written.call(2000, Correct(score=(1, 0)))
    live = messages.Live(table="t", journal="j", source="sensor", now_ns=1, game=fold(written.log))
    tags = [kind.__struct_config__.tag.encode() for kind in get_args(Call)]
    seen = {"journal": "j", "now_ns": 1, "game": None, "period": 1}
    found = {
        "csv": [_csv([("t_ns", "line", "level"), *edges])],
        "vcd": [
            f"$timescale 1 us $end\n$scope module a $end\n$var wire 1 ! {west} $end\n"
            f"$var wire 1 % {east} $end\n$var wire 4 & bus [3:0] $end\n$upscope $end\n"
            "$enddefinitions $end\n#0\n$dumpvars 1! 1% b0 & $end\n$comment a $end\n"
            "#1000000\n0!\n#1003000\n1!\n".encode()
        ],
        "recording": [opening + block + recording.closing()],
        "blocks": [zlib.decompress(header[4:]) + b"\n--\n" + zlib.decompress(block[4:])],
        "table": [
            re.sub(rb"#.*\n+", b"\n", path.read_bytes()) for path in sorted(TABLES.glob("*.toml"))
        ],
        "calls": [
            b"\n".join(map(msgspec.json.encode, written.log)),
            *(
                b'{"call":"open","rules":"%s"}\n{"call":"go","t":1}\n' % rules
                + b"".join(b'{"call":"%s","t":%d%s}\n' % (tag, t, more) for t in (5, 700))
                for rules in (b"nethl", b"sprtec")
                for tag in tags
                for more in (b"", b',"by":"home"')
            ),
        ],
        "level": [
            b"t_s,ax_g,ay_g,az_g\n" + b"".join(b"%.1f,0.01,0,1.0\n" % (n / 5) for n in range(12))
        ],
        "sheet": [
            _csv(_ROWS),
            b"Date;Home;Away;Score\n13.1.2024;Ann;Bo;3:1 OT\n1/2/24;Bo;Ann;2-2\n",
            b"Player,GP,W,L,T,GF,GA,Pts\nAnn,2,1,1,0,5,4,2\nBo,2,1,1,0,4,5,2\n",
        ],
        "workbook": [
            name.encode() + b"\n" + zipfile.ZipFile(io.BytesIO(book)).read(name)
            for name, book in zip(
                ("xl/worksheets/sheet1.xml", "content.xml"), _books(), strict=True
            )
        ],
        "message": [
            *(entry.encode() for entry in written.entries),
            *map(messages.encode, [live, messages.command(live, Pause(id="a"))]),
            msgspec.json.encode({"id": "a", "seen": seen, "call": GoalCall(end="west")}),
        ],
    }
    found["calls"] = [each for each in found["calls"] if is_read("calls", each)]
    return found


PARSERS = {
    "csv": _trace,
    "vcd": lambda data: _trace(data, ".vcd"),
    "recording": _trace,
    "blocks": _blocks,
    "table": lambda data: TableFile("table", data.decode(errors="replace")).table.offsets(),
    "calls": _game,
    "level": lambda data: _as_file(data, read_level),
    "sheet": reading,
    "workbook": _workbook,
    "message": _message,
}


def is_read(name, data):
    try:
        PARSERS[name](data)
    except UserError as refusal:
        words = str(refusal)
    else:
        return True
    assert 0 < len(words.encode()) < 10_000
    return False
