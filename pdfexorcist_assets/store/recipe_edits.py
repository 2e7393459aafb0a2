"""Confirmed changes to recipe.toml. Comments and layout stay, and only a valid recipe is ever saved."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock, Timeout
from tomlkit.exceptions import TOMLKitError

from pdfexorcist_assets.core.text.wording import squeeze
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.model.recipe import ColumnSpec, TableSpec
from pdfexorcist_assets.model.repair import Repair
from pdfexorcist_assets.store.recipes import load_recipe, parse_recipe

LOCK_SECONDS = 30
NAME_CHARACTERS = 40


def map_header(path: Path, table: str, header: str, column: str) -> None:
    """The printed header is another label of the column. The old labels stay, for the old editions."""
    with _editing(path, table) as edit:
        labels = edit.column(column).labels(column)
        if header not in labels:
            edit.expand(column)
            edit.extend(("columns", column, "label"), labels, header)


def add_column(path: Path, table: str, header: str, name: str = "", type: str = "text") -> str:
    """Declare a new printed column, which earlier editions may lack. Returns its name."""
    name = name or column_name(header)
    with _editing(path, table) as edit:
        if not edit.spec.columns:
            raise RecipeError(
                f"{path}: the table {table} declares no columns, so it takes every one already."
            )
        if name in edit.spec.columns:
            raise RecipeError(f"{path}: the table {table} has a column {name} already. Choose another name.")
        edit.put(("columns", name), {"label": header, "type": f"{type.rstrip('?')}?", "may_be_absent": True})
    return name


def ignore_header(path: Path, table: str, header: str) -> None:
    # In the recipe a star stands for any text, and a printed one is a footnote mark, which matching skips.
    header = " ".join(header.replace("*", " ").split())
    with _editing(path, table) as edit:
        if header not in edit.spec.ignore:
            edit.extend(("ignore",), edit.spec.ignore, header)


def allow_absent(path: Path, table: str, column: str) -> None:
    """Make a column optional: an edition may lack it."""
    with _editing(path, table) as edit:
        edit.expand(column)
        edit.put(("columns", column, "may_be_absent"), True)


def map_value(path: Path, table: str, column: str, spelling: str, value: str) -> None:
    """The printed spelling stands for the value, whatever it stood for before.

    A spelling that was a value brings its own spellings along. The same text for both makes it a value.
    """
    spelling, value = " ".join(spelling.split()), " ".join(value.split())
    if not spelling or not value:
        raise RecipeError(f"{path}: a value and its spelling cannot be empty.")
    with _editing(path, table) as edit:
        choices = edit.column(column).choices if edit.spec.columns else ()
        known, own = edit.spec.values.get(column, {}), squeeze(spelling)
        if spelling != value and squeeze(value) != own:
            value = next((other for other in (*choices, *known) if squeeze(other) == squeeze(value)), value)
        brought = [
            text for other in known if other != value and squeeze(other) == own for text in known[other]
        ]
        for other, texts in known.items():
            if other != value and squeeze(other) == own:
                edit.remove(("values", column, other))
            elif other != value and squeeze(value) != own and squeeze(value) in map(squeeze, texts):
                raise RecipeError(f"{path}: “{value}” stands for “{other}”. Map “{spelling}” to that.")
            elif other != value and own in map(squeeze, texts):
                edit.put(("values", column, other), [text for text in texts if squeeze(text) != own])
        if choices and value not in choices:
            edit.extend(edit.choices_key(column), choices, value)
        if spelling != value and spelling in choices:
            edit.put(edit.choices_key(column), [c for c in dict.fromkeys((*choices, value)) if c != spelling])
        listed = known.get(value, ())
        for text in dict.fromkeys((spelling, *brought)):
            if text != value and text not in listed:
                edit.extend(("values", column, value), listed, text)
                listed += (text,)
        if not (listed or choices or value in known):
            edit.put(("values", column, value), [])


def set_encoding(path: Path, encoding: str) -> None:
    with rewriting(path) as recipe:
        document = tomlkit.parse(recipe.text)
        document["encoding"] = encoding
        recipe.text = tomlkit.dumps(document)


def keep_repairs(path: Path, repairs: Sequence[Repair]) -> None:
    """Later editions get them too, where a table starts alike."""
    if not repairs:
        raise RecipeError("There is no repair there that could be kept for other editions.")
    with rewriting(path) as recipe:
        for repair in repairs:
            keys = tomlkit.dumps({"action": repair.action, **repair.keys})
            recipe.text = f"{recipe.text.rstrip()}\n\n[[repairs]]\n{keys}".lstrip("\n")


def column_name(header: str) -> str:
    name = re.sub(r"[\W_]+", "_", header.lower()).strip("_")[:NAME_CHARACTERS].strip("_")
    return name if name[:1].isalpha() else f"column_{name}".rstrip("_")


class _Edit:
    """Makes each change twice, in the text and in plain data, so that the two can be compared."""

    def __init__(self, path: Path, text: str, table: str, spec: TableSpec) -> None:
        self.path, self.table, self.spec = path, table, spec
        self.document = tomlkit.parse(text)
        self.data = tomllib.loads(text)

    def column(self, name: str) -> ColumnSpec:
        if name not in self.spec.columns:
            known = ", ".join(self.spec.columns)
            raise RecipeError(f"{self.path}: the table {self.table} has no column {name!r}. It has: {known}.")
        return self.spec.columns[name]

    def expand(self, column: str) -> None:
        """Write out a shorthand, so that it can take another key."""
        self.column(column)
        if not isinstance(written := self._written(column), dict):
            self.put(("columns", column), {"type" if isinstance(written, str) else "choices": written})

    def choices_key(self, column: str) -> tuple[str, ...]:
        if not isinstance(written := self._written(column), dict):
            return ("columns", column)
        return ("columns", column, "choices" if "choices" in written else "type")

    def extend(self, keys: tuple[str, ...], old: tuple[str, ...], text: str) -> None:
        node, data = self.document, self.data
        for key in ("tables", self.table, *keys):
            node, data = node.get(key, {}), data.get(key, {})
        if isinstance(node, list) and isinstance(data, list) and data:
            node.append(text)  # in place, since a long list may have comments between its items
            data.append(text)
        else:
            self.put(keys, [*old, text])

    def put(self, keys: tuple[str, ...], value: Any) -> None:
        node, data = self.document, self.data
        keys = ("tables", self.table, *keys)
        while len(keys) > 1 and keys[0] in data:
            node, data, keys = node[keys[0]], data[keys[0]], keys[1:]
        for key in reversed(keys[1:]):
            value = {key: value}
        node[keys[0]], data[keys[0]] = _inline(value), value

    def remove(self, keys: tuple[str, ...]) -> None:
        node, data = self.document, self.data
        for key in ("tables", self.table, *keys[:-1]):
            node, data = node[key], data[key]
        del node[keys[-1]], data[keys[-1]]

    def _written(self, column: str) -> Any:
        return self.data["tables"][self.table]["columns"][column]


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return list(value) if isinstance(value, list) else value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


@dataclass
class RecipeText:
    text: str  # with plain line ends; empty where there is no recipe yet


@contextmanager
def rewriting(path: Path) -> Iterator[RecipeText]:
    """Saves the text that the block leaves, if it is a valid recipe."""
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_SECONDS):
            before = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            yield (recipe := RecipeText(before.replace("\r\n", "\n")))
            parse_recipe(recipe.text, f"The change was not saved. {path}")
            draft = path.with_name(f".{path.name}.new")
            draft.write_bytes(
                (recipe.text.replace("\n", "\r\n") if "\r\n" in before else recipe.text).encode()
            )
            draft.replace(path)
    except Timeout as error:
        raise RecipeError(f"{path} is being changed by someone else. Try again.") from error
    except (TOMLKitError, UnicodeError) as error:
        raise RecipeError(f"{path} cannot take this change: {error}. Edit it by hand.") from error
    except OSError as error:
        raise RecipeError(f"{path} cannot be written: {error.strerror}.") from error


@contextmanager
def _editing(path: Path, table: str) -> Iterator[_Edit]:
    with rewriting(path) as written:
        recipe = load_recipe(path)
        if table not in recipe.tables:
            raise RecipeError(f"{path} has no table {table!r}. It has: {', '.join(recipe.tables)}.")
        yield (edit := _Edit(path, written.text, table, recipe.tables[table]))
        written.text = tomlkit.dumps(edit.document)
        parse_recipe(written.text, f"The change was not saved. {path}")
        if tomllib.loads(written.text) != edit.data:
            raise RecipeError(f"{path} is laid out so that this change cannot be placed. Edit it by hand.")
