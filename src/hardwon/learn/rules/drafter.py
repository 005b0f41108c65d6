"""The built-in drafter. It takes only plain forms with a literal in them, and declines the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from hardwon.core.errors import HardwonError
from hardwon.core.guard import Guard
from hardwon.core.paths import applies
from hardwon.guards.proof import prove
from hardwon.learn.rules.finding import Rule
from hardwon.learn.rules.forms.bans import bans, offers_a_way
from hardwon.learn.rules.forms.duties import duties
from hardwon.learn.rules.forms.implied import implied_bans
from hardwon.learn.rules.forms.places import Places
from hardwon.learn.rules.forms.protected import protected_paths
from hardwon.learn.rules.forms.sentence import NotPlain, Sentence
from hardwon.sync.instructions.statements import sentences

_FORMS = (bans, implied_bans, protected_paths, duties)


@dataclass(frozen=True, slots=True)
class Draft:
    rule: str
    text: str
    paths: tuple[str, ...]
    guard: Guard

    def to_json(self) -> dict[str, object]:
        return {
            "rule": self.rule,
            "text": self.text,
            "paths": list(self.paths),
            "guard": self.guard.to_dict(),
        }

    def is_covered_by(self, guard: Guard, paths: tuple[str, ...]) -> bool:
        is_a_branch = f"|{self.guard.pattern}|" in f"|{guard.pattern}|"  # The other may be several, joined.
        is_same = is_a_branch and (guard.type, guard.due) == (self.guard.type, self.guard.due)
        theirs = [glob for glob in paths if not glob.startswith("!")]
        ours = [glob for glob in self.paths if not glob.startswith("!")] or [""]
        return is_same and all(glob in theirs or applies(theirs, glob) for glob in ours)


@dataclass(frozen=True, slots=True)
class Answer:
    drafts: list[Draft] = field(default_factory=list)
    declined: str | None = None


class Drafter:
    def __init__(self, root: str) -> None:
        self._places = Places(root)

    def draft(self, rule: Rule) -> Answer:
        drafts: list[Draft] = []
        has_literal = rule.code or Sentence.of(rule.text).literals
        reason = "It has no plain form." if has_literal else "It names no command, path or code."
        for part in _parts(rule):
            sentence = Sentence.of(part.text)
            for form in _FORMS:
                try:
                    checks = list(form(sentence, part, self._places))
                    for check in checks:
                        prove(check.guard)
                except NotPlain as refusal:
                    reason = str(refusal)
                except HardwonError:
                    reason = "No pattern tells the wrong way from the right one."
                else:
                    drafts += [Draft(rule.key, _wording(rule, it.guard), it.paths, it.guard) for it in checks]
        return Answer(list(dict.fromkeys(drafts))) if drafts else Answer(declined=reason)


def _parts(rule: Rule) -> Iterator[Rule]:
    """A bullet may hold several sentences. Its code block belongs to the last."""
    before = rule.before
    said = [text for _, text in sentences(rule.text)]
    for number, text in enumerate(said, 1):
        yield replace(rule, text=text, before=before, code=rule.code if number == len(said) else "")
        before = f"{before} {text}".strip()


def _wording(rule: Rule, guard: Guard) -> str:
    """An agent that the guard stops sees these words alone."""
    text = rule.text
    if rule.lead_in.rstrip("*_").endswith(":"):
        text = f"{rule.lead_in} {text}"
    elif rule.code and rule.headings and text.startswith("`") and text.count("`") == 2:
        return f"{rule.headings[-1]}:\n\n```\n{rule.code}\n```"
    if rule.code and text.rstrip("*_").endswith(":"):
        return f"{text}\n\n```\n{rule.code}\n```"
    return text if guard.is_duty else " ".join([text, *_ways_instead(rule)])


def _ways_instead(rule: Rule) -> list[str]:
    """The sentences on either side of a ban that say what to do. One that ends in a colon is only half said."""
    earlier = [text for _, text in sentences(rule.before)]
    whole = (text for text in (*earlier[-1:], rule.after) if not text.rstrip("*_").endswith(":"))
    return [text for text in whole if offers_a_way(Sentence.of(text))]
