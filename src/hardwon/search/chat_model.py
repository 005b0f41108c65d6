"""The optional model: an OpenAI-compatible endpoint, named in the user's own config and never a clone's."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Sequence

from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.store.config import read_user_config
from hardwon.store.settings import UserSettings

_MAX_REPLY_BYTES = 1024 * 1024
_PATH = "/chat/completions"
_CHECK = "Check model.url, model.name and model.key_variable in your user config.toml."


def is_configured() -> bool:
    return _settings() is not None


def complete(system: str, user: str) -> str | None:
    """The model's reply. None if none is configured, or it is late, refuses or says nothing usable."""
    try:
        return reply_to([("system", system), ("user", user)], required_settings()["model.timeout_seconds"])
    except HardwonError:
        return None


def required_settings() -> UserSettings:
    settings = _settings()
    if settings is None:
        raise HardwonError(
            "No model is configured.", "Set model.url and model.name in your user config.toml."
        )
    return settings


def reply_to(turns: Sequence[tuple[str, str]], seconds: float) -> str:
    """Each turn is a role and its text. A failure says why."""
    settings = required_settings()
    messages = [{"role": role, "content": redact(well_formed(text))} for role, text in turns]
    outcomes: list[str | HardwonError] = []

    def exchange() -> None:
        try:
            outcomes.append(_content_of(_exchange(settings, messages, seconds)))
        except HardwonError as error:
            outcomes.append(error)

    # A socket's time-out starts again with every byte, so the whole exchange gets a deadline of its own.
    worker = threading.Thread(target=exchange, daemon=True)
    worker.start()
    worker.join(seconds)
    outcome = outcomes[0] if outcomes else _late(seconds)
    if isinstance(outcome, HardwonError):
        raise outcome
    return outcome


def _late(seconds: float) -> HardwonError:
    advice = NextAction("Allow it more with --timeout.", page="Try again.")
    return HardwonError(f"The model did not answer within {seconds:g} s.", advice)


def _settings() -> UserSettings | None:
    try:
        settings = read_user_config()
    except HardwonError:  # Every command already warns of it.
        return None
    is_set = settings["model.url"].startswith(("http://", "https://")) and settings["model.name"]
    return settings if is_set else None


def _exchange(settings: UserSettings, messages: list[dict[str, str]], seconds: float) -> bytes:
    import httpx2  # Slow to load, and most people configure no model.

    # Uncompressed, so that the limit on the reply's size is also one on memory.
    headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
    if key := os.environ.get(settings["model.key_variable"], "").strip():
        headers["Authorization"] = f"Bearer {key}"
    url = settings["model.url"].rstrip("/").removesuffix(_PATH) + _PATH
    body = json.dumps({"model": settings["model.name"], "messages": messages}).encode()
    reply = bytearray()
    try:
        # The key goes to the configured address alone, so no redirect is followed.
        with httpx2.stream(
            "POST", url, content=body, headers=headers, timeout=seconds, follow_redirects=False
        ) as response:
            if not response.is_success:
                raise HardwonError(f"The model's server answered with status {response.status_code}.", _CHECK)
            for chunk in response.iter_raw():
                reply += chunk
                if len(reply) > _MAX_REPLY_BYTES:
                    raise HardwonError("The model's reply is larger than 1 MB.", _CHECK)
    except httpx2.TimeoutException:
        raise _late(seconds) from None
    # A SOCKS proxy needs a package. The error's own words are left out, as they may quote the key.
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ImportError, ValueError) as error:
        raise HardwonError(f"The model could not be reached ({type(error).__name__}).", _CHECK) from None
    return bytes(reply)


def _content_of(reply: bytes) -> str:
    try:
        choice = json.loads(reply)["choices"][0]
        content = choice["message"]["content"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise HardwonError(
            "The model's server did not answer with a chat completion in JSON.", _CHECK
        ) from None
    if choice.get("finish_reason") in ("length", "content_filter"):
        raise HardwonError(
            "The model's reply was cut short.", "Raise its server's limit, or use another model."
        )
    if not isinstance(content, str) or not content.strip():
        raise HardwonError("The model's reply is empty.", _CHECK)
    return well_formed(content).strip()
