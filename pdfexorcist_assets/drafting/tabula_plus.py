"""Convert a tabula-plus schema, in which each section is a name and the texts around its table.

Table_7:
  top: Table 7 | false
  bottom: Table 8 | Notes | false
"""

import re

from pdfexorcist_assets.drafting.toml_text import comment, identifier, key, value
from pdfexorcist_assets.model.errors import RecipeError
from pdfexorcist_assets.model.recipe import RESERVED_TABLES, VERSION

ANCHORS = {"top": "after", "bottom": "before", "left": "right_of", "right": "left_of"}

_ENTRY = re.compile(rf"({'|'.join(ANCHORS)})\s*:\s*(.*)", re.IGNORECASE)
_EXAMPLE = '"top: Table 7 | false"'


def is_schema(text: str) -> bool:
    return any(_ENTRY.fullmatch(line.strip()) for line in text.splitlines())


def convert_schema(text: str, origin: str) -> str:
    """The same sections as a recipe. Raises RecipeError, with the line."""
    lines = [
        comment(f"Converted from the tabula-plus schema {origin}."),
        "# Each table takes the columns that are printed. Declare them to have them typed and checked.",
        f"version = {VERSION}",
    ]
    taken = list(RESERVED_TABLES)
    for section, anchors in _sections(text, origin).items():
        taken.append(name := identifier(section, taken, "table"))
        lines += [
            "",
            f"[tables.{key(name)}]",
            *(f"{ANCHORS[side]} = {value(a)}" for side, a in anchors.items()),
        ]
    return "\n".join(lines) + "\n"


def _sections(text: str, origin: str) -> dict[str, dict[str, object]]:
    sections: dict[str, dict[str, object]] = {}
    starts: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        place = f"{origin}, line {number}"
        if not line or line.startswith("#"):
            continue
        if entry := _ENTRY.fullmatch(line):
            if not sections:
                raise RecipeError(f'{place}: put the name of a table, such as "Table_7:", above this line.')
            side, anchors = entry[1].lower(), sections[next(reversed(sections))]
            if side in anchors:
                raise RecipeError(f'{place}: "{side}" is given twice. Separate alternatives with |.')
            anchors[side] = _anchor(entry[2], place)
        elif "|" in line or ":" in line[:-1]:
            raise RecipeError(f"{place}: an entry is top, bottom, left or right, such as {_EXAMPLE}.")
        elif (name := line.removesuffix(":").strip()) in sections:
            raise RecipeError(f'{place}: two tables are named "{name}". Rename one.')
        else:
            sections[name], starts[name] = {}, place
    for name, anchors in sections.items():
        if not anchors:
            raise RecipeError(f'{starts[name]}: "{name}" needs an entry below it, such as {_EXAMPLE}.')
    if not sections:
        raise RecipeError(f"{origin} names no table. A schema has a name, then entries such as {_EXAMPLE}.")
    return sections


def _anchor(entry: str, place: str) -> object:
    *parts, flag = (part.strip() for part in entry.split("|"))
    texts = [text for text in parts if text]
    if flag.lower() not in ("true", "false") or not texts:
        raise RecipeError(
            f"{place}: write the texts, then true (a part of the table) or false, such as {_EXAMPLE}."
        )
    return {"text": texts, "include": True} if flag.lower() == "true" else texts
