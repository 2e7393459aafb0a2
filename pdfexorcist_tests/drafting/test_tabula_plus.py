import pytest

from pdfexorcist_assets.drafting import convert_schema
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.model.recipe import TextAnchor
from pdfexorcist_assets.store.recipes import parse_recipe

SCHEMA = """Table_7:
  top: Table 7: | false
  bottom: Table 8 | "Notes" \\ sources | false

2024 Fees
\tTOP : Fee|TRUE\r
\tleft: Code | false
\tright: Remarks | true
"""


def test_sections_become_tables_with_the_same_anchors():
    tables = parse_recipe(convert_schema(SCHEMA, "a.schema")).tables
    assert list(tables) == ["table_7", "table_2024_fees"]
    assert tables["table_7"].after == TextAnchor(text="Table 7:")
    assert tables["table_7"].before == TextAnchor(text=["Table 8", '"Notes" \\ sources'])
    fees = tables["table_2024_fees"]
    assert fees.after == TextAnchor(text="Fee", include=True)
    assert (fees.right_of, fees.left_of) == (
        TextAnchor(text="Code"),
        TextAnchor(text="Remarks", include=True),
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "names no table"),
        ("top: A | false", "line 1: put the name"),
        ("T:\n top: A", "line 2: write the texts, then true"),
        ("T:\n top: | true", "line 2: write the texts"),
        ("T:\n botom: A | true", "line 2: an entry is top, bottom"),
        ("T:\n top: A | true\n top: B | true", "line 3: .* twice"),
        ("T:\n top: A | true\nT:", "line 3: two tables"),
        ("T:\nU:\n top: A | true", 'line 1: "T" needs an entry'),
    ],
)
def test_a_faulty_schema_is_refused_with_its_line(text, advice):
    with pytest.raises(RecipeError, match=advice):
        convert_schema(text, "a.schema")
