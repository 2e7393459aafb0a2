"""A field's text against its pattern, its choices and its type."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from pdfexorcist_assets.core.text.values import Unparsed, parse_column
from pdfexorcist_assets.core.text.values.numbers import read_number
from pdfexorcist_assets.model.table import NUMERIC_TYPES, Value

if TYPE_CHECKING:
    from pdfexorcist_assets.model.recipe import FieldSpec, Recipe

MAX_CHARACTERS = 2_000  # that a pattern is tried on

_MONTH_FORMATS = ("%B %Y", "%b %Y", "%Y %B", "%Y %b", "%m %Y", "%Y %m")
_DAY_DIRECTIVE = re.compile("%[djcxaAuw]")
# A match beside one of these is a piece of something longer: 0145 is not 014, nor is 17-2 17.
_RUNS_BACK = re.compile(r"(?:[^\W_]|[0-9][-.,/])$")
_BALANCE = re.compile(r"balance|saldo|solde", re.IGNORECASE)
_RUNS_ON = re.compile(r"[^\W_]|[-.,/][0-9]")


def matches(pattern: str, text: str) -> list[tuple[int, int]]:
    """The span of each value that the pattern finds: its first group, or else the whole match."""
    spans = []
    for match in re.finditer(pattern, text[:MAX_CHARACTERS]):
        start, end = match.span(1 if match.re.groups else 0)
        if start == end:
            continue
        cut_before = match[0][0].isalnum() and _RUNS_BACK.search(text[: match.start()])
        cut_after = match[0][-1].isalnum() and _RUNS_ON.match(text, match.end())
        if not cut_before and not cut_after:
            spans.append((start, end))
    return spans


def is_monthly(spec: "FieldSpec") -> bool:
    """All of its formats give a month and no day."""
    return bool(spec.format) and not any(_DAY_DIRECTIVE.search(pattern) for pattern in spec.format)


def typed(text: str, spec: "FieldSpec", recipe: "Recipe", peers: Sequence[str] = ()) -> Value | Unparsed:
    """The value of a text that has passed the pattern. Its peers may settle an ambiguous one."""
    if spec.choices and text.strip():
        return _choice(text, spec.choices)
    if spec.type == "date" and (month := _month(text, spec.format)):
        return month
    number = read_number(text) if spec.type in NUMERIC_TYPES else None
    if number and number.side == "credit" and not _is_balance(spec, recipe):
        return Unparsed(
            f'"{text}" is positive as a balance and negative on a bill: correct it', ambiguous=True
        )
    for texts in ([text], [text, *peers]):
        value = parse_column(
            texts,
            spec.type,
            decimal=spec.decimal or recipe.decimal,
            formats=spec.format or recipe.date_format,
            nulls=recipe.nulls,
        )[0]
        if not (isinstance(value, Unparsed) and value.ambiguous):
            break
    if is_monthly(spec) and value is not None:
        return Unparsed(f'"{text}" is not a month in the format "{spec.format[0]}"')
    return value


def _is_balance(spec: "FieldSpec", recipe: "Recipe") -> bool:
    named = (own.labels(name) for name, own in recipe.fields.items() if own is spec)
    return any(_BALANCE.search(str(label)) for labels in named for label in labels)


def fits(text: str, spec: "FieldSpec", recipe: "Recipe") -> bool:
    value = typed(text, spec, recipe)
    return value.ambiguous if isinstance(value, Unparsed) else value is not None


def identity(text: str, spec: "FieldSpec", recipe: "Recipe") -> Value:
    """Equal for two spellings of one value."""
    value = typed(text, spec, recipe)
    if value is None or isinstance(value, str | Unparsed):
        return "".join((value if isinstance(value, str) else text).casefold().split())
    return value


def _choice(text: str, choices: Sequence[str]) -> str | Unparsed:
    def plain(spelling: str) -> str:
        return re.sub(r"[\s_-]+", "", spelling.casefold())

    found = [choice for choice in choices if choice == text] or [
        c for c in choices if plain(c) == plain(text)
    ]
    return found[0] if found else Unparsed(f'"{text}" is not one of {", ".join(choices)}')


def _month(text: str, formats: Sequence[str]) -> str | None:
    """A month with no day, as ISO text. No day is made up for it."""
    given = [(text.strip(), pattern) for pattern in formats if not _DAY_DIRECTIVE.search(pattern)]
    plain = re.sub(r"(?i)\bsept\b", "Sep", " ".join(re.findall(r"[^\W_]+", text)))
    usual = [(plain, pattern) for pattern in _MONTH_FORMATS] if given or not formats else []
    for spelling, pattern in (*given, *usual):
        try:
            month = datetime.strptime(spelling, pattern)
        except (ValueError, re.error):
            continue
        if re.search("%[Yy]", pattern):
            return f"{month:%Y-%m}" if re.search("%[mbB]", pattern) else f"{month:%Y}"
    return None
