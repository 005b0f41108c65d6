"""`hardwon-hook CLIENT [EVENT]`. Whatever goes wrong in here, it exits 0 and the agent goes on."""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time

import hardwon.hook.quick_imports  # noqa: F401  # First, so that it serves the imports below.
from hardwon.agents import registry
from hardwon.core import quick_json
from hardwon.core.errors import HardwonError, UnsupportedError
from hardwon.hook.repositories import by_repository, in_use
from hardwon.store.layout import layouts_above
from hardwon.store.spool import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hardwon.agents.event import Answer, Event
    from hardwon.store.layout import Layout

DEADLINE_SECONDS = 8.0  # Under the time-out in the clients' settings, so that a miss is still recorded.
_STOP_FACTOR = 7  # A stop may run test guards.
MAX_PAYLOAD_BYTES = 16 * 1024 * 1024
_LEAVING = _thread.allocate_lock()
_USAGE = (
    "Agents start it as `hardwon-hook CLIENT [EVENT]` with an event on stdin; `hardwon init` sets that up."
)


class _Call:
    """What is known so far, for the record of a failure."""

    agent: str | None = None
    event: Event | None = None
    layout: Layout | None = None
    silence = ""  # What the client must read when we have nothing to say.


def main() -> NoReturn:
    if sys.getfilesystemencoding() == "ascii":
        from hardwon.system.utf8 import restart_in_utf8

        restart_in_utf8()
    gc.disable()  # This process is too short-lived to need it.
    call = _Call()
    _thread.start_new_thread(_watch_deadline, (call,))
    output = ""
    try:
        output = _answer(call, sys.argv[1:])
    except UnsupportedError as error:  # It would be said at every call. Each command says it instead.
        _fail_open(call, error.code, str(error), silently=True)
    except HardwonError as error:
        _fail_open(call, error.code, str(error))
    except BaseException as error:
        _fail_open(call, "internal", f"{_where(error)} Run `hardwon doctor`, and report this if it lasts.")
    _leave(output or call.silence)


def _leave(output: str) -> NoReturn:
    _LEAVING.acquire()  # The deadline must not cut into an answer, or add a second one.
    try:
        sys.stdout.write(output)
        sys.stdout.flush()
    finally:
        os._exit(0)  # Tearing the interpreter down would only cost time.


def _answer(call: _Call, args: list[str]) -> str:
    if not args or args[0].startswith("-") or sys.stdin.isatty():
        sys.stderr.write(f"{_USAGE}\n")
        return ""
    client = _called_by(call, args[0])
    payload = _read_payload()
    host = registry.host_of(args[0], payload)  # Some clients also run the hooks in another's settings.
    if host != args[0]:
        client = _called_by(call, host)
    event_name = args[1] if len(args) > 1 else ""
    event = call.event = client.parse(payload, event_name, os.environ)
    if event is None:
        return ""
    event.cwd = event.cwd or os.getcwd()
    if host != args[0] and _has_own_hooks(client, event.cwd):
        return ""  # The same event comes through those.
    answer = _answer_of_all_repositories(call, event)
    if answer is None:
        return ""
    output = client.render(event, answer, payload)
    return quick_json.dumps(output) if output else ""


def _read_payload() -> dict[str, Any]:
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if len(data) > MAX_PAYLOAD_BYTES:
        while sys.stdin.buffer.read(1 << 20):  # A client may count a closed pipe as a failed hook.
            pass
        raise HardwonError("The event is larger than 16 MB, so it was not looked at.", "Run `hardwon check`.")
    try:
        payload = quick_json.loads(data)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise HardwonError("The hook's input is not a JSON object.", _USAGE)
    return payload


def _answer_of_all_repositories(call: _Call, event: Event) -> Answer | None:
    """The first denial, or else what they all say. None if no repository uses hardwon."""
    answer = None
    for layout, edits in by_repository(event):
        call.layout, event.edits = layout, edits
        earlier = answer
        answer = _respond(layout, event)
        if answer.deny:
            break
        if event.name != "before_tool" and events.is_packing_due(layout):
            from hardwon.hook.upkeep.spools import start_packing

            start_packing(layout)
        if earlier and earlier.context:
            answer.context = f"{earlier.context}\n\n{answer.context}".strip()
        if earlier and earlier.send_back:
            answer.send_back = f"{earlier.send_back}\n\n{answer.send_back}".strip()
    return answer


def _respond(layout: Layout, event: Event) -> Answer:
    try:
        return _respond_once(layout, event)
    except Exception:
        from hardwon.store.index.checksum import discard_if_damaged
        from hardwon.system.requirements import require_tools

        require_tools()
        if not discard_if_damaged(layout.index):
            raise
    return _respond_once(layout, event)


def _respond_once(layout: Layout, event: Event) -> Answer:
    from hardwon.hook.respond import respond

    if not event.commands and not os.path.exists(layout.running_command):
        return respond(layout, event)
    from hardwon.hook.protection.uncommitted_decisions import around

    return around(respond, layout, event)


def _called_by(call: _Call, name: str) -> registry.Client:
    client = registry.client(name)
    call.agent, call.silence = name, getattr(client, "SILENCE", "")
    return client


def _has_own_hooks(client: registry.Client, cwd: str) -> bool:
    return any(registry.is_wired(client, layout.root) for layout in layouts_above(cwd))


def _watch_deadline(call: _Call) -> None:
    try:
        seconds = float(os.environ.get("HARDWON_HOOK_DEADLINE", DEADLINE_SECONDS))
        time.sleep(seconds)
    except (ValueError, OverflowError):
        time.sleep(seconds := DEADLINE_SECONDS)
    if call.event and call.event.name == "stop":
        time.sleep(seconds * _STOP_FACTOR - seconds)
        seconds *= _STOP_FACTOR
    _fail_open(call, "deadline", f"No answer within {seconds:g} seconds. Run `hardwon doctor` if this lasts.")
    _leave(call.silence)


def _fail_open(call: _Call, cause: str, message: str, *, silently: bool = False) -> None:
    try:
        if layout := call.layout or in_use(os.getcwd()):
            _record_failure(layout, call, cause, message)
        if not silently:
            sys.stderr.write(f"hardwon: {message}\n")
    except BaseException:
        pass


def _record_failure(layout: Layout, call: _Call, cause: str, message: str) -> None:
    attempt, name, paths = None, None, []
    if event := call.event:
        attempt = event.attempt or None
        name = event.name
        relative = (layout.relative(edit.target, event.cwd) for edit in event.edits)
        paths = [path for path in relative if path]
    events.record(
        layout, attempt, "hook-error", cause=cause, message=message, agent=call.agent, event=name, paths=paths
    )


def _where(error: BaseException) -> str:
    """The error's own words are left out: they may quote a file or a prompt."""
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    place = f" at {os.path.basename(step.tb_frame.f_code.co_filename)}:{step.tb_lineno}" if step else ""
    return f"{type(error).__name__}{place}."
