"""Which column holds what, from the headings that people write."""

import re
from collections.abc import Iterable, Sequence

from rinkside_core.errors import UserError, quoted
from rinkside_ingest.league.sheets.cells import folded, text

Columns = dict[str, int]
# How far down the headings may be.
HEADER_ROWS = 30
_HOME = "home,home team,home player,player 1,player a,team 1,team a,domaci,hrac 1,hrac a,local"
_AWAY = (
    "away,away team,away player,player 2,player b,team 2,team b,hoste,host,hrac 2,hrac b,"
    "visitor,visitors,visiting team,opponent,souper,visiteur"
)


def _goals_of(sides: str) -> str:
    words = ("goals", "score", "goly", "branky", "skore", "buts")
    return ",".join(f"{side} {word},{word} {side}" for side in sides.split(",") for word in words)


GAMES = {
    "date": "date,datum,game date,match date,date played",
    "home": _HOME,
    "away": _AWAY,
    "home_goals": _goals_of(f"{_HOME},domacich,1,a") + ",hg",
    "away_goals": _goals_of(f"{_AWAY},hostu,2,b") + ",ag",
    "score": "score,result,final score,goals,vysledek,skore,goly,resultat,pointage",
    "round": "round,kolo",
}
# What an export adds. In anyone else's file, these headings may mean something else.
EXPORTED = ("ending", "forfeited_by", "stage", "slot", "date_kind", "entry", "settings")
TOTALS = {
    "player": "player,name,team,coach,hrac,jmeno,tym,trener,joueur,nom",
    "rank": "rank,pos,position,place,poradi,rang",
    "played": "played,gp,games,games played,pld,z,zapasy,pj",
    "wins": "wins,w,won,v,vyhry",
    "losses": "losses,l,lost,prohry",
    "ties": "ties,t,tied,draws,drawn,remizy",
    "goals_for": "goals for,gf,vg,bp",
    "goals_against": "goals against,ga,og,bc",
    "points": "points,pts,b,body",
    "score": GAMES["score"],
}
FIELDS = (*GAMES, *EXPORTED, *(field for field in TOTALS if field != "score"))
_BY_HEADING = {
    folded(heading).replace(" ", ""): field
    for field, headings in (GAMES | TOTALS).items()
    for heading in headings.split(",")
} | {field.replace("_", ""): field for field in EXPORTED}
# A letter that means one thing beside Czech headings, and another beside English ones.
_LETTERS = {
    "z": {"p": "losses", "r": "ties"},
    "v": {"r": "ties"},
    "w": {"d": "ties"},
    "pj": {"d": "losses", "n": "ties"},
}


def known_headings(row: Sequence[object]) -> int:
    return len({_BY_HEADING.get(_key(cell)) for cell in row[:200]} - {None})


def header_row(rows: Sequence[Sequence[object]]) -> int:
    """Counted from 1. With no known headings, the first of the fullest rows."""
    fits = list(map(_fit_as_headings, rows[:HEADER_ROWS]))
    return fits.index(max(fits)) + 1 if fits else 1


def _fit_as_headings(row: Sequence[object]) -> tuple[int, int]:
    """All that would do are equal, as fuller headings lower down would hide the rows above."""
    if (known := known_headings(row)) > 2 and not lacking(columns := guessed(row[:200])):
        return 2, not holds_totals(columns)
    return (1, known) if known > 1 else (0, sum(cell != "" for cell in row))


def guessed(headings: Sequence[object], named: Iterable[tuple[str, int]] = ()) -> Columns:
    """A field that two headings could be is left for the user to choose."""
    keys = list(map(_key, headings))
    fields = _BY_HEADING | {k: f for key in keys for k, f in _LETTERS.get(key, {}).items()}
    found: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        if key in fields:
            found.setdefault(fields[key], []).append(index)
    columns = {field: indexes[0] for field, indexes in found.items() if len(indexes) == 1}
    scores = found.get("score", [])
    alike = len(scores) == 2 and keys[scores[0]] == keys[scores[1]]
    if not alike or {"home_goals", "player"} & found.keys():
        scores = _numbered_goals(keys, columns)
    if scores:
        step = -1 if away_is_first(columns | dict(named)) else 1
        columns["home_goals"], columns["away_goals"] = scores[::step]
    return columns


def _numbered_goals(keys: list[str], columns: Columns) -> list[int]:
    """Score 1 and Score 2, unless the players are numbered too."""
    if not {"home", "home_goals", "away_goals"} <= columns.keys():
        return []
    numbered = [keys[columns[each]].endswith(("1", "a")) for each in ("home", "home_goals")]
    return [columns["home_goals"], columns["away_goals"]] if numbered == [False, True] else []


def away_is_first(columns: Columns) -> bool:
    """Goals that are not headed by their side are in the order of the names."""
    return "home" in columns and columns.get("away", columns["home"]) < columns["home"]


def chosen(headings: Sequence[object], choices: dict[str, str]) -> Columns:
    """The guess, overruled by headings or letters. An empty choice leaves that field out."""
    if unknown := [field for field in choices if field not in FIELDS]:
        raise UserError(f"there is no field {quoted(unknown[0])}. There are: {', '.join(FIELDS)}.")
    named = {field: _index(headings, column) for field, column in choices.items() if column}
    if len(set(named.values())) < len(named):
        raise UserError("one column is chosen for two things. Choose it once.")
    guess = guessed(headings, named.items()).items()
    return {f: n for f, n in guess if f not in choices and n not in named.values()} | named


def used(columns: Columns) -> Columns:
    """Those of a list of games, or those of a table of totals."""
    if holds_totals(columns):
        pair, fields = {"goals_for", "goals_against"}, [*TOTALS, "settings"]
    else:
        pair = {"home_goals", "away_goals"}
        fields = [field for field in FIELDS if field in GAMES or "forfeited_by" in columns]
    left_out = pair if "score" in columns and not pair <= columns.keys() else {"score"}
    return {field: columns[field] for field in fields if field in columns.keys() - left_out}


def holds_totals(columns: Columns) -> bool:
    return "player" in columns and not {"home", "away"} & columns.keys()


def lacking(columns: Columns) -> list[str]:
    if holds_totals(columns):
        return [] if {"points", "wins", "rank"} & columns.keys() else ["points"]
    goals = () if "score" in columns else ("home_goals", "away_goals")
    return [field for field in ("home", "away", *goals) if field not in columns]


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _index(headings: Sequence[object], column: str) -> int:
    """A letter in brackets is never taken for a heading, such as W."""
    by_letter = {letter(index): index for index in range(len(headings))}
    if bracketed := re.fullmatch(r"\[([A-Z]+)\]", column):
        column = bracketed[1]
    elif _key(column) and _key(column) in (keys := list(map(_key, headings))):
        return keys.index(_key(column))
    if column.upper() not in by_letter:
        raise UserError(f"there is no column {quoted(column)}. Give its heading, or its letter.")
    return by_letter[column.upper()]


def _key(cell: object) -> str:
    return folded(text(cell)[:60]).replace(" ", "")
