"""Routers, jobs, overrides and tables are listed by name, so a new one can be forgotten."""

import importlib
import pkgutil
import subprocess
import sys

import pytest

from hardwon.server import api, jobs, pages, tables
from hardwon.server.overrides import OVERRIDES
from hardwon.server.place import OnServer
from hardwon.server.serve import JOBS
from hardwon.web import pages as shared_pages
from hardwon.web.app import PAGE_ROUTERS


def modules_of(package):
    found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(each.name) for each in found]


@pytest.mark.parametrize(
    ("package", "name", "listed"),
    [
        (shared_pages, "router", PAGE_ROUTERS),
        (api, "router", api.ROUTERS),
        (pages, "router", pages.ROUTERS),
        (jobs, "JOB", JOBS),
    ],
)
def test_every_router_and_job_is_listed(package, name, listed):
    defined = [getattr(module, name) for module in modules_of(package) if hasattr(module, name)]
    assert sorted(map(id, defined)) == sorted(map(id, listed))


def test_every_override_is_listed():
    assert set(OnServer.__subclasses__()) == set(OVERRIDES)


def test_every_table_is_listed():
    modules_of(tables)
    # In a process of its own, where nothing else has imported them.
    code = "from hardwon.server.tables import all_tables; print(*all_tables().tables)"
    listed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(listed.split()) == set(tables.metadata.tables)
