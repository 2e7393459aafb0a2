"""Lets a recipe's pattern decide the spaces of a code that was read from pixels.

In a scan, the space in `02 41 19` is hardly wider than the gap beside a 1, so engines drop and add them.
"""

import re
from functools import lru_cache
from itertools import combinations

MAX_CHARACTERS = 24
MAX_SPACES = 4


@lru_cache(maxsize=4096)
def respaced(text: str, pattern: str) -> str:
    """The same characters, spaced in the only way that fits the pattern; otherwise the text as it is."""
    characters = "".join(text.split())
    if re.fullmatch(pattern, text) or len(characters) > MAX_CHARACTERS:
        return text
    cuts = (at for count in range(MAX_SPACES + 1) for at in combinations(range(1, len(characters)), count))
    spellings = (" ".join(characters[a:b] for a, b in zip((0, *at), (*at, None), strict=True)) for at in cuts)
    fitting = list(filter(re.compile(pattern).fullmatch, spellings))
    # Two figures that stand apart are not one: a space between digits may be added, but not dropped.
    if len(fitting) != 1 or _digit_runs(fitting[0]) < _digit_runs(text):
        return text
    return fitting[0]


def _digit_runs(text: str) -> int:
    return len(re.findall(r"\d+", text))
