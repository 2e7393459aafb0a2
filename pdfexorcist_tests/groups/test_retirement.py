"""Files that are renamed or removed, and groups that are retired."""

import os
import shutil

import pyarrow.parquet as pq
import pytest

from pdfexorcist_assets.groups.retirement import remove_file, retire_group
from pdfexorcist_assets.store.records import load_records
from pdfexorcist_tests.samples.clinic_visits import PLAIN_RECIPE, edition, figures


@pytest.fixture
def inbox(folder):
    folder.group.recipe.write_text(PLAIN_RECIPE)
    folder.drop("a.pdf", edition(1))
    folder.drop("b.pdf", edition(2))
    folder.run()
    return folder.group.inbox


@pytest.mark.parametrize("moves", [["a z"], ["b c", "a b"]], ids=["one", "a chain"])
def test_the_rows_of_a_renamed_file_are_there_once_at_every_moment(folder, inbox, moves, monkeypatch):
    for old, new in map(str.split, moves):
        (inbox / f"{old}.pdf").rename(inbox / f"{new}.pdf")
    seen = []

    def watched(step):
        def call(*arguments, **options):
            step(*arguments, **options)
            files = folder.group.published.glob("visits/*.parquet")
            seen.append(sorted(pq.read_table(file)["adults"][0].as_py() for file in files))

        return call

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", watched(os.replace))
        patch.setattr(os, "unlink", watched(os.unlink))
        folder.run()
    assert seen and all(firsts == sorted(figures(seed)[0][1] for seed in (1, 2)) for firsts in seen)
    assert folder.documents() == {path.name for path in inbox.iterdir()}
    gone = load_records(folder.group)["a.pdf"]
    assert (gone.route, gone.withdrawn, "renamed" in gone.reasons[0]) == ("removed", False, True)
    assert folder.run() == {}


def test_files_may_swap_their_names(folder, inbox):
    folder.drop("a.pdf", edition(2))
    folder.drop("b.pdf", edition(1))
    folder.run()
    firsts = folder.query("select adults from visits where _row = 1 order by _document")
    assert firsts == [(figures(2)[0][1],), (figures(1)[0][1],)]
    assert folder.run() == {}


def test_a_file_that_is_removed_loses_its_rows_and_is_kept(folder, inbox):
    assert remove_file(folder.group, "a.pdf").read_bytes() == edition(1)
    assert folder.documents() == {"b.pdf"}
    assert folder.run() == {}


@pytest.mark.parametrize("deleted", [False, True])
def test_a_retired_group_has_no_rows_and_can_be_brought_back(folder, inbox, deleted):
    folder.group.recipe.write_text("[broken")
    if deleted:
        shutil.rmtree(folder.group.folder)
    kept = retire_group(folder.group)
    assert folder.query("from clinics.visits") == folder.query("from documents where published") == []
    assert (kept is None) == deleted
    if kept:
        kept.rename(folder.group.folder)
        folder.group.recipe.write_text(PLAIN_RECIPE)
        folder.run()
        assert folder.documents() == {"a.pdf", "b.pdf"}
