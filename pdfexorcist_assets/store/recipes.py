"""Reads `recipe.toml`. Each fault is reported with its line and, where there is one, the likely word."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pdfexorcist_assets.core.check.arithmetic import parse_check
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.model.recipe import Recipe
from pdfexorcist_assets.model.recipe_tables import Misplaced
from pdfexorcist_assets.store.toml_lines import statements

MAX_BYTES = 2_000_000
MAX_FAULTS_SHOWN = 8
MAX_FAULTS_EXPLAINED = 4 * MAX_FAULTS_SHOWN  # one mistake may give several

# tomllib takes minutes over a key of many thousand parts, and Python will not print a number of such length.
_OUTLANDISH = re.compile(
    r"""(?<![\w-])(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){100}|\b0[xob]\w{1000}"""
)

# What people write for a key or a type when they have not looked it up.
_USUAL_WORDS = {
    "integer": "int", "float": "number", "decimal": "number", "numeric": "number", "string": "text",
    "str": "text", "currency": "money", "datetime": "date", "top": "after", "bottom": "before",
    "left": "right_of", "right": "left_of", "nullable": "optional", "allowed": "choices", "enum": "choices",
    "regex": "pattern", "header": "label", "required": "optional",
}  # fmt: skip
_EXPECTED = {
    "string_type": "a text in quotes", "tuple_type": "a list, in square brackets",
    "dict_type": "a table, such as { key = value }", "model_type": "a table, such as { key = value }",
    "bool_type": "true or false", "bool_parsing": "true or false", "float_type": "a number",
    "float_parsing": "a number", "decimal_type": "a number", "decimal_parsing": "a number",
}  # fmt: skip


class _Mistake(NamedTuple):
    keys: tuple[str | int, ...]
    message: str


def load_recipe(path: str | Path) -> Recipe:
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RecipeError(f"{path} is too large for a recipe. Give the path of a recipe.toml.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise RecipeError(f"{path}: {error.strerror}. Give the path of a recipe.toml.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise RecipeError(f"{path}, line {line}: this is not UTF-8 text. Save the recipe as UTF-8.") from None
    return parse_recipe(text, str(path))


def parse_recipe(text: str, origin: str | Path = "recipe.toml") -> Recipe:
    too_much = RecipeError(f"{origin}: a key or a value is too long or nested too deeply. Simplify it.")
    if _OUTLANDISH.search(text):
        raise too_much
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise RecipeError(_syntax_message(str(error), text, origin)) from None
    except (RecursionError, ValueError):
        raise too_much from None
    try:
        recipe = Recipe.model_validate(given)
    except ValidationError as error:
        faults = [_explain(details) for details in error.errors()[:MAX_FAULTS_EXPLAINED]]
    else:
        faults = list(islice(_check_faults(recipe), MAX_FAULTS_EXPLAINED))
        if not faults:
            return recipe.in_folder(Path(origin).absolute().parent)
    # A value that fits no member of a union fails once for each: the innermost fault says the most.
    placed: dict[tuple[str, ...], str] = {}
    for fault in faults:
        placed.setdefault(_written(given, fault.keys), fault.message)
    inner = [keys for keys in placed if not any(other[:-1] == keys for other in placed if other)]
    lines = _lines_of(text, inner[:MAX_FAULTS_SHOWN])
    shown = sorted((line, ".".join(keys), placed[keys]) for keys, line in lines.items())
    raise RecipeError("\n".join(f"{origin}, line {line}: {key}: {message}" for line, key, message in shown))


def _syntax_message(error: str, text: str, origin: str | Path) -> str:
    lines = text.rstrip().split("\n")
    place = re.search(r"\(at line (\d+)", error)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip(" \t\r")
    if re.search("[“”‘’]", line):
        advice = "Use straight quotes."
    elif "\xa0" in line:
        advice = "Replace the no-break space by a plain one."
    elif "\\" in line:
        advice = "Put a text with backslashes in 'single quotes'."
    elif re.search("overwrite|twice|uplicate|mutate", error):
        advice = "A key or a section may be given only once."
    else:
        advice = 'Write key = "text", and close every quote and bracket; { ... } stays on one line.'
    return f"{origin}, line {number}: this is not TOML: {error.split(' (at ')[0]}: {line[:80]!r}. {advice}"


def _explain(details: ErrorDetails) -> _Mistake:
    keys, kind, context = details["loc"], details["type"], details.get("ctx", {})
    error = context.get("error")
    if isinstance(error, Misplaced):
        return _Mistake((*keys, *error.keys), f"{error}.{_suggest(error.word, error.known)}")
    if kind == "extra_forbidden":
        return _Mistake(keys, f"unknown key.{_suggest(str(keys[-1]), _keys_at(keys[:-1]))}")
    if kind == "literal_error":
        allowed = re.findall(r"'([^']*)'", context["expected"])
        return _Mistake(
            keys, f"{details['input']!r} is not allowed.{_suggest(str(details['input']), allowed)}"
        )
    if "area" in keys and kind in ("missing", "too_long"):
        return _Mistake(keys, "an area is four numbers: [left, top, right, bottom].")
    if kind == "missing":
        return _Mistake(keys, f"add the key {keys[-1]!r}.")
    if kind == "string_pattern_mismatch" and "parser" in keys:
        return _Mistake(keys, 'write "parse_rows", "parse_by_columns" or "file.py:function".')
    if kind == "string_pattern_mismatch" and "extractor" in keys:
        return _Mistake(keys, 'write "file.py:function".')
    if kind == "too_short":
        return _Mistake(keys, "this list cannot be empty.")
    if kind in _EXPECTED:
        return _Mistake(keys, f"this must be {_EXPECTED[kind]}.")
    return _Mistake(keys, f"{error or details['msg'].replace('Input should', 'this must')}.")


def _suggest(word: str, known: Iterable[str]) -> str:
    known = list(known)
    usual = _USUAL_WORDS.get(word.lower().rstrip("?"))
    close = [usual] if usual in known else get_close_matches(word.lower(), known, n=1)
    if close:
        return f" Did you mean {close[0]!r}?"
    return f" Use one of: {', '.join(known)}." if known else ""


def _keys_at(keys: tuple[str | int, ...]) -> list[str]:
    """The keys that the section at this path may have."""
    section: type[BaseModel] = Recipe
    named = False  # the next key is a name that the user chose
    for key in keys:
        if not named and key in section.model_fields:
            kind = section.model_fields[str(key)].annotation
            section, named = next(_sections_in(kind), section), get_origin(kind) is dict
        else:
            named = False
    return list(section.model_fields)


def _sections_in(kind: Any) -> Iterator[type[BaseModel]]:
    if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel):
        yield kind
    for inner in get_args(kind):
        yield from _sections_in(inner)


def _check_faults(recipe: Recipe) -> Iterator[_Mistake]:
    shared = [*recipe.fields, *(f"{name}.{c}" for name, spec in recipe.tables.items() for c in spec.columns)]
    for name, table in (("", None), *recipe.tables.items()):
        keys = ("tables", name, "checks") if table else ("checks",)
        known = [*(table.columns if table else ()), *shared]
        for text in (table or recipe).checks:
            try:
                expression = parse_check(text)
            except ValueError as error:
                yield _Mistake(keys, f"in {text[:80]!r}: {error}.")
                continue
            for word in expression.names:
                # A table that declares no columns has those that the document prints.
                owner = recipe.tables.get(word.partition(".")[0]) if "." in word else table
                if word not in known and (owner is None or owner.columns):
                    yield _Mistake(
                        keys, f"in {text!r}: no column or field is named {word!r}.{_suggest(word, known)}"
                    )


def _written(given: Any, keys: tuple[str | int, ...]) -> tuple[str, ...]:
    """The part of a path that stands in the file: a shorthand's expansion does not."""
    written = []
    for key in keys:
        if isinstance(given, list) and isinstance(key, int) and key < len(given):
            given = given[key]
        elif isinstance(given, dict) and key in given:
            given = given[key]
            written.append(str(key))
    return tuple(written)


def _lines_of(text: str, places: list[tuple[str, ...]]) -> dict[tuple[str, ...], int]:
    """The line of the first statement that has each of these paths."""
    lines: dict[tuple[str, ...], int] = {}
    for line, given in statements(text):
        lines |= {keys: line for keys in places if keys not in lines and _written(given, keys) == keys}
        if len(lines) == len(places):
            break
    return {keys: lines.get(keys, 1) for keys in places}
