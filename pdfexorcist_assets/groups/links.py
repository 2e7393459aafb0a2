"""A document's partition key, and its addresses in Dagster's UI and in the review pages."""

import hashlib
import re
from urllib.parse import quote

from pdfexorcist_assets.store.places import DIGEST_CHARACTERS

DAGSTER_PORT = 3000
REVIEW_PORT = 3001
KEY_BYTES = 120  # Dagster keeps keys in indexed columns and file names
# Dagster gives these a meaning in selections of partitions, or refuses them.
_AWKWARD = re.compile(r"[^\w ./()+=@&#-]|\.\.+|^ | $")


def partition_key(group: str, name: str) -> str:
    """`group/name`. One that Dagster cannot hold is simplified, and gets `~` and a digest to stay unique."""
    key = f"{group}/{name}"
    plain = _plain(key)
    if plain == key:
        return key
    return f"{plain}~{hashlib.sha256(key.encode()).hexdigest()[:DIGEST_CHARACTERS]}"


def may_own(group: str, key: str) -> bool:
    return key.startswith(_plain(f"{group}/"))


def _plain(key: str) -> str:
    return _AWKWARD.sub("_", key).encode()[:KEY_BYTES].decode(errors="ignore")


def dagster_link(dagster_url: str, group: str, name: str) -> str:
    key = quote(partition_key(group, name), safe="")
    return f"{dagster_url.rstrip('/')}/assets/tables?view=partitions&partition={key}"


def review_link(review_url: str, group: str, name: str) -> str:
    return f"{review_url.rstrip('/')}/documents/{quote(group, safe='')}/{quote(name, safe='')}"
