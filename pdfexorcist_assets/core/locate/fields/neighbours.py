"""The phrases to the right of a label and below it, unless they are labels or other labels' values."""

from itertools import takewhile

from pdfexorcist_assets.core.locate.fields.candidate import Sought
from pdfexorcist_assets.core.locate.fields.form import (
    ALIGNED_EMS,
    Form,
    Phrase,
    aligned,
    gap,
    shared_width,
    tight,
)
from pdfexorcist_assets.core.locate.fields.keys import label_key

NEAR_EMS = 4  # a value this close to the right of its label needs no other sign
FAR_EMS = 16  # words further to the right than this need one
BELOW_EMS = 2.6  # from a label's line to its value's
NEXT_ROW_EMS = 3.2  # from one row of a table to the next
EMPTY_BOX_EMS = 3
HEADING_SIZE_RATIO = 1.6  # a label this much larger than its neighbour is a title


def right_neighbour(form: Form, label: Phrase, sought: Sought) -> Phrase | None:
    line = form.rightward(label)
    while line and not label_key(line[0].text).strip("=") and not sought.numeric:
        line = line[1:]
    if not line or label.size > HEADING_SIZE_RATIO * (right := line[0]).size:
        return None
    unlike = (label.has_colon or label.bold and not right.bold) and gap(label, right) <= FAR_EMS * label.size
    if sought.is_label(right, unlike and sought.free_text):
        return None
    if right.close and not label.has_colon and line[1:] and line[1].close and line[1].has_colon:
        return None
    walls = form.walls(label.box, right.box)
    if walls and walls[-1] - walls[0] > EMPTY_BOX_EMS * label.size and not sought.numeric:
        return None
    if sought.spec.position == "right" or gap(label, right) <= NEAR_EMS * label.size and label.has_colon:
        return right
    if walls and heads_its_box(form, label):
        return None
    above = next(iter(form.upward(right)), None)
    if above and above.has_colon and tight(above, right) and _starts_under(above, right):
        return None
    return None if sought.free_text and _is_a_peer(form, label, line, sought) else right


def _is_a_peer(form: Form, label: Phrase, line: list[Phrase], sought: Sought) -> bool:
    """The words to the right are another label, though their wording does not show it."""
    right = line[0]
    if right.has_digit or not form.same_style(label, right):
        return gap(label, right) > 2 * FAR_EMS * label.size and not form.walls(label.box, right.box)
    under, far = form.under(right), gap(label, right) > FAR_EMS * label.size
    if under and under.y - right.y <= BELOW_EMS * right.size and not form.ruled_apart(right, under):
        unlike = not form.same_style(right, under) or under.has_digit
        has_no_label = not any(shared_width(p.box, label.box) > 0 for p in form.leftward(under))
        if has_no_label and (unlike or far):
            return True
    if form.walls(label.box, right.box):
        return bool(under and heads_its_box(form, right) and not tight(right, under))
    if label.has_colon:
        return far and bool(line[1:]) and not line[1].has_colon
    # Labels and values alternate along a line, so an even count up to the next label leaves this one empty.
    unlabelled = list(takewhile(lambda phrase: not sought.is_label(phrase), line))
    return far or (len(unlabelled) % 2 == 0 and not (label.bold and unlabelled[1].bold))


def lower_neighbour(form: Form, label: Phrase, sought: Sought) -> Phrase | None:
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
    is_next = _is_next_in_list(form, label, below) or _has_its_own_value(form, label, below, sought)
    return None if sought.free_text and is_next else below


def _has_its_own_value(form: Form, label: Phrase, below: Phrase, sought: Sought) -> bool:
    """The words below are worded like a label, and what follows them stands under no other label."""
    value = next(iter(form.rightward(below)), None)
    if value is None or not sought.is_label(below) or gap(below, value) > FAR_EMS * below.size:
        return False
    return not any(shared_width(value.box, p.box) > 0 and not p.is_figures for p in form.rightward(label))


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


def heads_its_box(form: Form, label: Phrase) -> bool:
    box = form.box_around(label)
    return bool(box and any(p.box.top > label.y and p.words[0] not in label.words for p in form.inside(box)))


def _starts_under(label: Phrase, value: Phrase) -> bool:
    return label.box.x0 - ALIGNED_EMS * label.size <= value.box.x0 < label.box.x1
