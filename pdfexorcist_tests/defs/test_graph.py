import base64
import io
import re

import dagster as dg
import pytest
from PIL import Image

from pdfexorcist_assets.definitions import defs
from pdfexorcist_assets.engines import registry
from pdfexorcist_assets.groups.links import partition_key
from pdfexorcist_tests.samples.clinic_visits import disputed_cell, edition, figures

EVERYTHING = [*defs.assets, *defs.asset_checks]


def materialize(instance, name="a.pdf", selection=None):
    key = partition_key("clinics", name)
    instance.add_dynamic_partitions("documents", [key])
    return dg.materialize(
        EVERYTHING, instance=instance, partition_key=key, selection=selection, raise_on_error=False
    )


def evaluations(result):
    return {f"{e.asset_key.to_user_string()}:{e.check_name}": e for e in result.get_asset_check_evaluations()}


def materializations(result):
    return {
        e.asset_key.to_user_string(): e.materialization.metadata
        for e in result.get_asset_materialization_events()
    }


def records(value):
    return [record.data for record in value.records]


def test_each_engine_has_an_asset_on_which_the_vote_depends():
    graph = defs.resolve_asset_graph()
    readings = {dg.AssetKey(["reading", engine.name]) for engine in registry.asset_engines()}
    assert {"pdfplumber", "ink", "tesseract", "rapidocr"} <= {key.path[1] for key in readings}
    assert graph.get(dg.AssetKey("vote")).parent_keys == readings
    assert {key.asset_key for key in graph.asset_check_keys if key.name == "dissent"} == readings
    assert graph.get(dg.AssetKey("published")).parent_keys == {dg.AssetKey("tables")}


def test_a_dissent_is_a_warning_that_names_the_place_and_both_texts(folder, instance):
    folder.drop("a.pdf", edition(2, dissent=True))
    result = materialize(instance)
    assert result.success
    checks = evaluations(result)
    assert [name for name, check in checks.items() if not check.passed] == ["reading/pdfplumber:dissent"]
    check, (row, col) = checks["reading/pdfplumber:dissent"], disputed_cell(2)
    assert (check.severity, check.partition) == (dg.AssetCheckSeverity.WARN, "clinics/a.pdf")
    [cell] = records(check.metadata["cells"])
    assert (cell["page"], cell["row"], cell["column"]) == (1, row + 1, col + 1)
    assert cell["label"] == "Birchwood · Adults"
    assert cell["read"] != cell["winner"] == f"{figures(2)[row - 1][col]:,}"

    vote = materializations(result)["vote"]
    assert [entry["engine"] for entry in records(vote["agreement"]) if entry["agreement"] != "100%"] == [
        "pdfplumber"
    ]
    png = base64.b64decode(re.search(r"base64,(.*)\)", vote["disputed spot"].value)[1])
    assert Image.open(io.BytesIO(png)).width > 300
    assert "/documents/clinics/a.pdf#page=1&at=" in vote["review"].value
    assert folder.documents() == {"a.pdf"}


def test_a_misprinted_total_blocks_publication_and_names_row_column_and_both_sums(folder, instance):
    folder.drop("a.pdf", edition(misprint=True))
    result = materialize(instance)
    assert not result.success
    assert "published" not in materializations(result)
    totals, right = evaluations(result)["tables:totals"], figures(1)[-1][2]
    [finding] = records(totals.metadata["findings"])
    assert (totals.passed, finding["printed"], finding["computed"]) == (False, str(right + 900), str(right))
    assert "All districts" in finding["message"]
    assert "children" in finding["message"]
    assert materializations(result)["tables"]["confidence"].value < 0.92
    assert folder.rows() == []


@pytest.mark.parametrize("trouble", ["missing total", "bad file"])
def test_a_total_that_cannot_be_judged_never_passes(folder, instance, trouble):
    folder.drop("a.pdf", edition() if trouble == "missing total" else b"<html>")
    folder.edit_recipe("All districts", "Whole county")
    totals = evaluations(materialize(instance))["tables:totals"]
    assert (totals.passed, totals.metadata["outcome"].value) == (False, "unjudged")
    assert folder.rows() == []


def test_a_broken_column_rule_blocks_publication(folder, instance):
    folder.drop("a.pdf", edition())
    folder.edit_recipe("min = 0", "min = 3000")
    assert not evaluations(materialize(instance))["tables:expectations"].passed
    assert folder.rows() == []


def test_no_selection_of_assets_publishes_a_held_document(folder, instance):
    folder.drop("a.pdf", edition(misprint=True))
    alone = dg.AssetSelection.assets("published")
    for selection in (alone, dg.AssetSelection.all().without_checks(), alone):
        result = materialize(instance, selection=selection)
        assert "not published" in result.failure_data_for_node("published").error.message
    assert folder.rows() == []


@pytest.mark.parametrize("change", ["file", "recipe"])
def test_published_alone_refuses_after_a_change(folder, instance, change):
    folder.drop("a.pdf", edition())
    assert materialize(instance, selection=dg.AssetSelection.assets("tables")).success
    if change == "file":
        folder.drop("a.pdf", edition(misprint=True))
    else:
        folder.edit_recipe("adults + children", "adults - children")
    assert not materialize(instance, selection=dg.AssetSelection.assets("published")).success
    assert folder.rows() == []


def test_a_run_that_fails_its_checks_withdraws_the_rows(folder, instance):
    folder.drop("a.pdf", edition())
    folder.run()
    folder.edit_recipe("adults + children", "adults - children")
    folder.session.read = None  # no engine may run
    try:
        assert not evaluations(materialize(instance))["tables:route"].passed
    finally:
        del folder.session.read
    assert folder.rows() == []


def test_a_hostile_name_is_a_partition_and_never_markup(folder, instance):
    name = "![x](y) <b>|..." + "é" * 110 + ".pdf"
    folder.drop(name, edition(2, dissent=True))
    result = materialize(instance, name)
    assert folder.documents() == {name}
    shown = [value for metadata in materializations(result).values() for value in metadata.values()]
    assert not any("<b>" in value.value for value in shown if isinstance(value, dg.MarkdownMetadataValue))
    assert partition_key("g", "a|b") != partition_key("g", "a_b") != partition_key("g", "a,b")
