"""Names, values and comments as a recipe spells them."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from decimal import Decimal

import tomlkit

MAX_NAME_CHARACTERS = 40
MAX_COMMENT_CHARACTERS = 108


def identifier(text: str, taken: Collection[str], fallback: str) -> str:
    """A name that a recipe and a check accept, and that is not yet taken."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    while len(words) > 1 and len("_".join(words).encode()) > MAX_NAME_CHARACTERS:
        del words[len(words) // 2]
    base = "_".join(words).encode()[:MAX_NAME_CHARACTERS].decode(errors="ignore") or fallback
    if not base[0].isalpha():
        base = f"{fallback}_{base}"
    name, copies = base, 1
    while name in taken:
        copies += 1
        name = f"{base}_{copies}"
    return name


def key(name: str) -> str:
    return tomlkit.key(name).as_string()


def value(given: object) -> str:
    """On one line. A list of one text is written as that text."""
    if isinstance(given, Mapping):
        return "{ " + ", ".join(f"{key(name)} = {value(item)}" for name, item in given.items()) + " }"
    if isinstance(given, list | tuple):
        alone = len(given) == 1 and isinstance(given[0], str)
        return value(given[0]) if alone else f"[{', '.join(map(value, given))}]"
    if isinstance(given, Decimal):
        return f"{given:f}"
    if isinstance(given, str) and "\\" in given and "'" not in given and given.isprintable():
        return f"'{given}'"
    if isinstance(given, str):
        # tomlkit writes an escape character as \e, which tomllib refuses.
        return tomlkit.string(given.replace("\x1b", " ")).as_string()
    return tomlkit.item(given).as_string()


def comment(text: str) -> str:
    """A document's own words stay on the comment's line, whatever they hold."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return f"# {line if len(line) <= MAX_COMMENT_CHARACTERS else line[: MAX_COMMENT_CHARACTERS - 1] + '…'}"
