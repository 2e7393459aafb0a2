"""The vote between whole tables: a fault in one proposer is outvoted, or the table is in doubt."""

from dataclasses import replace

import pytest

from pdfexorcist_assets.core.arrange import detect, tables
from pdfexorcist_assets.core.arrange.vote import GEOMETRY, MODEL, ORDER, RULES
from pdfexorcist_assets.core.propose.assembly import assemble
from pdfexorcist_assets.core.propose.draft import DraftCell
from pdfexorcist_assets.model.structure import SURE
from pdfexorcist_tests.core.arrange.sketches import Sketch, rows_of

ROWS = [
    "District|Adults|Children|Pets",
    "Ashford|1,204|377|41",
    "Belmouth|856|912|7",
    "Cranwick|4,630|598|263",
    "Dunmere|72|1,045|90",
    "Elsworth|318|66|1,502",
    "Fenby|2,791|430|58",
]
LAST = len(ROWS) - 1


def page_of(ruled):
    sketch = Sketch().rows([60, -220, -300, -380], ROWS, pitch=16)
    if ruled:
        sketch.across(55, 385, *range(88, 201, 16)).down(88, 200, 55, 150, 225, 305, 385)
    return sketch.page()


def moved_down(col):
    def fault(cells):
        moved = [replace(c, row=c.row + 1) if c.col == col and c.row else c for c in cells]
        return moved, 1

    return fault


FAULTS = {
    "figures moved one row": moved_down(2),
    "labels moved one row": moved_down(0),
    "a row in the header": lambda cells: (cells, 2),
    "the header as a row": lambda cells: (cells, 0),
    "the last row dropped": lambda cells: ([c for c in cells if c.row < LAST], 1),
    "the first rows dropped": lambda cells: ([replace(c, row=c.row - 2) for c in cells if c.row > 1], 0),
    "two rows as one": lambda cells: (joined(cells, lambda c: (min(c.row, LAST - 1), c.col)), 1),
    "two columns as one": lambda cells: (joined(cells, lambda c: (c.row, min(c.col, 2))), 1),
    "the last column dropped": lambda cells: ([c for c in cells if c.col < 3], 1),
}


def joined(cells, place):
    found = {}
    for cell in cells:
        found.setdefault(place(cell), DraftCell(*place(cell), [])).runs.extend(cell.runs)
    return list(found.values())


def faulty(proposer, fault):
    def propose(part):
        for proposal in proposer(part):
            cells, header_rows = fault(list(proposal.draft.cells))
            dividers = proposal.draft.columns.dividers[: max(cell.col for cell in cells)]
            yield replace(proposal, draft=assemble(part, cells, dividers, header_rows))

    return propose


@pytest.mark.parametrize("ruled", [True, False])
def test_a_plain_table_is_sure_and_names_its_backers(ruled):
    page = page_of(ruled)
    [layout] = detect(page)
    assert (rows_of(page, layout), layout.header_rows) == (ROWS, 1)
    assert layout.structure.chance >= SURE and not layout.structure.doubts and not layout.rivals
    backers = {GEOMETRY, ORDER, *[RULES] * ruled}
    assert [(set(vote.backers), vote.opponents) for vote in layout.structure.votes] == [(backers, ())] * 4


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("source", "ruled"), [(GEOMETRY, True), (RULES, True), (ORDER, True), (GEOMETRY, False), (ORDER, False)]
)
def test_a_fault_in_one_proposer_is_outvoted_or_in_doubt(monkeypatch, source, ruled, fault):
    monkeypatch.setitem(tables.PROPOSERS, source, faulty(tables.PROPOSERS[source], FAULTS[fault]))
    page = page_of(ruled)
    [layout] = detect(page)
    right = (rows_of(page, layout), layout.header_rows) == (ROWS, 1)
    assert right or (not ruled and layout.structure.doubts)
    assert any(vote.opponents for vote in layout.structure.votes)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_every_proposer_shares_is_amended_or_in_doubt(monkeypatch, fault):
    for source in list(tables.PROPOSERS):
        monkeypatch.setitem(tables.PROPOSERS, source, faulty(tables.PROPOSERS[source], FAULTS[fault]))
    page = page_of(ruled=False)
    [layout] = detect(page)
    if "dropped" in fault or fault == "a row in the header":
        assert (rows_of(page, layout), layout.header_rows) == (ROWS, 1)
    else:
        assert layout.structure.chance < SURE and layout.structure.doubts


def test_a_doubt_says_what_and_where(monkeypatch):
    for source in list(tables.PROPOSERS):
        proposer = faulty(tables.PROPOSERS[source], FAULTS["the header as a row"])
        monkeypatch.setitem(tables.PROPOSERS, source, proposer)
    [layout] = detect(page_of(ruled=False))
    doubt = layout.structure.doubts[0]
    assert (
        doubt.aspect == "header" and "row 1" in doubt.message and "may be header, not data" in doubt.message
    )
    assert doubt.box.top < 97 < doubt.box.bottom


@pytest.mark.parametrize("source", [GEOMETRY, RULES, ORDER])
def test_a_proposer_that_raises_abstains(monkeypatch, source):
    monkeypatch.setitem(tables.PROPOSERS, source, lambda part: [][0])
    page = page_of(ruled=True)
    [layout] = detect(page)
    assert rows_of(page, layout) == ROWS
    assert all(source not in vote.backers + vote.opponents for vote in layout.structure.votes)


def test_the_model_is_asked_only_on_doubt(monkeypatch):
    asked = []
    sights = {MODEL: lambda: asked.append(1)}
    detect(page_of(ruled=False), sights)
    assert not asked
    for source in list(tables.PROPOSERS):
        proposer = faulty(tables.PROPOSERS[source], FAULTS["the last row dropped"])
        monkeypatch.setitem(tables.PROPOSERS, source, proposer)
    detect(page_of(ruled=False), sights)
    assert asked


def test_the_model_is_not_asked_about_a_header_alone(monkeypatch):
    for source in list(tables.PROPOSERS):
        proposer = faulty(tables.PROPOSERS[source], FAULTS["the header as a row"])
        monkeypatch.setitem(tables.PROPOSERS, source, proposer)
    asked = []
    [layout] = detect(page_of(ruled=False), {MODEL: lambda: asked.append(1)})
    assert layout.structure.doubts and not asked


def test_stacked_panels_with_their_own_headers_are_two_tables():
    second = ["District|Cars|Vans|Lorries", "Ashford|12|37|4", "Belmouth|85|91|17", "Cranwick|46|59|26"]
    sketch = Sketch().rows([60, -220, -300, -380], ROWS[:1], font="Helvetica-Bold")
    sketch.rows([60, -220, -300, -380], ROWS[1:4], y=114)
    sketch.rows([60, -220, -300, -380], second[:1], y=170, font="Helvetica-Bold")
    page = sketch.rows([60, -220, -300, -380], second[1:], y=184).page()
    assert [rows_of(page, layout) for layout in detect(page)] == [ROWS[:4], second]


def test_a_rival_has_each_word_once(monkeypatch):
    def twice(part):
        for fault in ("two columns as one", "two rows as one"):
            yield from faulty(order, FAULTS[fault])(part)

    order = tables.PROPOSERS[ORDER]
    monkeypatch.setitem(tables.PROPOSERS, ORDER, twice)
    monkeypatch.setitem(tables.PROPOSERS, GEOMETRY, faulty(order, FAULTS["a row in the header"]))
    [layout] = detect(page_of(ruled=False))
    assert [len(own) for _, own in layout.rivals] == [1]


@pytest.mark.parametrize(
    ("line", "asks"),
    [("Table 2. Duties of officers", True), ("Table 2 shows it", False), ("Fig. 2 Duties", False)],
)
def test_the_model_is_asked_where_a_caption_has_no_table(line, asks):
    asked = []
    sketch = Sketch().text(50, 80, line)
    for n in range(3):
        sketch.rows([50 + 37 * n, 190 + 41 * n, 330 + 53 * n], ["Clerk|Keeps|Minutes"], 100 + 50 * n)
    detect(sketch.page(), {MODEL: lambda: asked.append(1)})
    assert bool(asked) == asks


def test_a_heading_that_every_proposer_takes_for_a_name_is_given_back(monkeypatch):
    rows = ["|Adults|Children|Pets", "Northern zone:", *ROWS[1:]]
    for source in list(tables.PROPOSERS):
        proposer = faulty(tables.PROPOSERS[source], FAULTS["a row in the header"])
        monkeypatch.setitem(tables.PROPOSERS, source, proposer)
    page = Sketch().rows([60, -220, -300, -380], rows, pitch=16).page()
    [layout] = detect(page)
    assert (layout.header_rows, rows_of(page, layout)[1]) == (1, "Northern zone:|||")
