"""What a release stored opens whole with this code. store_data.py made each archive."""

import shutil
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from pdfexorcist_assets.core.check.approvals import WAIVABLE, problem_fingerprint
from pdfexorcist_assets.groups.plan import plan
from pdfexorcist_assets.groups.stages import open_session
from pdfexorcist_assets.groups.sweep import Sweep
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.store.places import list_groups
from pdfexorcist_assets.store.published import tidy
from pdfexorcist_assets.store.records import load_records

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda archive: archive.name.partition(".")[0])
def folders(request, tmp_path_factory):
    """The data folder as the release left it, and a copy after one run of this code."""
    root = tmp_path_factory.mktemp("upgrade")
    with tarfile.open(request.param) as archive:
        archive.extractall(root, filter="data")
    before, after = root / "data", Path(shutil.copytree(root / "data", root / "after"))
    with open_session(after) as session:
        for group in list_groups(after):
            tidy(group)
            due = [job for job in plan(group) if job.due()]
            assert due, "new code judges the documents again"
            assert [ending.error for ending in Sweep(session).run(due) if ending.error] == []
    return before, after


def rows(data, pattern):
    files = sorted((data / "_published").glob(pattern))
    assert files
    return {str(file.relative_to(data)): pq.read_table(file).to_pylist() for file in files}


def assert_kept(before, after):
    """A later release may add a column."""
    assert list(after) == list(before)
    for name, old in before.items():
        assert [{column: row[column] for column in old[0]} for row in after[name]] == old, name


def test_the_published_rows_are_the_same(folders):
    assert_kept(*(rows(data, "[!_]*/*/*.parquet") for data in folders))


def test_the_history_is_kept(folders):
    before, after = (rows(data, "_history/**/*.parquet") for data in folders)
    assert_kept(before, {name: after[name] for name in before})


def test_every_record_is_read_whole_and_keeps_its_fate(folders):
    def fates(data):
        return {
            (group.name, name): (record.route, record.published, record.stale, record.duplicate_of)
            for group in list_groups(data)
            for name, record in load_records(group).items()
        }

    before, after = map(fates, folders)
    listed = [row for file in rows(folders[0], "_catalog/documents/*/*.parquet").values() for row in file]
    assert {key: (fate[0], bool(fate[1]), *fate[2:]) for key, fate in before.items()} == {
        (row["_group"], row["_document"]): (row["route"], row["published"], row["stale"], row["duplicate_of"])
        for row in listed
    }
    assert after == before


def test_the_approvals_and_corrections_still_hold(folders):
    def marks(data):
        checks = [row for file in rows(data, "_catalog/checks/*/*.parquet").values() for row in file]
        cells = [row for file in rows(data, "_catalog/cells/*/*.parquet").values() for row in file]
        return (
            {row["_group"] for row in checks if "Approved by test" in " ".join(row["messages"])},
            {(row["_document"], row["value"]) for row in cells if row["status"] == "corrected"},
        )

    (approved, corrected), after = map(marks, folders)
    assert approved == {"bounded", "clinics", "meals", "orders", "plain"} and corrected
    assert after == (approved, corrected)


def test_what_people_wrote_is_untouched(folders):
    before, after = folders
    files = [path.relative_to(before) for path in before.glob("[!_]*/*.*")]
    assert files and all((after / file).read_bytes() == (before / file).read_bytes() for file in files)


@pytest.mark.parametrize(
    ("kind", "stored"), [("unclaimed", "f3612b0578bbb1782200"), ("passed_over", "736202711a359b00a078")]
)
def test_approved_text_that_was_left_out_keeps_its_fingerprint(kind, stored):
    problem = Problem(kind, "In any words", page=2, box=Box(10.2, 20, 30, 40.7), subject="Goa 1,204")
    assert kind in WAIVABLE and problem_fingerprint(problem) == stored
