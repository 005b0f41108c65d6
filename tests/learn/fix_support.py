import json

from tests.learn.by_model_support import lines

GUARD = {
    "regex": r"\.(first|last)\(\)\.",
    "bad": "rows.first().name",
    "good": "row = rows.first()",
}
DRAFT = {
    "text": "`first()` and `last()` give None when there is no row. Check it before use.",
    "paths": ["*.py"],
    "guard": GUARD,
    "cause": "An empty table has no first row.",
    "remedy": "The row is checked.",
}


def mend(repo, path, before, after, message):
    repo.write(path, before)
    repo.commit(f"Add {path}")
    repo.write(path, after)
    return repo.commit(message)


def mend_lookup(repo, name="a"):
    before = f"def {name}(rows):\n    return rows.first().name\n"
    after = f"def {name}(rows):\n    row = rows.first()\n    return row and row.name\n"
    return mend(repo, f"{name}.py", before, after, "Fix a crash on an empty table")


def mend_request(repo, name):
    code = "import requests\nrequests.get(url{})\n"
    return mend(repo, f"{name}.py", code.format(""), code.format(", timeout=5"), "Fix the hang")


def fixes_in(brief):
    data = [json.loads(line) for line in brief.rpartition("```jsonl\n")[2].split("\n")[:-2]]
    return {line["commit"]: line["key"] for line in data if "key" in line}


def key_for(repo, revision):
    (key,) = fixes_in(repo.json("learn", revision, "--brief")["brief"]).values()
    return key


def answer(repo, key, draft=DRAFT, **options):
    return repo.run("import", "-", "--yes", input=lines({"from": [key], **draft}), **options)


def lessons(repo):
    return repo.json("list")["lessons"]


def marks(case):
    return case["cause"]["confirmed"], case["remedy"]["verified"]
