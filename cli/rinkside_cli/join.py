"""`rinkside join`."""

from pathlib import Path

import segno

from rinkside_cli.files import SITE_FILE, data_folder, running_url
from rinkside_dashboard.keys import Keys, reachable_site


def print_code(table: str | None, data: Path | None) -> None:
    folder = data_folder(data)
    site, keys = reachable_site(running_url(folder, SITE_FILE)), Keys(folder)
    link = keys.referee_link(site, table) if table else keys.organiser_link(site)
    segno.make(link).terminal(compact=True)
    print(link)
