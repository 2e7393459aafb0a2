"""Repairs of tables that are laid out wrongly on purpose, from the words of a typed page."""

import math
from dataclasses import replace
from itertools import pairwise

import pytest

from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.propose.turning import turn_box, turn_page
from pdfexorcist_assets.groups.correction_entries import Editor
from pdfexorcist_assets.groups.repair_entries import RepairRequest, keepable, repair_entries
from pdfexorcist_assets.model.correction import CorrectionError, standing
from pdfexorcist_assets.model.geometry import Box, Transform, enclosing
from pdfexorcist_assets.model.grid import Rival
from pdfexorcist_assets.model.layout import Layout, Slot
from pdfexorcist_assets.model.page import Ballot, Page, Word
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.structure import Doubt, Structure
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.store.corrections import append_corrections, load_corrections
from pdfexorcist_tests.samples.typed_tables import DOCUMENT

ROWS = ["State|Men|Women", "New Goa|13|21", "Assam|7|4", "Bihar|5|9", "Kerala|2|8"]
XS, YS = (50, 150, 250, 350), (100, 120, 140, 160, 180, 200)
COS, SIN = math.cos(math.radians(2)), math.sin(math.radians(2))
VIEWS = {
    "upright": {},
    "sideways": {"angle": 90},
    "skewed": {"to_page": Transform(COS, -SIN, 9, SIN, COS, -4)},
}


class Sheet:
    """A page of `rows`, of which the grids are cut at the given places."""

    def __init__(self, path, *cuts, rows=ROWS, angle=0, to_page=None, doubt="rows"):
        words = []
        for row, line in enumerate(rows):
            for col, text in enumerate(line.split("|")):
                x = XS[col] + 10
                for word in text.split():
                    box = Box(x, 105 + 20 * row, x + 5 * len(word), 115 + 20 * row)
                    words.append(Word(word, box, 10, (Ballot(word, ("a", "b", "c")),), True, True))
                    x = box.x1 + 3
        self.plain, self.path, self.turn = Page(1, 600, 800, tuple(words), inspected=True), path, -angle % 360
        self.page = replace(turn_page(self.plain, self.turn), to_page=to_page)
        structure = Structure(doubts=(Doubt(doubt, "it may be wrong"),))
        grids = [self.grid(*own, index) for index, own in enumerate(cuts or [(XS, YS)])]
        self.read = Voted(
            DOCUMENT, (replace(grids[0], structure=structure), *grids[1:]), printed=(self.page,)
        )

    def grid(self, xs, ys, index=0):
        slots = []
        for row, (top, bottom) in enumerate(pairwise(ys)):
            for col, (x0, x1) in enumerate(pairwise(xs)):
                box = Box(x0, top, x1, bottom)
                words = tuple(n for n, word in enumerate(self.plain.words) if box.contains(*word.box.centre))
                slots.append(Slot(row, col, turn_box(box, self.turn, self.plain), words, placed=True))
        return vote_grid(self.page, Layout(enclosing(slot.box for slot in slots), tuple(slots), 1), index)

    def point(self, x, y):
        turned = turn_box(Box(x, y, x, y), self.turn, self.plain).centre
        return self.page.to_page.point(*turned) if self.page.to_page else turned

    @property
    def entries(self):
        return standing(load_corrections(self.path), DOCUMENT.sha256)

    @property
    def result(self):
        return judge(self.read, None, self.entries)

    @property
    def tables(self):
        assert not [problem for problem in self.result.problems if problem.kind == "stale_correction"]
        return [["|".join(cell.text for cell in row) for row in g.matrix()] for g in self.result.voted.grids]

    def do(self, change, row=0, col=0, who="Ana"):
        editor = Editor(self.read, self.result, self.entries, who)
        cell = next((grid.matrix()[row][col] for grid in editor.result.voted.grids), None)
        append_corrections(self.path, lambda _: change(editor, cell))

    def repair(self, action, row=0, col=0, **more):
        asked = RepairRequest(action, **more)
        self.do(lambda editor, cell: repair_entries(editor, cell, asked, lambda _: self.page), row, col)

    def undo(self, who="Ana"):
        self.do(lambda editor, _: editor.undo(), who=who)


@pytest.fixture
def sheet(tmp_path):
    return lambda *cuts, **more: Sheet(tmp_path / "corrections.csv", *cuts, **more)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("cuts", "action", "asked"),
    [
        ([((50, 150, 350), YS)], "split_column", {"col": 1}),
        ([((50, 250, 350), YS)], "split_column", {"at": (140, 130)}),
        ([((50, 76, 150, 250, 350), YS)], "merge_columns", {}),
        ([(XS, (100, 120, 160, 180, 200))], "split_row", {"row": 1}),
        ([(XS, (100, 120, 140, 143, 160, 180, 200))], "merge_rows", {"row": 2}),
        ([(XS, YS[:4])], "move_edge", {"start": (200, 160), "at": (200, 204)}),
        ([(XS, YS[1:])], "move_edge", {"side": "top", "at": (200, 95)}),
        ([(XS[1:], YS)], "move_edge", {"side": "left", "at": (40, 150)}),
        ([(XS[:2], YS)], "move_edge", {"side": "right", "at": (360, 150)}),
        ([(XS, (*YS, 220))], "move_edge", {"side": "bottom", "row": 4}),
        ([(XS, YS[:4]), (XS, YS[3:])], "move_edge", {"side": "bottom", "at": (200, 204)}),
    ],
)
def test_one_repair_gives_the_printed_table_ends_the_hold_and_is_undone(sheet, view, cuts, action, asked):
    page = sheet(*cuts, **VIEWS[view])
    before = page.tables
    assert page.result.verdict.route != "publish"
    page.repair(action, **{key: page.point(*v) if isinstance(v, tuple) else v for key, v in asked.items()})
    assert page.tables == [ROWS] and page.result.verdict.route == "publish"
    assert {cell.status for cell in page.result.voted.grids[0].cells} == {"verified"}
    page.undo()
    assert page.tables == before and page.result.verdict.route != "publish"


@pytest.mark.parametrize(
    ("asked", "names", "rows"), [({"row": 1}, "men_13", 3), ({"headless": True}, "column_2", 5)]
)
def test_a_header_that_a_person_set_is_not_moved_by_a_later_stage(sheet, asked, names, rows):
    page = sheet()
    page.repair("header", **asked)
    [table] = page.result.tables
    assert (table.columns[1].name, len(table.rows)) == (names, rows)


def test_a_rival_takes_the_table_s_place_and_no_table_leaves_none(sheet):
    page = sheet(((50, 150, 350), YS))
    rival = Rival("model", (page.grid(XS, YS),))
    page.read = replace(page.read, grids=(replace(page.read.grids[0], rivals=(rival,)),))
    with pytest.raises(CorrectionError, match="rivals are: model"):
        page.repair("rival", source="tags")
    page.repair("rival", source="model")
    assert page.tables == [ROWS] and page.result.verdict.route == "publish"
    page.repair("no_table")
    assert page.tables == []


def test_a_confirmation_lapses_and_a_repair_holds_when_the_table_is_laid_out_otherwise(sheet):
    page = sheet()
    page.repair("confirm")
    assert page.result.verdict.route == "publish"
    assert [p.kind for p in sheet((XS, YS[:4])).result.problems] == ["structure"]
    page.repair("merge_columns")
    assert "stale_correction" in [p.kind for p in sheet(((50, 250, 350), YS)).result.problems]


def test_cells_and_rows_are_corrected_before_a_repair_and_after_it(sheet):
    page = sheet(((50, 150, 350), YS))
    page.do(lambda editor, cell: editor.set(cell, "Asom"), 2, 0)
    page.do(lambda editor, cell: editor.add_row(cell, ["Delhi", "1"]), 2)
    page.repair("split_column", col=1)
    page.do(lambda editor, cell: editor.set(cell, "3"), 3, 2, "Ben")
    page.do(lambda editor, cell: editor.add_row(cell, ["Agra", "0", "0"], False), 3, 0, "Ben")
    page.do(lambda editor, cell: editor.drop_row(cell), 5, 0, "Ben")
    assert page.tables == [[*ROWS[:2], "Asom|7|4", "Agra|0|0", "Delhi|1|3", ROWS[4]]]
    with pytest.raises(CorrectionError, match="Ben has built on that"):
        page.undo()


def test_a_split_never_throws_a_typed_value_away(sheet):
    page = sheet(((50, 150, 350), YS))
    page.do(lambda editor, cell: editor.set(cell, "18 21"), 1, 1)
    with pytest.raises(CorrectionError, match="was typed by a person"):
        page.repair("split_column", col=1)


def test_a_merge_does_not_vouch_for_characters(sheet):
    page = sheet(((50, 76, 150, 250, 350), YS))
    [grid] = page.read.grids
    cells = (replace(c, status="unresolved", reason="smudged") if c.text == "Goa" else c for c in grid.cells)
    page.read = replace(page.read, grids=(replace(grid, cells=tuple(cells)),))
    page.repair("merge_columns")
    assert page.result.voted.grids[0].matrix()[1][0].status == "unresolved"


def later_edition(tmp_path, page, *cuts, **more):
    later = Sheet(tmp_path / "other.csv", *cuts, **more)
    later.read = replace(later.read, repairs=tuple(keepable(page.entries, None)))
    return later


def test_a_kept_repair_mends_a_longer_edition_and_ends_only_its_own_doubt(sheet, tmp_path):
    page, longer = sheet(((50, 150, 350), YS)), [*ROWS, "Punjab|6|1"]
    page.repair("split_column", col=1)
    for doubt, route in (("columns", "publish"), ("extent", "review")):
        later = later_edition(tmp_path, page, ((50, 150, 350), (*YS, 220)), rows=longer, doubt=doubt)
        assert (later.tables, later.result.verdict.route == "publish") == ([longer], route == "publish")
    page.read = replace(page.read, repairs=later.read.repairs)
    assert page.tables == later_edition(tmp_path, page).tables == [ROWS]


def test_a_kept_edge_leaves_out_the_same_note_and_never_a_row(sheet, tmp_path):
    page = sheet((XS, (*YS, 220)), rows=[*ROWS, "Printed in 2023"])
    page.repair("move_edge", row=4, side="bottom")
    assert later_edition(tmp_path, page, (XS, YS), rows=[*ROWS[:4], "Printed in 2024"]).tables == [ROWS[:4]]
    assert later_edition(tmp_path, page).tables == [ROWS]
