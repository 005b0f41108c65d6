"""Single rules in place of the whole sections of always-on files. The hook imports this."""

from __future__ import annotations

from hardwon.core import fence, quick_json
from hardwon.core.item import ASKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping, Sequence

    from hardwon.core.item import Excerpts, Item

# For an agent with a root file of its own, 600 tokens are 2,400 bytes. The rest is for the fence, the
# opening, the note on what was left out, and what the hook says of itself.
START_BYTES = 1800
_MOST_NAMED = 3


class Rule:
    __slots__ = ("item", "key", "twin", "firmness", "context", "line")

    def __init__(self, item: Item, key: str, twin: str, firmness: int, context: str, text: str) -> None:
        self.item = item  # Its section.
        self.key = key  # Equal for the same words. A lesson that was drafted from the rule knows it.
        self.twin = twin  # Equal for the same meaning.
        self.firmness = firmness
        self.context = fence.inert(f"\n{context}:") if context else ""
        self.line = fence.inert(f"\n- {text}")


class Excerpt:
    """What one agent lacks of a section."""

    __slots__ = ("item", "rules", "is_notes", "why_none")

    def __init__(self, item: Item, agent: str, told: Container[str]) -> None:
        stored: Excerpts = quick_json.loads(item.excerpts or "")
        lacking = [Rule(item, *rule[:5]) for rule in stored["rules"] if agent not in rule[5]]
        self.item = item
        self.rules = [rule for rule in lacking if rule.twin not in told]
        self.is_notes = stored["is_notes"]
        self.why_none = "already told" if lacking else "in its own file" if stored["rules"] else "no rule"

    @property
    def is_prose_wanted(self) -> bool:
        """Whether an agent with a file of its own may get the whole section."""
        return self.is_notes and (bool(self.rules) or self.why_none != "in its own file")


class Choice:
    """Fills some room with rules, the firmest first. Once one finds no room, no softer one is taken."""

    def __init__(self, excerpts: Sequence[Excerpt], most: int) -> None:
        self.excerpts = excerpts
        self._most = most
        self._taken: set[Rule] = set()
        self._twins: set[str] = set()  # Of the rules that are told, singly or in a whole section.
        self._opened: set[tuple[str, str]] = set()  # The ids and the contexts that are paid for.
        self._cost: dict[str, int] = {}  # By id.
        self.used = 0
        self.whole: set[str] = set()

    def take(self, least_firm: int, room: int) -> None:
        """`room` is for all that is chosen, with what was before. Of equally firm rules, the cheaper go first."""
        room = min(room, self._most)
        waiting = [rule for each in self.excerpts for rule in each.rules if rule.firmness >= least_firm]
        sharing: dict[tuple[str, int], int] = {}  # How many equally firm rules would share a section's id.
        for rule in waiting:
            sharing[rule.item.id, rule.firmness] = sharing.get((rule.item.id, rule.firmness), 0) + 1

        def place(rule: Rule) -> tuple[int, int, str]:
            around = (len(rule.item.id) + len(rule.context)) // sharing[rule.item.id, rule.firmness]
            return -rule.firmness, len(rule.line) + around, rule.key

        waiting.sort(key=place)
        firmest_dropped = 0
        for rule in waiting:
            if rule.firmness < firmest_dropped:
                break
            if rule.twin not in self._twins and not self._add(rule, room):
                firmest_dropped = rule.firmness

    def make_whole(self, texts: Mapping[str, str], room: int) -> None:
        """Tells whole those of these sections that fit, unless a prohibition or a `must` found no room."""
        if any(rule.firmness > ASKS for rule in self.dropped()):
            return
        for each in self.excerpts:
            id = each.item.id
            if id in texts:
                more = _size(texts[id]) + 2 - self._cost.get(id, 0)
                if self.used + more <= min(room, self._most):
                    self.used += more
                    self.whole.add(id)
                    self._twins.update(rule.twin for rule in each.rules)

    def dropped(self) -> list[Rule]:
        return [rule for each in self.excerpts for rule in each.rules if rule.twin not in self._twins]

    def taken_from(self, excerpt: Excerpt) -> list[Rule]:
        return [rule for rule in excerpt.rules if rule in self._taken]

    def _add(self, rule: Rule, room: int) -> bool:
        id = rule.item.id
        cost = _size(rule.line)
        if id not in self._cost:
            cost += _size(_head(rule.item)) + 2
        if (id, rule.context) not in self._opened:
            cost += _size(rule.context)
        if self.used + cost > room:
            return False
        self.used += cost
        self._cost[id] = self._cost.get(id, 0) + cost
        self._opened.add((id, rule.context))
        self._taken.add(rule)
        self._twins.add(rule.twin)
        return True


def render_rules(rules: Sequence[Rule]) -> str:
    """Of one section. Those with no context come first, so that none seems to stand under another's."""
    by_context = {"": ""}
    for rule, following in zip(rules, [*rules[1:], None], strict=True):
        if not (following and _opens(rule, following)):
            by_context[rule.context] = by_context.get(rule.context, "") + rule.line
    return _head(rules[0].item) + "".join(context + lines for context, lines in by_context.items())


def _opens(rule: Rule, following: Rule) -> bool:
    """A sentence that points back, as with "them", is worded with the one before it, and so tells both."""
    is_sentence = rule.line.rstrip("*_").endswith((".", "!"))
    return is_sentence and following.context == rule.context and following.line.startswith(f"{rule.line} ")


def out_of_date(dead_references: Sequence[str]) -> str:
    more = " There are more." if dead_references[_MOST_NAMED:] else ""
    return f"(Out of date: {' '.join(dead_references[:_MOST_NAMED])}{more})"


def _head(item: Item) -> str:
    return fence.inert(f"[{item.id}]")


def _size(text: str) -> int:
    """In bytes, which tokens are estimated from. No client counts more."""
    return len(text.encode(errors="replace"))
