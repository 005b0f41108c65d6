"""Issues from GitHub, through the user's own `gh`."""

from __future__ import annotations

import os
import shutil
import subprocess

from hardwon.core.errors import HardwonError, NextAction, NotFoundError
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.playbooks.issue import Issue, issues_from
from hardwon.system.git.run import environment

_FIELDS = "number,title,body,labels,url,state"
_ALL = 2**31 - 1  # gh follows pages up to its limit, and has no word for "all".
_SECONDS = 600
_NEEDS_LOGIN = 4  # See `gh help exit-codes`.


def open_issues(root: str) -> list[Issue]:
    return _ask(root, "list", "--state", "open", "--limit", str(_ALL))


def one_issue(root: str, number: int) -> list[Issue]:
    """It may be closed, or a pull request."""
    return _ask(root, "view", str(number))


def _ask(root: str, *arguments: str) -> list[Issue]:
    if not (gh := shutil.which("gh")):
        raise NotFoundError("`gh` is not installed.", _or_give_them("Install GitHub's CLI"))
    # The first two would put colours into the JSON, and the last a trace before an error.
    env = {k: v for k, v in environment().items() if k not in ("CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG")}
    try:
        done = subprocess.run(
            [os.path.abspath(gh), "issue", *arguments, "--json", _FIELDS],
            cwd=root,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise HardwonError(
            f"`gh` gave no answer in {_SECONDS} seconds.", _or_give_them("Try again")
        ) from None
    words = shorten(redact(done.stderr.decode(errors="replace")), 300).rstrip(".")
    if done.returncode == _NEEDS_LOGIN or "HTTP 401" in words:
        raise HardwonError("`gh` is not logged in.", _or_give_them("Run `gh auth login`"))
    if done.returncode and "git remotes" in words:
        raise HardwonError(
            "The repository has no remote on a GitHub host that `gh` is logged in to.",
            _or_give_them("Add one, set GH_REPO"),
        )
    if done.returncode:
        raise HardwonError(f"`gh issue {arguments[0]}` failed: {words}.", _or_give_them("Mend that"))
    try:
        return issues_from(done.stdout.decode(errors="replace"))
    except HardwonError as error:
        raise HardwonError(f"What `gh` printed: {error.problem}", _or_give_them("Upgrade it")) from None


def _or_give_them(mend: str) -> NextAction:
    return NextAction(f"{mend}, or give --issues FILE.", page=f"{mend}, or paste the issues as JSON.")
