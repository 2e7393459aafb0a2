"""The names of the months, from the Unicode locale data."""

import unicodedata
from collections import defaultdict
from functools import cache

ENGLISH = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
LANGUAGES = "de de_AT fr es pt it nl sv da fi pl cs ro sq tr id ru he ar hi"

# English needs no library, which takes a while to load.
_IN_ENGLISH = {name[:end]: number for number, name in enumerate(ENGLISH, 1) for end in (None, 3)} | {
    "sept": 9
}


def month_number(name: str, *, english_only: bool = False) -> int | None:
    """Of a name or its abbreviation. None also for one that is another month in another language."""
    key = _key(name)
    if key in _IN_ENGLISH or english_only:
        return _IN_ENGLISH.get(key)
    return _in_other_languages().get(key.removeprefix("ב"))  # Hebrew joins "in" to the name


def _key(name: str) -> str:
    """Without case, a closing point and Latin accents, which capitals often lack."""
    letters = unicodedata.normalize("NFD", name.casefold().rstrip(".׳"))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


@cache
def _in_other_languages() -> dict[str, int]:
    from babel.dates import get_month_names

    meanings = defaultdict(set, {"mrz": {3}})  # as Windows and Excel abbreviate März
    for language in LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    meanings[_key(name)].add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}
