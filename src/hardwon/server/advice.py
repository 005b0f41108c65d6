"""Errors come from functions that were written for a clone. A server words them for its own readers."""

from __future__ import annotations

import re

from hardwon.core.errors import HardwonError

_A_COMMAND = re.compile(r"`hardwon (?!team |server )|(?<![\w-])--[a-z]")
# By what the advice names. The first that fits holds.
_INSTEAD = {
    "review repropose": "Propose it again, on its page.",
    "hardwon forget": "Forget it to agree, or reject the change to restore it.",
    "--not-required": "Edit it so that it is not required, and admit the revision.",
    "hardwon update": "Edit it, then admit it.",
    "hardwon review": "Decide it in the inbox.",
    "hardwon import": "Edit that file in the repository, or import it under Skills.",
    "hardwon show": "Open it under Lessons, as it now stands.",
    "hardwon list": "See Lessons.",
    "hardwon skill": "See Skills.",
    "hardwon playbook": "See Playbooks.",
    "hardwon profile": "See Profile.",
    "hardwon library": "See Library.",
    "hardwon audit": "See Health.",
    "--reason": "Say why.",
    "--bad": "Give both.",
    "--language": "Name another language, or use a regex guard.",
    "--workflow": "Name the workflow.",
}


def worded_for_server(error: HardwonError, scratch: str, *, for_a_device: bool) -> HardwonError:
    """With no path of this node's disk, and no command that would act on a clone instead."""
    copy_of_a_project = re.escape(scratch) + r"(?:[/\\]\w+(?:[/\\]tree\b)?)?[/\\]?"
    problem, advice = (re.sub(copy_of_a_project, "", it) for it in (error.problem, error.next_action))
    if not for_a_device and _A_COMMAND.search(advice):
        advice = next((instead for named, instead in _INSTEAD.items() if named in advice), advice)
    worded = HardwonError(problem, advice)
    worded.code = error.code
    return worded
