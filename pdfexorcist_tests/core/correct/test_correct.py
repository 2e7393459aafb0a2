from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdfexorcist_assets.core.check.approvals import apply_approvals
from pdfexorcist_assets.core.conform.infer import infer_tables
from pdfexorcist_assets.core.correct import apply_corrections
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.model.correction import CorrectionError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import FIELDS_GRID, Cell
from pdfexorcist_assets.model.result import Field, Result
from pdfexorcist_assets.model.verdict import Check, Finding, Problem, Ref, Verdict
from pdfexorcist_tests.samples.typed_tables import typed

LINES = ["State Cases", "Goa 13|18", "Assam 7", None, "Total 30"]


class Work:
    """A document and its entries, as the store would keep them."""

    def __init__(self, read):
        self.read, self.entries = read, ()

    def editor(self, who="Ana", why=""):
        voted, problems = apply_corrections(self.read, self.entries)
        result = Result(voted, infer_tables(voted.grids), (), (), problems, Verdict("review", 0))
        return Editor(self.read, result, self.entries, who, why)

    def cell(self, row, col):
        return self.editor().result.voted.grids[0].matrix()[row][col]

    def save(self, entries):
        self.entries += tuple(replace(e, id=f"c-{len(self.entries) + n}") for n, e in enumerate(entries))

    def on(self, read=None):
        voted, problems = apply_corrections(read or self.read, self.entries)
        rows = [" ".join(cell.text for cell in row) for row in voted.grids[0].matrix()]
        return rows[1:], [problem.subject for problem in problems if problem.blocking]


@pytest.fixture
def work():
    return Work(typed(LINES))


def test_a_set_cell_is_corrected_and_keeps_its_ballots_and_its_author(work):
    work.save(work.editor(why="smudge").set(work.cell(1, 1), "18"))
    cell = work.cell(1, 1)
    assert (cell.text, cell.status, cell.reason, len(cell.ballots)) == ("18", "corrected", "Ana: smudge", 2)


@pytest.mark.parametrize("now_read", ["13|18", "18", "15|13", "13"])
def test_a_correction_outlives_moved_boxes_new_rows_and_another_vote(work, now_read):
    work.save(work.editor().set(work.cell(1, 1), "18"))
    upgraded = typed([None, f"Goa {now_read}", "Assam 7", "Bihar 5", "Total 30"], shift=1.5)
    assert apply_corrections(upgraded, work.entries)[0].grids[0].cells[1].text == "18"


@pytest.mark.parametrize("line", ["Goa 1399", None])
def test_a_correction_that_no_longer_fits_changes_nothing_and_holds_the_document(work, line):
    work.save(work.editor().set(work.cell(1, 1), "18"))
    rows, stale = work.on(typed(["State Cases", line, "Assam 13"]))
    assert (rows[-1], stale) == ("Assam 13", ["c-0"]) and "Goa 18" not in rows


def test_corrections_to_other_bytes_do_not_apply(work):
    work.save(work.editor().set(work.cell(1, 1), "18"))
    other = replace(work.read, document=replace(work.read.document, sha256="cd" * 32))
    assert apply_corrections(other, work.entries) == (other, ())


def test_two_people_who_disagree_hold_the_document_until_one_undoes(work):
    ana, ben = (work.editor(who).set(work.cell(1, 1), text) for who, text in (("Ana", "18"), ("Ben", "16")))
    work.save(ana + ben)
    assert work.on() == (["Goa 18", "Assam 7", "Total 30"], ["c-1"])
    work.save(work.editor("Ana").undo())
    assert work.on() == (["Goa 16", "Assam 7", "Total 30"], [])


def test_undo_steps_back_through_a_value_that_was_changed_twice(work):
    for text in ("18", "19"):
        work.save(work.editor().set(work.cell(1, 1), text))
    with pytest.raises(CorrectionError, match="Undo c-1 first"):
        work.editor().undo("c-0")
    work.save(work.editor().undo())
    assert work.cell(1, 1).text == "18"
    work.save(work.editor().undo())
    assert work.cell(1, 1).status == "unresolved"


def test_a_spreadsheet_cell_is_anchored_by_its_address(work):
    [grid] = work.read.grids
    cells = tuple(replace(c, box=None, address=f"{'AB'[c.col]}{c.row + 1}") for c in grid.cells)
    work.read = replace(work.read, grids=(replace(grid, cells=cells, sheet="2025"),))
    work.save(work.editor().set(work.cell(2, 1), "8"))
    assert str(work.entries[0].anchor) == "2025!B3" and work.on()[0][1] == "Assam 8"


def test_a_supplied_field_clears_only_its_own_problem(work):
    problems = (Problem("missing_field", "", subject="total"), Problem("missing_field", "", subject="date"))
    work.read = replace(work.read, problems=problems)
    work.save(work.editor().set_field("total", "$5.00"))
    voted = work.editor().result.voted
    assert [(f.name, f.cell.text) for f in voted.fields] == [
        ("total", "$5.00")
    ] and voted.problems == problems[1:]
    found = replace(work.read, fields=(Field("total", Cell(1, FIELDS_GRID, 0, 0, "$6.00", "verified")),))
    assert work.on(found)[1] == ["c-0"]


def test_an_added_row_claims_its_stray_text_and_can_be_edited_and_dropped(work):
    stray = (("Bihar", Box(55, 162, 90, 172)), ("5", Box(140, 102, 150, 112)))
    work.read = replace(work.read, grids=(replace(work.read.grids[0], unclaimed=stray),))
    work.save(work.editor().add_row(work.cell(2, 1), ["Bihar", "6"]))
    work.save(work.editor().set(work.cell(3, 1), "5"))
    assert work.on() == (["Goa 13", "Assam 7", "Bihar 5", "Total 30"], [])
    assert work.editor().result.voted.grids[0].unclaimed == stray[1:]
    work.save(work.editor().drop_row(work.cell(3, 0)))
    assert work.on() == (["Goa 13", "Assam 7", "Total 30"], [])


@pytest.mark.parametrize(("found", "stale"), [("Bihar 5", []), ("Bihar 6", ["c-0"])])
def test_a_row_that_the_engines_learn_to_read_is_not_added_twice(work, found, stale):
    work.save(work.editor().add_row(work.cell(3, 0), ["Bihar", "5"], below=False))
    assert work.on(typed([line or found for line in LINES])) == (
        ["Goa 13", "Assam 7", found, "Total 30"],
        stale,
    )


def test_undo_takes_back_an_edit_or_a_drop_of_an_added_row_and_nothing_else(work):
    work.save(work.editor("Ben").add_row(work.cell(2, 1), ["Bihar", "6"]))
    work.save(work.editor().set(work.cell(1, 1), "18"))
    work.save(work.editor().set(work.cell(3, 1), "5"))
    with pytest.raises(CorrectionError, match="Ana has built on that"):
        work.editor("Ben").undo()
    work.save(work.editor().drop_row(work.cell(3, 0)))
    for row in ("Bihar 5", "Bihar 6"):
        work.save(work.editor().undo())
        assert work.on() == (["Goa 18", "Assam 7", row, "Total 30"], [])


def test_a_row_goes_right_beside_an_added_one_and_stays_when_that_is_undone(work):
    for who, row, name, below in (
        ("Ana", 2, "c", 1),
        ("Ben", 3, "b", 0),
        ("Cy", 2, "a", 1),
        ("Di", 5, "d", 1),
    ):
        work.save(work.editor(who).add_row(work.cell(row, 0), [name, "0"], bool(below)))
    assert work.on()[0][2:-1] == ["a 0", "b 0", "c 0", "d 0"]
    work.save(work.editor("Ana").undo())
    assert work.on() == (["Goa 13", "Assam 7", "a 0", "b 0", "d 0", "Total 30"], [])


def test_a_row_is_dropped_only_while_it_reads_as_it_did(work):
    work.save(work.editor().drop_row(work.cell(2, 1)))
    assert work.on() == (["Goa 13", "Total 30"], [])
    assert work.on(typed(["State Cases", "Goa 13", "Assam 75"]))[1] == ["c-0"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["set", "add", "above", "drop"]), st.integers(0, 9)), max_size=6))
def test_any_edits_leave_a_whole_grid_and_undo_restores_it(steps):
    work = Work(typed(["State Cases", *(f"S{n} {n}" for n in range(8))]))
    [grid] = work.read.grids
    cells = [replace(c, row_span=2) if c.text == "S2" else c for c in grid.cells if c.text != "S3"]
    work.read = replace(work.read, grids=(replace(grid, cells=tuple(cells)),))
    for number, (step, row) in enumerate(steps):
        editor = work.editor()
        cell = work.cell(row % editor.result.voted.grids[0].n_rows, 1)
        if step == "set":
            work.save(editor.set(cell, f"v{number}"))
        else:
            texts = [f"new{number}", "1"]
            work.save(editor.drop_row(cell) if step == "drop" else editor.add_row(cell, texts, step == "add"))
        [grid] = work.editor().result.voted.grids
        assert sum(c.row_span for c in grid.cells) == sum(map(len, grid.matrix())) and not work.on()[1]
    while work.editor().result.voted != work.read:
        work.save(work.editor().undo())


def failure(work, name="totals", kind="totals"):
    [table] = work.editor().result.tables
    refs = [Ref(table.name, row, 1) for row in range(3)]
    finding = Finding("failed", "off by 10", refs[2], tuple(refs[:2]), None, Decimal(30), Decimal(20))
    return Check(name, kind, table.name, (finding,)), finding


def approved(work, name="totals"):
    result = work.editor().result
    [check], notes = apply_approvals(result.voted, result.tables, [failure(work, name)[0]], work.entries)
    return check.outcome, [note.kind for note in notes]


def test_an_approval_outlives_a_renamed_check_and_lapses_when_the_table_changes(work):
    work.save(work.editor(why="the agency confirmed it").approve([failure(work)]))
    assert approved(work, "column totals") == ("passed", [])
    work.save(work.editor().set(work.cell(2, 0), "Asom"))
    assert approved(work) == ("failed", ["lapsed_approval"])


def test_an_approval_needs_a_reason_and_cannot_excuse_text_of_the_wrong_type(work):
    with pytest.raises(CorrectionError, match="needs a reason"):
        work.editor().approve([failure(work)])
    with pytest.raises(CorrectionError, match="no failed check"):
        work.editor(why="fine").approve([failure(work, kind="schema")])
