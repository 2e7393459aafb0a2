"""A file's text, in pieces."""

import codecs
import io
from collections.abc import Iterator
from functools import partial

import webencodings

from pdfexorcist_assets.model.document import Document
from pdfexorcist_assets.model.errors import UnreadableError

CHUNK_BYTES = 1 << 20
ROW_CHARACTERS = 10_000_000


def text_chunks(document: Document, encoding: str) -> Iterator[str]:
    """As in Excel and in browsers, a byte order mark says what the file is in, and otherwise `encoding`."""
    named = webencodings.Encoding(encoding, codecs.lookup(encoding))
    try:
        with open(document.path, "rb") as file:
            chunks = iter(partial(file.read, CHUNK_BYTES), b"")
            if named.codec_info.name.startswith("utf-32"):  # whose mark the library takes for UTF-16's
                yield from codecs.iterdecode(chunks, encoding)
            else:
                yield from webencodings.iter_decode(chunks, named, "strict")[0]
    except UnicodeError:
        raise UnreadableError(
            f"{document.name} is not text in {encoding.removesuffix('-sig')}. Name its encoding, such as "
            "cp1252, with --encoding, or in the recipe set `encoding`; or save the file as CSV UTF-8."
        ) from None


def text_lines(document: Document, encoding: str) -> Iterator[str]:
    """With their endings."""
    rest = ""
    for chunk in text_chunks(document, encoding):
        *lines, rest = io.StringIO(rest + chunk, newline="").readlines()
        yield from lines
        if len(rest) > ROW_CHARACTERS:
            raise UnreadableError(
                f"{document.name} has a line of more than {ROW_CHARACTERS:,} characters. Save it as CSV."
            )
    if rest:
        yield rest
