import shutil

import pytest

from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.groups.status import group_status
from pdfexorcist_assets.store.locks import document_lock, reporting
from pdfexorcist_tests.groups.test_publication import correct_the_misprint
from pdfexorcist_tests.samples.clinic_visits import edition


@pytest.fixture
def votes(folder, monkeypatch):
    """The name of each document that the engines are asked about."""
    asked, vote = [], folder.session.vote
    monkeypatch.setattr(
        folder.session, "vote", lambda document, *rest: asked.append(document.name) or vote(document, *rest)
    )
    return asked


def states(folder):
    return {document.name: document.state for document in group_status(folder.group).documents}


def test_nothing_is_due_after_a_run_even_if_a_file_is_touched(folder):
    path = folder.drop("a.pdf", edition())
    folder.drop("held.pdf", edition(2, misprint=True))
    folder.run()
    path.touch()
    assert folder.run() == {}


def test_editing_a_check_or_a_mapping_runs_no_engine(folder, votes):
    folder.drop("a.pdf", edition())
    folder.run()
    folder.edit_recipe(
        'checks = ["adults + children = total"]',
        'checks = ["total - adults = children"]\nvalues.district = { Ash = ["Ashford"] }',
    )
    folder.run()
    assert votes == ["a.pdf"]
    assert folder.query("select value, text from cells where _column = 'district' and _row = 1") == [
        ("Ash", "Ashford")
    ]


def test_an_edit_that_changes_no_row_writes_none_and_publishes_what_a_first_run_does(
    folder, twin, monkeypatch
):
    for each in (folder, twin):
        each.drop("a.pdf", edition())
    folder.run()
    for each in (folder, twin):
        each.edit_recipe("adults + children", "children + adults")
    twin.run()
    monkeypatch.delattr("pdfexorcist_assets.groups.frames.arrow_parts")
    folder.run()
    assert folder.published_bytes() == twin.published_bytes()


def test_a_correction_reruns_only_its_document_and_no_engine(folder, votes):
    folder.drop("a.pdf", edition(1))
    folder.drop("b.pdf", edition(2, misprint=True))
    folder.run()
    correct_the_misprint(folder, "b.pdf", 2)
    assert states(folder) == {"a.pdf": "publish", "b.pdf": "waiting"}
    assert list(folder.run()) == ["b.pdf"]
    assert votes == ["a.pdf", "b.pdf"]
    assert folder.documents() == {"a.pdf", "b.pdf"}


def test_a_new_anchor_or_force_votes_again(folder, votes):
    folder.drop("a.pdf", edition())
    folder.run()
    folder.edit_recipe('"Table 1"', '"Clinic visits by district"')
    folder.run()
    folder.run(force=True)
    assert votes == ["a.pdf"] * 3


def test_deleted_published_files_come_back_and_work_may_be_deleted(folder):
    folder.drop("a.pdf", edition())
    folder.run()
    before = folder.published_bytes()
    shutil.rmtree(folder.data / "_work")
    assert folder.run() == {}
    shutil.rmtree(folder.group.published / "visits")
    (folder.data / "_published/warehouse.duckdb").unlink()
    folder.run()
    assert folder.published_bytes() == before
    assert folder.query("select count(*) from visits") == [(len(folder.rows()),)]


def test_status_shows_progress_only_while_its_reader_lives(folder):
    folder.drop("a.pdf", edition())
    with reporting(folder.group, "a.pdf"):
        assert states(folder) == {"a.pdf": "waiting"}
        with document_lock(folder.group, "a.pdf"):
            assert states(folder) == {"a.pdf": "reading"}


def test_a_bad_recipe_is_the_groups_error_and_its_rows_stay(folder):
    folder.drop("a.pdf", edition())
    folder.run()
    folder.edit_recipe("totals =", "totls =")
    assert "totals" in group_status(folder.group).error
    assert folder.documents() == {"a.pdf"}
    folder.edit_recipe("totls =", "totals =")
    assert not any(job.due() for job in plan(folder.group))
