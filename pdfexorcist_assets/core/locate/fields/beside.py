"""The value of a label: to its right, below it, or nowhere."""

from dataclasses import replace

from pdfexorcist_assets.core.locate.fields.candidate import FieldCandidate, Sought
from pdfexorcist_assets.core.locate.fields.extent import read_below, read_right
from pdfexorcist_assets.core.locate.fields.form import Form, Phrase, gap
from pdfexorcist_assets.core.locate.fields.labels import Occurrence, is_marked_as_label
from pdfexorcist_assets.core.locate.fields.neighbours import (
    FAR_EMS,
    NEAR_EMS,
    NEXT_ROW_EMS,
    heads_its_box,
    lower_neighbour,
    right_neighbour,
)
from pdfexorcist_assets.core.locate.fields.orientation import orientation, stands_alone
from pdfexorcist_assets.model.geometry import Box

MAX_STRAY_WORDS = 5  # more that do not fit are a sentence, and no faulty value
ADVICE = 'in the recipe, set position = "right" or "below"'


def beside(form: Form, hit: Occurrence, sought: Sought) -> list[FieldCandidate]:
    """None for an empty space; several where a row of figures follows the label."""
    label, position = hit.label, sought.spec.position
    if hit.rest:
        return _in_phrase(form, hit, hit.rest, sought) if position != "below" else []
    right = right_neighbour(form, label, sought) if position != "below" else None
    below = lower_neighbour(form, label, sought) if position != "right" else None
    across = read_right(form, label, right, sought) if right else []
    down = [read_below(form, label, below, sought)] if below else []
    if right and below and across[0].fitting == down[0].fitting:
        lean = _leaning(form, label, right, below, sought)
        if lean == 0:
            doubt = f'"{right.text}" is to the right of the label and "{below.text}" below it: {ADVICE}'
            return [replace(across[0], doubt=doubt)] if across[0].fitting else []
        across, down = (across, []) if lean > 0 else ([], down)
    elif sought.free_text and not position:
        across = _if_oriented(form, label, right, across, 1, sought)
        down = _if_oriented(form, label, below, down, -1, sought)
    if fitting := [candidate for candidate in (*across, *down) if candidate.fitting]:
        return fitting
    if right and across and _surely_its_value(form, label, right):
        return across
    if below and down and _surely_its_value(form, label, below):
        return down
    return _unread(form, label)


def _in_phrase(form: Form, hit: Occurrence, rest: Phrase, sought: Sought) -> list[FieldCandidate]:
    """`Total 12.50` is a label and its value; `Total Spots 12` and `Project Manager` are longer labels."""
    if sought.is_label(rest) or (sought.free_text and not hit.leads_in):
        return []
    found = read_right(form, hit.label, rest, sought)
    if hit.leads_in and rest.has_digit:
        return found
    return [c for c in found if c.fitting and (hit.leads_in or c.words[0] == rest.words[0])]


def _leaning(form: Form, label: Phrase, right: Phrase, below: Phrase, sought: Sought) -> int:
    """Above zero if the value is the one to the right; below zero if it is the one below."""
    if heads_its_box(form, label):
        return -1 if form.walls(label.box, right.box) else 1
    if label.has_colon and gap(label, right) <= NEAR_EMS * label.size:
        return 1
    if form.same_style(label, right) != form.same_style(label, below):
        if form.same_style(label, below):
            return 1
        # A form may stress a label together with its value, and then the next label is the plain one.
        if right.is_figures:
            return int(not below.is_figures)
        return 0 if sought.is_label(below) else -1
    lean = orientation(form, label, sought)
    if not lean and label.has_colon and not form.leftward(below) + form.rightward(below):
        return int(gap(label, right) <= FAR_EMS * label.size)
    return lean


def _if_oriented(
    form: Form, label: Phrase, value: Phrase | None, found: list[FieldCandidate], way: int, sought: Sought
) -> list[FieldCandidate]:
    """Words that could as well be a label are the value only if the form has its values on that side."""
    if value is None:
        return []
    is_below = way < 0
    if is_below and heads_its_box(form, label):
        return found
    if label.has_colon or not form.same_style(label, value):
        if is_below and _ends_a_list(form, label, sought):
            return [replace(found[0], doubt=f"it is below its label, unlike the value before it: {ADVICE}")]
        return found
    lean = way * orientation(form, label, sought)
    if lean == 0 and not stands_alone(form, label, value):
        return [replace(found[0], doubt=f"it may be another label: {ADVICE}")]
    return found if lean >= 0 else []


def _ends_a_list(form: Form, label: Phrase, sought: Sought) -> bool:
    """The label above has its value to the right, so this one may be empty, with other text below."""
    above = next(iter(form.upward(label)), None)
    if above is None or label.y - above.y > NEXT_ROW_EMS * label.size or form.box_around(label):
        return False
    value = next(iter(form.rightward(above)), None)
    return sought.is_label(above) and bool(
        value and not sought.is_label(value) and not _is_peer(form, above, value)
    )


def _is_peer(form: Form, label: Phrase, other: Phrase) -> bool:
    return label.bold and other.bold and form.same_style(label, other)


def _surely_its_value(form: Form, label: Phrase, value: Phrase) -> bool:
    """Text that lacks the field's pattern or type is reported only if its place leaves no doubt."""
    if len(value.words) > MAX_STRAY_WORDS:
        return False
    if is_marked_as_label(label) or form.box_around(label):
        return (
            value.has_digit or not form.same_style(label, value) or gap(label, value) <= FAR_EMS * label.size
        )
    return gap(label, value) <= FAR_EMS * label.size and (
        value.has_digit or label.bold and not value.bold and not value.close
    )


def _unread(form: Form, label: Phrase) -> list[FieldCandidate]:
    """Ink that nobody could read, such as handwriting, does not make an empty space."""
    after, box = next(iter(form.rightward(label)), None), label.box
    end = min(after.box.x0 if after else form.page.width, box.x1 + FAR_EMS * label.size)
    spaces = Box(box.x1, label.y, end, box.bottom), Box(box.x0, box.bottom, box.x1, box.bottom + label.size)
    if not any(space.overlaps(ink) for space in spaces for ink in form.page.unread):
        return []
    doubt = f'no engine could read what stands by "{label.text}" on page {form.page.number}'
    return [FieldCandidate(form.page, (), "", label.text, fitting=False, doubt=doubt)]
