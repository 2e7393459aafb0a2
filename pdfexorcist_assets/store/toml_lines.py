"""The line of each statement in a TOML text. The parser keeps no positions."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

_TOKEN = re.compile(
    r"""
      "{3} (?:\\.|[^\\])*? "{3,5}  |  '{3} .*? '{3,5}
    | " (?:\\.|[^"\\])*+ "  |  ' [^']*+ '  |  \#[^\n]*+
    | (?P<opens>[\[{])  |  (?P<closes>[]}])  |  (?P<ends>\n)
    """,
    re.VERBOSE | re.DOTALL,
)


def statements(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each statement's first line, and what it alone would give in its section. The text must be valid."""
    text += "\n"
    header, line, start, depth = "", 1, 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token.lastgroup == "opens") - (token.lastgroup == "closes")
        if token.lastgroup != "ends" or depth:
            continue
        statement = text[start : token.end()]
        if statement.lstrip().startswith("["):
            header = statement
            yield line, tomllib.loads(header)
        elif statement.lstrip()[:1] not in ("", "#"):
            yield line, tomllib.loads(header + statement)
        line, start = line + statement.count("\n"), token.end()
