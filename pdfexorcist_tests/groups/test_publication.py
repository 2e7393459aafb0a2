import json
import shutil
import zipfile

import pytest

from pdfexorcist_assets.groups.publication import RefusedError, publish
from pdfexorcist_assets.groups.stages import judge_stage
from pdfexorcist_assets.model.correction import Anchor, Correction
from pdfexorcist_assets.store.corrections import append_corrections
from pdfexorcist_assets.store.outcomes import load_page, load_summary
from pdfexorcist_tests.samples.clinic_visits import RECIPE, edition, figures


def numbers(folder):
    return [[row["district"], row["adults"], row["children"], row["total"]] for row in folder.rows()]


def correct_the_misprint(folder, name, seed):
    job = folder.job(name)
    [total] = [check for check in load_summary(folder.group, name).checks if check.outcome == "failed"]
    cells = {cell.key: cell for cell in load_page(folder.group, name, 1).grids[0].cells}
    cell = cells[total.findings[0].at]
    now = f"{figures(seed)[-1][2]:,}"
    entry = Correction("set", job.file.sha256, Anchor(1, cell.box.centre), (cell.text,), (now,), "a misprint")
    append_corrections(folder.group.corrections, lambda _: [entry])


def test_a_clean_edition_is_published_with_its_fields_file_and_page(folder):
    folder.drop("a.pdf", edition(2))
    folder.run()
    assert numbers(folder)[:8] == figures(2)[:8]
    row = folder.rows()[0]
    assert set(row) == {"district", "adults", "children", "total", "month", "_document", "_page"}
    assert (row["month"], row["_document"], row["_page"]) == ("2024-02", "a.pdf", 1)
    assert folder.rows("fields") == [{"month": "2024-02", "_document": "a.pdf", "_page": 1}]


def test_the_same_inbox_gives_the_same_bytes_in_any_folder_and_order(folder, twin):
    for name, seed in (("a.pdf", 1), ("b.pdf", 2)):
        folder.drop(name, edition(seed))
    folder.run(threads=2)
    for name, seed in (("b.pdf", 2), ("a.pdf", 1)):
        twin.drop(name, edition(seed))
        twin.run()
    twin.run(force=True)
    assert folder.published_bytes() == twin.published_bytes()


def test_a_held_document_is_listed_and_has_no_rows(folder):
    folder.drop("a.pdf", edition(misprint=True))
    folder.run()
    assert folder.rows() == []
    assert folder.query("select published, route <> 'publish' from documents") == [(False, True)]
    assert folder.query("select outcome from checks where name = 'column totals'") == [("failed",)]
    assert folder.query("from cells") == []
    with pytest.raises(RefusedError, match="is held"):
        publish(folder.job("a.pdf"))


def test_publish_refuses_a_document_that_was_never_checked(folder):
    folder.drop("a.pdf", edition())
    with pytest.raises(RefusedError, match="has not been checked"):
        publish(folder.job("a.pdf"))


def add_correction(folder):
    entry = Correction("set", folder.job("a.pdf").file.sha256, Anchor(1, (300, 180)), ("1",), ("2",))
    append_corrections(folder.group.corrections, lambda _: [entry])


CHANGES = {
    "source": lambda folder: folder.drop("a.pdf", edition(misprint=True)),
    "recipe": lambda folder: folder.edit_recipe("adults + children", "adults - children"),
    "corrections": add_correction,
    "suite": lambda folder: folder.group.suite.write_text(json.dumps({"expectations": []})),
}


@pytest.mark.parametrize("change", CHANGES)
def test_publish_refuses_a_verdict_that_was_passed_on_something_else(folder, change):
    folder.drop("a.pdf", edition())
    before = folder.job("a.pdf")
    assert judge_stage(before, folder.session).verdict.route == "publish"
    CHANGES[change](folder)
    for job in (before, folder.job("a.pdf")):
        with pytest.raises(RefusedError):
            publish(job)
    assert folder.rows() == []


def test_publish_refuses_rows_other_than_those_that_passed(folder):
    folder.drop("a.pdf", edition())
    judge_stage(folder.job("a.pdf"), folder.session)
    path = folder.group.work_file("outcomes", "a.pdf", ".zip")
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content + b"\0" * ("/visits/" in name))
    with pytest.raises(RefusedError, match="damaged"):
        publish(folder.job("a.pdf"))
    assert folder.rows() == []


def test_rows_that_fail_on_the_same_bytes_are_withdrawn_into_history(folder):
    folder.drop("a.pdf", edition())
    folder.run()
    [file] = (folder.group.published / "visits").glob("*.parquet")
    content = file.read_bytes()
    folder.edit_recipe("adults + children", "adults - children")
    folder.run()
    assert folder.rows() == folder.query("select district from visits") == folder.query("from cells") == []
    [kept] = (folder.data / "_published/_history/clinics/visits").iterdir()
    assert kept.read_bytes() == content
    folder.edit_recipe("adults - children", "adults + children")
    folder.run()
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == content


def test_a_held_new_edition_leaves_the_old_rows_flagged_stale(folder):
    folder.drop("a.pdf", edition(1))
    folder.run()
    before = folder.rows()
    for seed in (2, 3):
        folder.drop("a.pdf", edition(seed, misprint=True))
        folder.run()
        assert folder.rows() == before
        assert folder.query("select published, stale from documents") == [(True, True)]
    assert folder.query("select distinct sha256 from cells") == folder.query(
        "select published_sha256 from documents"
    )
    correct_the_misprint(folder, "a.pdf", 3)
    folder.run()
    assert numbers(folder)[:8] == figures(3)[:8]
    assert folder.query("select published, stale from documents") == [(True, False)]


def test_stale_rows_go_when_their_edition_returns_under_another_name(folder):
    folder.drop("latest.pdf", edition(1))
    folder.run()
    folder.drop("january.pdf", edition(1))
    folder.drop("latest.pdf", edition(2, misprint=True))
    folder.run()
    assert folder.documents() == {"january.pdf"}


def test_a_removed_file_is_withdrawn_and_a_renamed_one_is_published_once(folder):
    first, second = folder.drop("a.pdf", edition(1)), folder.drop("b.pdf", edition(2))
    folder.run()
    first.unlink()
    second.rename(second.with_name("c.pdf"))
    folder.run()
    assert folder.documents() == {"c.pdf"}
    assert folder.query("select _document from documents where route = 'removed' order by 1") == [
        ("a.pdf",),
        ("b.pdf",),
    ]
    assert folder.run() == {}


def test_an_inbox_that_is_missing_altogether_withdraws_nothing(folder):
    folder.drop("a.pdf", edition())
    folder.run()
    shutil.rmtree(folder.group.inbox)
    folder.run()
    assert folder.documents() == {"a.pdf"}


def test_a_copy_is_published_only_once_its_original_is_gone(folder):
    original = folder.drop("report.pdf", edition())
    folder.run()
    folder.drop("a.pdf", edition())
    assert folder.run()["a.pdf"].record.duplicate_of == "report.pdf"
    assert folder.documents() == {"report.pdf"}
    with pytest.raises(RefusedError, match="same bytes"):
        publish(folder.job("a.pdf"))
    original.unlink()
    folder.run()
    assert folder.documents() == {"a.pdf"}


def test_a_renamed_table_or_column_leaves_nothing_of_the_old_one(folder):
    folder.drop("a.pdf", edition())
    folder.run()
    renamed = RECIPE.replace("tables.visits", "tables.calls").replace(
        "district = {", 'area = { label = "District",'
    )
    folder.group.recipe.write_text(renamed)
    folder.run()
    assert sorted(path.name for path in folder.group.published.iterdir()) == ["calls", "fields"]
    assert folder.query("select area from calls where _row = 1") == [("Ashford",)]
    assert folder.query("from duckdb_views() where view_name = 'visits'") == []


def test_a_bad_file_is_quarantined_with_one_message_and_the_others_go_on(folder):
    bad = {"empty.pdf": b"", "page.pdf": b"<html><body>Not found</body></html>", "cut.pdf": edition(2)[:900]}
    for name, content in {**bad, "good.pdf": edition()}.items():
        folder.drop(name, content)
    endings = folder.run()
    for name in bad:
        record = endings[name].record
        [reason] = record.reasons
        assert record.route == "quarantine"
        assert name in reason
        assert str(folder.data) not in reason
    assert folder.documents() == {"good.pdf"}


def test_any_file_name_works(folder):
    names = [
        "a.pdf",
        "A.pdf",
        "a.PDF",
        "a",
        "2024/a.pdf",
        "résumé 報告.pdf",
        'it\'s "q" | x*?[1].pdf',
        "a\nb...pdf",
        "-" + "x" * 245 + ".pdf",
    ]
    for seed, name in enumerate(names, 1):
        folder.drop(name, edition(seed))
    folder.run()
    assert folder.documents() == set(names)


def test_a_name_that_is_not_utf8_is_quarantined_with_the_remedy(folder):
    folder.drop("caf\udce9.pdf", edition())
    [reason] = folder.run()["caf\\xe9.pdf"].record.reasons
    assert "Rename it" in reason
