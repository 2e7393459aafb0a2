"""Reports headers that the recipe does not know, and columns that a document lacks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from pdfexorcist_assets.core.locate.header_match import Header, HeaderMatcher
from pdfexorcist_assets.core.text.dated import undated
from pdfexorcist_assets.core.text.wording import fold, quoted, share_a_word
from pdfexorcist_assets.model.grid import Grid
from pdfexorcist_assets.model.verdict import Problem

SIMILAR_SHARE = 0.55  # share of matching characters
MAX_SUGGESTIONS = 3


def drift(name: str, grid: Grid, header: Header, matcher: HeaderMatcher) -> Iterator[Problem]:
    vacant = {column: labels for column, labels in matcher.labels.items() if column not in header.named}
    strangers = {printed.text: [fold(printed.text)] for printed in header.unknown}
    # One header gone and one new is a renaming, however little the words are alike.
    renamed = len(header.unknown) == len(header.missing) == 1
    lost = {column: matcher.columns[column].labels(column) for column in header.missing if column in vacant}
    pairs = [
        (printed.text, column)
        for printed in header.unknown
        for column in header.missing
        if renamed or share_a_word(printed.text, lost.get(column, ()))
    ]
    for printed in header.unknown:
        suggestions = _similar([fold(printed.text)], vacant) or _first(
            c for t, c in pairs if t == printed.text
        )
        message = f"{where(grid)}, {name}: the header {quoted(printed.text)} is not in the recipe. "
        if sum(other.text == printed.text for other in header.unknown) > 1:
            message += "It is printed more than once: give each column's label with the header above it"
        elif suggestions and "*" in (label := undated(printed.text)) and any(map(str.isalpha, label)):
            message += f"If it is the column {suggestions[0]}, give that the label {quoted(label)}"
        elif suggestions:
            message += f"If it is the column {suggestions[0]}, add it to that column's label"
        else:
            message += "Declare it as a column, or list it under ignore"
        box = printed.path[-1].box if printed.path else None
        yield Problem("drift", message, True, name, grid.page, box, printed.text, suggestions)
    for column in header.missing:
        suggestions = _similar(matcher.labels.get(column, ()), strangers) or _first(
            t for t, c in pairs if c == column
        )
        message = f"{where(grid)}, {name}: no header was found for the column {column}. " + (
            f"If it is now {quoted(suggestions[0])}, add that to its label"
            if suggestions
            else "Add its printed header to its label, or set may_be_absent = true"
        )
        yield Problem("missing_column", message, True, name, grid.page, None, column, suggestions)


def is_reworded(header: Header, matcher: HeaderMatcher) -> bool:
    """Whether each column that the header lacks has a printed header of its own that is like its label."""
    free = [printed.text for printed in header.unknown]
    for column in header.missing:
        labels = matcher.columns[column].labels(column) if column in matcher.columns else ()
        alike = [
            text
            for text in free
            if share_a_word(text, labels) or _similar([fold(text)], {column: [*map(fold, labels)]})
        ]
        if not alike:
            return False
        free.remove(alike[0])
    return True


def where(grid: Grid) -> str:
    return f"Sheet {quoted(grid.sheet)}" if grid.sheet else f"Page {grid.page}"


def _first(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))[:MAX_SUGGESTIONS]


def _similar(texts: Sequence[str], candidates: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    scores = {
        name: max((_similarity(text, other) for text in texts for other in others), default=0.0)
        for name, others in candidates.items()
    }
    ranked = sorted(
        (name for name in scores if scores[name] >= SIMILAR_SHARE), key=lambda name: -scores[name]
    )
    return tuple(ranked[:MAX_SUGGESTIONS])


def _similarity(one: str, other: str) -> float:
    contained = min(len(one), len(other)) > 2 and (one in other or other in one)
    return max(SequenceMatcher(None, one[:200], other[:200]).ratio(), SIMILAR_SHARE * contained)
