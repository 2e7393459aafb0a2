"""Ticks, crosses and check boxes, and the words for yes and no."""

from collections.abc import Collection

TICKS = "✓✔✅🗸"
CROSSES = "✗✘✕✖❌🗴🗙"
_TICKED, _EMPTY = "☑☒🗹🗷⊠", "☐❏❐❑❒"
BOXES = _TICKED + _EMPTY
SYMBOLS = frozenset(TICKS + CROSSES + BOXES)

_MEANINGS = {
    **dict.fromkeys([*TICKS, *_TICKED, "√", "true", "yes", "y", "1", "[x]"], True),
    **dict.fromkeys([*CROSSES, *_EMPTY, "□", "false", "no", "n", "0", "[ ]", "[]"], False),
}
TYPED_CROSSES = ("x", "×")


def read_boolean(text: str, column: Collection[str] = ()) -> bool | None:
    """A typed x is no beside ticks, and yes beside empty boxes. Alone it is used for both."""
    key = text.strip().rstrip("\ufe0f").casefold()
    if key in TYPED_CROSSES:
        beside = {_MEANINGS[other] for other in column if other in SYMBOLS or other == "√"}
        return not beside.pop() if len(beside) == 1 else None
    return _MEANINGS.get(key)


def is_tick(text: str) -> bool:
    """A mark, and not a word or a digit, that is true or false."""
    return text.rstrip("\ufe0f") in SYMBOLS or text == "√"
