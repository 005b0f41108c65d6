"""Reads lists from GitHub's REST API through the user's `gh`, which holds their login."""

from __future__ import annotations

import itertools
import os
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from hardwon.core.errors import HardwonError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import decode, shorten
from hardwon.system.programs import located

_Record = TypeVar("_Record")

_PAGE = 100  # The most that the API gives.
_SECONDS = 60  # For one request, and the longest wait for a rate limit.
_TRIES = 3
_NEEDS_LOGIN = 4  # As `gh help exit-codes` has it.
_OR_A_FILE = "or give --reviews a file of comments."
# With either, `gh` would colour its JSON.
_FOR_A_SCREEN = ("GH_FORCE_TTY", "CLICOLOR_FORCE")


class RateLimitedError(HardwonError):
    code = "rate_limited"


@dataclass(frozen=True, slots=True)
class _Response:
    exit_status: int
    status: int | None  # None if no request was answered.
    headers: dict[str, str]  # By their names in lower case.
    body: str
    complaint: str  # What `gh` itself said.

    @property
    def seconds_to_wait(self) -> float | None:
        """None unless it met a rate limit. The order is that of GitHub's docs."""
        if self.status not in (403, 429):
            return None
        if (after := self.headers.get("retry-after", "")).isdecimal():
            return int(after)
        reset = self.headers.get("x-ratelimit-reset", "")
        if self.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(int(reset) - time.time(), 0) + 1
        return _SECONDS if self.status == 429 or "rate limit" in self.body.lower() else None


def listed(root: str, path: str, form: TypeAdapter[list[_Record]], query: str = "") -> Iterator[_Record]:
    """`path` is below the repository. A page is asked for only when it is needed."""
    for page in itertools.count(1):
        parameters = "&".join(filter(None, (query, f"per_page={_PAGE}", f"page={page}")))
        body = _get(root, f"repos/{{owner}}/{{repo}}/{path}?{parameters}")
        try:
            records = form.validate_json(body)
        except ValidationError:
            raise HardwonError(
                f"`gh` did not answer with GitHub's list for {path}.", f"Update `gh`, {_OR_A_FILE}"
            ) from None
        yield from records
        if len(records) < _PAGE:
            return


def _get(root: str, endpoint: str) -> str:
    tries = 0
    while (response := _request(root, endpoint)).exit_status:
        tries += 1
        wait = response.seconds_to_wait
        if wait is None:
            raise _failure(response)
        if wait > _SECONDS or tries == _TRIES:
            then = time.strftime("%H:%M", time.localtime(time.time() + wait + 60))
            raise RateLimitedError("GitHub's rate limit is reached.", f"Run this again after {then}.")
        time.sleep(wait)
    return response.body


def _failure(response: _Response) -> HardwonError:
    if response.exit_status == _NEEDS_LOGIN or response.status == 401:
        return HardwonError("`gh` is not logged in to GitHub.", f"Run `gh auth login`, {_OR_A_FILE}")
    said = shorten(redact(response.complaint), 300).rstrip(".") or f"status {response.exit_status}"
    return HardwonError(
        f"`gh` could not read the pull requests: {said}.",
        f"Check that `gh repo view` works here, {_OR_A_FILE}",
    )


def _request(root: str, endpoint: str) -> _Response:
    env = {name: value for name, value in os.environ.items() if name not in _FOR_A_SCREEN}
    try:
        done = subprocess.run(
            located(["gh", "api", endpoint, "--include"], root),
            cwd=root,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except OSError:
        raise HardwonError(
            "`gh`, GitHub's command-line tool, is not installed or cannot start.",
            f"Install it and run `gh auth login`, {_OR_A_FILE}",
        ) from None
    except subprocess.TimeoutExpired:
        raise HardwonError(f"`gh` gave no answer within {_SECONDS} s.", "Run this again.") from None
    output = decode(done.stdout)
    status = re.match(r"HTTP/\S+ (\d+)", output)
    head, _, body = output.partition("\n\n") if status else ("", "", output)
    headers = {name.lower(): value for name, value in re.findall(r"(?m)^([\w-]+): *(.*)$", head)}
    return _Response(done.returncode, int(status[1]) if status else None, headers, body, decode(done.stderr))
