"""A team's skills. The repo-map is each device's own."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.errors import HardwonError, RefusedError
from hardwon.server.place import OnServer
from hardwon.web.local import skills as local


class Data(OnServer, local.Data):
    @property
    def reach_method(self) -> str:
        return super().reach_method.replace("seen on this device", "that the team's devices have shared")

    def scopes(self) -> Sequence[str]:
        return self.writable_scopes()

    def build_map(self) -> str:
        raise RefusedError("The server has no source code to map.", "Each device builds its own repo-map.")

    def _read(self, path: str) -> str:
        if path.partition("/")[0].lower() == ".git" or not self.workspace.exists(path):
            raise HardwonError(
                f"The server has no `{path}`: it holds only instruction files and library pages.",
                "Paste the text.",
            )
        return super()._read(path)
