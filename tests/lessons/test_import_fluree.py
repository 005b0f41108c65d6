import socket
import sys

import pytest

STORE = '''\
@prefix mem: <https://ns.flur.ee/memory#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
<> owl:imports <https://example.invalid/more.ttl> .

mem:decision-01 a mem:Decision ;
    mem:content """Keep money in cents.
Floats drift.""" ;
    mem:scope mem:repo ; mem:createdAt "2026-01-02T03:04:05Z"^^xsd:dateTime ;
    mem:tag "money", "db" ; mem:artifactRef "pay/a.py" ; mem:branch "main" ;
    mem:rationale "Rounding" ; mem:alternatives "Decimal" .
mem:constraint-02 a mem:Constraint ; mem:content "Never log cards." ; mem:severity "must" ; mem:scope mem:repo .
mem:constraint-03 a mem:Constraint ; mem:content "Pin tools." ; mem:createdAt "soon"^^xsd:dateTime .
mem:preference-04 a mem:Preference ; mem:content "I like tabs." ; mem:scope mem:user ; mem:mood "calm" .
'''


def lessons(repo):
    return {it["source"].removeprefix("fluree:"): it for it in repo.json("list")["lessons"]}


def test_memories_arrive_as_proposals_with_their_fields_and_nothing_is_fetched(repo, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("It used the network."))
    repo.write("repo.ttl", STORE)
    assert repo.json("import", "repo.ttl")["ids"] == []
    assert repo.run("import", "repo.ttl", "--yes").stderr == ""
    found = lessons(repo)
    assert {name: (it["kind"], it["severity"], it["scope"], it["status"]) for name, it in found.items()} == {
        "decision-01": ("decision", None, "repo", "proposed"),
        "constraint-02": ("constraint", "must", "repo", "proposed"),
        "constraint-03": ("constraint", None, "repo", "proposed"),
        "preference-04": ("fact", None, "user", "proposed"),
    }
    imported = [
        found["decision-01"][name] for name in ("text", "tags", "refs", "rationale", "alternatives", "branch")
    ]
    assert imported == [
        "Keep money in cents.\nFloats drift.",
        ["db", "money"],
        ["pay/a.py"],
        "Rounding",
        ["Decimal"],
        "main",
    ]
    assert found["decision-01"]["created"].startswith("2026-01-02T03:04:05")


def test_a_changed_memory_revises_its_lesson(repo):
    repo.write("repo.ttl", STORE)
    repo.run("import", "repo.ttl", "--yes")
    repo.write("repo.ttl", STORE.replace("Pin tools.", "Lock every version."))
    result = repo.json("import", "repo.ttl", "--yes")
    assert (result["ids"], result["unchanged"]) == ([lessons(repo)["constraint-03"]["id"]], 3)


@pytest.mark.parametrize("text", [STORE[:-20], "not turtle", "<a> <b> " + "[ <c> " * 5000])
def test_broken_turtle_imports_nothing(repo, text):
    repo.write("repo.ttl", text)
    assert "not valid Turtle" in repo.run("import", "repo.ttl", "--yes", status=2).stderr
    assert list(repo.snapshot()) == ["repo.ttl"]


def test_without_rdflib_the_message_names_the_extra(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdflib", None)
    repo.write("repo.ttl", STORE)
    assert "hardwon[turtle]" in repo.run("import", "repo.ttl", status=2).stderr
