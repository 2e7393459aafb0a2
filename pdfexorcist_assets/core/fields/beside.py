"""The value of a label: to its right, below it, or nowhere.

A neighbour is passed over when it is itself a label, or another label's value. Where both neighbours
remain, the form around them shows whether its labels run along rows or down columns.
"""

import re
from dataclasses import replace
from itertools import takewhile

from pdfexorcist_assets.core.fields.candidate import Candidate, Sought
from pdfexorcist_assets.core.fields.form import ALIGNED_EMS, Form, Phrase, aligned, shared_width, tight
from pdfexorcist_assets.core.fields.labels import Occurrence, is_marked_as_label, label_key
from pdfexorcist_assets.core.values import is_null
from pdfexorcist_assets.core.values.numbers import read_number
from pdfexorcist_assets.model.geometry import Box

NEAR_EMS = 4  # a value this close to the right of its label needs no other sign
FAR_EMS = 16  # words further to the right than this need one
BELOW_EMS = 2.6  # from a label's line to its value's
NEXT_ROW_EMS = 3.2  # from one row of a table to the next
EMPTY_BOX_EMS = 3
HEADING_SIZE_RATIO = 1.6  # a label this much larger than its neighbour is a title
STACK_LINES = 4  # above and below, that show whether a column holds labels
MAX_LINES = 12  # of a value
MAX_STRAY_WORDS = 5  # more that do not fit are a sentence, and no faulty value

_BEFORE_FIGURE = re.compile(r"[-−(]? ?(?:[$€£¥₹]|[A-Z]{3})? ?[-−(]?")
_AFTER_FIGURE = re.compile(r"[-−)%€]|[CD]R\.?|thousand|[mb]illion", re.IGNORECASE)


def beside(form: Form, hit: Occurrence, sought: Sought) -> list[Candidate]:
    """None for an empty space; several where a row of figures follows the label."""
    label, position = hit.label, sought.spec.position
    if hit.rest:
        return _in_phrase(form, hit, hit.rest, sought) if position != "below" else []
    right = _right(form, label, sought) if position != "below" else None
    below = _below(form, label, sought) if position != "right" else None
    across = _read_right(form, label, right, sought) if right else []
    down = [_read_below(form, label, below, sought)] if below else []
    if right and below and across[0].fitting == down[0].fitting:
        lean = _leaning(form, label, right, below, sought)
        if lean == 0:
            doubt = (
                f'"{right.text}" is to the right of the label and "{below.text}" below it: '
                'in the recipe, set position = "right" or "below"'
            )
            return [replace(across[0], doubt=doubt)] if across[0].fitting else []
        across, down = (across, []) if lean > 0 else ([], down)
    if fitting := [candidate for candidate in (*across, *down) if candidate.fitting]:
        return fitting
    if right and across and _surely_its_value(form, label, right):
        return across
    if below and _surely_its_value(form, label, below):
        return down
    return _unread(form, label)


def _unread(form: Form, label: Phrase) -> list[Candidate]:
    """Ink that nobody could read, such as handwriting, does not make an empty space."""
    after, box = next(iter(form.rightward(label)), None), label.box
    end = min(after.box.x0 if after else form.page.width, box.x1 + FAR_EMS * label.size)
    spaces = Box(box.x1, label.y, end, box.bottom), Box(box.x0, box.bottom, box.x1, box.bottom + label.size)
    if not any(space.overlaps(ink) for space in spaces for ink in form.page.unread):
        return []
    doubt = f'no engine could read what stands by "{label.text}" on page {form.page.number}'
    return [Candidate(form.page, (), "", label.text, fitting=False, doubt=doubt)]


def _in_phrase(form: Form, hit: Occurrence, rest: Phrase, sought: Sought) -> list[Candidate]:
    """`Total 12.50` is a label and its value; `Total Spots 12` and `Project Manager` are longer labels."""
    if sought.is_label(rest) or (sought.free_text and not hit.leads_in):
        return []
    found = _read_right(form, hit.label, rest, sought)
    if hit.leads_in and rest.has_digit:
        return found
    return [c for c in found if c.fitting and (hit.leads_in or c.words[0] == rest.words[0])]


def _right(form: Form, label: Phrase, sought: Sought) -> Phrase | None:
    line = form.rightward(label)
    while line and not label_key(line[0].text).strip("=") and not sought.numeric:
        line = line[1:]
    if not line or label.size > HEADING_SIZE_RATIO * (right := line[0]).size:
        return None
    unlike = (label.has_colon or label.bold and not right.bold) and _gap(label, right) <= FAR_EMS * label.size
    if sought.is_label(right, unlike and sought.free_text):
        return None
    if right.close and not label.has_colon and line[1:] and line[1].close and line[1].has_colon:
        return None
    walls = form.walls(label.box, right.box)
    if walls and walls[-1] - walls[0] > EMPTY_BOX_EMS * label.size and not sought.numeric:
        return None
    if sought.spec.position == "right" or _gap(label, right) <= NEAR_EMS * label.size and label.has_colon:
        return right
    if walls and _shares_its_box_with_a_line_below(form, label):
        return None
    above = next(iter(form.upward(right)), None)
    if above and above.has_colon and tight(above, right) and _starts_under(above, right):
        return None
    return None if sought.free_text and _is_a_peer(form, label, line, sought) else right


def _is_a_peer(form: Form, label: Phrase, line: list[Phrase], sought: Sought) -> bool:
    """The words to the right are another label, though their wording does not show it."""
    right = line[0]
    if right.has_digit or not form.same_style(label, right):
        return _gap(label, right) > 2 * FAR_EMS * label.size and not form.walls(label.box, right.box)
    under, far = form.under(right), _gap(label, right) > FAR_EMS * label.size
    if under and under.y - right.y <= BELOW_EMS * right.size and not form.ruled_apart(right, under):
        unlike = not form.same_style(right, under) or under.has_digit
        has_no_label = not any(shared_width(p.box, label.box) > 0 for p in form.leftward(under))
        if has_no_label and (unlike or far):
            return True
    if form.walls(label.box, right.box):
        return bool(under and _shares_its_box_with_a_line_below(form, right) and not tight(right, under))
    if label.has_colon:
        return far and bool(line[1:]) and not line[1].has_colon
    # Labels and values alternate along a line, so an even count up to the next label leaves this one empty.
    unlabelled = list(takewhile(lambda phrase: not sought.is_label(phrase), line))
    return far or (len(unlabelled) % 2 == 0 and not (label.bold and unlabelled[1].bold))


def _below(form: Form, label: Phrase, sought: Sought) -> Phrase | None:
    below, box = form.under(label), form.box_around(label)
    if box:
        lower = [p for p in form.inside(box) if p.box.top > label.y and p.words[0] not in label.words]
        boxed = len(lower) + 1 == len(form.inside(box)) and bool(lower)
        below = min(lower, key=lambda p: (round(p.y / p.size), p.box.x0)) if boxed else below
    else:
        boxed = False
    if below is None or label.size > HEADING_SIZE_RATIO * below.size:
        return None
    if sought.is_label(below, sought.free_text and (boxed or label.bold and not below.bold)):
        return None
    if boxed:
        return below
    reach = BELOW_EMS * max(label.size, below.size) + (label.box.height - label.size) / 2
    if below.y - label.y > reach or not (aligned(label, below) or _starts_under(label, below) or box):
        return None
    if sought.spec.position == "below":
        return below
    before = next(iter(form.leftward(below)), None)
    if before and before.has_colon or _heads_a_column(form, label, below, sought):
        return None
    return None if sought.free_text and _is_next_in_list(form, label, below) else below


def _heads_a_column(form: Form, label: Phrase, below: Phrase, sought: Sought) -> bool:
    """A table's heading `Total` labels no single value."""
    line = (*form.leftward(label), *form.rightward(label))
    if sum(label_key(phrase.text) in sought.headers - sought.labels for phrase in line) >= 2:
        return True
    after = form.under(below)
    if sought.free_text or not line or after is None or after.y - below.y > NEXT_ROW_EMS * below.size:
        return False
    return bool(sought.spans(after.text))


def _is_next_in_list(form: Form, label: Phrase, below: Phrase) -> bool:
    """The words below are the next label of a list, whose values stand in a column to its right."""
    if below.has_digit or label.has_colon or not form.same_style(label, below):
        return False
    peers, values = form.rightward(label), form.rightward(below)
    if not values:
        return label.bold or not (peers or form.leftward(label)) and _has_line_above(form, label)
    return label.bold or not any(shared_width(values[0].box, peer.box) > 0 for peer in peers)


def _has_line_above(form: Form, label: Phrase) -> bool:
    above = next(iter(form.upward(label)), None)
    return bool(above and tight(above, label) and aligned(above, label) and form.rightward(above))


def _leaning(form: Form, label: Phrase, right: Phrase, below: Phrase, sought: Sought) -> int:
    """Above zero if the value is the one to the right; below zero if it is the one below."""
    if _shares_its_box_with_a_line_below(form, label):
        return -1 if form.walls(label.box, right.box) else 1
    if label.has_colon and _gap(label, right) <= NEAR_EMS * label.size:
        return 1
    if form.same_style(label, right) != form.same_style(label, below):
        return 1 if form.same_style(label, below) else -1
    if not label.has_colon and right.has_digit != below.has_digit:
        return 1 if right.has_digit else -1

    def labelled(phrases: list[Phrase]) -> int:
        """Above zero where they are labels, below zero where they are values."""
        return sum(1 if sought.is_label(p) else -1 if p.has_digit else 0 for p in phrases)

    def column(of: Phrase) -> list[Phrase]:
        near = (*form.upward(of)[:STACK_LINES], *form.downward(of)[:STACK_LINES])
        return [phrase for phrase in near if aligned(of, phrase)]

    def row(of: Phrase) -> list[Phrase]:
        return [*form.leftward(of)[:2], *form.rightward(of)[:2]]

    down_columns = labelled(column(label)) - labelled(column(right))
    along_rows = labelled(row(label)) - labelled(row(below))
    if down_columns == along_rows and label.has_colon and not form.leftward(below) + form.rightward(below):
        return int(_gap(label, right) <= FAR_EMS * label.size)
    return down_columns - along_rows


def _read_right(form: Form, label: Phrase, first: Phrase, sought: Sought) -> list[Candidate]:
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


def _read_below(form: Form, label: Phrase, first: Phrase, sought: Sought) -> Candidate:
    if sought.numeric and (figures := figures_of([first, *form.rightward(first)[:2]])):
        return sought.candidate(form.page, figures[0], label.text)
    found = _read(form, label, first, sought)
    if sought.free_text and not sought.spec.position and _ends_a_list(form, label, first, sought):
        doubt = 'it is below its label, unlike the value before it: if that is right, set position = "below"'
        return replace(found, doubt=doubt)
    return found


def _ends_a_list(form: Form, label: Phrase, below: Phrase, sought: Sought) -> bool:
    """The label above has its value to the right, so this one may be empty, with other text below."""
    above = next(iter(form.upward(label)), None)
    if above is None or label.y - above.y > NEXT_ROW_EMS * label.size or form.box_around(label):
        return False
    value = next(iter(form.rightward(above)), None)
    return sought.is_label(above) and bool(value and not sought.is_label(value)) and not below.has_colon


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


def _read(form: Form, label: Phrase, first: Phrase, sought: Sought) -> Candidate:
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


def _surely_its_value(form: Form, label: Phrase, value: Phrase) -> bool:
    """Text that lacks the field's pattern or type is reported only if its place leaves no doubt."""
    if len(value.words) > MAX_STRAY_WORDS:
        return False
    if is_marked_as_label(label) or form.box_around(label):
        return (
            value.has_digit or not form.same_style(label, value) or _gap(label, value) <= FAR_EMS * label.size
        )
    return _gap(label, value) <= FAR_EMS * label.size and (
        value.has_digit or label.bold and not value.bold and not value.close
    )


def _shares_its_box_with_a_line_below(form: Form, label: Phrase) -> bool:
    box = form.box_around(label)
    return bool(box and any(p.box.top > label.y and p.words[0] not in label.words for p in form.inside(box)))


def _starts_under(label: Phrase, value: Phrase) -> bool:
    return label.box.x0 - ALIGNED_EMS * label.size <= value.box.x0 < label.box.x1


def _gap(left: Phrase, right: Phrase) -> float:
    return right.box.x0 - left.box.x1
