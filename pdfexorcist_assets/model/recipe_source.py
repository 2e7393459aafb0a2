"""The `[source]` section of a recipe: where new editions are published, and when to look."""

import re
from datetime import UTC, datetime
from urllib.parse import urlsplit

from cronsim import CronSim, CronSimError
from pydantic import field_validator

from pdfexorcist_assets.model.recipe_tables import Section

BUCKET_SCHEMES = ("s3", "gs", "gcs", "abfs", "az")


class Source(Section):
    url: str  # of the file or of a prefix in a bucket; with `links`, of the web page that links to the files
    links: str | None = None  # a regular expression, sought in each link's address and text
    schedule: str = "0 6 * * *"  # cron, in UTC
    keep: bool = False  # a changed file is a further edition, not a correction of the old one

    @field_validator("url")
    @classmethod
    def _is_address(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https", *BUCKET_SCHEMES) or not parts.hostname:
            raise ValueError("write a whole address, starting with https://, http:// or s3://")
        # To fsspec, `::` chains one file system to another, a local one included.
        if parts.scheme in BUCKET_SCHEMES and ("::" in url or "@" in parts.netloc or "*" in url):
            raise ValueError(
                "write a bucket and a prefix alone: keys go in the environment, a pattern in links"
            )
        return url.strip()

    @field_validator("links")
    @classmethod
    def _compiles(cls, links: str | None) -> str | None:
        try:
            re.compile(links or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(
                f"this is not a regular expression, such as 'report-.*\\.pdf': {error}"
            ) from None
        return links

    @field_validator("schedule")
    @classmethod
    def _is_cron(cls, schedule: str) -> str:
        try:
            next(CronSim(schedule, datetime.now(UTC)))
        except (CronSimError, StopIteration) as error:
            raise ValueError(f'this is not a cron schedule, such as "0 6 * * 1": {error}') from None
        return schedule

    @property
    def in_bucket(self) -> bool:
        return urlsplit(self.url).scheme in BUCKET_SCHEMES

    def next_after(self, moment: datetime) -> datetime:
        return next(CronSim(self.schedule, moment))
