"""When two git remotes are one repository."""

from __future__ import annotations

import re

_WITH_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*)://(?:([^/]*)@)?([^/]*)(.*)", re.IGNORECASE | re.DOTALL)
_SCP_LIKE = re.compile(r"(?:[^/@]*@)?([^/:]{2,}):(.*)", re.DOTALL)  # One letter is a Windows drive.


def without_credentials(remote: str) -> str:
    """Over SSH the user's name is part of the address; over HTTP it is often a token."""
    if not (found := _WITH_SCHEME.fullmatch(remote := remote.strip())):
        return remote
    scheme, user, host, path = found.groups()
    login = f"{user.partition(':')[0]}@" if user and "ssh" in scheme.lower() else ""
    return f"{scheme}://{login}{host}{path.partition('?')[0]}"


def repository_key(remote: str) -> str:
    """The same for its SSH and HTTPS addresses."""
    remote = without_credentials(remote)
    if found := _WITH_SCHEME.fullmatch(remote):
        host, path = re.sub(r":\d*$", "", found[3]), found[4]
    elif found := _SCP_LIKE.fullmatch(remote):
        host, path = found.groups()
    else:
        host, path = "", remote
    path = path.strip("/").removesuffix(".git").rstrip("/")
    return f"{host}/{path}".lower() if host else f"/{path}"
