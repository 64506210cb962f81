"""A table, with its CSV file."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Number

from rinkside_dashboard.stats.kit.cells import Cell, Row, cell
from rinkside_dashboard.stats.kit.files import Rows, download
from rinkside_dashboard.stats.kit.markup import html, together
from rinkside_dashboard.stats.kit.sorting import chosen_order, in_order, order_link

ROWS_SHOWN = 100
# So many columns fit if their words wrap. More are scrolled.
_FIT_A_PHONE = 6


@together()
def table(
    rows: Sequence[Row],
    name: str,
    *,
    styles: Mapping[str, str] | None = None,
    hints: Mapping[str, str] | None = None,
    wide_only: Collection[str] = (),
    words: Collection[str] = (),
    limit: int = ROWS_SHOWN,
    part: range | None = None,
    sortable: bool = False,
    everything: Rows | None = None,
) -> None:
    """The first rows, or this part of them, and a link to name.csv.

    By heading: styles are formats, hints spell it out, and wide_only is left off a phone.
    A blank column is left off the page. One of unknowns is set as numbers, unless it is in `words`.
    The file has all the rows, or those of `everything`, which is called only on a click.
    """
    if not rows:
        return
    if order := chosen_order(name, rows) if sortable else None:
        rows = in_order(rows, order)
    shown, styles = rows[part.start : part.stop] if part else rows[:limit], styles or {}
    headings = [h for h in rows[0] if any(cell(row.get(h)).text for row in shown)]
    cells = [[cell(row.get(h), styles.get(h, "")) for h in headings] for row in shown]
    kinds = dict(zip(headings, map(_kind, zip(*cells, strict=True)), strict=True))
    kinds |= {heading: "words" for heading in words if heading in kinds}
    sorters = kinds if sortable and len(rows) > 1 else {}
    html(
        "table.html",
        headings=headings,
        hints=hints or {},
        links={h: order_link(name, h, order, kind == "number") for h, kind in sorters.items()},
        order=order,
        classes=[kind + " wide" * (h in wide_only) for h, kind in kinds.items()],
        pinned=int([*kinds.values()][:2] == ["number", "words"]),
        wraps=len(set(headings) - set(wide_only)) <= _FIT_A_PHONE,
        rows=cells,
        total=len(shown if part else rows),
    )
    download(everything or (lambda: rows), name)


def _kind(column: Sequence[Cell]) -> str:
    known = (each.value for each in column if each.value not in (None, ""))
    return "number" if all(isinstance(value, Number) for value in known) else "words"
