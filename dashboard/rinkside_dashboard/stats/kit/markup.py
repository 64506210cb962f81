"""From the templates to the page."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from importlib.resources import files

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined
from streamlit.delta_generator import DeltaGenerator

# Each can be seen on the light theme and on the dark.
COLOURS = ("#2f7de1", "#e5484d", "#1fa37a", "#d98a0b", "#9466e8", "#14a3c7", "#d65aa8", "#85930f")
# Red and blue, as on the scoreboard and the console.
AWAY, HOME = COLOURS[:2]
_FOLDER = files("rinkside_dashboard.stats") / "templates"
_STYLE = f"<style>{(_FOLDER / 'kit.css').read_text('utf-8')}</style>"
LOGO = (_FOLDER / "logo.svg").read_text("utf-8")
_TEMPLATES = Environment(
    loader=PackageLoader("rinkside_dashboard.stats"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_GATHERED = ContextVar[list[str] | None]("gathered", default=None)


def dress(tabs: Mapping[str, str], here: str) -> None:
    """Once on every page. The tabs, by path, are for a phone, where Streamlit folds its menu."""
    st.logo(LOGO, size="large")
    strip = rendered("tabs.html", pages=tabs if here in tabs else {}, here=here)
    # Styles sent alone go where toasts do, and a rerun then puts them in a toast's place.
    st.html(strip + _STYLE)


def rendered(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def compile_templates() -> None:
    for template in _TEMPLATES.list_templates(["html", "svg", "css"]):
        _TEMPLATES.get_template(template)


def html(template: str, /, **values: object) -> None:
    """Show a file of stats/templates, such as "tiles.html". Streamlit drops any <svg> in it."""
    with together() as parts:
        parts.append(rendered(template, **values))


def banner(template: str, /, **values: object) -> None:
    """On its own, as the styles move it to the top."""
    st.html(rendered(template, **values))


@contextmanager
def together() -> Iterator[list[str]]:
    """The kit's parts go out as one element, which spares the browser the work of each.

    Use only the kit inside: anything else would be shown before the parts that are held.
    """
    if (parts := _GATHERED.get()) is not None:
        yield parts
        return
    token = _GATHERED.set(parts := [])
    try:
        yield parts
        send_gathered()
    finally:
        _GATHERED.reset(token)


def send_gathered() -> None:
    if parts := _GATHERED.get():
        st.html(f'<div class="rs-stack">{"".join(parts)}</div>')
        parts.clear()


def columns(widths: int | Sequence[int]) -> list[AbstractContextManager[None]]:
    send_gathered()
    return [_column(each) for each in st.columns(widths)]


@contextmanager
def _column(column: DeltaGenerator) -> Iterator[None]:
    with column, together():
        yield
        send_gathered()


def svg_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def picture(svg: str, description: str, max_width_px: int = 1200) -> None:
    """A drawing, with its xmlns and viewBox, as wide as there is room for."""
    html("picture.html", source=svg_address(svg), description=description, width=max_width_px)
