"""What several editions print: their blocks, gathered by header into tables, and paired across editions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from pdfexorcist_assets.core.locate.above import above, heading, page_top, running_head
from pdfexorcist_assets.core.locate.by_line import page_grids
from pdfexorcist_assets.core.locate.follow import is_title
from pdfexorcist_assets.core.locate.headers import header_paths
from pdfexorcist_assets.core.locate.text import TextLine, text_lines
from pdfexorcist_assets.core.text.dated import undated
from pdfexorcist_assets.core.text.wording import fold, share_a_word
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.result import Voted

ALIKE_CHARACTERS = 0.7  # share, for two headers to be one column's
RENAMED_WEIGHT = 0.25
MIN_SAMPLED_PAGES = 3
MAX_SAMPLED_PAGES = 10
SAMPLED_WORDS = 3_000
MAX_PAIRED = 20  # of an edition's largest tables
ALIKE_HEADERS = 0.4  # share, for two editions' tables to be one


@dataclass(frozen=True, slots=True)
class Edition:
    voted: Voted  # with no recipe
    pages: Mapping[int, Page]  # none for a spreadsheet
    whole: "Edition | None" = None  # where this is only its first pages

    @property
    def name(self) -> str:
        return self.voted.document.name

    def start(self) -> "Edition":
        """Its first pages alone: fewer if they are dense."""
        pages: dict[int, Page] = {}
        for number in sorted(self.pages)[:MAX_SAMPLED_PAGES]:
            if (
                len(pages) < MIN_SAMPLED_PAGES
                or sum(len(page.words) for page in pages.values()) < SAMPLED_WORDS
            ):
                pages[number] = self.pages[number]
        if len(pages) == len(self.pages):
            return self
        grids = tuple(grid for grid in self.voted.grids if grid.page in pages)
        return Edition(replace(self.voted, grids=grids), pages, self)


@dataclass(frozen=True, slots=True)
class SampleBlock:
    grid: Grid
    headers: tuple[str, ...]
    rows: list[list[str]]
    titles: tuple[str, ...]  # the lines above it, the nearest last
    heading: TextLine | None
    top: tuple[TextLine, ...]  # the phrases at the top of its page

    @property
    def name(self) -> str:
        return self.headers[0] or (self.heading.text if self.heading else "")


@dataclass(frozen=True, slots=True)
class Sample:
    """The blocks of one edition that have one header."""

    edition: Edition
    blocks: list[SampleBlock]

    @property
    def headers(self) -> tuple[str, ...]:
        """Blocks may print their heading over the labels, which then have no header of their own."""
        first, *others = self.blocks[0].headers
        return (first if all(block.headers[0] == first for block in self.blocks) else "", *others)

    @property
    def rows(self) -> list[list[str]]:
        return [row for block in self.blocks for row in block.rows]

    @property
    def size(self) -> int:
        """The cells of its rows that are at least half full."""
        counts = (sum(map(bool, row)) for row in self.rows)
        return sum(count for count in counts if 2 * count >= len(self.headers))

    @property
    def has_blocks(self) -> bool:
        """Some page prints several, each under its own heading."""
        headings = {(block.grid.page, block.heading.text) for block in self.blocks if block.heading}
        return len(headings) > len({page for page, _ in headings})

    @property
    def has_sections(self) -> bool:
        """Lines of a label alone stand among its rows."""
        return len(self.headers) > 2 and sum(bool(row[0]) and not any(row[1:]) for row in self.rows) > 1

    def running_head(self) -> list[str]:
        tops: dict[int, list[TextLine]] = {}
        own = self.has_blocks
        for block in self.blocks:
            taken = block.heading.box if own and block.heading else None
            tops.setdefault(block.grid.page, [p for p in block.top if not (taken and taken.overlaps(p.box))])
        return [text.text for text in running_head(tops).values()]


def samples(edition: Edition, by_line: bool) -> list[Sample]:
    """The largest first. Numbered titles tell apart tables that have one header."""
    found: dict[tuple[str, ...], list[SampleBlock]] = {}
    for block in _blocks(edition, by_line):
        numbered = next((" ".join(title.split()[:2]) for title in block.titles[-2:] if is_title(title)), "")
        found.setdefault((numbered, *map(_wording, block.headers[1:])), []).append(block)
    return sorted((Sample(edition, blocks) for blocks in found.values()), key=lambda sample: -sample.size)


def paired(by_edition: Sequence[Sequence[Sample]]) -> list[list[Sample]]:
    """Each table of the first edition with its like in every other that has one. The commonest come first."""
    tables = [[sample] for sample in by_edition[0][:MAX_PAIRED]]
    for others in by_edition[1:]:
        scores = {
            (at, own): _likeness(table[0], other)
            for at, table in enumerate(tables)
            for own, other in enumerate(others[:MAX_PAIRED])
        }
        while scores and max(scores.values())[0] >= ALIKE_HEADERS:
            at, own = max(scores, key=scores.__getitem__)
            tables[at].append(others[own])
            scores = {pair: score for pair, score in scores.items() if pair[0] != at and pair[1] != own}
    return sorted(tables, key=lambda table: (-len(table), -sum(sample.size for sample in table)))


def counterparts(known: Sequence[str], headers: Sequence[str]) -> dict[int, int]:
    """For each of the headers that has one, the index of the known header that it stands for."""
    pairs = _worded_alike(known, headers)
    # As many headers gone as are new, in the same places, were renamed.
    left = set(range(len(headers))) - pairs.keys()
    if left == set(range(len(known))) - set(pairs.values()) and 2 * len(left) < len(headers):
        pairs |= {col: col for col in left}
    return pairs


def _worded_alike(known: Sequence[str], headers: Sequence[str]) -> dict[int, int]:
    pairs = {0: 0}
    tests = (
        lambda a, b: _wording(a) == _wording(b),
        _is_alike,
        lambda a, b: share_a_word(undated(a), [undated(b)]),
    )
    for test in tests:
        for col, header in enumerate(headers):
            free = (at for at, text in enumerate(known) if at not in pairs.values() and test(header, text))
            if col not in pairs and (at := next(free, None)) is not None:
                pairs[col] = at
    return pairs


def _likeness(one: Sample, other: Sample) -> tuple[float, bool]:
    """A header that may have been renamed counts for less than one that is still printed."""
    worded = len(_worded_alike(one.headers, other.headers))
    shared = worded + RENAMED_WEIGHT * (len(counterparts(one.headers, other.headers)) - worded)
    titles = [set(map(_wording, sample.blocks[0].titles[-2:])) for sample in (one, other)]
    return shared / (len(one.headers) + len(other.headers) - shared), bool(titles[0] & titles[1])


def _wording(header: str) -> str:
    return fold(undated(header))


def _is_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, _wording(one)[:100], _wording(other)[:100]).ratio() >= ALIKE_CHARACTERS


def _blocks(edition: Edition, by_line: bool) -> Iterator[SampleBlock]:
    detected: dict[int, list[Grid]] = {}
    for grid in edition.voted.grids:
        detected.setdefault(grid.page, []).append(grid)
    for number in sorted(edition.pages if by_line else detected):
        page = edition.pages.get(number)
        lines = text_lines(page) if page else []
        for grid in page_grids(page, lines) if page and by_line else detected[number]:
            rows = [
                [cell.text if cell.col == col else "" for col, cell in enumerate(row)]
                for row in grid.matrix()[grid.header_rows :]
            ]
            if not grid.header_rows or not rows or grid.n_cols < 2:
                continue
            over = above(lines, page, grid, None).lines if page else []
            yield SampleBlock(
                grid,
                tuple(" ".join(path) for path in header_paths(grid)),
                rows,
                tuple(line.text for line in over) or tuple(filter(None, [grid.caption or grid.sheet])),
                heading(over),
                tuple(page_top(lines, grid.box.top if grid.box else 0)),
            )
