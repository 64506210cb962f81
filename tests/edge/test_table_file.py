from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinkside_cli.files import read_table
from rinkside_core.errors import UserError
from rinkside_core.table_file import TableFile
from rinkside_edge.goals.detector import Part, parts

EXAMPLES = Path(__file__).parents[2] / "hardware" / "tables"
TEXT = """id = "table-1"
rules = "nethl"

[[beam]]
line = 17
end = "west"
depth_mm = 0

[[beam]]
line = 27
end = "west"
depth_mm = 8.5

[[rod]]
end = "west"
figure = "goaler"
slide = { a = 5, b = 6, mm_per_count = 0.25 }
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("depth_mm = 8.5", "depth = 8.5", 'line 12: unknown key "depth". Did you mean "depth_mm"'),
        ("rules", "colour", 'line 2: unknown key "colour"'),
        ("mm_per_count", "mm_per_cnt", 'line 17: unknown key "mm_per_cnt"'),
        ("line = 27", "line = 17", 'line 10: line "17" is used twice; it is also on line 5'),
        ("b = 6", 'b = "GPIO27"', 'line 17: line "GPIO27" is used twice; it is also on line 10'),
        ('rules = "nethl"', "horn = 5", 'line 17: line "5" is used twice; it is also on line 2'),
        ("line = 27", "line = -1", 'line 10: "-1" is not a valid "line"'),
        ("line = 27\n", "", 'line 9: this beam needs the key "line"'),
        ('"goaler"', '"keeper"', 'line 16: "keeper" is not a valid "figure". Use one of: goaler'),
        ("8.5", "8,5", "line 12: this is not valid TOML. Write a decimal point"),
        ("8.5", "8.5 mm", "line 12: this is not valid TOML. Write the number alone"),
        ("8.5", '"8.5mm"', 'line 12: "8.5mm" is not a valid "depth_mm". Write the number alone'),
        ("8.5", "8..5  # “deep”", "line 12: this is not valid TOML. Expected"),
        ('"goaler"', "goaler", "line 16: this is not valid TOML. Put a word in quotation marks"),
        ('"goaler"', "“goaler”", "line 16: this is not valid TOML. Use straight quotation"),
        ("line = 27", "line: 27", "line 10: this is not valid TOML. Write it as key = value"),
        ("[[beam]]", "[beam]", "line 9: this is not valid TOML. Begin every one with [[beam]]"),
        ("[[beam]]\nline = 27", "line = 27", "line 9: this is not valid TOML. This key is already"),
        ("8.5", "8.5\npuck_mm = 25", 'line 13: unknown key "puck_mm". Move it to the top'),
        ('rules = "nethl"', "puck_mm = 2.4", "line 2: no puck is 2.4 mm across"),
        ("8.5", "nan", 'line 12: "nan" is not a valid "depth_mm"'),
        ("table-1", "a/#", 'line 1: "a/#" is not a valid "id"'),
        ("table-1", "..", 'line 1: ".." is not a valid "id"'),
        ('id = "table-1"', "", 'needs the key "id"'),
        ("0.25 }", '1 }\noptical = { device = "a", slide = "up" }', "one of: x, -x"),
        (
            "0.25 }",
            '1 }\noptical = { device = "a", dpi = 400 }',
            'line 18: unknown key "dpi". Did you mean "cpi"',
        ),
        (
            "0.25 }",
            '1 }\n[[gate]]\nend = "west"\nouter = 5\ninner = 7',
            'line 20: line "5" is used',
        ),
        ('"nethl"', "[" * 5000, "nested too deeply"),
        (
            "[[rod]]",
            '[[rod]]\nend = "west"\nfigure = "goaler"\n[[rod]]',
            "line 17: the rod west.goaler is used twice",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_table_file_names_the_line_and_the_cause(old, new, message):
    with pytest.raises(UserError) as error:
        TableFile("t.toml", TEXT.replace(old, new))
    assert str(error.value).startswith("t.toml")
    assert message in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("west", "West"),
        TEXT.replace("end", "End"),
        TEXT.replace("8.5", '"8.5"').replace("17", '"17"'),
    ],
    ids=["mark", "crlf", "case", "key case", "quoted number"],
)
def test_a_table_file_as_people_type_it(tmp_path, text):
    (tmp_path / "t.toml").write_bytes(text.encode())
    assert read_table(tmp_path / "t.toml").table == TableFile("t", TEXT).table


@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text('abline="[]{}.,\n 0#\\', max_size=8))
def test_any_damage_gives_a_table_or_a_message(at, length, typed):
    try:
        outcome = TableFile("t.toml", TEXT[:at] + typed + TEXT[at + length :]).table.id
    except UserError as error:
        outcome = str(error).removeprefix("t.toml")
        assert outcome != str(error)  # noqa: PT017
    assert outcome


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("two-beams.toml", [Part.FRONT, Part.BACK]),
        ("five-beams.toml", [Part.FRONT, Part.BACK, Part.NET, Part.NET, Part.HIGH]),
        ("benej.toml", [Part.FRONT, Part.BACK, Part.NET, Part.NET, Part.HIGH]),
    ],
)
@pytest.mark.parametrize("end", ["west", "east"])
def test_the_example_kits(name, expected, end):
    table = read_table(EXAMPLES / name).table
    assert [parts(table, end)[beam] for beam in table.beams if beam.end == end] == expected
