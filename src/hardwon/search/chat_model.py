"""The optional model: an OpenAI-compatible endpoint, named in the user's own config and never a clone's."""

from __future__ import annotations

import json
import os
import threading

from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.store.config import read_user_config
from hardwon.store.settings import UserSettings

_MAX_REPLY_BYTES = 1024 * 1024
_PATH = "/chat/completions"


def is_configured() -> bool:
    return _settings() is not None


def complete(system: str, user: str) -> str | None:
    """The model's reply. None if none is configured, or it is late, refuses or says nothing usable."""
    settings = _settings()
    if settings is None:
        return None
    messages = [
        {"role": role, "content": redact(well_formed(text))}
        for role, text in (("system", system), ("user", user))
    ]
    replies: list[str | None] = []
    # A socket's time-out starts again with every byte, so the whole exchange gets a deadline of its own.
    worker = threading.Thread(target=lambda: replies.append(_exchange(settings, messages)), daemon=True)
    worker.start()
    worker.join(settings["model.timeout_seconds"])
    return replies[0] if replies else None


def _settings() -> UserSettings | None:
    try:
        settings = read_user_config()
    except HardwonError:  # Every command already warns of it.
        return None
    is_set = settings["model.url"].startswith(("http://", "https://")) and settings["model.name"]
    return settings if is_set else None


def _exchange(settings: UserSettings, messages: list[dict[str, str]]) -> str | None:
    import httpx2  # Slow to load, and most people configure no model.

    # Uncompressed, so that the limit on the reply's size is also one on memory.
    headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
    if key := os.environ.get(settings["model.key_variable"], "").strip():
        headers["Authorization"] = f"Bearer {key}"
    url = settings["model.url"].rstrip("/").removesuffix(_PATH) + _PATH
    body = json.dumps({"model": settings["model.name"], "messages": messages}).encode()
    timeout = settings["model.timeout_seconds"]
    reply = bytearray()
    try:
        # The key goes to the configured address alone, so no redirect is followed.
        with httpx2.stream(
            "POST", url, content=body, headers=headers, timeout=timeout, follow_redirects=False
        ) as response:
            response.raise_for_status()
            for chunk in response.iter_raw():
                reply += chunk
                if len(reply) > _MAX_REPLY_BYTES:
                    return None
        choice = json.loads(reply)["choices"][0]
        content = choice["message"]["content"]
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ImportError):  # A SOCKS proxy needs a package.
        return None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not isinstance(content, str) or choice.get("finish_reason") in ("length", "content_filter"):
        return None
    return well_formed(content).strip() or None
