"""Spreadsheets made in memory, and a league to import them into."""

import io
import zipfile

import xlsxwriter

from rinkside_core.league.standings import standings
from rinkside_ingest.league.players import find_player, players
from rinkside_ingest.league.results import results
from rinkside_ingest.league.seasons import record_of, season_called
from rinkside_ingest.league.sheets.additions import Target
from rinkside_ingest.league.sheets.book import Book
from rinkside_ingest.league.sheets.imports import store
from rinkside_ingest.league.sheets.layout import lay_out
from rinkside_ingest.league.sheets.reading import read
from rinkside_ingest.league.store import League

HEADER = "date,home,away,home_goals,away_goals\n"


class Books(League):
    def __init__(self, folder):
        super().__init__(folder)
        self._database.execute("PRAGMA synchronous = OFF")

    def load(self, content, season="S", rules=None, all_new=False, rematches=None, **how):
        return store(self, reading(content, **how), Target(season, rules, all_new, rematches))

    def season(self, name="S"):
        return season_called(self, name)

    def record(self, season="S"):
        return record_of(self, self.season(season))

    def who(self, name):
        return find_player(self, name)

    def games(self, season="S"):
        names = {n: player.name for n, player in players(self).items()}
        played = results(self, self.season(season))
        return [(g.date, names[g.home], names.get(g.away), *g[2:4]) for g in played]

    def table(self, season="S"):
        return [row._replace(player_id=0, steps=()) for row in standings(self.record(season))]

    def everything(self):
        tables = self.read("SELECT name FROM sqlite_schema WHERE type = 'table'")
        kept = [
            name for (name,) in tables if name not in ("changes", "result_edits", "sqlite_sequence")
        ]
        return {name: set(self.read(f"SELECT * FROM {name}")) for name in kept}


def reading(content, columns=(), order=None, name="games.csv", **where):
    content = content.encode() if isinstance(content, str) else content
    return read(lay_out(Book(name, content), **where), dict(columns), order)


def games_in(content, **how):
    found = reading(content, **how)
    return [(g.date, found.names[g.home], found.names[g.away], *g[2:4]) for g in found.games]


def xlsx(**sheets):
    content = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "d-mmm-yy h:mm"}
    with xlsxwriter.Workbook(content, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return content.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="List1">{body}</table:table>'
        book.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return content.getvalue()
