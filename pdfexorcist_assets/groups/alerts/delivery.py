"""One message to one address, through Apprise. An address is a secret, so nothing here repeats it."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit, urlunsplit

from pdfexorcist_assets.model.errors import ExorcistError

NAME = "pdfexorcist-assets"
# These log addresses, or the requests made to them.
TALKATIVE = ("apprise", "urllib3.connectionpool", "urllib3.connection", "urllib3.util.retry")
# In a chat these start a mention or a disguised link. A zero-width space after them makes them text.
CHAT_MARKUP = re.compile(r"<(?=[!@#]|\w+:)|@(?=channel|here|everyone)|\](?=\()")


class DeliveryError(ExorcistError):
    """An alert did not reach its address."""


def deliver(address: str, title: str, body: str) -> None:
    import apprise

    # Without these, a message would name pictures on Apprise's own site.
    asset = apprise.AppriseAsset(app_id=NAME, app_desc=NAME, app_url="", image_url_mask="", image_url_logo="")
    with _silenced():
        service = _service(address, asset)
        if service is None:
            raise DeliveryError("is no address that Apprise knows, such as https://… or mailtos://….")
        title = " ".join(title.split())
        if not address.lower().startswith("mailto"):
            title, body = (CHAT_MARKUP.sub("\\g<0>\u200b", text) for text in (title, body))
        notifier = apprise.Apprise(asset=asset)
        notifier.add(service)
        if not notifier.notify(
            body, title, apprise.NotifyType.WARNING, body_format=apprise.NotifyFormat.TEXT
        ):
            raise DeliveryError(f"({service.service_name}) could not be reached, or refused the message.")


def _service(address: str, asset: Any) -> Any:
    """A web address of no service that Apprise knows is a plain webhook, and gets JSON."""
    from apprise import Apprise

    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    service = Apprise.instantiate(address, asset=asset)
    if service is None and parts.scheme in ("http", "https"):
        # `text` is the key that Slack's format has, and a `-` marks a parameter to pass on.
        query = [":message=text", *(f"-{quote(k, '')}={quote(v, '')}" for k, v in parse_qsl(parts.query))]
        scheme = "jsons" if parts.scheme == "https" else "json"
        service = Apprise.instantiate(
            urlunsplit((scheme, parts.netloc, parts.path, "&".join(query), "")), asset
        )
    return service


@contextmanager
def _silenced() -> Iterator[None]:
    loggers = [logger for logger in map(logging.getLogger, TALKATIVE) if not logger.disabled]
    for logger in loggers:
        logger.disabled = True
    try:
        yield
    finally:
        for logger in loggers:
            logger.disabled = False
