import os
import time
from functools import partial

import pytest

from pdfexorcist_assets import register
from pdfexorcist_assets.model.document import Limits, Settings
from pdfexorcist_assets.model.errors import UnreadableError
from pdfexorcist_assets.pipeline.engine_runner import SourceReplacedError
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_tests.samples.permits import VALUES, draw_permits, with_cell

pytestmark = pytest.mark.usefixtures("plug_ins")

SOUND = ("pymupdf", "pdfium", "pdfplumber")


def raises(path):
    raise RuntimeError("out of order")


def crashes(path):
    os.abort()


def hangs(path):
    time.sleep(600)


def eats_memory(path):
    hoard = []
    for _ in range(100):
        hoard.append(b"x" * 20_000_000)
        time.sleep(0.01)
    time.sleep(600)


def voted(path, engines, cache=None, **limits):
    with Session(Settings(engines=engines, limits=Limits(**limits)), cache=cache) as session:
        return session.vote(session.identify(path))


def values(voted):
    return [c.text for grid in voted.grids for c in grid.cells if c.row and c.col and c.status == "verified"]


@pytest.mark.parametrize(
    ("fault", "limits", "cause"),
    [
        (raises, {}, "out of order"),
        (crashes, {}, "crashed its process"),
        (hangs, {"page_seconds": 10}, "more than 10 s"),
        (eats_memory, {"memory_mb": 600}, "more than 600 MB"),
    ],
)
def test_a_faulty_engine_costs_its_own_ballot_and_nothing_else(permits, fault, limits, cause):
    register("faulty")(fault)
    result = voted(permits, (*SOUND, "faulty"), **limits)
    assert values(result) == VALUES
    [(engine, page, error)] = result.failures
    assert (engine, page) == ("faulty", 1)
    assert cause in error


def test_a_failed_engine_does_not_shrink_the_quorum(permits):
    register("faulty")(raises)
    result = voted(permits, ("pymupdf", "pdfium", "faulty"))
    assert {cell.status for cell in result.grids[0].cells} == {"unresolved"}


def test_an_engine_that_keeps_crashing_is_given_up(tmp_path):
    register("faulty")(crashes)
    result = voted(draw_permits(tmp_path / "a.pdf", titles="ABCDE"), (*SOUND, "faulty"))
    assert values(result) == VALUES * 5
    assert ["not asked again" in error for _, _, error in result.failures] == [False] * 3 + [True] * 2


def test_a_damaged_cache_entry_is_read_again(permits, tmp_path):
    first = voted(permits, SOUND, tmp_path / "cache")
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(entries) > len(SOUND)
    for number, entry in enumerate(entries):
        content = entry.read_bytes()
        entry.write_bytes(content[:40] if number % 2 else content[:40] + b"\xff\x00" + content[42:])
    assert voted(permits, SOUND, tmp_path / "cache") == first


def test_a_file_replaced_after_it_was_hashed_is_refused_and_leaves_no_cache(permits, tmp_path):
    with Session(cache=tmp_path / "cache") as session:
        document = session.identify(permits)
        draw_permits(permits, with_cell(0, 1, "9"))
        with pytest.raises(SourceReplacedError, match="replaced or removed"):
            session.vote(document)
    assert not (tmp_path / "cache").exists()


def test_a_call_that_crashes_names_the_file_and_the_session_goes_on(permits):
    with Session() as session:
        document = session.identify(permits)
        with pytest.raises(UnreadableError, match=r"permits\.pdf.*crashed"):
            session.call(document, partial(crashes, permits))
        assert values(session.vote(document)) == VALUES
