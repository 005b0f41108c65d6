"""Writes transcripts as Claude Code does."""

import json
import re
from itertools import count
from pathlib import Path

REJECTED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file "
    "edit, the new_string was NOT written to the file). "
)
_numbers = count()


def record(kind, content, **fields):
    number = next(_numbers)
    at = f"2026-03-01T{number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02}.000Z"
    return {"type": kind, "uuid": f"u{number}", "timestamp": at, "message": {"content": content}, **fields}


def user(content, **fields):
    return record("user", content, **fields)


def said(text):
    return record("assistant", [{"type": "text", "text": text}])


def call(tool, given, output="", *, failed=False, beside=None, **fields):
    """The use and its result."""
    id = f"call{next(_numbers)}"
    result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
    return [
        record("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": given}]),
        user([result, *([{"type": "text", "text": beside}] if beside else [])], **fields),
    ]


def shell(line, output="", **options):
    return call("Bash", {"command": line}, output, **options)


def rejected(line, words):
    return shell(line, f"{REJECTED}To tell you how to proceed, the user said:\n{words}", failed=True)


def nested(*records):
    """As a subagent's stand in its parent's transcript."""
    return [
        {
            "type": "progress",
            "uuid": it["uuid"],
            "data": {"type": "agent_progress", "agentId": "a1", "message": it},
        }
        for it in records
    ]


def queued(text, *, then):
    at = user("")["timestamp"]
    enqueue = {"type": "queue-operation", "operation": "enqueue", "timestamp": at, "content": text}
    return [enqueue, {"type": "queue-operation", "operation": then, "timestamp": at}]


def write(folder, session, *records):
    """For a client that was started in `folder`."""
    path = Path.home() / ".claude/projects" / re.sub(r"\W|_", "-", str(folder)) / f"{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"cwd": str(folder), **each}) + "\n" for each in records))
    return path
