"""A guard of each kind and option that format 1 lacks, as it is stored."""

_GUARDS = {
    "unless": {"regex": "TODO", "unless": "#[0-9]", "bad": "TODO", "good": "TODO #1"},
    "verbatim": {
        "command": "git commit .*wip it",
        "verbatim": True,
        "bad": "git commit -m 'wip it'",
        "good": "ls",
    },
    "path": {"path": "old/**", "new_files": True, "bad": "old/a.py", "good": "new/a.py"},
    "run": {"run": "make fmt", "due": "commit", "bad": "make", "good": "make fmt"},
    "change": {"change": "NEWS.md", "due": "stop", "bad": "README.md", "good": "NEWS.md"},
}
NEWER_GUARDS = {name: guard | {"mode": "warn"} for name, guard in _GUARDS.items()}
