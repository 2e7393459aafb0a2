"""Pick pages by what they print."""

import re
from pathlib import Path

from pdfexorcist_assets.core.words.keyed.lines import group_words
from pdfexorcist_assets.library.arguments import File
from pdfexorcist_assets.model.document import Settings
from pdfexorcist_assets.model.errors import UsageError
from pdfexorcist_assets.model.page import Page
from pdfexorcist_assets.pipeline.session import Session

Pattern = str | re.Pattern[str] | None


def pages_matching(
    file: File,
    start: Pattern = None,
    stop: Pattern = None,
    match: Pattern = None,
    password: str | None = None,
) -> list[int]:
    """From the first page that matches `start` up to, not including, the next that matches `stop`.

    Of those, it keeps the ones that match `match`. Each is a regular expression, which ignores case.
    """
    begins, ends, keeps = map(_compiled, (start, stop, match))
    kept, begun = [], False
    with Session(Settings(engines=("pymupdf",), min_agree=1, password=password)) as session:
        document = session.identify(Path(file))
        for number in range(1, document.pages + 1):
            text = "\n".join(map(_text, session.pages(document, [number]).values()))
            if (begun or begins is None) and ends and ends.search(text):
                break
            begun = begun or begins is None or bool(begins.search(text))
            if begun and (keeps is None or keeps.search(text)):
                kept.append(number)
    return kept


def _compiled(pattern: Pattern) -> re.Pattern[str] | None:
    try:
        return re.compile(pattern, re.IGNORECASE | re.MULTILINE) if isinstance(pattern, str) else pattern
    except re.error as error:
        raise UsageError(f"{pattern!r} is not a regular expression: {error}.") from None


def _text(page: Page) -> str:
    upright = group_words(
        (w.box.x0, w.box.x1, w.box.bottom, w.text, w.box.top) for w in page.words if not w.angle
    )
    turned = " ".join(word.text for word in page.words if word.angle)
    return "\n".join([*(" ".join(text for _, text in line) for line in upright), turned])
