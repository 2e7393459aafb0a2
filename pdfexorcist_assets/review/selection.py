"""The areas that a person has chosen in an upload, and the tables that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, Self

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from pdfexorcist_assets.core.text.page_ranges import parse_pages
from pdfexorcist_assets.model.correction import standing
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.layout import Region
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.result import Voted
from pdfexorcist_assets.model.verdict import Problem
from pdfexorcist_assets.pipeline.session import Session
from pdfexorcist_assets.review.changes import Points
from pdfexorcist_assets.review.memo import Memo
from pdfexorcist_assets.review.subject import Subject
from pdfexorcist_assets.review.uploads import Upload
from pdfexorcist_assets.store.atomic import write_bytes
from pdfexorcist_assets.store.corrections import load_corrections

PAGES_IN_MEMORY = 2_000


class Area(BaseModel):
    pages: str = Field(max_length=10_000)  # such as "1-3,7"
    box: tuple[Points, Points, Points, Points] | None = None  # None in a spreadsheet
    dividers: tuple[Points, ...] = Field(default=(), max_length=500)
    found: int | None = None  # the detected table that it still is, by its index on its one page

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if self.found is None and not (self.box and self.box[0] < self.box[2] and self.box[1] < self.box[3]):
            raise ValueError("an area needs a width and a height")
        return self


class Selection(BaseModel):
    version: Literal[1] = 1
    areas: tuple[Area, ...] = ()
    searched: int = 0  # pages, from the first, on which tables have been looked for


def load_selection(upload: Upload, name: str = "") -> Selection:
    try:
        return Selection.model_validate_json(upload.selection(name).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Selection()


def save_selection(upload: Upload, selection: Selection, name: str = "") -> None:
    for area in selection.areas:
        parse_pages(area.pages, upload.document.pages)
    for path in {upload.selection(name), upload.selection()}:
        write_bytes(path, selection.model_dump_json().encode())


class _TabulaArea(BaseModel):
    page: int = Field(ge=1)
    x1: Points
    y1: Points
    x2: Points
    y2: Points


def from_tabula(template: bytes, pages: int) -> tuple[list[Area], int]:
    """The areas of a Tabula template, and how many lie past the document's last page."""
    try:
        given = TypeAdapter(list[_TabulaArea]).validate_json(template.decode("utf-8-sig"))
        on_pages: dict[tuple[float, float, float, float], set[int]] = {}
        for area in (area for area in given if area.page <= pages):
            (x0, x1), (top, bottom) = sorted((area.x1, area.x2)), sorted((area.y1, area.y2))
            box = round(x0, 1), round(top, 1), round(x1, 1), round(bottom, 1)
            on_pages.setdefault(box, set()).add(area.page)
        areas = [Area(pages=page_ranges(sorted(numbers)), box=box) for box, numbers in on_pages.items()]
    except ValueError:
        advice = "In Tabula, choose Templates, save the selections as one, and export it."
        raise UsageError(f"That file is not a Tabula template. {advice}") from None
    if not areas:
        raise UsageError("The template has no area on any page of this document.")
    return areas, sum(area.page > pages for area in given)


def page_ranges(numbers: Sequence[int]) -> str:
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


class Selector:
    """Reads a page at a time, so that a long upload never keeps a worker from other people."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._detected: Memo[Voted] = Memo(PAGES_IN_MEMORY)
        self._drawn: Memo[list[Grid]] = Memo(PAGES_IN_MEMORY)

    def detect(self, upload: Upload, page: int) -> Voted:
        document = upload.document
        if document.kind == "sheet":
            return self._detected.get(upload.id, lambda: self._session.vote(document))
        parse_pages(str(page), document.pages)
        return self._detected.get(
            (upload.id, page), lambda: self._session.vote(document, Recipe(pages=str(page)))
        )

    def grids(self, upload: Upload, area: Area, page: int) -> list[Grid]:
        """The area's table on one page, if it holds one."""
        if area.found is not None or area.box is None:
            return [g for g in self.detect(upload, page).grids if (g.page, g.index) == (page, area.found)]
        box = Box(*area.box)
        region = Region(box, tuple(sorted(x for x in area.dividers if box.x0 < x < box.x1)))

        def arrange() -> list[Grid]:
            grid = self._session.arrange(upload.document, page, region)
            return [grid] if grid else []

        return self._drawn.get((upload.id, page, region), arrange)

    def vote(self, upload: Upload, areas: Sequence[Area], only: int | None = None) -> Voted:
        """The chosen tables of every page, or of one."""
        grids: list[Grid] = []
        problems: dict[Problem, None] = {}
        long = []
        for page, index, area in sorted(_places(upload, areas, only), key=lambda place: place[:2]):
            found = self.grids(upload, area, page)
            grids += [_numbered(grid, index) for grid in found]
            if area.found is not None:
                detected = self.detect(upload, page)
                problems |= dict.fromkeys(detected.problems)
                # A preview needs only the head of a long sheet.
                long += [(page, index)] * (only is None and (page, area.found) in detected.long)
            if not found:
                message = f"No table was found in an area on page {page}. Move or remove that area."
                problems[Problem("empty_area", message, page=page, box=area.box and Box(*area.box))] = None
        return Voted(upload.document, tuple(grids), problems=tuple(problems), long=tuple(long))

    def subject(self, upload: Upload, areas: Sequence[Area]) -> Subject:
        return Subject(
            name=upload.document.name,
            basis=ascii((upload.id, areas)),
            read=partial(self.vote, upload, areas),
            corrections=upload.corrections,
            entries=standing(load_corrections(upload.corrections), upload.document.sha256),
            sha256=upload.document.sha256,
        )


def repeated_areas(upload: Upload, areas: Sequence[Area]) -> dict[tuple[int, int], int]:
    """By page and index of each grid that a drawn area gives, the area's position."""
    drawn = ((page, index, area) for page, index, area in _places(upload, areas, None) if area.found is None)
    return {(page, index): areas.index(area) for page, index, area in drawn}


def _places(upload: Upload, areas: Sequence[Area], only: int | None) -> Iterator[tuple[int, int, Area]]:
    taken: dict[int, int] = {}
    for area in areas:
        for page in parse_pages(area.pages, upload.document.pages):
            if only in (None, page):
                taken[page] = taken.get(page, -1) + 1
                yield page, taken[page], area


def _numbered(grid: Grid, index: int) -> Grid:
    if grid.index == index:
        return grid
    return replace(grid, index=index, cells=tuple(replace(cell, grid=index) for cell in grid.cells))
