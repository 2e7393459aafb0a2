"""The operators of a PDF content stream that bear on text, with their operands.

pdfminer's own tokenizer goes byte by byte through every path and colour, and takes four fifths of its time.
"""

import re
from collections.abc import Iterator
from typing import Any

from pdfminer.psparser import LIT

_PLAIN = rb"[^()\\]++|\\."
_STRING = rb"\((?:%b|\((?:%b|\((?:%b|\((?:%b)*+\))*+\))*+\))*+\)" % ((_PLAIN,) * 4)
_REGULAR = rb"[^\s\0()<>\[\]{}/%]"
_PAINTING = rb"re|[mlcvyhnSsgGkKwJjMi]|[fBbW]\*?|rg|RG|scn?|SCN?"
_TOKEN = re.compile(
    rb"(?:[-+.\d\s]*+(?:%b)(?!%b))++" % (_PAINTING, _REGULAR)  # skipped whole, however many follow each other
    + rb"|\s*+(?:([-+]*[.\d]++)|(%b)|(\[)|(\])|/(%b*+)|<<|>>|<([^<>]*+)>" % (_STRING, _REGULAR)
    + rb"|BI\s.*?\sID\s.*?[\s>]EI(?=\s[\s!-~]{0,8}\Z|\s[\s!-~]{8}|\Z)|%[^\r\n]*+"
    + rb"|(%b++)|(\())" % _REGULAR,
    re.DOTALL,
)
_NUMBER, _LITERAL, _OPEN, _CLOSE, _NAME, _HEX, _OPERATOR, _TOO_DEEP = range(1, 9)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {
    b"n": b"\n",
    b"r": b"\r",
    b"t": b"\t",
    b"b": b"\b",
    b"f": b"\f",
    b"\n": b"",
    b"\r": b"",
    b"\r\n": b"",
}
_NAME_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")


def operations(data: bytes) -> Iterator[tuple[bytes, list[Any]]]:
    """An operator's own operands are the last in its list. Raises ValueError on irregular syntax."""
    operands: list[Any] = []
    opened = 0
    for match in _TOKEN.finditer(data):
        kind = match.lastindex
        if kind == _NUMBER:
            operands.append(float(match[_NUMBER]))
        elif kind == _LITERAL:
            text = match[_LITERAL][1:-1]
            operands.append(_ESCAPE.sub(_unescaped, text) if b"\\" in text else text)
        elif kind == _OPERATOR:
            yield match[_OPERATOR], operands
            operands = []
        elif kind == _HEX:
            digits = b"".join(match[_HEX].split()).decode("ascii")
            operands.append(bytes.fromhex(digits + "0" * (len(digits) % 2)))
        elif kind == _OPEN:
            opened = len(operands)
        elif kind == _CLOSE:
            operands[opened:] = [operands[opened:]]
        elif kind == _NAME:
            operands.append(LIT(_NAME_ESCAPE.sub(lambda m: bytes([int(m[1], 16)]), match[_NAME]).decode()))
        elif kind == _TOO_DEEP:
            raise ValueError("a string is not closed, or is nested too deeply")


def _unescaped(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8) & 0xFF]) if code[0] in b"01234567" else _ESCAPED.get(code, code)
