"""Printed text that may be a field's value, and what a field asks of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.locate.fields.form import Phrase
from pdfexorcist_assets.core.locate.fields.labels import is_marked_as_label, looks_like_label
from pdfexorcist_assets.core.locate.fields.typed import fits, matches
from pdfexorcist_assets.core.text.respace import respaced
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.model.table import NUMERIC_TYPES

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import FieldSpec, Recipe


@dataclass(frozen=True, slots=True)
class FieldCandidate:
    page: Page
    words: tuple[int, ...]
    text: str  # of those words, or the part of it that the pattern picks
    label: str = ""
    fitting: bool = True  # it has the field's pattern and type
    doubt: str = ""  # why it may not be the label's value, or not all of it


@dataclass(frozen=True, slots=True)
class Sought:
    """One field of a recipe."""

    spec: "FieldSpec"
    recipe: "Recipe"
    labels: frozenset[str]  # the keys of all fields' labels
    headers: frozenset[str]  # the keys of the labels of all tables' columns

    @property
    def numeric(self) -> bool:
        return self.spec.type in NUMERIC_TYPES

    @property
    def free_text(self) -> bool:
        """Any words would do, so only their place can show that they are the value."""
        return self.spec.type == "text" and not self.spec.pattern and not self.spec.choices

    def is_label(self, phrase: Phrase, unlike_labels: bool = False) -> bool:
        """Wording alone makes no label of words that lack the colon or the weight of this form's labels."""
        if unlike_labels:
            return is_marked_as_label(phrase)
        if self.spec.choices and fits(phrase.text, self.spec, self.recipe):
            return False
        return looks_like_label(phrase, self.labels)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the text holds a value of this field."""
        spans = matches(self.spec.pattern, text) if self.spec.pattern else [(0, len(text))]
        return [(start, end) for start, end in spans if fits(text[start:end], self.spec, self.recipe)]

    def candidate(self, page: Page, phrases: Sequence[Phrase], label: str = "") -> FieldCandidate:
        """The value in these phrases: the one that they start with, or else the only one."""
        whole = joined(page, phrases, label)
        spans = self.spans(whole.text)
        if not spans and self.spec.pattern and page.words[whole.words[0]].from_pixels:
            code = respaced(whole.text, self.spec.pattern)
            if self.spans(code) == [(0, len(code))]:
                return replace(whole, text=code)
        if not spans:
            return replace(whole, fitting=False)
        found = narrowed(whole, *spans[0])
        if spans[0][0] > 0 and len({whole.text[start:end] for start, end in spans}) > 1:
            return replace(found, doubt=f'the pattern matches more than once in "{whole.text}"')
        return found


def joined(page: Page, phrases: Sequence[Phrase], label: str = "") -> FieldCandidate:
    words = tuple(index for phrase in phrases for index in phrase.words)
    return FieldCandidate(page, words, " ".join(phrase.text for phrase in phrases), label)


def narrowed(whole: FieldCandidate, start: int, end: int) -> FieldCandidate:
    """A part of its text, with only the words that the part touches."""
    words, stop = [], len(whole.text)
    # From the end, since the first word may start with a label that the text leaves out.
    for index in reversed(whole.words):
        begin = stop - len(whole.page.words[index].text)
        if begin < end and start < stop:
            words.append(index)
        stop = begin - 1
    return replace(whole, words=tuple(reversed(words)), text=whole.text[start:end].strip())
