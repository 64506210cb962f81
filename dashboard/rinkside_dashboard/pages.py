"""The Streamlit pages of every folder, as one menu."""

from functools import partial
from typing import get_args

import streamlit as st

from rinkside_dashboard.league import pages as league
from rinkside_dashboard.league.office import Office
from rinkside_dashboard.logs import pages as logs
from rinkside_dashboard.menu import Section
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats import pages as stats

PAGES = sorted(
    [*stats.PAGES, *league.PAGES, *logs.PAGES],
    key=lambda page: (get_args(Section).index(page.section), page.place),
)


def show_page(office: Office) -> None:
    st.set_page_config(page_icon=kit.LOGO, layout="wide")
    menu: dict[str, list[st.Page]] = {}
    for each in PAGES:
        show, first = partial(each.show, office), each is PAGES[0]
        listed = st.Page(show, title=each.title, url_path=each.address, default=first)
        menu.setdefault(each.section, []).append(listed)
    page = st.navigation(menu, position="top")
    st.set_page_config(f"{page.title} · rinkside")
    kit.dress({each.url_path: each.title for each in menu[""]}, page.url_path)
    kit.drop_unwanted_files()
    kit.offer_files_of(page.url_path)
    page.run()
