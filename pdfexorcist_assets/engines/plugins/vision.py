"""A vision model behind an OpenAI-compatible endpoint that the user names. Pictures of pages go there."""

import base64
import io
import os
from collections.abc import Mapping, Sequence

import httpx
from PIL import Image
from tenacity import RetryCallState, Retrying, retry_if_result

from pdfexorcist_assets.engines.render import render
from pdfexorcist_assets.model.document import Document, Settings
from pdfexorcist_assets.model.geometry import Box

CROP_DPI, PAGE_DPI = 400, 150
CROP_MARGIN_PT = 1.0
CROP_TOKENS, PAGE_TOKENS = 64, 8192
REASONING_TOKENS = 4096  # models that refuse max_tokens count their reasoning in its successor
MALFORMED = (400, 422)
COMPLAINT_CHARACTERS = 300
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
        self._refused: set[str] = set()  # options that the endpoint does not take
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
            "stream": False,
        }
        while True:
            options = {
                name: v
                for name, v in (("temperature", 0), ("max_tokens", tokens))
                if name not in self._refused
            }
            if "max_tokens" in self._refused and "max_completion_tokens" not in self._refused:
                options["max_completion_tokens"] = tokens + REASONING_TOKENS
            response = self._post(request | options)
            if response.is_success:
                return _text(response)
            complaint = _complaint(response)
            refused = {name for name in options if name in response.text}
            if response.status_code not in MALFORMED or not refused:
                status = f"{response.status_code} {response.reason_phrase}"
                raise VisionError(f"the endpoint answered {status}{complaint and ': '}{complaint}")
            self._refused |= refused

    def _post(self, request: Mapping[str, object]) -> httpx.Response:
        retrying = Retrying(
            retry=retry_if_result(lambda response: response.status_code in BUSY),
            wait=_wait,
            stop=lambda state: state.attempt_number >= TRIES or _wait(state) > LONGEST_WAIT_SECONDS,
            retry_error_callback=_last_response,
        )
        try:
            return retrying(self._client.post, "chat/completions", json=request)
        except httpx.TimeoutException:
            raise VisionError("the endpoint did not answer in time") from None
        except httpx.HTTPError as error:
            raise VisionError(f"the endpoint cannot be reached ({type(error).__name__})") from None

    def close(self) -> None:
        self._client.close()


def _last_response(state: RetryCallState) -> httpx.Response:
    assert state.outcome
    return state.outcome.result()


def _wait(state: RetryCallState) -> float:
    asked = _last_response(state).headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else 2 ** (state.attempt_number - 1)


def _complaint(response: httpx.Response) -> str:
    """What an error's body says. Some repeat the key, and messages are stored."""
    try:
        error = response.json()["error"]
        text = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        text = response.text
    if key := os.environ.get("EXORCIST_VISION_KEY"):
        text = text.replace(key, "…")
    return " ".join(text.split())[:COMPLAINT_CHARACTERS]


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
