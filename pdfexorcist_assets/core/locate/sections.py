"""The parts of the pages that a table's anchors, pages and area leave."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from pdfexorcist_assets.core.locate.column_profile import straightener
from pdfexorcist_assets.core.locate.text import Hit, PageText, TextLine, plain
from pdfexorcist_assets.core.text.wording import quoted
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import TableSpec, TextAnchor

CLEARANCE_SHARE = 0.15  # of an anchor's height: lines may overlap by a little
NEAREST_SHOWN = 3
NEAR_SHARE = 0.5  # share of matching characters
CONTENTS_PHRASES = 3  # of an entry in a table of contents

_CONTENTS = re.compile(
    r"(?:table of )?contents|(?:list|index) of (?:tables|figures).{0,20}|tables", re.IGNORECASE
)
_PAGE_NUMBER = re.compile(r"(?:\.{2,}|…)\s*(?:\d{1,4}|[ivx]{1,5})$")


class Window(NamedTuple):
    page: int
    box: Box | None  # None: the whole page
    must_hold: tuple[Box, ...] = ()  # included anchors
    title: Hit | None = None  # the anchor that starts the section, on its page


class NotFound(Exception):
    def __init__(self, key: str, anchor: "TextAnchor") -> None:
        self.key, self.anchor = key, anchor


class Sections:
    def __init__(self, pages: Mapping[int, Page], numbers: Sequence[int], spec: "TableSpec") -> None:
        self.pages, self.numbers, self.spec = pages, [n for n in numbers if n in pages], spec
        self._hits: dict[str, list[Hit]] = {}
        self._contents: set[Hit] = set()
        anchors = {key: getattr(spec, key) for key in ("after", "before", "right_of", "left_of")}
        for number in self.numbers if spec.anchored else ():
            text = PageText(pages[number])
            for key, anchor in anchors.items():
                hits = text.hits(anchor.text) if anchor else []
                self._hits.setdefault(key, []).extend(hits)
                if key == "after":
                    self._contents.update(hit for hit in hits if _is_listed(hit, text.lines, pages[number]))

    def starts(self) -> list[list[Hit | None]]:
        """Where the section may start: at a title, or failing that at a mention. Never in the contents."""
        if self.spec.after is None:
            return [[None]]
        hits = [hit for hit in self._hits.get("after", ()) if hit not in self._contents]
        if not hits:
            raise NotFound("after", self.spec.after)
        return [[hit for hit in hits if hit.leads], [hit for hit in hits if not hit.leads]]

    def windows(self, start: Hit | None) -> Iterator[Window]:
        """From the start to the end anchor, or without one to the last page."""
        spec = self.spec
        end = self._end(start) if spec.before else None
        for number in self.numbers:
            if (start and number < start.page) or (end and number > end.page):
                continue
            page = self.pages[number]
            x0, top, x1, bottom = whole = Box(0, 0, page.width, page.height)
            if spec.area:
                x0, top, x1, bottom = straightener(page)(Box(*spec.area))
            included = []
            if start and spec.after and number == start.page:
                top = max(top, _edge(start.box, spec.after.include, upper=True))
                included += [start.box] * spec.after.include
            if end and spec.before and number == end.page:
                bottom = min(bottom, _edge(end.box, spec.before.include, upper=False))
                included += [end.box] * spec.before.include
            if spec.right_of:
                side = self._side("right_of", spec.right_of, number, top, bottom)
                x0 = max(x0, side.x0 - side.height if spec.right_of.include else side.x1)
            if spec.left_of:
                side = self._side("left_of", spec.left_of, number, top, bottom, beyond=x0)
                x1 = min(x1, side.x1 + side.height if spec.left_of.include else side.x0)
            box = Box(x0, top, x1, bottom)
            if x0 < x1 and top < bottom:
                title = start if start and start.page == number else None
                yield Window(number, None if box == whole and not spec.area else box, tuple(included), title)

    def around(self, first: Grid) -> dict[str, Hit]:
        """The print of each anchor that bounds the section in which this grid starts."""
        place = first.page, first.box.bottom if first.box else 0.0
        earlier = [
            h for h in self._hits.get("after", ()) if h not in self._contents and (h.page, h.box.top) < place
        ]
        start = next((hit for hit in earlier[::-1] if hit.leads), earlier[-1] if earlier else None)
        found = {"after": start, "before": self._end(start) if self.spec.before else None}
        for key in ("right_of", "left_of"):
            found[key] = min(
                self._hits.get(key, ()), key=lambda hit: abs(hit.page - first.page), default=None
            )
        return {key: hit for key, hit in found.items() if hit}

    def _end(self, start: Hit | None) -> Hit:
        assert self.spec.before is not None
        later = [
            hit
            for hit in self._hits.get("before", ())
            if start is None or (hit.page, hit.box.centre[1]) > (start.page, start.box.bottom)
        ]
        if not later:
            raise NotFound("before", self.spec.before)
        return next((hit for hit in later if hit.leads), later[0])

    def _side(
        self, key: str, anchor: "TextAnchor", page: int, top: float, bottom: float, beyond: float = 0
    ) -> Box:
        """The nearest print of the anchor. A page without one keeps the edge of the page before."""
        hits = [hit for hit in self._hits.get(key, ()) if hit.box.x0 >= beyond]
        if not hits:
            raise NotFound(key, anchor)

        def distance(hit: Hit) -> tuple[bool, int, float]:
            return hit.page > page, abs(page - hit.page), max(top - hit.box.bottom, hit.box.top - bottom, 0)

        return min(hits, key=distance).box

    def not_found(self, name: str, missing: NotFound) -> Problem:
        nearest = self.nearest(missing.anchor.text)
        wanted = " or ".join(map(quoted, missing.anchor.text))
        message = f"The table {name} was not found: {wanted} ({missing.key}) is not printed"
        if missing.key == "before" and self.spec.after:
            message += " below its start"
        if missing.key == "after" and self._contents:
            message += ", except in the contents"
        if nearest:
            message += f". The nearest text is {quoted(nearest[0][0])}, on page {nearest[0][1]}"
        message += f". Add the printed wording to {missing.key}"
        texts, page = tuple(text for text, _ in nearest), nearest[0][1] if nearest else None
        return Problem("missing_table", message, True, name, page, None, missing.anchor.text[0], texts)

    def nearest(self, texts: Sequence[str]) -> list[tuple[str, int]]:
        listed = {(hit.page, hit.line.text) for hit in self._contents}
        matchers = [SequenceMatcher(None, "", plain(text)) for text in texts]
        scores: dict[str, tuple[float, int]] = {}
        for number in self.numbers:
            lines = [line for line in PageText(self.pages[number]).lines if (number, line.text) not in listed]
            for phrase in (phrase.text for line in lines for phrase in line.phrases):
                for matcher in matchers if phrase not in scores else ():
                    matcher.set_seq1(plain(phrase)[: len(matcher.b) + 1])  # type: ignore[attr-defined]
                    score = matcher.ratio() if matcher.quick_ratio() >= NEAR_SHARE else 0
                    scores[phrase] = max(scores.get(phrase, (0, number)), (score, number))
        ranked = sorted(scores, key=lambda phrase: -scores[phrase][0])[:NEAREST_SHOWN]
        return [(phrase, scores[phrase][1]) for phrase in ranked if scores[phrase][0] >= NEAR_SHARE]


def matched_anchors(pages: Mapping[int, Page], spec: "TableSpec", grids: Sequence[Grid]) -> dict[str, Hit]:
    """By key, for a table that was found in these grids."""
    return Sections(pages, sorted(pages), spec).around(grids[0]) if grids and pages else {}


def _edge(box: Box, include: bool, upper: bool) -> float:
    margin = CLEARANCE_SHARE * box.height
    outward = margin if include else -margin
    return box.top - outward if upper == include else box.bottom + outward


def _is_listed(hit: Hit, lines: Sequence[TextLine], page: Page) -> bool:
    """Whether a hit is an entry of a table of contents: its title leads to a page number."""
    words = hit.line.words
    # Typed underscores underline a title, and lead nowhere.
    leaders = (word for word in page.words if word.role == "leader" and word.box.x0 >= hit.box.centre[0])
    dotted = any(hit.line.box.contains(*word.box.centre) for word in leaders)
    numbered = len(hit.line.phrases) > 1 and words[-1].text.isdigit() and words[-1].box.x0 > hit.box.x1
    if _PAGE_NUMBER.search(hit.line.text) or (
        dotted and numbered and len(hit.line.phrases) <= CONTENTS_PHRASES
    ):
        return True
    return numbered and any(_CONTENTS.fullmatch(line.text) for line in lines if line.box.top < hit.box.top)
