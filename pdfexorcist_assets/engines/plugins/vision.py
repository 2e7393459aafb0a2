"""A vision model behind an OpenAI-compatible endpoint that the user names. Pictures of pages go there."""

import base64
import io
import os
import time
from collections.abc import Sequence

import httpx
from PIL import Image

from pdfexorcist_assets.engines.render import render
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box

CROP_DPI, PAGE_DPI = 400, 150
CROP_MARGIN_PT = 1.0
CROP_TOKENS, PAGE_TOKENS = 64, 8192
TRIES = 3
BUSY = (429, 502, 503, 504)
LONGEST_WAIT_SECONDS = 30
REPLY_SECONDS = 120

CROP_PROMPT = "Transcribe the text in this image exactly. Reply with that text and nothing else."
PAGE_PROMPT = "Transcribe this page exactly, as plain text, one printed line per line. Add nothing."
FIND_PROMPT = (
    "Does this page hold a table with these columns, under these or like names: {}? Reply yes or no."
)


class VisionError(Exception):
    """The endpoint gave no usable answer."""


class VisionReader:
    def __init__(self, document: Document, settings: Settings) -> None:
        self._document, self._settings = document, settings
        key = os.environ.get("EXORCIST_VISION_KEY")
        self._client = httpx.Client(
            base_url=os.environ["EXORCIST_VISION_URL"],
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=min(REPLY_SECONDS, settings.limits.page_seconds * 0.8),
        )

    def crop(self, page: int, box: Box) -> str:
        picture = render(self._document, self._settings, page, CROP_DPI, box.padded(CROP_MARGIN_PT))
        return " ".join(self._ask(picture, CROP_PROMPT, CROP_TOKENS).split())

    def lines(self, page: int) -> list[str]:
        """Models that were trained for OCR write tables in Markdown whatever they are asked."""
        reply = self._ask(render(self._document, self._settings, page, PAGE_DPI), PAGE_PROMPT, PAGE_TOKENS)
        return reply.replace("|", " ").splitlines()

    def holds(self, page: int, columns: Sequence[str]) -> bool:
        picture = render(self._document, self._settings, page, PAGE_DPI)
        reply = self._ask(picture, FIND_PROMPT.format(", ".join(columns)), CROP_TOKENS)
        return reply.strip(' *"\n').casefold().startswith("yes")

    def _ask(self, picture: Image.Image, prompt: str, tokens: int) -> str:
        picture.save(png := io.BytesIO(), "PNG")
        address = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        content = [{"type": "image_url", "image_url": {"url": address}}, {"type": "text", "text": prompt}]
        request = {
            "model": os.environ["EXORCIST_VISION_MODEL"],
            "messages": [{"role": "user", "content": content}],
            "temperature": 0,
            "max_tokens": tokens,
            "stream": False,
        }
        return _text(self._post(request))

    def _post(self, request: dict[str, object]) -> httpx.Response:
        for attempt in range(TRIES):
            try:
                response = self._client.post("chat/completions", json=request)
            except httpx.TimeoutException:
                raise VisionError("the endpoint did not answer in time") from None
            except httpx.HTTPError as error:
                raise VisionError(f"the endpoint cannot be reached ({type(error).__name__})") from None
            asked = response.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else 2**attempt
            if response.status_code not in BUSY or wait > LONGEST_WAIT_SECONDS or attempt == TRIES - 1:
                break
            time.sleep(wait)
        if not response.is_success:
            raise VisionError(f"the endpoint answered {response.status_code} {response.reason_phrase}")
        return response

    def close(self) -> None:
        self._client.close()


def _text(response: httpx.Response) -> str:
    try:
        choice = response.json()["choices"][0]
        text, finish = choice["message"]["content"], choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise VisionError("the reply is not a chat completion") from None
    if finish not in ("stop", None):
        raise VisionError("the reply was cut off")
    if not isinstance(text, str):
        raise VisionError("the reply holds no text")
    return text.strip().removeprefix("```text").strip("`").strip()
