"""How wide characters are in any ordinary typeface, in caps."""

import unicodedata

_ADVANCES = {
    **dict.fromkeys(" .,:;'’‘!|iIlj", 0.38),
    **dict.fromkeys('()[]{}-/\\ftr*°"”“', 0.48),
    **dict.fromkeys("mwMW%@—…", 1.2),
}
WIDE_CAPS, CAPITAL_CAPS, SMALL_CAPS = 1.15, 0.95, 0.74  # for the characters that are not listed


def advance(text: str) -> float:
    return sum(_ADVANCES.get(character) or _usual(character) for character in text)


def _usual(character: str) -> float:
    if unicodedata.east_asian_width(character) == "W":
        return WIDE_CAPS
    return CAPITAL_CAPS if character.isupper() else SMALL_CAPS
