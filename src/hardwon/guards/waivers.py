"""`hardwon: allow ID REASON` in a comment. The hook imports this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.guards.active import ActiveGuard, Hit
    from hardwon.store.layout import Layout

_MARK = "hardwon: allow "
_OPENERS = ("#", "//", "/*", "<!--", "--", "{/*", "{#", ";", "%", "(*")
_CLOSERS = ("*/}", "*/", "-->", "#}", "*)")
_SHORTEST_ID = 4
_MOST_SHOWN = 1000


def waiver_at(lines: Sequence[str], line: int, active: ActiveGuard) -> str | None:
    """The reason given on this line, or in a comment that stands alone on the line above."""
    above = lines[line - 1] if line and lines[line - 1].lstrip().startswith((*_OPENERS, "* ")) else ""
    return _reason(lines[line], active) or _reason(above, active)


def _reason(line: str, active: ActiveGuard) -> str | None:
    code, *waivers = line.split(_MARK)
    if not waivers or not _ends_in_comment(code.rstrip(), line.rfind("'")):
        return None
    for waiver in waivers:
        name, _, reason = waiver.strip().partition(" ")
        name = name.strip("[]:,")
        for closer in _CLOSERS:
            reason = reason.strip().removesuffix(closer)
        named = name == active.name or (len(name) >= _SHORTEST_ID and active.lesson.startswith(name))
        if named and any(letter.isalnum() for letter in reason):
            return reason.strip(" -:;#/")[:500]
    return None


def _ends_in_comment(code: str, last_apostrophe: int) -> bool:
    if code.split(None, 1)[:1] == ["*"]:
        return True
    quote, escaped = "", False
    for at, letter in enumerate(code):
        if escaped or letter == "\\":
            escaped = not escaped
        elif quote:
            quote = "" if letter == quote else quote
        elif letter in '"`' or (letter == "'" and at < last_apostrophe):  # Rust's lifetimes never close.
            quote = letter
        elif code.startswith(_OPENERS[:4], at) or code[at : at + 5] in _OPENERS:
            return True
    return False


def hold_for_a_person(layout: Layout, hits: Sequence[Hit], *, by_agent: bool, attempt: str | None) -> None:
    """An agent's own waiver of a `block` guard counts only once a person has granted it."""
    for hit in hits:
        if hit.waiver is None or hit.active.guard.mode != "block":
            continue
        from hardwon.core.changes import line_hash
        from hardwon.core.secrets.redact import redact
        from hardwon.store import requests

        id = requests.request_id("waiver", hit.active.lesson, hit.path, line_hash(hit.text))
        request = requests.read_request(layout, id)
        state = request["state"] if request else None
        if state == "granted" or not (state or by_agent):
            continue
        hit.waived, hit.request = False, id
        if state is None:
            # A refused line is in no file for a person to read.
            text = redact(hit.text.strip())[:_MOST_SHOWN]
            try:
                requests.make_request(
                    layout,
                    id,
                    "waiver",
                    subject=hit.active.lesson,
                    reason=redact(hit.waiver),
                    text=text,
                    path=hit.path,
                    line=hit.line,
                    attempt=attempt,
                )
            except OSError:
                pass
