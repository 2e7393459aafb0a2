"""What a label is compared by."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

from pdfexorcist_assets.model.page import Word

MAX_SPELLINGS = 16  # of a label on whose words the engines differ
LOOK_ALIKES = str.maketrans("il|0", "111o")  # to OCR, as in `Project lD`

_IGNORED = re.compile(r"[\s:;.,_*]+")


@lru_cache(maxsize=8192)
def label_key(text: str) -> str:
    """Equal for labels that differ only in letter case, spacing or punctuation."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())


def keys_of(words: Sequence[Word]) -> set[str]:
    """A label is not published, so one engine's reading of it is enough."""
    readings = [dict.fromkeys((w.text, *(b.text for b in w.ballots if b.text))) for w in words]
    return {label_key("".join(texts)) for texts in islice(product(*readings), MAX_SPELLINGS)}


def initial(key: str) -> str:
    return key[:1].translate(LOOK_ALIKES)
