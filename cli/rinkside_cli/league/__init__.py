"""`rinkside league`: the dashboard's league, from a script."""

import gc

import typer

from rinkside_cli.league import plan, spreadsheets, standings

app = typer.Typer(help="Results, standings and a night's plan.", no_args_is_help=True)
# Each ends soon, and its rows form no cycles. The collector would take a third of its time.
app.callback()(lambda: gc.disable())
app.command("import")(spreadsheets.import_file)
app.command("take-back")(spreadsheets.take_back)
app.command("export")(spreadsheets.export_file)
app.command()(spreadsheets.publish)
app.command()(standings.standings)
app.command()(plan.plan)
