"""Reads the memories in a Fluree `repo.ttl`."""

from __future__ import annotations

import json
import logging
import re
from collections import defaultdict
from typing import Any

from hardwon.core.errors import HardwonError
from hardwon.core.lesson import KINDS, SEVERITIES, Scope
from hardwon.core.text import digest, shorten
from hardwon.lessons.exchange.json_lines import Incoming
from hardwon.sync.instructions.pieces import IMPORTED

_MEM = "https://ns.flur.ee/memory#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


def memories(name: str, text: str) -> list[Incoming]:
    subjects: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value in sorted(_triples(name, text)):
        if predicate.startswith(_MEM) or predicate == _TYPE:
            subjects[_local(subject)][_local(predicate)].append(value)
    found = [_memory(name, subject, said) for subject, said in subjects.items() if said["content"]]
    if subjects and not found:
        raise HardwonError(f"{name} holds no `mem:content`.", "Name the file .fluree-memory/repo.ttl.")
    return found


def _memory(name: str, subject: str, said: dict[str, list[str]]) -> Incoming:
    def word(predicate: str, choices: tuple[str, ...]) -> str | None:
        return next((it for each in said[predicate] if (it := _local(each).lower()) in choices), None)

    other_types = [it for each in said["type"] if (it := _local(each).lower()) not in KINDS]
    fields: dict[str, Any] = {
        "text": "\n\n".join(said["content"]),
        "kind": word("type", KINDS) or "fact",
        "severity": word("severity", SEVERITIES),
        "rationale": "\n".join(said["rationale"]),
        "alternatives": said["alternatives"],
        "tags": said["tag"] + other_types,
        "refs": said["artifactRef"],
    }
    origin = {
        IMPORTED: digest(json.dumps(fields), 16),
        "source": f"fluree:{subject}",
        "branch": next(iter(said["branch"]), ""),
        "created": next(iter(said["createdAt"]), None),
    }
    # What its author kept private must not end up in a commit.
    scope: Scope | None = "user" if word("scope", ("user",)) else None
    return Incoming(f"{name}, {shorten(subject, 60)}", fields | origin, scope)


def _triples(name: str, text: str) -> list[tuple[str, str, str]]:
    try:
        import rdflib
    except ImportError:
        raise HardwonError(
            f"{name} is Turtle, and reading that takes rdflib.", "Install hardwon with it: `hardwon[turtle]`."
        ) from None
    logging.getLogger("rdflib").setLevel(logging.ERROR)  # It logs a traceback for each odd date.
    try:
        # Turtle has no includes, and with `data` and a format rdflib opens nothing.
        graph = rdflib.Graph().parse(data=text, format="turtle", publicID=_MEM)
    except Exception as error:  # Its parser raises many kinds, AssertionError among them.
        line = re.match(r"at line \d+", str(error))
        raise HardwonError(
            f"{name} is not valid Turtle{f' {line[0]}' if line else ''}. Nothing was imported.", "Mend it."
        ) from None
    return [(str(subject), str(predicate), str(value)) for subject, predicate, value in graph]


def _local(name: str) -> str:
    return name.rpartition("#")[2].removeprefix("mem:")
