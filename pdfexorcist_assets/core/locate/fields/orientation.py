"""Whether the form around a label has its values to the right of the labels, or below them.

With values to the right, the label's column holds only labels and the next column none. With values below,
the same is true of rows. Each phrase that is plainly a label or a value counts against one of the two.
"""

from collections.abc import Callable

from pdfexorcist_assets.core.locate.fields.candidate import Sought
from pdfexorcist_assets.core.locate.fields.form import Form, Phrase, aligned, gap
from pdfexorcist_assets.core.locate.fields.neighbours import BELOW_EMS, FAR_EMS

STACK_LINES = 6  # above and below
STACK_GAP_EMS = 4.5  # a wider gap ends a form
ROW_PHRASES = 2  # to each side


def orientation(form: Form, label: Phrase, sought: Sought) -> int:
    """Above zero for values to the right, below zero for values below."""

    def is_value(phrase: Phrase) -> bool:
        return not sought.is_label(phrase) and (phrase.has_digit or not form.same_style(label, phrase))

    def is_label(phrase: Phrase) -> bool:
        return sought.is_label(phrase) and form.same_style(label, phrase)

    column = _column(form, label)
    against_right = sum(map(is_value, column))
    against_below = 0
    for member in column:
        line = form.rightward(member)
        if member is label or is_label(member):
            against_below += sum(map(is_value, (*line[:ROW_PHRASES], *form.leftward(member)[:1])))
            under = form.under(member)
            if under and under.y - member.y <= BELOW_EMS * member.size:
                against_below += sum(map(is_label, (under, *form.rightward(under)[:ROW_PHRASES])))
        elif line and is_label(line[0]):
            against_right += 1
    row = form.rightward(label)[:ROW_PHRASES]
    if row and gap(label, row[0]) <= FAR_EMS * label.size:
        against_right += sum(map(is_label, _column(form, row[0])))
    for peer in filter(is_label, (*row, *form.leftward(label)[:ROW_PHRASES])):
        against_right += sum(map(is_value, _stack(peer, form.downward)[:1]))
    return against_below - against_right


def stands_alone(form: Form, label: Phrase, value: Phrase) -> bool:
    """The two are no part of a larger form, in which the label might have been left empty."""
    around = (*_column(form, label), *_column(form, value), *form.rightward(value)[:1])
    return all(phrase.words[0] in (*label.words, *value.words) for phrase in around)


def _column(form: Form, of: Phrase) -> list[Phrase]:
    return [of, *_stack(of, form.upward), *_stack(of, form.downward)]


def _stack(of: Phrase, onward: Callable[[Phrase], list[Phrase]]) -> list[Phrase]:
    stack = [of]
    for phrase in onward(of)[:STACK_LINES]:
        if abs(phrase.y - stack[-1].y) > STACK_GAP_EMS * of.size or not aligned(of, phrase):
            break
        stack.append(phrase)
    return stack[1:]
