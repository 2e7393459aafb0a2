"""Page ranges as people type them: 1-3, 7, 10-."""

import re

from pdfexorcist_assets.model.errors import UsageError

RANGE = re.compile(r"([0-9]{1,9})?(?:([-–])([0-9]{1,9})?)?")


def parse_pages(spec: str, n_pages: int | None = None) -> list[int]:
    """The page numbers, from 1, sorted and without repeats. An open end such as `10-` needs `n_pages`."""
    numbers: set[int] = set()
    for first, last in ranges(spec):
        if n_pages is None and (last is None or last - first > 1_000_000):
            raise UsageError(f"The page range {spec!r} has no end in sight. Give the number of pages.")
        if n_pages is not None and max(first, last or 0) > n_pages:
            has = f"{n_pages} page{'s' * (n_pages != 1)}"
            raise UsageError(f"There is no page {max(first, last or 0)}: the document has {has}.")
        numbers.update(range(first, (last or n_pages or 0) + 1))
    return sorted(numbers)


def ranges(spec: str) -> list[tuple[int, int | None]]:
    """The first and last page of each range; None for the document's last."""
    if spec.strip().lower() == "all":
        return [(1, None)]
    found = []
    for part in re.split(r"[,;\s]+", re.sub(r"\s*([-–])\s*", r"\1", spec).strip(",; \t\r\n")):
        match = RANGE.fullmatch(part)
        if not match or not (match[1] or match[3]):
            raise UsageError(f"{spec!r} is not a page range. Write it like 1-3,7,10-")
        first = int(match[1] or 1)
        last = int(match[3]) if match[3] else None if match[2] else first
        if first < 1:
            raise UsageError(f"The page range {spec!r} starts at 0. Pages count from 1.")
        if last is not None and last < first:
            raise UsageError(f"The page range {part!r} runs backwards. Put the first page first.")
        found.append((first, last))
    return found
