"""Page ranges as people type them: 1-3, 7, 10-."""

import re

from pdfexorcist_assets.model.errors import UsageError

RANGE = re.compile(r"([0-9]{1,9})?(?:([-–])([0-9]{1,9})?)?")
MOST_PAGES = 1_000_000  # where the number of pages is not given
SHOWN_CHARACTERS = 80


def parse_pages(spec: str, n_pages: int | None = None) -> list[int]:
    """The page numbers, from 1, sorted and without repeats. An open end such as `10-` needs `n_pages`."""
    numbers: list[int] = []
    for first, last in sorted(ranges(spec), key=lambda pages: pages[0]):
        if n_pages is None and (last is None or len(numbers) + last - first > MOST_PAGES):
            raise UsageError(
                f"The page range {spec[:SHOWN_CHARACTERS]!r} has no end in sight. Give the number of pages."
            )
        if n_pages is not None and max(first, last or 0) > n_pages:
            has = f"{n_pages} page{'s' * (n_pages != 1)}"
            raise UsageError(f"There is no page {max(first, last or 0)}: the document has {has}.")
        numbers += range(max(first, numbers[-1] + 1 if numbers else 1), (last or n_pages or 0) + 1)
    return numbers


def ranges(spec: str) -> list[tuple[int, int | None]]:
    """The first and last page of each range; None for the document's last."""
    if spec.strip().lower() == "all":
        return [(1, None)]
    found = []
    shown = repr(spec[:SHOWN_CHARACTERS])
    for part in re.split("[,; ]+", re.sub(" ?([-–]) ?", r"\1", " ".join(spec.split())).strip(",; ")):
        match = RANGE.fullmatch(part)
        if not match or not (match[1] or match[3]):
            raise UsageError(f"{shown} is not a page range. Write it like 1-3,7,10-")
        first = int(match[1] or 1)
        last = int(match[3]) if match[3] else None if match[2] else first
        if first < 1:
            raise UsageError(f"The page range {shown} starts at 0. Pages count from 1.")
        if last is not None and last < first:
            raise UsageError(f"The page range {part!r} runs backwards. Put the first page first.")
        found.append((first, last))
    return found
