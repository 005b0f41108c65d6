import json
import re
from pathlib import Path

import pytest

RULE = "Give every request a timeout, because a hung call blocks the worker."


def found(repo, flag, *options):
    return [each for each in repo.json("audit", "--all", *options)["findings"] if each["flag"] == flag]


def test_a_version_that_the_manifest_contradicts(repo):
    repo.write("go.mod", "module shop\n\ngo 1.26.1\n")
    repo.write("package.json", '{"engines": {"node": ">=24"}, "packageManager": "pnpm@10.4.1+sha512.ab"}')
    repo.write("pyproject.toml", '[project]\nrequires-python = ">=3.11,<3.15"\n')
    repo.write("Cargo.toml", '[package]\nrust-version = "1.85"\n')
    repo.write("old/go.mod", "module old\n\ngo 1.21\n")
    wrong = ["Go 1.21+", "Node 22+", "pnpm 9", "Python 3.9 or later", "Rust 1.70"]
    right = [
        "Go 1.26, Node.js 24.x, pnpm 10, Python 3, Python 3.12, Ruby 2.7",
        "Use `slices` (Go 1.21+).",
        "`slices` requires Go 1.21+.",
        "| Go 1.18+ | generics | Go 1.21+ | min | Go 1.23+ | iterators |",
        "Go 1.22 changed how loops bind.",
        "Node 18 is no longer supported.",
    ]
    repo.write("AGENTS.md", "".join(f"## Part {at}\n- {line}\n" for at, line in enumerate((*wrong, *right))))
    repo.write("old/AGENTS.md", "## Stack\n\nRequires Go 1.21+.\n")
    findings = found(repo, "wrong-version")
    assert [(each["line"], each["mention"], each["also"]) for each in findings] == [
        (2 * at, mention, []) for at, mention in enumerate(wrong, 1)
    ]
    assert findings[0]["message"] == "It says Go 1.21+, but go.mod says 1.26.1."


def test_one_action_is_one_finding(repo):
    text = "## A\n\nSee `legacy/`.\n\n## B\n\nStart at `legacy/main.py`.\n"
    repo.write("AGENTS.md", text)
    repo.write("GEMINI.md", f"{text}\nAnd `src/other.py`.\n")
    first, second = found(repo, "dead-ref")
    places = [(each["source_path"], each["line"]) for each in (first, *first["also"])]
    assert places == [("AGENTS.md", 3), ("AGENTS.md", 7), ("GEMINI.md", 3), ("GEMINI.md", 7)]
    repo.run("audit", "--dismiss", first["id"], "--reason", "Made by the build")
    assert [each["id"] for each in found(repo, "dead-ref")] == [second["id"]]


@pytest.mark.parametrize("around", ["{}", "We serve many shops. " * 12 + "{} " + "Logs go to stdout. " * 12])
def test_a_lesson_copied_from_a_section(repo, around):
    repo.write("AGENTS.md", f"## HTTP\n\n{around.format(RULE)}\n")
    id = repo.admit(RULE)
    assert [(each["lesson"], each["other"]) for each in found(repo, "duplicate")] == [(id, "AGENTS.md#http")]


def test_a_cited_file_counts_only_where_the_lesson_speaks_of_it(repo):
    def commit(timeout, retries):
        repo.write(
            "net.py", f"def send_request():\n    return {timeout}\n\ndef retry():\n    return {retries}\n"
        )
        repo.commit()

    commit(1, 1)
    by_name = repo.admit("Always give send_request a timeout.", "--ref", "net.py")
    by_line = repo.admit("Never raise this limit.", "--ref", "net.py:2")
    repo.admit("Keep networking in one module.", "--ref", "net.py")
    repo.commit()
    commit(1, 2)
    assert found(repo, "code-changed") == []
    commit(3, 2)
    assert {each["lesson"] for each in found(repo, "code-changed")} == {by_name, by_line}


def test_a_long_section_is_no_default_finding(repo):
    repo.write("AGENTS.md", "## Style\n\n" + "Be brief. " * 1000)
    assert (len(found(repo, "too-long")), len(found(repo, "too-long", "--noisy"))) == (0, 1)


def test_dead_paths_are_ranked_by_the_attempts_that_looked_for_them(repo):
    repo.write("AGENTS.md", "## Map\n\nSee `src/cart.py`.\nSee `src/tax.py`.\n")
    assert [each["attempts"] for each in found(repo, "dead-ref")] == [None, None]
    folder = Path(repo.env["HOME"], ".claude/projects", re.sub(r"[^A-Za-z0-9]", "-", str(repo.root)))
    folder.mkdir(parents=True)
    read = ("Read", {"file_path": f"{repo.root}/src/tax.py"}, "File does not exist.", True)
    sessions = {
        "first": ("a", *read),
        "resumed": ("a", *read),
        "shell": ("b", "Bash", {"command": "cat src/tax.py | head"}, "cat: src/tax.py: No such file", False),
        "earlier": ("c", "Read", {"file_path": f"{repo.root}/src/cart.py"}, "# Item not found", False),
    }
    for session, (id, tool, arguments, output, failed) in sessions.items():
        use = {"type": "tool_use", "id": id, "name": tool, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        records = [
            {"type": role, "cwd": str(repo.root), "message": {"role": role, "content": [block]}}
            for role, block in (("assistant", use), ("user", result))
        ]
        (folder / f"{session}.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records))
    ranked = [(each["mention"], each["attempts"]) for each in found(repo, "dead-ref")]
    assert ranked == [("src/tax.py", 2), ("src/cart.py", 0)]
    assert "2 agent sessions went looking for it." in repo.run("audit").stdout


def test_a_home_path_that_names_no_user_is_raised_only_on_request(repo):
    repo.write("AGENTS.md", "## A\n\nCheck `~/src/shop`.\n\n## B\n\nCheck `/Users/alice/src/shop`.\n")
    assert [each["line"] for each in found(repo, "home-path")] == [7]
    assert [each["line"] for each in found(repo, "home-path", "--noisy")] == [3, 7]


def test_sample_data_and_a_folder_called_home_are_nobodys_home(repo):
    sample = '```json\n{"dir": "/Users/john/.shop"}\n```'
    repo.write("AGENTS.md", f"## A\n\n{sample}\n\n## B\n\nSee `app/[id]/home/parts/list.tsx`.\n")
    assert found(repo, "home-path") == []
    assert [each["line"] for each in found(repo, "home-path", "--noisy")] == [4]


def test_an_escaped_backtick_and_a_pair_of_names_are_no_paths(repo):
    text = "- Use `t\\`text\\`` for words.\n- Use the browser/Node.js debugger.\n- See `src/gone.py`.\n"
    repo.write("AGENTS.md", text)
    repo.write("src/app.js", "1\n")
    assert [each["mention"] for each in found(repo, "dead-ref", "--noisy")] == ["src/gone.py"]
