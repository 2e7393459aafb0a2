"""Remember the last few results of dear work, and do it once however many requests want it."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache, cached

T = TypeVar("T")


class Memo(Generic[T]):
    """`get(key, make)`. Neither an error nor None is remembered: None counts as too large to keep."""

    def __init__(self, size: int) -> None:
        kept: LRUCache[Hashable, T] = LRUCache(size, lambda value: size + 1 if value is None else 1)
        once = cached(kept, key=lambda key, make: key, condition=threading.Condition())
        self.get: Callable[[Hashable, Callable[[], T]], T] = once(lambda key, make: make())
