"""A server that says it is busy is asked more slowly, for all of its addresses."""

import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

LONGEST_WAIT_SECONDS = 120
FIRST_GAP_SECONDS = 1  # between requests, after a 429. Each further one doubles it
LONGEST_GAP_SECONDS = 16


class ClosedError(Exception):
    """The server has asked for a longer pause than a run can wait."""


class Pacing:
    """The hooks of one client. They see each step of a redirect."""

    def __init__(self) -> None:
        self._gaps: dict[bytes, float] = {}
        self._earliest: dict[bytes, float] = {}

    def before(self, request: httpx.Request) -> None:
        wait = self._earliest.get(request.url.netloc, 0) - time.monotonic()
        if wait > LONGEST_WAIT_SECONDS:
            raise ClosedError(f"the server asks to wait {wait:.0f} s")
        if wait > 0:
            time.sleep(wait)

    def after(self, response: httpx.Response) -> None:
        host, asked = response.request.url.netloc, 0.0
        if response.status_code == 429:
            self._gaps[host] = min(2 * self._gaps.get(host, 0) or FIRST_GAP_SECONDS, LONGEST_GAP_SECONDS)
        if response.status_code in (429, 503):
            asked = asked_wait(response) or 0
        self._earliest[host] = time.monotonic() + max(asked, self._gaps.get(host, 0))


def asked_wait(response: httpx.Response) -> float | None:
    """Retry-After in seconds. It is given as those, or as a date."""
    asked = response.headers.get("Retry-After", "").strip()
    try:
        if asked.isdecimal():
            return float(asked)
        moment = parsedate_to_datetime(asked)
    except (ValueError, TypeError, OverflowError):
        return None
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
