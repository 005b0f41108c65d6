"""Dead references: paths, symbols, lines, links, imports and targets that a text names and the repository lacks."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from hardwon.core.markdown import without_code_blocks
from hardwon.core.mentions import is_file_name, mentions_in
from hardwon.staleness.references.claims import Sentence, is_build_output, is_placeholder
from hardwon.staleness.references.evidence import Evidence
from hardwon.staleness.references.reference import Reference
from hardwon.staleness.references.targets import Targets
from hardwon.staleness.references.tree import Paths, Tree

DOES_NOT_EXIST = "does not exist"
_IMPORT = re.compile(
    r"(?<!\S)@([\w./-]{1,300}\.(?:mdc?|txt|json))(?![\w/`])|^@([\w.-]{1,80}/[\w./-]{1,220}\.\w{1,5})$",
    re.MULTILINE,
)
_MOST_HOMES = 20
_IMPLIED = (".md", ".mdx", ".ts", ".tsx", ".js", ".py")


@dataclass(frozen=True, slots=True)
class DeadReference:
    source_path: str
    line: int
    mention: str
    problem: str  # Follows the mention in a sentence.
    moved_to: str | None = None  # By git's history.
    namesake: str | None = None  # The only likely file of that name, where git shows no move.

    @property
    def message(self) -> str:
        moved = f" It moved to {self.moved_to}." if self.moved_to else ""
        alike = f" Is it {self.namesake} now?" if self.namesake and not moved else ""
        return f"`{self.mention}` {self.problem}.{moved}{alike}"


def dead_references(root: str, texts: Mapping[str, str]) -> list[DeadReference]:
    """`texts` are Markdown, by path from the root."""
    resolver = Resolver(Tree(root))
    found = resolver.dead(
        each for path, text in texts.items() for each in references_in(path, without_code_blocks(text))
    )
    found += [each for path, text in texts.items() for each in resolver.dead_targets(path, text)]
    return sorted(found, key=lambda each: (each.source_path, each.line))


def references_in(source_path: str, prose: str) -> Iterator[Reference]:
    """`prose` has its code blocks blanked."""
    breaks = [match.start() for match in re.finditer("\n", prose)]
    imports = {match.start(): match for match in _IMPORT.finditer(prose)}
    for start, match in imports.items():
        yield Reference(source_path, bisect(breaks, start) + 1, match[1] or match[2], "import")
    for each in mentions_in(prose):
        is_label = each.form != "link" and prose.startswith("](", each.end)
        if each.start not in imports and not is_label:
            sentence = Sentence(prose, each.start, each.end)
            yield Reference(source_path, bisect(breaks, each.start) + 1, each.written, each.form, sentence)


class Resolver:
    def __init__(self, tree: Tree, *, with_doubtful: bool = False) -> None:
        """`with_doubtful` also takes for dead the paths that nothing shows to be this repository's."""
        self.tree = tree
        self._with_doubtful = with_doubtful
        self._targets = Targets(tree)

    def resolve(self, reference: Reference) -> list[str]:
        """What it may name. Writers leave out leading folders, so any path that ends so will do, except in a link."""
        tree, is_exact = self.tree, reference.form in ("link", "import")
        spellings = [("", ending) for ending in ("", *(() if is_file_name(reference.path) else _IMPLIED))]
        if reference.path.endswith(".js") and "/" in reference.path and not is_exact:
            spellings += [(".js", ".ts")]  # As TypeScript imports it.
        for cut, ending in spellings:
            places = [place.removesuffix(cut) + ending for place in reference.places]
            if found := [place for place in places if tree.exists(place)][:1]:
                return found
            alike = [] if is_exact else tree.paths.ending(reference.tail.removesuffix(cut) + ending)
            if found := [path for path in alike if tree.exists(path)]:
                return found
        return []

    def dead(self, references: Iterable[Reference]) -> list[DeadReference]:
        """Each mention once a line. However many there are, git is called a fixed number of times."""
        found: list[DeadReference] = []
        missing = []
        for each in {(each.source_path, each.line, each.mention): each for each in references}.values():
            if paths := self.resolve(each):
                found += self._faults(each, paths)
            elif self._may_be_meant(each):
                missing.append(each)
        return found + list(self._traced(missing)) if missing else found

    def dead_targets(self, source_path: str, text: str, about: str = "") -> list[DeadReference]:
        """`about` is what else says where the reader stands, such as the text's heading and globs."""
        if not any(word in text for word in ("make ", "npm ", "bun ", "yarn ")):
            return []
        missing = self._targets.missing(source_path, text, about)
        return [DeadReference(source_path, line, command, problem) for command, line, problem in missing]

    @cached_property
    def _arrived(self) -> Paths:
        return Paths(step.new for step in self.tree.ahead if step.new)

    @cached_property
    def _left(self) -> dict[str | None, str | None]:
        return {step.old: step.new if step.is_sure else None for step in self.tree.ahead}

    def _faults(self, reference: Reference, paths: list[str]) -> Iterator[DeadReference]:
        about = (reference.source_path, reference.line, reference.mention)
        if all(path in self._left for path in paths):
            yield DeadReference(*about, f"is gone on {self.tree.default_branch}", self._left[paths[0]])
        elif _shows_a_syntax(reference) and not self._with_doubtful:
            return
        elif (place := reference.place) and ("/" in reference.path or len(paths) == 1):
            texts = [self.tree.text(path) for path in paths]
            if not all(texts):  # An empty or unreadable file proves nothing.
                return
            if place["line"] and int(place["line"]) > (
                lines := max(len(text.splitlines()) for text in texts)
            ):
                yield DeadReference(*about, f"is past the end of the file, line {lines:,}")
            elif (symbol := reference.symbol) and not _any_offers(paths, texts, symbol):
                yield DeadReference(*about, f"names a symbol that {paths[0]} does not have")

    def _may_be_meant(self, reference: Reference) -> bool:
        """Whether a mention that names nothing could have been meant to name something here."""
        tail, places, sentence = reference.tail, reference.places, reference.sentence
        if not places or not tail or is_build_output(tail) or self._arrived.ending(tail):
            return False
        if any(map(self.tree.cannot_see, places)):
            return False
        if reference.form == "word" and self.tree.paths.cut_at_a_space(tail):
            return False
        if reference.form != "ref" and is_placeholder(tail):
            return False
        if reference.form in ("code", "word") and self._is_shorthand(tail):
            return False
        if reference.form == "code" and tail.endswith(".js") and self._targets.scripts.is_a_dependency(tail):
            return False
        if sentence and reference.form != "link" and (sentence.denies or reference.path.startswith("/")):
            return False
        return not any(map(self.tree.ignores, self._likely_places(reference)))

    def _likely_places(self, reference: Reference) -> list[str]:
        """Where it would be. A built program `app` may be ignored, and `app/cli/a.go` still mean `cmd/app/cli`."""
        tail, paths = reference.tail, self.tree.paths
        first, (folder, _, name) = tail.partition("/")[0], tail.rpartition("/")
        if "/" in folder and (holders := paths.ending(folder)[:_MOST_HOMES]):
            return [f"{holder}/{name}" for holder in holders]
        homes = paths.ending(first)[:_MOST_HOMES] if folder else []
        return [*reference.places, *(home + tail[len(first) :] for home in homes)]

    def _is_shorthand(self, tail: str) -> bool:
        """For what is there: `eslintrc.js` for `.eslintrc.js`, `test.ts` for `a.test.ts`, `a.py/b.py` for both."""
        paths = self.tree.paths
        *folders, name = tail.split("/")
        if paths.ending(f".{tail}") or (not folders and paths.has_dotted_ending(name)):
            return True
        # No path leads through a file, though a folder may have a file's name, as `next.js` has.
        return any(is_file_name(each) and not self.tree.has_folder_named(each) for each in folders)

    def _traced(self, missing: list[Reference]) -> Iterator[DeadReference]:
        evidence = Evidence(self.tree, missing)
        for each in missing:
            is_meant = evidence.shows_it_is_meant(each)
            if is_meant or (self._with_doubtful and evidence.is_plain_claim(each)):
                about = (each.source_path, each.line, each.mention, DOES_NOT_EXIST)
                yield DeadReference(*about, evidence.moved_to(each), evidence.namesake(each))


def _shows_a_syntax(reference: Reference) -> bool:
    """Whether its line or symbol stands for any, as in `rails test a_test.rb:42`."""
    sentence, symbol = reference.sentence, reference.symbol
    if sentence is None or reference.form == "link" or not reference.place:
        return False
    if symbol:
        return sentence.is_in_a_command and (sentence.gives_examples or is_placeholder(f"{symbol}."))
    return sentence.is_in_a_command or sentence.gives_examples


def _any_offers(paths: list[str], texts: list[str], symbol: str) -> bool:
    from hardwon.staleness import symbols  # It loads a parser, and few texts cite a symbol.

    return any(symbols.offers(path, text, symbol) for path, text in zip(paths, texts, strict=True))
