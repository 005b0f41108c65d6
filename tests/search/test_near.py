import pytest

from hardwon.search.imports import imported_paths
from hardwon.search.near import near


def around(workspace, *paths):
    return [(each.entry.lesson.id, each.why) for each in near(workspace, paths)]


def test_closest_first_then_citations_then_imports(synced):
    workspace = synced(
        {
            "AGENTS.md": "## All\nUse tabs.\n",
            "src/AGENTS.md": "## Src\nType everything.\n",
            "src/pay/AGENTS.md": "## Pay\nNever refund twice.\n",
            "src/db/AGENTS.md": "## Db\nClose cursors.\n",
            "docs/AGENTS.md": "## Docs\nSee `src/pay/api.py::refund`.\n## Other\nShort lines.\n",
            "src/pay/api.py": "from db import pool\n",
            "src/db/pool.py": "",
        }
    )
    assert around(workspace, "src/pay/api.py") == [
        ("src/pay/AGENTS.md#pay", "on src/pay"),
        ("src/AGENTS.md#src", "on src"),
        ("AGENTS.md#all", "whole repository"),
        ("docs/AGENTS.md#docs", "cites it"),
        ("src/db/AGENTS.md#db", "on src/db/pool.py, which it imports"),
    ]
    assert around(workspace, "src/pay/new/later.py")[0] == ("src/pay/AGENTS.md#pay", "on src/pay")
    assert around(workspace, "src/pay")[-1] == ("docs/AGENTS.md#docs", "cites src/pay/api.py")
    assert around(workspace, "") == [("AGENTS.md#all", "whole repository")]
    both = [id.partition("#")[2] for id, _ in around(workspace, "src/pay/x.py", "src/db/x.py")]
    assert both == ["pay", "db", "src", "all"]


@pytest.mark.parametrize(
    "ref",
    [
        "src/pay/api.py",
        "../src/pay/api.py:12",
        "api.py",
        "pay/api.py::Refund",
        "src\\pay\\api.py",
        "src/.../api.py",
    ],
)
def test_a_citation_counts_however_it_is_written(repo, holding, ref):
    repo.write("src/pay/api.py", "")
    lesson = {
        "text": "x",
        "refs": (ref,),
        "paths": ("docs",),
        "source_path": "docs/AGENTS.md",
        "status": "synced",
    }
    workspace = holding(it=lesson)
    assert around(workspace, "src/pay/api.py") == [("it", "cites it")]
    assert around(workspace, "src/pay/other.py") == []


def test_a_name_that_several_files_have_cites_none_of_them(repo, holding):
    repo.write("a/index.ts", "")
    repo.write("b/index.ts", "")
    assert around(holding(it={"text": "x", "refs": ("index.ts",), "paths": ("docs",)}), "a/index.ts") == []


def test_only_lessons_in_force_come_and_twins_once(holding):
    workspace = holding(
        far="Use tabs.",
        close={"text": "Use tabs.", "paths": ("src/*.py",)},
        new={"text": "Unreviewed.", "status": "proposed", "refs": ("src/a.py",)},
        skill={"text": "A page.", "kind": "skill"},
    )
    assert around(workspace, "src/a.py") == [("close", "on src/*.py")]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("src/app/a.py", "import os, app.db as db\n", ["src/app/db.py"]),
        ("tests/t.py", "from app.db import pool\n", ["src/app/db.py"]),
        (
            "src/app/a.py",
            "from . import (\n  db,  # why\n  pay,\n)\n",
            ["src/app/db.py", "src/app/pay/__init__.py"],
        ),
        ("src/app/pay/a.py", "def f(:\n    from ..db import *\n", ["src/app/db.py"]),
        ("src/app/a.py", "import db\nfrom ........x import y\n", []),
        ("web/a.ts", "import {\n x } from './b.js'\nrequire('./ui')", ["web/b.ts", "web/ui/index.tsx"]),
        ("web/a.ts", "import('#ui/index'); import 'react'; import '../../out'", ["web/ui/index.tsx"]),
        ("main.go", 'import (\n\t"fmt"\n\tdb "example.org/m/store"\n)\n', ["store"]),
        ("jvm/org/x/A.java", "import static org.y.B.run;\n", ["jvm/org/y/B.java"]),
        ("c/a.c", '#include <stdio.h>\n#include "b.h"\n', ["c/b.h"]),
        ("a.py", b"\0\1\0\0\xff", []),
    ],
)
def test_imports_resolve_to_the_repositorys_own_files(repo, path, source, expected):
    names = """src/app/__init__.py src/app/db.py src/app/pay/__init__.py web/b.ts web/ui/index.tsx
        store/db.go jvm/org/y/B.java c/b.h ../out.ts"""
    for name in names.split():
        repo.write(name, "")
    repo.write("go.mod", "module example.org/m\n")
    repo.write("web/tsconfig.json", '{ // note\n"compilerOptions": {"paths": {"#ui/*": ["./ui/*"]}}}')
    repo.write(path, source)
    assert imported_paths(str(repo.root), path) == expected
