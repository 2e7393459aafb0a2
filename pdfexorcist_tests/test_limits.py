"""Oversized and bad input, given to the real commands under a cap on memory and on CPU time."""

import os
import resource
import subprocess

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from pdfexorcist_assets.model.document import Limits
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.store.recipes import parse_recipe
from pdfexorcist_assets.store.records import load_records
from pdfexorcist_tests.drawn_pages import drawn, table
from pdfexorcist_tests.group_folder import EXORCIST, GroupFolder
from pdfexorcist_tests.samples import oversized

# For each process. They are no speed targets: they stop a reader that believes what a file claims.
CAP_BYTES = 2_500_000_000  # of address space
CAP_CPU_SECONDS = 60

REPORT = drawn(table)
REFUSED = {
    "pages.pdf": (lambda: oversized.pdf_with_pages(Limits().pages + 1), "the limit pages"),
    "header.png": (lambda: oversized.png_header(100_000), "the limit image_megapixels"),
    "frames.tif": (lambda: oversized.tiff_with_a_vast_second_frame(60_000), "the limit image_megapixels"),
    "picture.pdf": (lambda: oversized.pdf_with_picture(60_000), "the limit image_megapixels"),
    "dense.pdf": (lambda: oversized.pdf_with_characters(2_000_000), "the limit page_characters"),
    "corner.xlsx": (lambda: oversized.workbook(far_cell="XFD1048576"), "the limit workbook_cells"),
    "far.xlsx": (lambda: oversized.workbook(far_cell="CA1048576"), "the limit workbook_cells"),
    "repeated.ods": (lambda: oversized.ods_with_one_cell_repeated(10**6, 90), "the limit workbook_cells"),
    "huge.pdf": (lambda: b"%PDF-1.7", "the limit file_mb"),
    "empty.pdf": (bytes, "is empty"),
    "page.pdf": (lambda: b"<html><body>Please log in", "is a web page"),
    "cut.pdf": (lambda: REPORT[:900], "is truncated"),
    "locked.pdf": (lambda: drawn(table, encrypt=StandardEncryption("sesame")), "needs a password"),
}
READ = {
    "poster.pdf": oversized.poster,
    "claimed.xlsx": lambda: oversized.workbook(claimed="A1:XFD1048576"),
    "merged.xlsx": lambda: oversized.workbook(merged="A4:XFD1048576"),
    "owned.pdf": lambda: drawn(table, encrypt=StandardEncryption("", "owner", canCopy=0)),
}


def capped_process():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CAP_CPU_SECONDS, CAP_CPU_SECONDS))

    # Libraries reserve address space for each core.
    few_threads = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return {"preexec_fn": cap, "env": os.environ | few_threads}


def capped(*arguments):
    done = subprocess.run([*EXORCIST, *arguments], capture_output=True, text=True, **capped_process())
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = GroupFolder(tmp_path_factory.mktemp("limits"), recipe=None)
    for name, make in ({name: make for name, (make, _) in REFUSED.items()} | READ).items():
        folder.drop(name, make())
    os.truncate(folder.group.inbox / "huge.pdf", 10**11)  # a hole, which takes no room
    yield folder
    (folder.group.inbox / "huge.pdf").unlink()


def test_extract_refuses_each_with_its_cause_and_reads_the_others(folder, tmp_path):
    done = capped("extract", *folder.group.inbox.iterdir(), "--out", tmp_path)
    assert done.returncode == 1
    messages = (done.stdout + done.stderr).replace("\n  ", " ").splitlines()
    for name, (_, cause) in REFUSED.items():
        [message] = (line for line in messages if line.removeprefix("Error: ").startswith(name))
        assert cause in message
    assert len(list(tmp_path.glob("*.table_1.csv"))) == len(READ)


def test_a_group_quarantines_each_with_its_cause_and_publishes_the_others(folder, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    assert capped("run", "--data", folder.data).returncode == 1
    records = load_records(folder.group)
    for name, (_, cause) in REFUSED.items():
        assert (records[name].route, cause in records[name].reasons[0]) == ("quarantine", True), name
    assert {row["_document"] for row in folder.rows("table_1")} == set(READ)


def test_a_page_that_never_ends_is_given_up_and_a_recipe_moves_the_limits(tmp_path):
    (path := tmp_path / "endless.pdf").write_bytes(oversized.pdf_that_never_ends())
    with Session() as session:
        with pytest.raises(UnreadableError, match="the limit file_mb"):
            (tmp_path / "padded.pdf").write_bytes(REPORT + bytes(10**6))
            session.identify(tmp_path / "padded.pdf", parse_recipe("limits = { file_mb = 1 }"))
        voted = session.vote(session.identify(path), parse_recipe("limits = { page_seconds = 1 }"))
    [problem] = voted.problems
    assert problem.blocking and "more than 1 s (limit page_seconds)" in problem.message
