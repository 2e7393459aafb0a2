"""Find each of a recipe's fields in a document, and vote on it like a cell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.fields.beside import beside
from pdfexorcist_assets.core.locate.fields.candidate import FieldCandidate, Sought, joined, narrowed
from pdfexorcist_assets.core.locate.fields.crossing import at_crossing
from pdfexorcist_assets.core.locate.fields.form import Form, Phrase
from pdfexorcist_assets.core.locate.fields.keys import label_key
from pdfexorcist_assets.core.locate.fields.labels import (
    Occurrence,
    occurrences,
    similar_phrases,
    wild_occurrences,
)
from pdfexorcist_assets.core.locate.fields.settle import blank, given, settle
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.result import Field
from pdfexorcist_assets.model.verdict import Problem

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import FieldSpec, Recipe

NEAREST_PAGES = 20  # that are searched for the text most like a missing label
NEAREST_PHRASES = 12  # of each page
VALUE_BONUS = 0.25  # in likeness, for text that has a fitting value beside it
SHOWN_LABELS = 3


@dataclass(slots=True)
class _Sighting:
    """The candidates of one field by rank: each label in its order, then a pattern alone."""

    ranks: dict[int, list[FieldCandidate]] = field(default_factory=lambda: defaultdict(list))

    def best(self) -> list[FieldCandidate]:
        return self.ranks[min(self.ranks)] if self.ranks else []


def wants(page: Page, recipe: "Recipe") -> bool:
    """The page may print one of the fields."""
    text = " ".join(word.text for word in page.words)
    squeezed = label_key.__wrapped__(text)
    for name, spec in recipe.fields.items():
        if spec.source != "page":
            continue
        if any(
            all(label_key(word) in squeezed for word in label.replace("*", " ").split())
            for label in _texts(name, spec)
        ):
            return True
        if _by_pattern(spec) and _printed(Form(page), spec.pattern or ""):
            return True
    return False


def find_fields(
    pages: Mapping[int, Page], document: Document, settings: Settings, recipe: "Recipe"
) -> tuple[tuple[Field, ...], tuple[Problem, ...]]:
    """A conflict, or a required field that is missing, gives an unresolved cell that says so."""
    supplied = _supplied(settings, recipe)
    labels = frozenset(label_key(text) for name, spec in recipe.fields.items() for text in _texts(name, spec))
    headers = frozenset(
        label_key(text)
        for table in recipe.tables.values()
        for name, column in table.columns.items()
        for text in column.labels(name)
    )
    sought = {name: Sought(spec, recipe, labels, headers) for name, spec in recipe.fields.items()}
    printed = [name for name, spec in recipe.fields.items() if spec.source == "page" and name not in supplied]
    columns = {name: col for col, name in enumerate(recipe.fields)}
    seen = {name: _Sighting() for name in printed}
    fields: list[Field] = []
    leading: list[Form] = []
    for number in sorted(pages) if printed else ():
        form = Form(pages[number])
        if len(leading) < NEAREST_PAGES:
            leading.append(form)
        for name in printed:
            by_page = recipe.fields[name].scope == "page"
            into = _Sighting() if by_page else seen[name]
            _look(form, name, sought[name], into)
            if by_page and into.ranks:
                fields.append(settle(name, columns[name], into.best(), sought[name]))
    for name, spec in recipe.fields.items():
        if name in supplied:
            fields.append(given(name, columns[name], supplied[name], "given by the caller"))
        elif spec.source == "filename":
            fields += _from_file_name(name, columns[name], document, spec)
        elif name in seen and seen[name].ranks:
            fields.append(settle(name, columns[name], seen[name].best(), sought[name]))
        elif spec.source == "page" and spec.scope == "document" and not spec.optional:
            fields.append(_missing(name, columns[name], leading, sought[name]))
    return tuple(fields), ()


def _look(form: Form, name: str, sought: Sought, seen: _Sighting) -> None:
    # A * may be a footnote mark, so a label is first tried as it stands.
    labels = [(label, find) for label in sought.spec.labels(name) for find in (occurrences, wild_occurrences)]
    for rank, (label, find) in enumerate(labels):
        if isinstance(label, str):
            found = [c for hit in find(form, label) for c in beside(form, hit, sought)]
        else:
            found = at_crossing(form, label, sought) if find is occurrences else []
        if found:
            seen.ranks[rank] += found
        if rank in seen.ranks:
            return
    if _by_pattern(sought.spec):
        for found_alone, whole in _unlabelled(form, sought):
            seen.ranks[len(labels) + (not whole)].append(found_alone)


def _unlabelled(form: Form, sought: Sought) -> Iterator[tuple[FieldCandidate, bool]]:
    """Each match, and whether it stands alone, like a heading, or in a sentence."""
    for run in _runs(form):
        for start, end in sought.spans(run.text):
            yield narrowed(run, start, end), bool(re.fullmatch(sought.spec.pattern or "", run.text))


def _runs(form: Form) -> list[FieldCandidate]:
    starts = [at for at, phrase in enumerate(form.phrases) if not phrase.close]
    ends = [*starts[1:], len(form.phrases)]
    return [joined(form.page, form.phrases[start:end]) for start, end in zip(starts, ends, strict=False)]


def _printed(form: Form, pattern: str) -> bool:
    return any(re.search(pattern, run.text) for run in _runs(form))


def _by_pattern(spec: "FieldSpec") -> bool:
    return bool(spec.pattern) and not spec.label


def _texts(name: str, spec: "FieldSpec") -> Sequence[str]:
    """The words that a page prints if it has the field. Of a crossing, those of its row."""
    return [
        text for label in spec.labels(name) for text in ((label,) if isinstance(label, str) else label.row)
    ]


def _supplied(settings: Settings, recipe: "Recipe") -> dict[str, str]:
    for name, _ in settings.values:
        if name not in recipe.fields:
            near = get_close_matches(name, recipe.fields, 1) or list(recipe.fields)
            raise UsageError(
                f"A value is given for {name!r}, which is no field of the recipe: use {', '.join(near)}."
            )
    return dict(settings.values)


def _from_file_name(name: str, col: int, document: Document, spec: "FieldSpec") -> list[Field]:
    file_name = document.name.rpartition("/")[2]
    if spec.pattern is None:
        return [given(name, col, file_name.rpartition(".")[0] or file_name, "from the file name")]
    found = [match[1 if match.re.groups else 0] for match in re.finditer(spec.pattern, file_name)]
    texts = list(dict.fromkeys(filter(None, found)))
    if len(texts) == 1:
        return [given(name, col, texts[0], "from the file name")]
    if spec.optional and not texts:
        return []
    trouble = f"has several matches ({', '.join(texts)}) for" if texts else "does not match"
    return [blank(name, col, f'the file name "{file_name}" {trouble} {spec.pattern}')]


def _missing(name: str, col: int, forms: Sequence[Form], sought: Sought) -> Field:
    spec = sought.spec
    labels = [f'"{label}"' for label in spec.labels(name)]
    asked = " or ".join(labels[:SHOWN_LABELS]) + (" or the like" if labels[SHOWN_LABELS:] else "")
    reason = f"nothing matches {spec.pattern}" if _by_pattern(spec) else f"no value is labelled {asked}"
    near = max(_near(name, forms, sought), key=lambda found: found[0], default=None)
    if near is None:
        return blank(name, col, reason)
    _, page, phrase = near
    if label_key(phrase.text) in map(label_key, _texts(name, spec)) and not _by_pattern(spec):
        reason = f'page {page.number} prints "{phrase.text}" with no value that fits beside or below it'
    else:
        reason += f'; the nearest text is "{phrase.text}" on page {page.number}'
    missing = blank(name, col, reason)
    box = page.to_page.box(phrase.box) if page.to_page else phrase.box
    return replace(missing, cell=replace(missing.cell, page=page.number, box=box))


def _near(name: str, forms: Sequence[Form], sought: Sought) -> Iterator[tuple[float, Page, Phrase]]:
    texts = _texts(name, sought.spec)
    taken = sought.labels - set(map(label_key, texts))
    for form in forms:
        similar = [found for text in texts for found in similar_phrases(form, text)]
        for likeness, phrase in sorted(similar, key=lambda found: -found[0])[:NEAREST_PHRASES]:
            if label_key(phrase.text) not in taken:
                valued = any(candidate.fitting for candidate in beside(form, Occurrence(phrase), sought))
                yield likeness + VALUE_BONUS * (valued or likeness == 1), form.page, phrase
