"""How far a value goes from its first phrase: along its line, onto further lines, and over its signs."""

import re
from dataclasses import replace
from itertools import takewhile

from pdfexorcist_assets.core.locate.fields.candidate import FieldCandidate, Sought
from pdfexorcist_assets.core.locate.fields.form import ALIGNED_EMS, Form, Phrase, aligned, tight
from pdfexorcist_assets.core.text.values import is_null
from pdfexorcist_assets.core.text.values.numbers import read_number

MAX_LINES = 12

_BEFORE_FIGURE = re.compile(r"[-−(]? ?(?:[$€£¥₹]|[A-Z]{3})? ?[-−(]?")
_AFTER_FIGURE = re.compile(r"[-−)%€]|[CD]R\.?|thousand|[mb]illion", re.IGNORECASE)


def read_right(form: Form, label: Phrase, first: Phrase, sought: Sought) -> list[FieldCandidate]:
    line = [first, *takewhile(lambda phrase: not sought.is_label(phrase), form.rightward(first))]
    if sought.numeric and not (sought.spec.pattern and not read_number(first.text)):
        figures = [sought.candidate(form.page, figure, label.text) for figure in figures_of(line)]
        fitting = [figure for figure in figures if figure.fitting]
        priced = [figure for figure in fitting if (number := read_number(figure.text)) and number.unit]
        if fitting:
            return priced if priced and sought.spec.type in ("money", "percent") else fitting
        if figures:
            return figures[:1]
    return [_read(form, label, first, sought)]


def read_below(form: Form, label: Phrase, first: Phrase, sought: Sought) -> FieldCandidate:
    if sought.numeric and (figures := figures_of([first, *form.rightward(first)[:2]])):
        return sought.candidate(form.page, figures[0], label.text)
    return _read(form, label, first, sought)


def figures_of(line: list[Phrase]) -> list[list[Phrase]]:
    """The figures that a line starts with, each with the signs that are set apart from it."""
    figures: list[list[Phrase]] = []
    signs: list[Phrase] = []
    for at, phrase in enumerate(line):
        signs_next = at + 1 < len(line) and line[at + 1].has_digit and not phrase.close
        if figures and not signs and _AFTER_FIGURE.fullmatch(phrase.text) and not signs_next:
            figures[-1].append(phrase)
        elif _BEFORE_FIGURE.fullmatch(phrase.text):
            signs.append(phrase)
        elif read_number(phrase.text.strip("()")):
            figures.append([*signs, phrase])
            signs = []
        elif not is_null(phrase.text):
            break
    return figures


def _read(form: Form, label: Phrase, first: Phrase, sought: Sought) -> FieldCandidate:
    """The value that starts here, with the lines that it wraps onto."""
    lines = [_run(form, first, sought)]
    while len(lines) < MAX_LINES and (start := _wrapped(form, label, lines[-1][0], sought)):
        lines.append(_run(form, start, sought))
    extents = [[p for line in lines[:count] for p in line] for count in range(1, len(lines) + 1)]
    if sought.free_text:
        return sought.candidate(form.page, extents[-1], label.text)
    found = [sought.candidate(form.page, phrases, label.text) for phrases in (*extents, [first])]
    # A later line may complete a match, but a match that starts there is not this label's.
    own = [c for c in found if c.fitting and any(c.words[0] in phrase.words for phrase in lines[0])]
    return max(own, key=lambda c: len(c.words)) if own else replace(found[0], fitting=False)


def _run(form: Form, first: Phrase, sought: Sought) -> list[Phrase]:
    return [first, *takewhile(lambda p: p.close and not sought.is_label(p), form.rightward(first))]


def _wrapped(form: Form, label: Phrase, last: Phrase, sought: Sought) -> Phrase | None:
    under = form.under(last)
    is_below = last.box.x0 < label.box.x1 - ALIGNED_EMS * label.size
    unlike = not is_below or label.has_colon or not form.same_style(label, last)
    if under is None or sought.is_label(under, unlike) or not form.same_style(last, under):
        return None
    if not (tight(last, under) and aligned(last, under)) or form.ruled_apart(last, under):
        return None
    if is_below:
        return under
    has_own_label = any(p.box.x1 > label.box.x0 for p in form.leftward(under))
    return None if has_own_label else under
