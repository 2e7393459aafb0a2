"""The templates. Everything put into one is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

STATIC = Path(__file__).parent / "static"
VIEWER_SCRIPTS = ("dom.js", "sheet.js", "tables.js", "inspector.js", "lists.js", "viewer.js")
STYLES = ("base.css", "viewer.css")


def fill(template: str, **values: Any) -> str:
    # A file name from an old system can hold bytes that are no text.
    return _environment().get_template(template).render(values).encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(viewer_scripts=VIEWER_SCRIPTS, styles=STYLES)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
