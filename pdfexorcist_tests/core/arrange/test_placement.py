from itertools import pairwise

from pdfexorcist_assets.core.arrange import detect
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.layout import SeenCell, SeenTable
from pdfexorcist_tests.core.arrange.sketches import Sketch, only_layout, slot_at

XS = [50, -200, -280, -360]
ROWS = ["Area|Paid|Due|Total", "North|110|120|230", "South|||170", "East|130|140|270", "West|220|150|370"]
ROW_EDGES = (103, 117, 131, 145)


def with_figure_between_columns():
    return Sketch().rows(XS, ROWS).text(-236, 128, "170")


def seen(xs, ys=(88, *ROW_EDGES, 160)):
    cells = (
        SeenCell(Box(x0, top, x1, bottom), row, col)
        for row, (top, bottom) in enumerate(pairwise(ys))
        for col, (x0, x1) in enumerate(pairwise(xs))
    )
    return (SeenTable(tuple(cells)),)


def slot_of_last_word(sketch, model=None, source="model"):
    (layout,) = detect(sketch.page(), {source: model} if model else None)
    return next(slot for slot in layout.slots if len(sketch.words) - 1 in slot.words), layout


def test_each_kind_of_evidence_votes_and_rules_abstain_where_there_are_none():
    sketch = Sketch().rows(XS, ROWS)
    assert slot_at(only_layout(sketch), 1, 1).methods == ("gutters", "alignment")
    sketch.across(45, 365, 89, 160).down(89, 160, 45, 150, 210, 290, 365)
    assert slot_at(only_layout(sketch), 1, 1).methods == ("rules", "gutters", "alignment")


def test_a_figure_between_two_columns_is_not_placed_nor_are_the_blanks_beside_it():
    slot, layout = slot_of_last_word(with_figure_between_columns())
    assert not slot.placed
    assert {(s.row, s.col) for s in layout.slots if not s.placed} == {(2, 1), (2, 2)}


def test_rules_settle_a_figure_that_is_out_of_line():
    sketch = with_figure_between_columns().across(45, 365, 89, 160).down(89, 160, 45, 150, 210, 290, 365)
    slot, _ = slot_of_last_word(sketch)
    assert (slot.col, slot.placed) == (2, True)


def test_a_figure_between_two_rows_is_not_placed():
    sketch = Sketch().rows(
        XS, ["Area|Paid|Due|Total", "North|110||230", "South|120||170", "East|130|140|270"], pitch=12
    )
    slot, _ = slot_of_last_word(sketch.text(-280, 118, "55"))
    assert not slot.placed


def test_two_figures_in_one_place_are_not_placed():
    sketch = Sketch().rows(XS, ROWS).across(45, 365, 89, 160).down(89, 160, 45, 150, 210, 290, 365)
    slot, layout = slot_of_last_word(sketch.text(-240, 114, "9"))
    assert not slot.placed or len(slot.words) == 1
    assert slot_at(layout, 3, 1).placed


def test_the_model_is_not_asked_when_the_methods_agree():
    asked = []
    assert detect(Sketch().rows(XS, ROWS).page(), {"model": lambda: asked.append(1)})
    assert asked == []


def test_the_model_settles_a_cell_only_by_agreeing():
    sketch = with_figure_between_columns()
    drafted, _ = slot_of_last_word(sketch)
    outcomes = {}
    for col, divider in ((1, 250), (2, 210)):
        slot, _ = slot_of_last_word(sketch, lambda x=divider: seen((45, 150, x, 300, 365)))
        outcomes[col == drafted.col] = slot.placed, "model" in slot.methods, "model" in slot.opposed
    assert outcomes == {True: (True, True, False), False: (False, False, True)}


def test_a_failed_model_leaves_the_cell_open():
    slot, _ = slot_of_last_word(with_figure_between_columns(), lambda: None)
    assert not slot.placed


def test_an_extractor_that_the_user_chose_votes_on_every_cell_and_opposes_what_it_merges():
    _, layout = slot_of_last_word(Sketch().rows(XS, ROWS), lambda: seen((45, 150, 210, 365)), "tabula")
    assert "tabula" in slot_at(layout, 1, 1).methods
    assert slot_at(layout, 1, 3).opposed == ("tabula",)
