"""A throwaway clone, so that a benchmark writes nothing in the repository that it is given."""

from __future__ import annotations

import subprocess
from pathlib import Path


def scratch_clone(repository: Path, scratch: Path) -> Path:
    clone = scratch / "repository"
    if subprocess.run(["git", "clone", "--quiet", "--shared", repository, clone]).returncode:
        raise SystemExit(f"{repository} could not be cloned.")
    return clone
