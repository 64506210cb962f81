"""`rinkside league import`, `take-back`, `export` and `publish`."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from rinkside_cli.options import Data, SeasonName
from rinkside_core.books.names import USUAL_RULES, Rules
from rinkside_core.errors import UserError, in_file, quoted


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, .xlsx, .xls or .ods.")],
    season: SeasonName,
    rules: Annotated[
        Rules | None, typer.Option(help=f"A new season's. Default: {USUAL_RULES}.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the first with results.")
    ] = None,
    header_row: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Where the headings are. 0: none.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADING", help="Such as home=Red or score=D; repeat for more."),
    ] = None,
    dates: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="Whether the day or month comes first.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cp1250. Default: detected.")
    ] = None,
    all_new: Annotated[
        bool, typer.Option("--all-new", help="Add even the games that are there already.")
    ] = False,
    rematches: Annotated[
        str | None,
        typer.Option(metavar="ROWS", help="Which rows in doubt are new: all, none, or as in 4,7."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be added, and store nothing.")
    ] = False,
    data: Data = None,
) -> None:
    """Read a list of games, or a season's totals, from a spreadsheet."""
    from rinkside_cli.league.sheet_files import book_at, league_for_import, progress_bar
    from rinkside_core.league.model import checked_name
    from rinkside_ingest.league.sheets import additions, imports, layout, reading

    target = additions.Target(checked_name(season), rules, all_new, _rematches(rematches))
    with progress_bar() as step:
        step("Opening")
        laid_out = layout.lay_out(book_at(file), sheet, header_row, encoding)
        found = reading.read(laid_out, _choices(column or []), dates, step("Checking"))
        with league_for_import(data, dry_run) as league:
            if dry_run:
                new = additions.additions(league, found, target)
            else:
                new = imports.store(league, found, target, step("Storing"))
    print(new.report(stored=not dry_run), *new.notes, sep="\n")


def take_back(
    season: SeasonName,
    number: Annotated[
        int | None, typer.Argument(metavar="[N]", help="Which import. Default: the latest.")
    ] = None,
    data: Data = None,
) -> None:
    """Remove what an import added."""
    from rinkside_cli.league.sheet_files import stored_season
    from rinkside_ingest.league.sheets import imports

    with stored_season(season, data) as (league, found):
        undone = imports.take_back(league, found, number)
    print(f"Took back import {undone.number}, of {undone.file}: {undone.words}.")


def export_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="FILE.csv or FILE.xlsx.")],
    season: SeasonName,
    data: Data = None,
) -> None:
    """Write a season's results as CSV, or all of it as a workbook."""
    from rinkside_cli.league.sheet_files import stored_season, write_whole
    from rinkside_ingest.league.seasons import record_of
    from rinkside_ingest.league.sheets.export import as_csv, as_workbook

    if not (written := {".csv": as_csv, ".xlsx": as_workbook}.get(file.suffix.lower())):
        raise in_file(file, None, "end the name in .csv or .xlsx.")
    with stored_season(season, data) as (league, found):
        write_whole(file, written(record_of(league, found)))
    print(f"Wrote {file}.")


def publish(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where index.html goes.")],
    season: SeasonName,
    data: Data = None,
) -> None:
    """Write a season's standings, brackets and results as one web page."""
    from rinkside_cli.league.sheet_files import stored_season, write_page
    from rinkside_dashboard.league.documents import season_page

    with stored_season(season, data) as (league, found):
        print(f"Wrote {write_page(folder, season_page(league, found))}.")


def _rematches(option: str | None) -> frozenset[int] | Literal["all"] | None:
    if option is None:
        return None
    if option == "all":
        return "all"
    if not re.fullmatch(r"none|\d{1,9}(, ?\d{1,9})*", option):
        raise UserError(f"--rematches takes all, none or rows such as 4,7, not {quoted(option)}.")
    return frozenset(map(int, re.findall(r"\d+", option)))


def _choices(options: list[str]) -> dict[str, str]:
    if bad := [each for each in options if "=" not in each]:
        raise UserError(f"--column takes FIELD=HEADING, such as home=Red, not {quoted(bad[0])}.")
    return {field.strip(): heading for field, _, heading in (o.partition("=") for o in options)}
