"""Notes when each call that could write any file runs, and what it does to git. The hook imports this."""

from __future__ import annotations

import os

from hardwon.agents.event import MAX_COMMAND_CHARS
from hardwon.core.changes import line_hash
from hardwon.core.errors import HardwonError
from hardwon.core.shell import commands
from hardwon.core.text import digest, well_formed
from hardwon.hook.paths import inside
from hardwon.hook.subagents import turn_owners
from hardwon.hook.turn.state import Turn, begin_turn, note_baseline
from hardwon.hook.upkeep.index import current_index
from hardwon.store.layout import RECORDS
from hardwon.store.turn_log import TurnLog, changed_at, note_visit
from hardwon.sync.freshness import QUICK
from hardwon.system.git.reflog import Refs, refs_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit
    from hardwon.hook.turn.state import Call
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.store.turn_log import GitSeen
    from hardwon.system.git.reflog import Move
    from hardwon.system.git.status import Status

# Any other program counts as one that could write. Leaving one out here costs only a look at the tree.
_READERS = ("cat", "cd", "echo", "grep", "head", "ls", "pwd", "rg", "sleep", "tail", "wc")
_GIT_READERS = ("blame", "diff", "grep", "log", "show", "status")
_MOST_NAMED = 20


def before_call(layout: Layout, spool: Spool, event: Event) -> None:
    if only_reads(event):
        return
    try:
        for owner in turn_owners(event):
            _open_call(layout, spool, event, owner)
    except HardwonError:  # Git failed. The stop will say so.
        pass


def after_call(layout: Layout, event: Event) -> list[Move]:
    """Returns what the call committed."""
    if only_reads(event):
        return []
    made = []
    for owner in turn_owners(event):
        log = TurnLog(layout, owner)
        if notes := log.read():
            made += _close_call(layout, event, log, Turn(layout.root, notes))
    return [move for move in made if move.committed]


def see_git(layout: Layout, log: TurnLog, turn: Turn, *, own: bool) -> list[Move]:
    """Notes what has happened to HEAD and the stash, as the attempt's doing or as somebody else's.

    Returns the commits that it takes for the attempt's.
    """
    stamp = refs_stamp(layout.git_dir, layout.common_dir)
    if turn.git and turn.git[-1]["stamp"] == stamp:
        return []
    refs = Refs(layout.root)
    known = {*turn.foreign_tips, *turn.made, *(stash for seen in turn.git for stash in seen["stashed"])}
    note: GitSeen = {
        "kind": "git",
        "stamp": stamp,
        "mark": refs.mark(),
        "made": [],
        "stashed": [],
        "held": [],
    }
    made = []
    if own and turn.git:
        moves = refs.moves_since(turn.git[-1]["mark"])
        made = [move for move in moves if move.created and move.commit not in known]
        note["made"] = [move.commit for move in made]
        note["stashed"] = [stash for stash in refs.stashes if stash not in known]
    else:
        # A call may drop the stash or delete the branch that it takes a match from.
        note["held"] = [tip for tip in dict.fromkeys(refs.stashes + refs.branches) if tip not in known]
    log.add(note)
    turn.take_in(note)
    return made


def note_arrived(layout: Layout, event: Event, log: TurnLog, turn: Turn, path: str) -> None:
    """Before a write. A match that a squash or a stash has just brought may then be renamed or moved."""
    if any(call.git != "no" and call.could_write(path, turn.changed_at(path)) for call in turn.calls):
        matches = [each for hit in _all_hits(layout, event, path) for each in hit.fingerprints]
        if matches:
            log.add({"kind": "arrived", "path": path, "matches": matches})


def _open_call(layout: Layout, spool: Spool, event: Event, owner: str) -> None:
    log = TurnLog(layout, owner)
    notes = log.read()
    turn = Turn(layout.root, notes)
    status = None
    if not notes or _visit_is_over(turn):
        status = _status(layout, without_records=False)
        turn = Turn(layout.root, [begin_turn(log, status, without_records=False, prompted=False)])
        note_baseline(spool, turn.begun)
    if not turn.calls:
        note_visit(owner, layout.root)
    named, git = _named(layout, event), _use_of_git(event)
    # Git can rewrite any uncommitted file, as a stash does, without changing a line of it.
    if turn.look_is_due or git != "no" or any(_needs_a_look(turn, path) for path in named):
        from hardwon.hook.turn.baseline import look

        at = log.now()
        _, dirty = status or _status(layout, without_records=turn.begun["without_records"])
        log.add(look(layout, current_index(layout, event, [], QUICK), turn, dirty, named, at))
    see_git(layout, log, turn, own=any(call.is_running for call in turn.calls))
    for path in named:
        note_arrived(layout, event, log, turn, path)
    lasting = event.in_background or any(map(_starts_a_job, event.commands))
    log.add(
        {
            "kind": "called",
            "at": log.now(),
            "call": _id(event),
            "named": named,
            "git": git,
            "lasting": lasting,
        }
    )


def _status(layout: Layout, *, without_records: bool) -> Status:
    from hardwon.system.git.status import begin_status

    wait = begin_status(layout.root, RECORDS if without_records else ())
    return wait()


def _close_call(layout: Layout, event: Event, log: TurnLog, turn: Turn) -> list[Move]:
    call, id = turn.awaited(_id(event)), _id(event)
    if call is None:  # The hook missed its start.
        git = _use_of_git(event)
        log.add(
            {"kind": "called", "at": turn.last_moment, "call": id, "named": [], "git": git, "lasting": False}
        )
    log.add({"kind": "returned", "at": log.now(), "call": id})
    made = see_git(layout, log, turn, own=True)
    if call is not None:
        _note_named(layout, event, log, turn, call)
    return made


def _note_named(layout: Layout, event: Event, log: TurnLog, turn: Turn, call: Call) -> None:
    """What a call that has returned did to the files that are known by name."""
    if call.git == "only":
        for path in turn.uncommitted:
            # What `git mv` and `git rm` name is moved or removed, as by any other program.
            if turn.changed_at(path) >= call.start and not call.names(path):
                _note_shelved(layout, event, log, turn, path)
        return
    for path in call.named:
        if turn.changed_at(path) >= call.start and os.path.isfile(os.path.join(layout.root, path)):
            # These stay the attempt's, even if somebody else changes the file before the stop.
            hits = "".join({line_hash(hit.text) for hit in _all_hits(layout, event, path)})
            log.add({"kind": "wrote", "path": path, "was": 0, "lines": "", "hits": hits})


def _note_shelved(layout: Layout, event: Event, log: TurnLog, turn: Turn, path: str) -> None:
    """A match that later appears where a stashed one stood is not that one under a new name."""
    from hardwon.core.fingerprints import UNCHANGED, unpaired

    had = [each for matches in turn.uncommitted[path].values() for each in matches]
    has = [each for hit in _all_hits(layout, event, path) for each in hit.fingerprints]
    _, gone = unpaired(has, had, UNCHANGED)
    log.add({"kind": "shelved", "path": path, "matches": gone})


def _all_hits(layout: Layout, event: Event, path: str) -> list[Hit]:
    from hardwon.guards.active import guards_on
    from hardwon.guards.judge import judge
    from hardwon.guards.origins import file_text

    text = file_text(os.path.join(layout.root, path))
    _, guards = guards_on(current_index(layout, event, [], QUICK), path, text)
    return judge(guards, path, "", text).hits


def _visit_is_over(turn: Turn) -> bool:
    """No prompt reaches a repository that the agent works in from outside, so its stop ends the turn."""
    stop = turn.last_stop
    return not turn.begun["prompted"] and stop is not None and not stop["sent_back"] and not turn.unjudged


def _needs_a_look(turn: Turn, path: str) -> bool:
    file = os.path.join(turn.root, path)
    if os.path.isdir(file):
        return False
    moment = changed_at(file)
    if any(call.could_write(path, moment) for call in turn.calls):
        return False
    return moment >= turn.looks[-1]["at"] or turn.had_unknown_matches(path)


def _id(event: Event) -> str:
    """Gemini CLI gives a call no id, so what it runs stands in."""
    return digest(event.call_id or ascii(event.commands), 8)


def _lines(event: Event) -> list[str]:
    return [well_formed(line[:MAX_COMMAND_CHARS]) for line in event.commands]


def _named(layout: Layout, event: Event) -> list[str]:
    """Files that exist, and those that the call plainly creates."""
    named = [path for line in _lines(event) for path in commands.written_paths(line)]
    words = (word for line in _lines(event) for word in commands.named_paths(line))
    named += [word for word in words if os.path.isfile(os.path.join(event.cwd, word))]
    return inside(layout, event, named[:_MOST_NAMED])


def _writers(event: Event) -> list[str]:
    """The programs that could write. A redirection is the shell's own write."""
    writers = []
    for line in _lines(event):
        for command in commands.commands(line):
            program, *arguments = command.argv or [""]
            if any(not commands.is_device(target) for target in command.writes):
                writers.append("sh")
            if program not in _READERS and not (program == "git" and "".join(arguments[:1]) in _GIT_READERS):
                writers.append(os.path.basename(program))
    return writers


def only_reads(event: Event) -> bool:
    seen_whole = all(len(line) <= MAX_COMMAND_CHARS for line in event.commands)
    return bool(event.commands) and seen_whole and not _writers(event)


def _use_of_git(event: Event) -> Literal["no", "also", "only"]:
    writers = set(_writers(event))
    if "git" not in writers:
        return "no"
    return "only" if len(writers) == 1 else "also"


def _starts_a_job(line: str) -> bool:
    """An `&` at the end of a command. One in quoted text only keeps the call open for longer."""
    return any(word.endswith("&") and not word.endswith(("&&", "|&", ">&")) for word in line.split())
