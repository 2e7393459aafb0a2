"""Judges each proposal on a page against the truth, as the labels that the weights are fitted to."""

import csv
import io
import json
import re
import sys
from collections import Counter
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, product

from pdfexorcist_assets.core.arrange.cells import vote_grid
from pdfexorcist_assets.core.arrange.placement import Placement
from pdfexorcist_assets.core.arrange.sections import with_sections
from pdfexorcist_assets.core.arrange.slots import to_layout
from pdfexorcist_assets.core.arrange.tables import in_reading_order
from pdfexorcist_assets.core.arrange.vote import IS_TABLE
from pdfexorcist_assets.export.files import table_rows
from pdfexorcist_assets.export.sheets import write_csv
from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_tests.benchmarks.measure import SHARED

sys.path.append(str(SHARED))
import judge as page_judge
import score as cell_score

DOCUMENT = Document("", "page.pdf", "", 0, "pdf", 1)
MOST_ROW_FAULTS = 3
ODD_PAIRS = 0.05  # share of pairs of cells that may differ from the truth, for its own ways with spans
MOST_BLOCKS = 3  # of a list that snakes
OF_A_TABLE = 0.5  # share of a proposal's words, or of a true table's, that the other has


def grid_of(page, proposal, index=0):
    draft = proposal.draft
    layout = to_layout(draft, page.words, [(Placement(("gutters",)), True)] * len(draft.cells))
    return vote_grid(page, with_sections(layout, page.words), index)


def delivered(grids):
    """The header and the data rows of each table that the grids give, as the judge reads them from a CSV."""
    result = judge(Voted(DOCUMENT, tuple(grids)))
    for table, output in zip(result.tables, result.output, strict=True):
        write_csv(table_rows(output, ""), text := io.StringIO())
        records = [
            row for row in csv.DictReader(io.StringIO(text.getvalue())) if row.get("_role", "data") == "data"
        ]
        kept = [c for c in table.columns if any(c.header) or any(row.get(c.name) for row in records)]
        yield [list(c.header) for c in kept], [[row.get(c.name, "") for c in kept] for row in records]


judge_faults, same = page_judge.faults, lru_cache(100_000)(page_judge.same)


def first_faults(want, header, rows):
    """The judge's verdict, without its search for the nearest row to each of hundreds."""
    if len(header) != len(want["columns"]):
        return judge_faults(want, header, rows)
    lost = (true for true in want["rows"] if not any(all(map(same, true, row)) for row in rows))
    return judge_faults({**want, "rows": list(islice(lost, MOST_ROW_FAULTS))}, header, rows)


def near_miss(fault):
    """Whether a fault is one of characters or spelling, and says nothing of the structure."""
    before, found, after = fault.partition(" is not ")
    got, want = page_judge.letters(before.partition(" ")[2]), page_judge.letters(after)
    alike = abs(len(got) - len(want)) < 3 and SequenceMatcher(None, got, want).ratio() >= 0.8
    power = re.fullmatch(r"'[\d.]+[eE][-+]?\d+'", after) and before.startswith("cell")
    return bool(found and (power or (alike and not want.isdigit())))


def faults(grids, truth):
    """Against the true table that it is most like."""
    tables = list(delivered(grids))
    if len(tables) != 1 or not truth.get("tables"):
        return ["it is no true table"]
    [(header, rows)] = tables
    tried = [
        (
            len(want["columns"]) != len(header),
            first_faults(want, header[::way], [row[::way] for row in rows]),
        )
        for want in truth["tables"]
        for way in (1, -1)
    ]
    return [
        fault for fault in min(tried, key=lambda entry: (entry[0], len(entry[1])))[1] if not near_miss(fault)
    ]


def is_of_a_table(grid, truth):
    def tokens(texts):
        return Counter(token for text in texts for token in re.findall(r"\w+", text.casefold()))

    own = tokens(cell.text for cell in grid.cells)
    for want in truth.get("tables", ()):
        theirs = tokens([*want["columns"], *(text for row in want["rows"] for text in row)])
        if (own & theirs).total() >= OF_A_TABLE * min(own.total(), theirs.total()):
            return True
    return False


def by_cells(grid, truth_file):
    """For a truth that has every cell and marks no header."""
    own = [
        cell_score.Cell(range(c.row, c.row + c.row_span), range(c.col, c.col + c.col_span), text, True)
        for c in grid.cells
        if (text := cell_score.squeeze(c.text))
    ]
    pairs, texts = cell_score.neighbours({0: [own]}), Counter(cell.text for cell in own)
    right = table = False
    for true in cell_score.load(truth_file).get(grid.page, ()):
        theirs = cell_score.neighbours({0: [true]})
        right |= ((pairs - theirs) + (theirs - pairs)).total() <= ODD_PAIRS * theirs.total()
        shared = texts & Counter(cell.text for cell in true)
        table |= shared.total() >= OF_A_TABLE * min(len(own), len(true))
    return right, table


def has_title_in_a_name(grid, truth):
    """The judge allows that, and no user would."""
    names = (c.text for c in grid.cells if c.row < grid.header_rows and c.col_span < grid.n_cols)
    titles = (page_judge.letters(table.get("title", "")) for table in truth["tables"])
    true = page_judge.letters("".join(name for table in truth["tables"] for name in table["columns"]))
    return any(
        title and title not in true and title in page_judge.letters(name)
        for title, name in product(titles, names)
    )


def _is_right_block(page, contender, found, truth):
    """Whether it makes a true table together with its source's neighbouring proposals."""
    own = in_reading_order(
        [c for c in found if c.source == contender.source and c.estimate.table >= IS_TABLE]
    )
    groups = (
        own[start : start + count]
        for count in range(2, MOST_BLOCKS + 1)
        for start in range(len(own) - count + 1)
    )
    return any(
        not faults([grid_of(page, one.proposal, n) for n, one in enumerate(group)], truth)
        for group in groups
        if contender in group
    )


def labels(page, found, truth_file):
    """For each proposal, whether it is right, and whether it is of a true table at all."""
    truth, known = json.loads(truth_file.read_text("utf-8")), {}
    for contender in found:
        if (key := contender.places.key) not in known:
            grid = grid_of(page, contender.proposal)
            if any("count" not in table for table in truth.get("tables", ())):
                known[key] = by_cells(grid, truth_file)
            elif not is_of_a_table(grid, truth):
                known[key] = False, False
            else:
                own = ["a title is in a name"] if has_title_in_a_name(grid, truth) else faults([grid], truth)
                short = any("data rows" in fault for fault in own)
                known[key] = not own or (short and _is_right_block(page, contender, found, truth)), True
        yield known[key]
