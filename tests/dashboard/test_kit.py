"""What the statistics pages are made of."""

import re

import numpy as np
import pytest

from rinkside_core.calls import Go, GoalCall, Open
from rinkside_core.fold import fold
from rinkside_dashboard.stats import kit
from rinkside_dashboard.stats.game.play import score_sheet
from rinkside_dashboard.stats.kit import charts, markup
from rinkside_dashboard.stats.kit.axes import axis
from rinkside_dashboard.stats.kit.files import ROWS_AT_A_TIME, csv_parts

ODD = '<b onclick="x">'


@pytest.fixture
def shown(monkeypatch):
    bodies = []
    monkeypatch.setattr(markup.st, "html", bodies.append)
    monkeypatch.setattr(markup.st, "session_state", {})
    monkeypatch.setattr(markup.st, "query_params", {})
    kit.offer_files_of("page")
    return bodies


def as_csv(rows):
    return b"".join(csv_parts(lambda: rows))


def test_text_stays_text_in_every_part(shown):
    link = kit.player_link(1, ODD)
    kit.title(ODD, ODD, ODD)
    kit.section(ODD, ODD)
    kit.tiles(kit.Tile(ODD, link, ODD))
    kit.scores([kit.Score(link, ODD, 1, 0, "home", ODD)])
    kit.scores([kit.Score(link, ODD, 1, 0, "home", ODD)], large=True)
    kit.versus(link, ODD, [kit.Versus(ODD, 1, None)])
    kit.empty(ODD, ODD, link)
    kit.table([{ODD: link, "b": kit.Cell(ODD, hint=ODD)}], "t", hints={ODD: ODD})
    kit.line_chart([kit.Series(ODD, [0], [1])] * 2, ODD, marks=[kit.Mark(0, 1, ODD)])
    kit.bar_chart([ODD], {ODD: [1], "b": [np.nan]}, ODD)
    assert len(shown) == 10
    assert all("&lt;b onclick" in body and ODD not in body for body in shown)


def test_a_period_with_no_goal_is_aligned_as_the_others_are(shown):
    score_sheet(fold([Open(), Go(), GoalCall(t=9, end="east"), Go(t=200), Go(t=400)]))
    kinds = re.findall(r'<th[^>]* class="(number|words)', shown[1])
    assert kinds[:5] == ["words", "words", "words", "words", "number"]


def test_a_csv_file_has_values_and_no_formula():
    row = {
        "Date": "2027-01-04",
        "Player": kit.player_link(1, "=1+1"),
        "Moved": kit.change(-2),
        "Share": kit.share(0.25),
        "Speed": np.nan,
        "Rating": np.float32(1500.5),
    }
    assert as_csv([row]).decode().splitlines()[1] == "2027-01-04,'=1+1,-2,0.25,,1500.5"


def test_a_score_and_a_date_are_words_on_the_page_and_values_in_the_file(shown):
    row = {
        "When": kit.day("2027-01-04"),
        "Score": kit.score_link({"GF": 3, "GA": 2}, 7),
        "Note": "",
    }
    kit.table([row], "t")
    assert ">4 Jan 2027<" in shown[0]
    assert '"/games?result=7" class="">3–2<' in shown[0]
    assert "Note" not in shown[0]
    assert as_csv([row]).decode("utf-8-sig").splitlines() == ["When,GF,GA,Note", "2027-01-04,3,2,"]


def test_a_long_table_says_what_it_leaves_to_the_file(shown):
    kit.table([{"n": n} for n in range(1500)], "t", limit=3)
    assert shown[0].count("<td") == 3
    assert "The first 3 of 1,500 rows" in shown[0]


def test_a_long_file_has_one_heading_and_the_mark_for_a_late_accent():
    names = [*(f"p{n}" for n in range(2 * ROWS_AT_A_TIME)), "Šimek"]
    text = as_csv({"Player": name} for name in names).decode()
    assert text.splitlines() == ["\ufeffPlayer", *names]


@pytest.mark.parametrize(
    ("sort", "names", "next_sort"),
    [
        ("", "bAcd", "-t.Points"),
        ("-t.Points", "cbdA", "t.Points"),
        ("t.Points", "bdcA", "-t.Points"),
        ("t.Name", "Abcd", "-t.Points"),
        ("t.Record", "dAbc", "-t.Points"),
        ("-t.Day", "Acbd", "-t.Points"),
        ("other.Name", "bAcd", "-t.Points"),
        ("t.<b>", "bAcd", "-t.Points"),
    ],
)
def test_a_table_is_sorted_as_its_address_says_before_it_is_cut(shown, sort, names, next_sort):
    lines = [("b", 9, "10–0", "2026-12-01"), ("A", None, "9–1", "2027-02-01")]
    lines += [("c", np.int32(10), "10–2", "2027-01-04"), ("d", 9.0, "2–0", None)]
    rows = [
        {"Name": name, "Points": points, "Record": record, "Day": kit.day(day)}
        for name, points, record, day in lines
    ]
    markup.st.query_params |= {"season": "a&b", "sort": sort}
    kit.table(rows, "t", sortable=True, part=range(1, 4))
    assert re.findall(r'"words">(\w)<', shown[0]) == list(names[1:])
    assert f'href="?season=a%26b&amp;sort={next_sort}">Points<' in shown[0]


def test_an_axis_holds_every_value():
    random = np.random.default_rng(1)
    for _ in range(300):
        values = random.normal(random.normal(0, 100), 10 ** random.uniform(-3, 4), 3)
        found = axis([values, [np.nan]], "g")
        assert 2 <= len(found.ticks) <= 8
        assert np.all(abs(found.percent([*values, *found.ticks]) - 50) <= 50 + 1e-6)
    assert list(axis([[0, 2]], "g").ticks.values()) == ["0", "1", "2"]


def test_thinning_a_line_keeps_its_spikes_and_gaps():
    y = np.zeros(50_001)
    y[[777, 30_000, 40_000]] = 9, -9, np.nan
    kept = charts._thinned(y)
    assert len(kept) <= charts.MAX_POINTS + 2
    assert {0, 777, 30_000, 40_000, 50_000} <= set(kept)
