"""A ledger's event as a person reads it: a sentence, and the lines of code that it is about."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from hardwon.store.ledger.events import Fact

_CHECKPOINTS = {"edit": "before an edit", "stop": "at the stop", "commit": "at a commit", "ci": "in CI"}
_PLAIN = {
    "attempt": "The attempt began.",
    "baseline": "A turn began.",
    "delegated": "A subagent ran.",
    "stop": "The attempt stopped.",
}


class FindLine(Protocol):
    def __call__(
        self, path: str | None, hash: str | None, *, commit: str | None = None, attempt: str | None = None
    ) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Place:
    lesson: str | None  # Whose guard fired there, if one did.
    words: str
    code: str | None  # None if the line is no longer to be found.


@dataclass(frozen=True, slots=True)
class EventInWords:
    id: str
    at: str
    sentence: str
    places: list[Place]


def in_words(fact: Fact, find_line: FindLine) -> EventInWords:
    data, path = fact.data, fact.data.get("path")
    places = []
    for hit in data.get("fired", ()):
        where = f"{path}:{hit.get('line', 1)}" if path else "the command"
        waiver = (
            f", waived: {hit.get('waiver', 'its reason stayed on its device')}" if hit.get("waived") else ""
        )
        code = find_line(path, hit.get("hash"), attempt=fact.attempt)
        what = "Was not done" if data.get("duties") else f"Fired on {where}"
        places.append(Place(hit["lesson"], f"{what}{waiver}", code))
    if fact.kind == "sighting" and data.get("hash"):
        code = find_line(path, data["hash"], commit=data.get("commit"))
        places.append(Place(None, f"{path}:{data.get('line', 1)}", code))
    return EventInWords(fact.id, fact.at, _sentence(fact), places)


def _sentence(fact: Fact) -> str:
    data = fact.data
    path = data.get("path") or "a command"
    match fact.kind:
        case "guard-ran":
            return _of_a_run(fact, path)
        case "write":
            return f"The agent set out to write {path}."
        case "landed":
            return f"The agent wrote {', '.join(data.get('paths', ()))}."
        case "found":
            return f"At the stop, {path} had new lines."
        case "scan":
            unavailable = data.get("unavailable")
            return (
                f"The stop checked nothing: {unavailable}."
                if unavailable
                else "The stop checked the work tree."
            )
        case "hook-error":
            return _with("The hook failed", data.get("message") or data.get("cause"))
        case "sighting":
            where = f" in {data['path']}" if data.get("path") else ""
            return _with(f"The defect was seen{where} ({data.get('source')})", data.get("message"))
        case "outcome":
            return _with(f"{data.get('by') or 'A person'} recorded {data.get('outcome')}", data.get("reason"))
        case "hit-judged":
            verdict = "false" if data.get("false") else "true"
            return _with(f"{data.get('by') or 'A person'} judged the hit {verdict}", data.get("reason"))
        case "request-decided":
            request = data.get("request", {})
            return f"A waiver in {request.get('path') or 'a command'} was {request.get('state')}."
    return _PLAIN.get(fact.kind, f"{fact.kind.capitalize()}.")


def _of_a_run(fact: Fact, path: str) -> str:
    data = fact.data
    if data.get("duties"):
        occasion = "at the stop" if data["checkpoint"] == "stop" else "before a commit or a push"
        return f"The duties were judged {occasion}{', which was refused' if data.get('denied') else ''}."
    when = _CHECKPOINTS.get(data["checkpoint"], data["checkpoint"])
    refused = ", and refused the change" if data.get("denied") else ""
    sentences = [f"The guards judged {path} {when}{refused}."]
    for guards, verb in ((data.get("failed", ()), "failed"), (data.get("skipped", ()), "could not look")):
        sentences += [_with(f"The guard of {it['lesson']} {verb}", it.get("cause")) for it in guards]
    return " ".join(sentences)


def _with(sentence: str, detail: str | None) -> str:
    return f"{sentence}: {detail.rstrip('.')}." if detail else f"{sentence}."
