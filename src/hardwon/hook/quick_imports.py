"""Finds hardwon's own modules with one stat each. Importing this installs the finder.

A hook loads about fifty modules from fifteen packages. Python's own search asks three finders about each module
and lists each package's folder, which adds up. What is found is the same, and it is loaded as ever.
Whatever is no plain source file, as in a zip, is left to that search.
"""

from __future__ import annotations

import os
import sys

# These are `importlib.machinery`'s, without that package's imports.
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class _OwnModules:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """`path` holds the folder of the package that the module is in."""
        if not path or not name.startswith("hardwon."):
            return None
        place = path[0] + os.sep + name.rpartition(".")[2]
        if os.path.isfile(module := f"{place}.py"):
            return _spec(name, module)
        if os.path.isfile(opening := f"{place}{os.sep}__init__.py"):
            package = _spec(name, opening)
            package.submodule_search_locations = [place]
            return package
        return None


def _spec(name: str, file: str) -> ModuleSpec:
    spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
    spec.has_location = True
    return spec


sys.meta_path.insert(0, _OwnModules())
