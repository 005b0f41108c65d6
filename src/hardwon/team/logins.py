"""This device's tokens, one a workspace, in a file that only its user can read."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, fields

from hardwon.core.errors import HardwonError, RefusedError, StoreError
from hardwon.store.config import NewerFormatError
from hardwon.store.layout import user_folder
from hardwon.system import files
from hardwon.team.connection import Connection

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Login:
    server: str
    workspace: str
    workspace_name: str
    member: str
    device: str
    token: str
    expires: str

    def connect(self, *, seconds: float = 120) -> Connection:
        return Connection(self.server, self.token, seconds=seconds)


@dataclass(frozen=True, slots=True)
class LoggedIn:
    login: Login
    scopes: list[str]
    replaced: bool  # Whether the server revoked this device's earlier token.
    browser_link: str | None  # Works once. It is shown and never stored: it can review.


def log_in(server: str, secret: str, device: str) -> LoggedIn:
    """Trades a personal token or a link for a device's token, and keeps only that."""
    others = all_logins()  # Before the link is spent.
    earlier = [it.token for it in others if it.server == server]
    with Connection(server) as connection:
        answer = connection.call("POST", "/login", {"secret": secret, "device": device, "replaces": earlier})
    login = _login(answer | {"server": server})
    save_logins([login, *(it for it in others if (it.server, it.workspace) != (server, login.workspace))])
    return LoggedIn(login, answer["scopes"], bool(answer.get("replaced")), answer.get("browser_link"))


def log_out(login: Login) -> bool:
    """Drops its token whatever the server says. Returns whether the server revoked it."""
    save_logins([it for it in all_logins() if it != login])
    try:
        with login.connect() as connection:
            connection.call("DELETE", f"/tokens/{login.device}")
    except HardwonError as error:
        return error.code == "unauthorized"  # It had ended already.
    return True


def all_logins() -> list[Login]:
    """The newest first."""
    try:
        stored = json.loads(files.read_text(_path(), 1024**2))
        if stored["format"] > FORMAT:
            raise NewerFormatError(_path())
        return [_login(each) for each in stored["logins"]]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except NewerFormatError:
        raise
    except (HardwonError, ValueError, LookupError, TypeError):
        raise StoreError(f"{_path()} is damaged.", "Delete it, and run `hardwon team login`.") from None


def login_for(server: str | None = None, workspace: str | None = None) -> Login:
    for login in all_logins():
        if server in (None, login.server) and workspace in (None, login.workspace):
            return login
    raise RefusedError(
        f"This device has not logged in to {server or 'a team server'}.",
        f"Run `hardwon team login {server or 'URL'}`.",
    )


def save_logins(logins: list[Login]) -> None:
    os.makedirs(os.path.dirname(_path()), mode=0o700, exist_ok=True)
    files.write_atomically(_path(), json.dumps({"format": FORMAT, "logins": [*map(asdict, logins)]}).encode())
    os.chmod(_path(), 0o600)


def _login(data: dict[str, object]) -> Login:
    return Login(*(str(data[each.name]) for each in fields(Login)))


def _path() -> str:
    return os.path.join(user_folder(), "team", "logins.json")
