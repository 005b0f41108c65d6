"""The real process, through the official SDK's client."""

import asyncio
import json
import socket
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from tests.support import BIN


def talk(repo, conversation, *, cwd=None, env=None, **options):
    async def run():
        server = StdioServerParameters(
            command=str(BIN / "hardwon"), args=["mcp"], cwd=cwd or repo.root, env=repo.env | (env or {})
        )
        async with Client(server, **options) as client:
            return await conversation(client)

    return asyncio.run(asyncio.wait_for(run(), 120))


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_an_agent_adds_a_lesson_and_finds_it_labelled(repo, mode):
    events.record(find_layout(repo.root), "run-1", "attempt", agent="claude-code")

    async def conversation(client):
        added = await client.call_tool("add", {"text": "Freeze the clock in tests.", "_attempt": "run-1"})
        found = await client.call_tool("search", {"query": "clock", "_attempt": "run-1"})
        return await client.list_tools(), added, found, await client.call_tool("get", {"id": "nothing"})

    listed, added, found, missing = talk(repo, conversation, mode=mode)

    (lesson,) = repo.json("list")["lessons"]
    assert (lesson["status"], lesson["attempt"]) == ("proposed", "run-1")
    assert lesson["id"] in added.content[0].text
    assert f"[{lesson['id']}] (unreviewed)\nFreeze the clock" in found.content[0].text
    assert missing.is_error and not found.is_error
    read_only = {tool.name for tool in listed.tools if tool.annotations and tool.annotations.read_only_hint}
    assert read_only >= {"search", "near", "get"}
    assert not read_only & {"add", "update", "forget", "acknowledge"}
    assert len(listed.model_dump_json(by_alias=True, exclude_none=True)) < 5000


def test_outside_a_repository_it_starts_and_says_why_it_cannot_help(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    result = talk(repo, lambda client: client.call_tool("search", {"query": "x"}), cwd=tmp_path / "elsewhere")
    assert result.is_error
    assert "not in a git repository" in result.content[0].text


def test_a_search_does_not_wait_for_a_hub_that_never_answers(repo):
    lesson = repo.admit("Freeze the clock in tests.")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {"HARDWON_EMBEDDINGS": "", "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        result = talk(repo, lambda client: client.call_tool("search", {"query": "clock"}), env=env)
    assert lesson in result.content[0].text
    assert "the embedding model is not here yet" in result.content[0].text


def test_it_survives_garbage_answers_what_was_asked_and_ends_with_its_input(repo):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "add", "arguments": {"text": "Mind it."}}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | each) + "\n" for each in messages)
    done = subprocess.run(
        [BIN / "hardwon", "mcp"],
        input=b"\xff not json\n" + lines.encode(),
        cwd=repo.root,
        env=repo.env,
        capture_output=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
    answers = {each.get("id"): each for each in map(json.loads, done.stdout.splitlines())}
    assert answers[1]["result"]["serverInfo"]["name"] == "hardwon"
    assert repo.ids("list")[0] in answers[2]["result"]["content"][0]["text"]
