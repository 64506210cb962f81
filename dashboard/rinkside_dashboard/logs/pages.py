"""This folder's pages."""

from rinkside_dashboard.logs import disputes_page, goals_page
from rinkside_dashboard.menu import Page

PAGES = (
    Page("Goals", "goals", "Technician", 30, goals_page.show, goals_page.ahead),
    Page("Disputes", "disputes", "Technician", 40, disputes_page.show, disputes_page.ahead),
)
