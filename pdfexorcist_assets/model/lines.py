"""A page as lines of phrases: what a parser reads, and what the simplest engine returns."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

Line = list[tuple[float, str]]  # the x of each phrase's middle, and its text
PageLines = tuple[int, list[Line]]
Parser = Callable[[Iterable[PageLines]], Iterable[Mapping[str, Any]]]
