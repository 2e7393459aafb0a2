"""Poppler's pdftotext: words and their boxes, from a program of its own."""

import html
import re
import subprocess

from pdfexorcist_assets.engines.registry import OLDEST_POPPLER
from pdfexorcist_assets.engines.survey import needed_password
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box
from pdfexorcist_assets.model.reading import Reading, Token

# Starting the program costs as much as several pages, so a reader that goes on gets ever longer runs.
FIRST_RUN_PAGES = 4
LONGEST_RUN_PAGES = 32
RUN_SECONDS = 10  # after which a run of pages is given up, and the page that is wanted is read alone

_CONTROLS = "".join(map(chr, range(32)))  # publishing programs mark indents with them
_WORD = re.compile(r'<word xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)</word>')


class PdftotextReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._document, self._settings = document, settings
        self._pages: dict[int, str] = {}
        self._run = FIRST_RUN_PAGES
        self._unlocked: bytes | None = None

    def read(self, page: int) -> Reading:
        if page not in self._pages:
            self._fetch(page)
        tokens = tuple(
            Token(html.unescape(text).strip(_CONTROLS), Box(float(x0), float(top), float(x1), float(bottom)))
            for x0, top, x1, bottom, text in _WORD.findall(self._pages[page])
        )
        width, height = map(float, self._pages[page].split('"', 4)[1:4:2])
        return Reading("pdftotext", page, width, height, tokens)

    def close(self) -> None:
        self._pages, self._unlocked = {}, None

    def _fetch(self, page: int) -> None:
        last, limit = min(page + self._run - 1, self._document.pages), self._settings.limits.page_seconds
        if last > page:
            try:
                self._pages = self._convert(page, last, min(RUN_SECONDS, limit / 4))
                self._run = min(2 * self._run, LONGEST_RUN_PAGES)
                return
            except (RuntimeError, subprocess.TimeoutExpired):
                self._run = 1  # a bad page must not cost its neighbours their ballots
        self._pages = self._convert(page, page, limit / 2)

    def _convert(self, first: int, last: int, seconds: float) -> dict[int, str]:
        piped = self._without_password()
        # -raw keeps the order of painting, and leaves overlapping words apart.
        command = [
            "pdftotext",
            "-raw",
            "-bbox",
            "-cropbox",
            "-enc",
            "UTF-8",
            "-f",
            str(first),
            "-l",
            str(last),
        ]
        source = "-" if piped else self._document.path
        done = subprocess.run(
            [*command, source, "-"], input=piped or b"", capture_output=True, timeout=seconds
        )
        pages = done.stdout.decode(errors="replace").split("<page ")[1:]
        if done.returncode and b"Usage:" in done.stderr:  # it does not know an option
            raise RuntimeError(
                f"pdftotext is too old, or not Poppler's: install Poppler {OLDEST_POPPLER} or later."
            )
        if done.returncode or len(pages) != last - first + 1:
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"pdftotext ended with status {done.returncode}. {complaint}".strip())
        return dict(enumerate(pages, first))

    def _without_password(self) -> bytes | None:
        """A decrypted copy in memory: pdftotext takes a password only on its command line, for all to see."""
        if self._unlocked is None and needed_password(self._document, self._settings):
            from pdfexorcist_assets.engines.scene.open_pdf import open_pdf

            with open_pdf(self._document.path, self._document.name, self._settings.password) as pdf:
                self._unlocked = pdf.tobytes()
        return self._unlocked
