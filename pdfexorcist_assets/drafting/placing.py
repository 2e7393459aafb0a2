"""Says where a table is in the way that best survives a new edition: by its header alone, if that will do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from pdfexorcist_assets.core.locate.follow import is_title
from pdfexorcist_assets.core.text.dated import undated
from pdfexorcist_assets.core.text.wording import fold
from pdfexorcist_assets.drafting.attempt import Attempt, Attempts
from pdfexorcist_assets.drafting.samples import Sample, SampleBlock
from pdfexorcist_assets.drafting.section import ANCHOR_WORDS, Keys, TableSection
from pdfexorcist_assets.model.grid import Grid

TITLES_TRIED = 3
_LOST = ("missing_table", "drift", "missing_column", "passed_over")


def placed(section: TableSection, attempts: Attempts, others: Sequence[Sample]) -> tuple[TableSection, bool]:
    """And whether it then picks the table's own blocks, and no others, in every edition."""
    table = attempts.samples
    for where in _ways(section, table, others):
        tried = replace(
            section, where={**where, **{k: v for k, v in section.where.items() if k not in where}}
        )
        if all(_is_own(attempt, sample) for attempt, sample in zip(attempts.of(tried), table, strict=True)):
            return tried, True
    return section, False


def shared_titles(table: Sequence[Sample]) -> list[str]:
    """Wording that every edition prints above the table, the nearest first."""
    found = []
    for title in table[0].blocks[0].titles[: -TITLES_TRIED - 1 : -1]:
        words = title.split()[:2] if is_title(title) else max(undated(title).split("*"), key=len).split()
        for sample in table[1:]:
            words = max(
                (_shared(words, other.split()) for other in sample.blocks[0].titles), key=len, default=[]
            )
        text = " ".join(words[:ANCHOR_WORDS]).strip(" .,:")
        if re.search(r"[^\W\d]{3}", text):
            found.append(text)
    return sorted(found, key=lambda text: not is_title(text))


def _ways(section: TableSection, table: Sequence[Sample], others: Sequence[Sample]) -> Iterator[Keys]:
    titles = shared_titles(table)
    if not any(map(is_title, titles)):
        yield {}
    if any(sample.has_blocks for sample in table):
        names = [block.name for other in others for block in other.blocks if len(other.blocks) > 1]
        if len(set(map(fold, names))) == 1:
            skipped = section.where.get("skip")
            yield {
                "skip": list(
                    {fold(n): n for n in (*(skipped if isinstance(skipped, list) else ()), names[0])}.values()
                )
            }
    for title in titles:
        yield {"after": title}
    if not table[0].edition.pages:
        if len(sheets := {sample.blocks[0].grid.sheet for sample in table}) == 1 and all(sheets):
            yield {"sheet": sheets.pop()}
    elif len(firsts := {sample.blocks[0].grid.page for sample in table}) == 1:
        yield {"pages": f"{firsts.pop()}-"}


def _shared(words: list[str], others: list[str]) -> list[str]:
    match = SequenceMatcher(None, [*map(fold, words)], [*map(fold, others)]).find_longest_match()
    return words[match.a : match.a + match.size]


def _is_own(attempt: Attempt, sample: Sample) -> bool:
    headed = [grid for grid in attempt.grids if grid.header_rows]
    strangers = (grid for grid in headed if not any(_is_at(grid, block) for block in sample.blocks))
    found = sum(any(_is_at(grid, block) for grid in attempt.grids) for block in sample.blocks)
    lost = any(problem.kind in _LOST for problem in attempt.problems)
    return not lost and not any(strangers) and 2 * found > len(sample.blocks)


def _is_at(grid: Grid, block: SampleBlock) -> bool:
    own = block.grid
    return grid.page == own.page and (not grid.box or not own.box or grid.box.overlaps(own.box))
