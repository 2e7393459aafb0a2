import csv
import io
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pdfexorcist_assets.model.correction import Anchor, Correction, CorrectionError
from pdfexorcist_assets.store.corrections import append_corrections, load_corrections

FIX = Correction(
    "set", "1234567e" * 8, Anchor(3, (12.3, 4.5)), ("1,2O4",), ("1,204",), "smudged", "Zoë", "a.pdf"
)
quick = settings(max_examples=120, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "corrections.csv"


def append(path, *entries):
    return append_corrections(path, lambda _: entries)


def rows(path, **dialect):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), **dialect))


def save(path, lines, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(lines)


def test_a_group_without_the_file_has_no_corrections(path):
    assert load_corrections(path) == ()


def test_an_append_leaves_earlier_bytes_as_they_are(path):
    first = append(path, FIX)
    before = path.read_bytes()
    second = append(path, replace(FIX, now=("",)))
    assert path.read_bytes().startswith(before)
    assert load_corrections(path) == first + second


@quick
@given(
    text=st.text(max_size=12)
    | st.sampled_from(["=1+1", "@SUM(A1)", "-5", "007", "March 2020", "[x]", "TRUE"])
)
def test_any_text_survives_and_no_cell_invites_a_spreadsheet_to_rewrite_it(path, text):
    path.unlink(missing_ok=True)
    fix = replace(
        FIX, was=(text,), now=(text,), why=text, who=text, document=text, anchor=Anchor(field=text or "f")
    )
    row = replace(
        FIX, action="add_below", was=(text, ""), now=(text, "2"), anchor=Anchor(1, None, text, "B7")
    )
    assert append(path, fix, row) == load_corrections(path)
    header, *lines = rows(path)
    for line in lines:
        for name, cell in zip(header, line, strict=True):
            if cell and name not in ("version", "page", "when", "id", "point", "hash", "address"):
                assert cell[0] == "[" or (cell[0].isalpha() and not re.search(r"\d", cell))


def test_a_file_sorted_and_saved_by_a_european_spreadsheet_reads_and_appends_alike(path):
    saved = append(path, FIX, replace(FIX, was=("1,204",), now=("1;205",)))
    header, *lines = [[*reversed(line), "checked"] for line in rows(path)]
    save(path, [["Our fixes"], [name.upper() for name in header], *reversed(lines), [""] * 17], delimiter=";")
    assert load_corrections(path) == saved
    more = append(path, FIX)
    assert load_corrections(path) == saved + more


def test_two_branches_merged_by_keeping_both_sides_lose_nothing(path, tmp_path):
    common = append(path, FIX)
    other = tmp_path / "other.csv"
    other.write_bytes(path.read_bytes())
    new = append(path, replace(FIX, who="Ana")) + append(other, replace(FIX, who="Ben"))
    save(path, rows(path) + rows(other))
    assert set(load_corrections(path)) == {*common, *new}


def test_processes_that_append_at_once_lose_nothing(path):
    script = (
        "import sys, pathlib\n"
        "from pdfexorcist_assets.model.correction import *\n"
        "from pdfexorcist_assets.store.corrections import append_corrections\n"
        "for n in range(15):\n"
        "    fix = Correction('set', 'a' * 64, Anchor(field='f'), ('',), (str(n),), who=sys.argv[2])\n"
        "    append_corrections(pathlib.Path(sys.argv[1]), lambda _: [fix])\n"
    )
    people = [subprocess.Popen([sys.executable, "-c", script, path, who]) for who in "abc"]
    assert [person.wait() for person in people] == [0, 0, 0]
    for who in "abc":
        assert [int(e.now[0]) for e in load_corrections(path) if e.who == who] == list(range(15))


@pytest.mark.parametrize(
    ("column", "text", "said"),
    [
        ("version", "3", "reads up to 2: upgrade"),
        ("action", "delete", "none of set"),
        ("hash", "1.23E+63", "hexadecimal"),
        ("when", "01/02/2026", "the time"),
        ("point", "12-Mar", "the point"),
        ("page", "0", "page number"),
        ("now", "", "both needed"),
    ],
)
def test_a_damaged_line_is_named_and_nothing_is_appended_after_it(path, column, text, said):
    append(path, FIX)
    header, line = rows(path)
    line[header.index(column)] = text
    save(path, [header, line])
    before = path.read_bytes()
    with pytest.raises(CorrectionError, match=f"line 2: .*{said}"):
        append(path, FIX)
    assert path.read_bytes() == before


def test_an_approval_without_a_reason_is_not_saved(path):
    with pytest.raises(CorrectionError, match="needs a reason"):
        append(path, replace(FIX, action="approve", why=" "))
    assert not path.exists()


def test_another_encoding_is_refused_with_the_remedy(path):
    append(path, FIX)
    path.write_bytes(path.read_bytes().decode("utf-8-sig").encode("cp1252"))
    with pytest.raises(CorrectionError, match="CSV UTF-8"):
        load_corrections(path)


@quick
@given(start=st.integers(0, 600), cut=st.integers(0, 30), noise=st.binary(max_size=6))
def test_damaged_bytes_give_entries_or_a_message_and_never_a_crash(path, start, cut, noise):
    path.unlink(missing_ok=True)
    append(path, FIX, replace(FIX, action="drop_row", was=("a", "b"), now=()))
    data = path.read_bytes()
    path.write_bytes(data[:start] + noise + data[start + cut :])
    try:
        assert len(load_corrections(path)) <= 2
    except CorrectionError as error:
        assert str(path) in str(error)
