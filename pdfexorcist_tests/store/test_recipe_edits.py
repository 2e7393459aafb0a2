from concurrent.futures import ThreadPoolExecutor

import pytest

from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.store import recipe_edits as edits
from pdfexorcist_assets.store.recipes import load_recipe

LAYOUTS = {
    "inline": """# Monthly enrollment
[tables.plans]
columns = { plan_name = "text", members = { label = "Enrolled", type = "int" }, kind = ["A", "B"] }  # kept
totals = "Total"

[routing]
publish = 0.9
""",
    "dotted": """# Monthly enrollment
[tables.plans]
columns.plan_name = "text"  # kept
totals = "Total"
columns.members = { label = "Enrolled", type = "int" }
columns.kind = { type = ["A", "B"] }
values.plan_name = { Acme = ["acme inc"] }

[routing]
publish = 0.9
""",
    "sections": """# Monthly enrollment
[tables.plans]
totals = "Total"

[tables.plans.columns]
plan_name = "text"
kind = { choices = ["A", "B"] }

[routing]
publish = 0.9

[tables.plans.columns.members]
label = [
    "Enrolled",  # kept
]
type = "int"
""",
    "only subsections": """# Monthly enrollment
[tables.plans.columns]
plan_name = "text"  # kept
members.label = "Enrolled"
members.type = "int"
kind = ["A", "B"]""",
}
LAYOUTS["windows"] = "\ufeff" + LAYOUTS["dotted"].replace("\n", "\r\n")


@pytest.fixture(params=LAYOUTS)
def path(request, tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_bytes(LAYOUTS[request.param].encode())
    yield path
    assert "# Monthly enrollment" in path.read_text("utf-8") and "# kept" in path.read_text("utf-8")


def plans(path):
    return load_recipe(path).tables["plans"]


def test_a_mapped_header_joins_the_labels_that_old_editions_need(path):
    edits.map_header(path, "plans", 'MCO "Name"', "plan_name")
    edits.map_header(path, "plans", "Lives", "members")
    edits.map_header(path, "plans", "Lives", "members")
    assert plans(path).columns["plan_name"].label == ("plan name", 'MCO "Name"')
    assert (plans(path).columns["members"].label, plans(path).columns["members"].type) == (
        ("Enrolled", "Lives"),
        "int",
    )


def test_an_added_column_comes_last_and_old_editions_may_lack_it(path):
    assert edits.add_column(path, "plans", "2025 Rate (%)", type="percent") == "column_2025_rate"
    column = plans(path).columns["column_2025_rate"]
    assert (column.label, column.type, column.may_be_absent) == (("2025 Rate (%)",), "percent", True)


def test_ignored_headers_add_up(path):
    edits.ignore_header(path, "plans", "Notes")
    edits.ignore_header(path, "plans", "ID")
    assert plans(path).ignore == ("Notes", "ID")


def test_a_footnote_s_star_does_not_ignore_other_headers(path):
    edits.ignore_header(path, "plans", "*Other")
    assert plans(path).ignore == ("Other",)


def test_a_column_that_may_be_absent_keeps_its_choices(path):
    edits.allow_absent(path, "plans", "kind")
    assert plans(path).columns["kind"].may_be_absent and plans(path).columns["kind"].choices == ("A", "B")


def test_values_are_mapped_and_new_ones_join_the_choices(path):
    edits.map_value(path, "plans", "plan_name", "ZED CO.", "Zed & Co.")
    edits.map_value(path, "plans", "plan_name", "Zed", "Zed & Co.")
    edits.map_value(path, "plans", "kind", "a1", "A")
    edits.map_value(path, "plans", "kind", "C", "C")
    assert plans(path).values["plan_name"]["Zed & Co."] == ("ZED CO.", "Zed")
    assert plans(path).values["kind"] == {"A": ("a1",)}
    assert plans(path).columns["kind"].choices == ("A", "B", "C")


def names(path):
    """The mapping of plan_name, without what one layout starts with."""
    return {value: texts for value, texts in plans(path).values["plan_name"].items() if value != "Acme"}


def test_a_value_that_is_mapped_to_another_takes_its_spellings_along(path):
    edits.map_value(path, "plans", "plan_name", "Z Co", "Zed")
    edits.map_value(path, "plans", "plan_name", "Zed", "Zed Health")
    assert names(path) == {"Zed Health": ("Zed", "Z Co")}
    edits.map_value(path, "plans", "plan_name", "Zed Health", "Z Co")
    assert names(path) == {"Z Co": ("Zed Health", "Zed")}


def test_a_mistaken_mapping_is_moved_or_taken_back(path):
    edits.map_value(path, "plans", "plan_name", "Zee", "Zed")
    edits.map_value(path, "plans", "plan_name", "Zee", "Zen")
    assert names(path) == {"Zed": (), "Zen": ("Zee",)}
    edits.map_value(path, "plans", "plan_name", "Zee", "Zee")
    assert names(path) == {"Zed": (), "Zen": (), "Zee": ()}


def test_mappings_never_form_a_chain(path):
    edits.map_value(path, "plans", "plan_name", "Zee", "Zed")
    with pytest.raises(RecipeError, match="“Zee” stands for “Zed”"):
        edits.map_value(path, "plans", "plan_name", "Z", "Zee")
    edits.map_value(path, "plans", "plan_name", "Z", "ZED")
    assert names(path) == {"Zed": ("Zee", "Z")}


def test_a_choice_that_is_mapped_to_another_is_no_longer_a_choice(path):
    edits.map_value(path, "plans", "kind", "B", "C")
    assert (plans(path).columns["kind"].choices, plans(path).values["kind"]) == (("A", "C"), {"C": ("B",)})


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda path: edits.map_header(path, "plan", "X", "members"), "no table 'plan'"),
        (lambda path: edits.map_header(path, "plans", "X", "member"), "no column 'member'"),
        (lambda path: edits.map_header(path, "plans", " ", "members"), "not saved"),
        (lambda path: edits.add_column(path, "plans", "X", "members"), "already"),
        (lambda path: edits.add_column(path, "plans", "X", "two words"), "not saved"),
        (lambda path: edits.add_column(path, "plans", "X", type="colour"), "not saved"),
    ],
)
def test_a_change_that_would_spoil_the_recipe_leaves_it_untouched(path, change, said):
    before = path.read_bytes()
    with pytest.raises(RecipeError, match=said):
        change(path)
    assert path.read_bytes() == before


def test_simultaneous_changes_are_all_kept(path):
    headers = [f"Extra {number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda header: edits.ignore_header(path, "plans", header), headers))
    assert sorted(plans(path).ignore) == headers
