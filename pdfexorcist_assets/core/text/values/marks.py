"""What stands in a cell in place of a value."""

import re

from pdfexorcist_assets.core.text.values.signs import CURRENCY_SYMBOLS, DASHES

_NOTHING = re.compile(
    rf"(?:R?[{CURRENCY_SYMBOLS}])?[{DASHES}._…·\s]*%?|nil|none|\(x\)|not applicable|-0-|\([{DASHES}]\)",
    re.IGNORECASE,
)
_NOT_GIVEN = re.compile(
    r"n[./ ]{0,2}[ad]\.?|#n/a|null|nan|not available|[:x×*†‡#]|\*{2,6}(?:\.\*+)?|\((na|n/a|[dszb])\)",
    re.IGNORECASE,
)


class Unparsed(ValueError):
    """Text that is not a value of the type asked for."""

    def __init__(self, reason: str, ambiguous: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.ambiguous = ambiguous  # it is of the type, but has two readings


def is_nothing(text: str) -> bool:
    """A blank, a dash or dots: there is none of it."""
    return _NOTHING.fullmatch(text.strip()) is not None


def is_null(text: str) -> bool:
    """Nothing, or a mark such as "n/a" for an amount that is not given."""
    return is_nothing(text) or _NOT_GIVEN.fullmatch(text.strip()) is not None
