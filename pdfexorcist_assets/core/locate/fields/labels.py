"""Where a page prints a label, and which other phrases are labels too."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from pdfexorcist_assets.core.locate.fields.form import Form, Phrase, aligned, tight
from pdfexorcist_assets.core.locate.fields.keys import LOOK_ALIKES, keys_of, label_key
from pdfexorcist_assets.core.text.wording import any_of
from pdfexorcist_assets.model.geometry import enclosing

MAX_LABEL_WORDS = 6  # of a phrase that is taken for a label on its wording alone
LEAST_LIKENESS = 0.65  # from 0 to 1, of text that is shown in place of a missing label

# Wording after which a value follows with no more than a space.
_LEADS_IN = re.compile(r"(?:[#№=]|\b(?:no|nr|number|for|by|of|to|from|on|at|dated|ended|ending))\.?$", re.I)
_RUNS_ON = re.compile(r"\b(?:for|by|of|to|from|on|at|dated|ended|ending)$", re.I)
_LABEL_MARK = re.compile(r"(?:[:：#№]|\bn[or]\.)$", re.I)
_LABEL_WORDING = re.compile(
    r"(?:\b(?:no|nr|number|id|code|ref|reference|date|dates|period|month|name|address|phone|fax|e-?mail|type"
    r"|status|terms|amount|total|subtotal|due|signature|signed|revision|description|by|to)"
    r"|^(?:account|agency|buyer|client|comments?|contact|contract|currency|customer|invoice|location|notes?"
    r"|order|owner|product|project|reason|remarks|seller|subject|supplier|tax|title|vendor))\.?$",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Occurrence:
    label: Phrase
    rest: Phrase | None = None  # the words that follow in the same phrase
    leads_in: bool = False  # `rest` is surely its value, and not the end of a longer label


def occurrences(form: Form, label: str) -> list[Occurrence]:
    """The phrases that start with the label. `Date` is not found in `Completion Date`."""
    key = label_key(label)
    found = [hit for phrase in form.opening_like(key) for hit in _starting(form, phrase, key)]
    found += [Occurrence(pair) for pair in _in_two_parts(form, key)]
    if not found and _RUNS_ON.search(label):
        # `Report for` is a piece of a sentence, such as `Monthly Report for May 2025`.
        tails = (form.phrase(p.words[at:]) for p in form.phrases for at in range(1, len(p.words)))
        found = [hit for tail in tails for hit in _starting(form, tail, key)]
    return [
        hit
        for hit in found
        if hit.rest or not (_is_second_line(form, hit.label) or _is_prose(form, hit.label))
    ]


def wild_occurrences(form: Form, label: str) -> list[Occurrence]:
    """Of a label with *: the shortest start of a phrase that fits it, or all of one if it ends in *."""
    fits, found = any_of([label]), []
    for phrase in form.phrases if "*" in label and any(map(str.isalnum, label)) else ():
        ends = range(len(phrase.words) if label.endswith("*") else 1, len(phrase.words) + 1)
        starts = (form.phrase(phrase.words[:end], phrase.close) for end in ends)
        if own := next((start for start in starts if fits(start.text)), None):
            rest = phrase.words[len(own.words) :]
            found.append(
                Occurrence(own, form.phrase(rest, True) if rest else None, bool(_LEADS_IN.search(own.text)))
            )
    return [hit for hit in found if hit.rest or not _is_prose(form, hit.label)]


def is_marked_as_label(phrase: Phrase) -> bool:
    return bool(_LABEL_MARK.search(phrase.text))


def looks_like_label(phrase: Phrase, known: Collection[str]) -> bool:
    if is_marked_as_label(phrase) or label_key(phrase.text) in known:
        return True
    if phrase.has_digit or len(phrase.words) > MAX_LABEL_WORDS:
        return False
    return bool(_LABEL_WORDING.search(phrase.text))


def similar_phrases(form: Form, label: str) -> Iterator[tuple[float, Phrase]]:
    """Each phrase that is somewhat like the label, and how alike they are, from 0 to 1."""
    matcher = SequenceMatcher(None, b=label_key(label))
    words = set(map(label_key, label.split()))
    for phrase in form.phrases:
        if not any(map(str.isalpha, phrase.text)):
            continue
        matcher.set_seq1(label_key(phrase.text))
        shares_a_word = not words.isdisjoint(map(label_key, phrase.text.split()))
        least = LEAST_LIKENESS / 2 if shares_a_word else LEAST_LIKENESS
        if matcher.quick_ratio() >= least and (likeness := matcher.ratio()) >= least:
            yield likeness, phrase


def _starting(form: Form, phrase: Phrase, key: str) -> Iterator[Occurrence]:
    alike = LOOK_ALIKES if form.page.words[phrase.words[0]].from_pixels else {}
    exact, key = key, key.translate(alike)
    for end in range(1, len(phrase.words) + 1):
        words = [form.page.words[index] for index in phrase.words[:end]]
        spellings = {spelling.translate(alike) for spelling in keys_of(words)}
        if key in spellings:
            rest = phrase.words[end:]
            while rest and not label_key(form.page.words[rest[0]].text):
                rest, end = rest[1:], end + 1
            label = form.phrase(phrase.words[:end], phrase.close)
            yield Occurrence(
                label, form.phrase(rest, True) if rest else None, bool(_LEADS_IN.search(label.text))
            )
            return
        if not any(key.startswith(spelling) for spelling in spellings):
            yield from _glued(form, phrase, end, exact)
            return


def _glued(form: Form, phrase: Phrase, end: int, key: str) -> Iterator[Occurrence]:
    """A label and its value with no space between them, as in `Date:2025-05-02` and `Order #17`."""
    head = form.phrase(phrase.words[:end], phrase.close)
    for mark in re.finditer(r"[:#.]", head.text):
        if label_key(head.text[: mark.end()]) == key and mark.end() < len(head.text):
            rest = replace(form.phrase(phrase.words[end - 1 :], True), text=phrase.text[mark.end() :])
            yield Occurrence(replace(head, text=head.text[: mark.end()]), rest, leads_in=True)
            return


def _in_two_parts(form: Form, key: str) -> Iterator[Phrase]:
    """A label that wraps, changes weight, or starts with its section's heading: `Agency   Name:`."""
    for first in form.opening_like(key):
        start = label_key(first.text)
        if not start or start == key or not key.startswith(start) or first.has_colon:
            continue
        under = form.under(first)
        seconds = [p for p in form.rightward(first)[:1] if p.close or p.has_colon]
        seconds += [under] if under and tight(first, under) and not form.ruled_apart(first, under) else []
        for second in seconds:
            if start + label_key(second.text) == key:
                text, box = f"{first.text} {second.text}", enclosing((first.box, second.box))
                yield replace(first, words=first.words + second.words, text=text, box=box)


def _is_prose(form: Form, label: Phrase) -> bool:
    """The last word of a paragraph, or a stressed word in the middle of a sentence."""
    if is_marked_as_label(label):
        return False
    if label.text[0].islower() and label.text.endswith((".", ",", ";")):
        return True
    return label.close and any(p.close and p.text[0].islower() for p in form.rightward(label)[:1])


def _is_second_line(form: Form, label: Phrase) -> bool:
    """It ends a longer label, whose first line has no value of its own."""
    above = next(iter(form.upward(label)), None)
    if above is None or above.has_colon or above.has_digit or not form.same_style(above, label):
        return False
    if not (tight(above, label) and aligned(above, label)) or form.ruled_apart(above, label):
        return False
    if (box := form.box_around(label)) and len(form.inside(box)) == 2:
        return True
    heading = next(iter(form.upward(above)), None)
    if heading and heading.has_colon and tight(heading, above):
        return False
    return label.has_colon and not form.rightward(above) and not form.leftward(above)
