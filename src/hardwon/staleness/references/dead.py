"""Dead references: paths, symbols, lines, links, imports and targets that a text names and the repository lacks."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from hardwon.core.markdown import without_code_blocks
from hardwon.core.mentions import cited_path, is_file_name, mentions_in
from hardwon.core.paths import folders_above
from hardwon.staleness.references.claims import Sentence, is_build_output, is_often_made, is_placeholder
from hardwon.staleness.references.targets import Targets
from hardwon.staleness.references.tree import Paths, Tree
from hardwon.system.git.moves import departures, destination

_IMPORT = re.compile(
    r"(?<!\S)@([\w./-]{1,300}\.(?:mdc?|txt|json))(?![\w/`])|^@([\w.-]{1,80}/[\w./-]{1,220}\.\w{1,5})$",
    re.MULTILINE,
)
_PLACE = re.compile(r"(?::|#L)(?P<line>\d{1,9})[\dL:-]*|::?(?P<symbol>[A-Za-z_][\w.:]*)(?:\(\)|\[.*)?")
_MOST_HOMES = 20
_IMPLIED = (".md", ".mdx", ".ts", ".tsx", ".js", ".py")
# A bare name with another ending is as often a file that a program reads or writes when it runs.
_SOURCE = re.compile(
    r"[^\W_].*\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|cs|swift|rb|php|c|cc|cpp|h|hpp|m|mm|vue|svelte|sh)"
)


@dataclass(frozen=True, slots=True)
class Reference:
    source_path: str
    line: int
    mention: str
    form: str  # link, import, code, word, or ref for one that a lesson lists.
    sentence: Sentence | None = None

    @property
    def path(self) -> str:
        return cited_path(self.mention)

    @property
    def tail(self) -> str:
        """How the path that it names must end."""
        return "/".join(part for part in self.path.split("/") if part not in ("", ".", ".."))

    @property
    def symbol(self) -> str | None:
        place = self.place
        return place["symbol"].replace("::", ".") if place and place["symbol"] else None

    @property
    def place(self) -> re.Match[str] | None:
        return _PLACE.fullmatch(self.mention.removeprefix("mdc:")[len(self.path) :])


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
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._targets = Targets(tree)

    def resolve(self, reference: Reference) -> list[str]:
        """What it may name. Writers leave out leading folders, so any path that ends so will do, except in a link."""
        tree, is_exact = self.tree, reference.form in ("link", "import")
        spellings = [("", ending) for ending in ("", *(() if is_file_name(reference.path) else _IMPLIED))]
        if reference.path.endswith(".js") and "/" in reference.path and not is_exact:
            spellings += [(".js", ".ts")]  # As TypeScript imports it.
        for cut, ending in spellings:
            places = [place.removesuffix(cut) + ending for place in _places(reference)]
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

    def dead_targets(self, source_path: str, text: str) -> list[DeadReference]:
        if not any(word in text for word in ("make ", " run ", "pnpm ", "yarn ")):
            return []
        missing = self._targets.missing(text, without_code_blocks(text))
        return [
            DeadReference(source_path, line, command, "names no target here") for command, line in missing
        ]

    @cached_property
    def _arrived(self) -> Paths:
        return Paths(step.new for step in self.tree.ahead if step.new)

    @cached_property
    def _left(self) -> dict[str | None, str | None]:
        return {step.old: step.new for step in self.tree.ahead}

    def _faults(self, reference: Reference, paths: list[str]) -> Iterator[DeadReference]:
        about = (reference.source_path, reference.line, reference.mention)
        if all(path in self._left for path in paths):
            yield DeadReference(*about, f"is gone on {self.tree.default_branch}", self._left[paths[0]])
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
        tail, places, sentence = reference.tail, _places(reference), reference.sentence
        if not places or not tail or is_build_output(tail) or self._arrived.ending(tail):
            return False
        if any(map(self.tree.cannot_see, places)):
            return False
        if reference.form == "word" and self.tree.paths.cut_at_a_space(tail):
            return False
        if reference.form != "ref" and is_placeholder(tail):
            return False
        if sentence and reference.form != "link" and (sentence.denies or reference.path.startswith("/")):
            return False
        first = tail.partition("/")[0]
        homes = self.tree.paths.ending(first)[:_MOST_HOMES] if "/" in tail else []
        return not any(map(self.tree.ignores, [*places, *(home + tail[len(first) :] for home in homes)]))

    def _is_surely_meant(self, reference: Reference) -> bool:
        """One that is in doubt counts only if git's history shows that the path was there."""
        path, tail, sentence = reference.path, reference.tail, reference.sentence
        first, name = tail.partition("/")[0], tail.rpartition("/")[2]
        bases = folders_above(reference.source_path)
        anchored = "/" in tail and any(posixpath.join(base, first) in self.tree.paths for base in bases)
        if reference.form == "link":
            return "." in name or not path.startswith("/")  # Else a page of a site.
        if sentence is None:
            return anchored or is_file_name(name) or path.endswith("/")
        if sentence.makes:
            return False
        # Many skills are written for any project, and prose has pairs such as TypeScript/Vue.js.
        is_loose = reference.source_path.endswith("SKILL.md") or (
            reference.form == "word" and first[0].isupper()
        )
        is_loose = is_loose or sentence.gives_examples or sentence.is_about_elsewhere
        if not anchored and (is_loose or is_often_made(path)):
            return False
        if path.endswith("/"):
            return not sentence.names_branches
        if "/" in tail:
            return is_file_name(name)
        return bool(_SOURCE.fullmatch(name)) and name.rpartition(".")[2] in self.tree.endings

    def _traced(self, missing: list[Reference]) -> Iterator[DeadReference]:
        names = {each.tail.rpartition("/")[2] for each in missing}
        steps = departures(self.tree.root, lambda path: not names.isdisjoint(path.split("/")))
        gone = Paths(step.old for step in steps if step.old)
        for each in missing:
            tail = each.tail
            dead = DeadReference(each.source_path, each.line, each.mention, "does not exist")
            olds = [place for place in _places(each) if place in gone] or gone.ending(tail)
            if not olds and not self._is_surely_meant(each):
                continue
            moved = destination(olds[0], steps) if olds else None
            alike = self.tree.paths.ending(tail) or self._namesakes(tail)
            if moved and self.tree.exists(moved):
                dead = replace(dead, moved_to=moved)
            elif len(alike) == 1 and self.tree.exists(alike[0]):
                dead = replace(dead, namesake=alike[0])
            yield dead

    def _namesakes(self, tail: str) -> list[str]:
        """The same path with folders put in, or else files of that name that are below one of its folders."""
        *folders, name = tail.split("/")
        if folders and (deeper := self.tree.paths.ending(tail.replace("/", "/.../", 1))):
            return deeper
        telling = set(folders) - {"src"} if is_file_name(name) else set()
        return [path for path in self.tree.paths.ending(name) if not telling.isdisjoint(path.split("/"))]


def _places(reference: Reference) -> list[str]:
    """From the text's folder, then from each above it. None lies outside the repository.

    That holds for a link to `/guide/a.md` too, since any of those folders may be the root of a site.
    """
    path = reference.path
    from_root = reference.form == "ref" or (path.startswith("/") and reference.form != "link")
    bases = [""] if from_root else folders_above(reference.source_path)
    joined = (posixpath.normpath(posixpath.join(base, path.lstrip("/"))) for base in bases)
    return [place for place in joined if place.partition("/")[0] != ".."]


def _any_offers(paths: list[str], texts: list[str], symbol: str) -> bool:
    from hardwon.staleness import symbols  # It loads a parser, and few texts cite a symbol.

    return any(symbols.offers(path, text, symbol) for path, text in zip(paths, texts, strict=True))
