"""The recipe for an upload. Each draft is run on it, and only one that gives the chosen tables is kept."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pdfexorcist_assets.core.correct import STALE, apply_corrections
from pdfexorcist_assets.core.correct.anchors import squash
from pdfexorcist_assets.core.text.page_ranges import parse_pages
from pdfexorcist_assets.drafting import Drafted, Drawn, Edition, draft_drawn, draft_editions, draft_recipe
from pdfexorcist_assets.drafting.recipe import head_lines
from pdfexorcist_assets.model.correction import Correction
from pdfexorcist_assets.model.errors import RecipeError, UsageError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Result, Voted
from pdfexorcist_assets.model.table import FIELDS_TABLE, Row, Table
from pdfexorcist_assets.pipeline.declared import located
from pdfexorcist_assets.pipeline.judge import judge
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.review.selection import Area, Selector
from pdfexorcist_assets.review.uploads import Upload
from pdfexorcist_assets.store.recipes import parse_recipe

EVERY_TABLE = "The recipe names no table: every table of each edition is published as it is found"


class Fidelity(NamedTuple):
    """How well a recipe's rows match the preview. The gravest comes first."""

    complete: bool  # every row of data is there, and nothing that was not shown
    roles: bool  # no total is taken for data
    passes: bool  # it holds the upload only if the preview does
    headings: bool  # none is lost


@dataclass(frozen=True, slots=True)
class TriedRecipe:
    text: str
    fidelity: Fidelity
    tables: tuple[tuple[str, int], ...]  # the rows that each publishes
    notes: tuple[str, ...]


def best_recipe(
    session: Session,
    selector: Selector,
    upload: Upload,
    areas: Sequence[Area],
    shown: Result,
    entries: Sequence[Correction],
) -> TriedRecipe:
    """`shown` is the preview, with the person's corrections."""
    if not shown.voted.grids:
        raise UsageError("No table is selected. Draw an area around one first.")
    if stale := next((problem for problem in shown.problems if problem.kind == STALE), None):
        raise UsageError(f"{stale.message} Choose “Check and correct” to do so.")
    edition = Edition(*session.survey(upload.document))

    def vote(recipe: Recipe) -> Voted:
        """The file is read again only if a recipe could find rows on a page that the survey left out."""
        if recipe.every_table:
            return edition.voted
        if len(edition.pages) == upload.document.pages:
            return located(edition.voted, edition.pages, session.settings, recipe)
        return session.vote(upload.document, recipe)

    tried: dict[str, TriedRecipe] = {}
    for drafted in _drafts(session, selector, upload, edition, areas, entries):
        if drafted.text not in tried and (own := _tried(drafted, session, vote, shown, entries)):
            tried[drafted.text] = own
            if all(own.fidelity):
                break
    best = max(tried.values(), key=lambda own: own.fidelity, default=None)
    if best is None or not best.fidelity.complete:
        raise UsageError(
            "No recipe could be drafted that publishes exactly these tables, so nothing was saved. "
            "Draw an area around each one, and try again."
        )
    return best


def _drafts(
    session: Session,
    selector: Selector,
    upload: Upload,
    edition: Edition,
    areas: Sequence[Area],
    entries: Sequence[Correction],
) -> Iterator[Drafted]:
    """First those that best survive a new edition."""

    def corrected(voted: Voted) -> Voted:
        return apply_corrections(session.for_repairs(voted, None, entries), entries)[0]

    found, pages = edition.voted, edition.pages
    wanted = {(int(area.pages), area.found) for area in areas if area.found is not None}
    own = tuple(grid for grid in found.grids if (grid.page, grid.index) in wanted)
    every, chosen = corrected(found), corrected(replace(found, grids=own))
    detected, whole = len(wanted) == len(areas), len(own) == len(found.grids)
    if detected:
        yield draft_editions([Edition(chosen, pages)])
        # The tables that were removed are still printed, and the recipe must tell the chosen ones from them.
        yield draft_recipe(replace(judge(chosen), voted=every), pages)
    if detected and whole:
        yield Drafted("\n".join(head_lines([found.document], None)) + "\n", decisions=(EVERY_TABLE,))
    drawn = []
    for number, area in enumerate(areas, 1):
        numbers = parse_pages(area.pages, upload.document.pages)
        grids = [grid for page in numbers for grid in selector.grids(upload, area, page)]
        if grids and area.box:
            drawn.append(Drawn(f"table_{number}", grids, area.pages, Box(*area.box), area.dividers))
    if drawn:
        lacking = sorted({grid.page for area in drawn for grid in area.grids} - pages.keys())
        pages = {**pages, **session.pages(upload.document, lacking)} if lacking else pages
        yield Drafted(draft_drawn(drawn, Edition(found, pages)))
        yield Drafted(draft_drawn(drawn))


def _tried(
    drafted: Drafted,
    session: Session,
    vote: Callable[[Recipe], Voted],
    shown: Result,
    entries: Sequence[Correction],
) -> TriedRecipe | None:
    try:
        recipe = parse_recipe(drafted.text)
    except RecipeError:
        return None
    voted = vote(recipe)
    result = judge(session.for_repairs(voted, recipe, entries), recipe, entries)
    tables = [table for table in result.output if table.name != FIELDS_TABLE]
    published = Counter(row for table in tables for row in _rows(table, recipe))
    every, data = (
        Counter(row for t in shown.output for row in _rows(t, None, role)) for role in (None, "data")
    )
    if any(table.bulk for table in (*tables, *shown.output)):  # only the head of a long sheet is at hand
        complete = roles = sum(t.row_count for t in tables) == sum(t.row_count for t in shown.output)
    else:
        complete, roles = data <= published <= every, recipe.every_table or published == data
    texts = {
        squash(value) for t in tables for row in t.rows for value in row.values if isinstance(value, str)
    }
    left = {
        role: [r for t in shown.output for r in t.rows if r.role == role] for role in ("total", "heading")
    }
    lost = [row for row in left["heading"] if not any(squash(str(value)) in texts for value in row.values)]
    held = result.verdict.route != "publish"
    notes = [
        *drafted.decisions,
        *_area_notes(recipe),
        *([_counted(left["total"], "total row", "checked, and not published")] if published == data else ()),
        _counted(lost, "heading row", "not published"),
        *(f"This file will be held: {reason}" for reason in result.verdict.reasons[:1]),
    ]
    fidelity = Fidelity(complete, roles, not held or shown.verdict.route != "publish", not lost)
    counts = tuple((table.name, table.row_count) for table in tables)
    return TriedRecipe(drafted.text, fidelity, counts, tuple(filter(None, notes)))


def _rows(table: Table, recipe: Recipe | None, role: str | None = None) -> Iterator[Hashable]:
    """Each row's own values, without those that a recipe adds from around the table."""
    spec = recipe.tables.get(table.name) if recipe else None
    added = (
        {*(recipe.fields if recipe else ()), *(n for n, c in spec.columns.items() if c.source)}
        if spec
        else set()
    )
    own = [col for col, c in enumerate(table.columns) if c.name not in added and not c.name.startswith("_")]
    for row in table.rows:
        if role in (None, row.role):
            values = (row.values[col] for col in own)
            yield row.page, tuple(squash(v) if isinstance(v, str) else v for v in values if v is not None)


def _area_notes(recipe: Recipe) -> Iterator[str]:
    for name, spec in recipe.tables.items():
        if spec.area and spec.partial:
            yield (
                f"The rows of {name} go on outside its area. They are left out, as are any that a later "
                "edition adds there. If you want them, cancel and enlarge the area"
            )
        elif spec.area:
            yield f"{name} is saved as an area. An edition whose rows go on outside it will be held"


def _counted(rows: Sequence[Row], what: str, fate: str) -> str:
    return f"{len(rows):,} {what}{' is' if len(rows) == 1 else 's are'} {fate}" if rows else ""
