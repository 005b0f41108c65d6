"""Whether a path that names nothing was ever meant to name something in this repository.

Texts are full of examples and of other projects' paths, so being missing proves little by itself.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from hardwon.core.mentions import is_file_name
from hardwon.core.paths import folders_above
from hardwon.staleness.references.claims import is_build_output, is_often_made
from hardwon.staleness.references.reference import Reference
from hardwon.staleness.references.tree import Paths, Tree
from hardwon.system.git.moves import commits_at_hand, departures, is_shallow, sure_destination

# With so many commits at hand, a path that none of them took away was most likely never here.
_TELLING_HISTORY = 200
_MOST_FOLLOWED = 10
# A bare name with another ending is as often a file that a program reads or writes when it runs.
_SOURCE = re.compile(
    r"[^\W_].*\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|cs|swift|rb|php|c|cc|cpp|h|hpp|m|mm|vue|svelte|sh)"
)
_KINDRED_ENDINGS = (
    ("yml", "yaml"),
    ("json", "jsonc", "json5"),
    ("md", "mdx", "mdc"),
    ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"),
)


class Evidence:
    """What history and the tree say of these missing references. Git is called a fixed number of times."""

    def __init__(self, tree: Tree, missing: Sequence[Reference]) -> None:
        names = {each.tail.rpartition("/")[2] for each in missing}
        self._tree = tree
        self._steps = departures(tree.root, lambda path: not names.isdisjoint(path.split("/")))
        self._gone = Paths(step.old for step in self._steps if step.old and not is_build_output(step.old))

    def shows_it_is_meant(self, reference: Reference) -> bool:
        moved, sentence = self.moved_to(reference), reference.sentence
        if sentence and reference.form == "code":
            if (successor := moved or self._lookalike(reference)) and sentence.names(successor):
                return False  # The writer knows of both.
            if sentence.shows_a_pattern_with(reference.tail):
                return False
        if not moved and any(map(self._tree.ignores_below, reference.places)):
            return False  # A folder that is there only once something has been generated in it.
        if self._was_here(reference) or self._spelled_otherwise(reference):
            return True
        if not self.is_plain_claim(reference):
            return False
        if reference.form in ("ref", "import") or self._lookalike(reference):
            return True
        if reference.form == "link" and self._folder_is_here(reference):
            return True
        if self._history_tells:
            return False
        # A shallow clone hides what was deleted. A young repository has only the text's word to go by.
        return self._folder_is_here(reference) or not self._is_shallow

    def is_plain_claim(self, reference: Reference) -> bool:
        """Whether its words say that it exists, and do not show a name or speak of something to be made."""
        path, tail, sentence = reference.path, reference.tail, reference.sentence
        first, name = tail.partition("/")[0], tail.rpartition("/")[2]
        bases = folders_above(reference.source_path)
        anchored = "/" in tail and any(posixpath.join(base, first) in self._tree.paths for base in bases)
        if sentence is None:
            return anchored or is_file_name(name) or path.endswith("/")
        if reference.form == "link":
            # With no ending it is a page of a site, or a stand-in such as `[text](url)`.
            is_a_path = "." in name or ("/" in path and not path.startswith("/"))
            return is_a_path and not sentence.gives_examples
        # A made-up example is short. One that goes deep into this repository points to a real file.
        if sentence.makes or (sentence.gives_examples and not (anchored and tail.count("/") > 1)):
            return False
        # Prose has pairs such as TypeScript/Vue.js.
        is_loose = _may_suit_any_project(reference) or (reference.form == "word" and first[0].isupper())
        if not anchored and (is_loose or sentence.is_about_elsewhere or is_often_made(path)):
            return False
        if path.endswith("/"):
            return not sentence.names_branches
        if "/" in tail:
            return is_file_name(name)
        return bool(_SOURCE.fullmatch(name)) and name.rpartition(".")[2] in self._tree.endings

    def moved_to(self, reference: Reference) -> str | None:
        olds = self._former_paths(reference)
        is_one_file = len(olds) == 1 or (olds and olds[0] in reference.places)
        # Several former paths may be the stations of one file.
        ends = {sure_destination(old, self._steps) for old in olds[: 1 if is_one_file else _MOST_FOLLOWED]}
        moved = ends.pop() if len(ends) == 1 else None
        return moved if moved and self._tree.exists(moved) else None

    def namesake(self, reference: Reference) -> str | None:
        """What the writer must have meant, where git shows no move: the same path, spelled otherwise or in full."""
        alike = self._lookalike(reference)
        if alike is None or self.moved_to(reference):
            return None
        if alike in self._spelled_otherwise(reference):
            return alike
        # Git saw the file go, and not to there, so this one only shares its name.
        if self._former_paths(reference):
            return None
        return alike if set(reference.tail.split("/")) - {"..."} <= set(alike.split("/")) else None

    def _lookalike(self, reference: Reference) -> str | None:
        """The only likely path of that name. It shows that this repository is meant, but may be another file."""
        alike = self._tree.paths.ending(reference.tail) or self._spelled_otherwise(reference)
        alike = alike or self._namesakes(reference.tail)
        return alike[0] if len(alike) == 1 and self._tree.exists(alike[0]) else None

    def _was_here(self, reference: Reference) -> bool:
        """Some folder once had a `logs/` or an `index.ts`, so a short path needs the text's word too."""
        sentence = reference.sentence
        if not self._former_paths(reference):
            return False
        if sentence is None or reference.form == "link":
            return True
        depth = reference.tail.count("/")
        if sentence.makes or (sentence.gives_examples and depth < 2):
            return False
        was_just_there = any(place in self._gone for place in reference.places)
        if was_just_there and (depth or not _may_suit_any_project(reference)):
            return True
        return depth >= 2 or self.is_plain_claim(reference)

    def _spelled_otherwise(self, reference: Reference) -> list[str]:
        """In another case, or as `a.yaml` is for `a.yml`. A name alone is looked for only where the text stands."""
        sentence, (stem, _, ending) = reference.sentence, reference.tail.rpartition(".")
        if sentence and (sentence.makes or sentence.gives_examples):
            return []
        if _may_suit_any_project(reference) and stem.count("/") < 2:
            return []
        cased = [path for place in reference.places if (path := self._by_folded.get(place.casefold()))]
        if cased and "/" in reference.tail:
            return cased[:1]
        others = [other for kin in _KINDRED_ENDINGS if ending in kin for other in kin if other != ending]
        found = [path for other in others for path in self._tree.paths.ending(f"{stem}.{other}")]
        stems = {place.rpartition(".")[0] for place in reference.places}
        return [path for path in found if "/" in stem or path.rpartition(".")[0] in stems]

    def _former_paths(self, reference: Reference) -> list[str]:
        exact = [place for place in reference.places if place in self._gone]
        return exact or self._gone.ending(reference.tail)

    def _folder_is_here(self, reference: Reference) -> bool:
        """The folder that would hold it. For a link that may be the text's own."""
        if reference.form == "link":
            folders = [posixpath.dirname(place) for place in reference.places]
            return any(not folder or self._tree.exists(folder) for folder in folders)
        folder = posixpath.dirname(reference.tail)
        return bool(folder and self._tree.paths.ending(folder))

    def _namesakes(self, tail: str) -> list[str]:
        """The same path with folders put in, or else files of that name that are below one of its folders."""
        *folders, name = tail.split("/")
        if folders and (deeper := self._tree.paths.ending(tail.replace("/", "/.../", 1))):
            return deeper
        telling = set(folders) - {"src"} if is_file_name(name) else set()
        return [path for path in self._tree.paths.ending(name) if not telling.isdisjoint(path.split("/"))]

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return {path.casefold(): path for path in self._tree.files}

    @cached_property
    def _history_tells(self) -> bool:
        return commits_at_hand(self._tree.root, _TELLING_HISTORY) == _TELLING_HISTORY

    @cached_property
    def _is_shallow(self) -> bool:
        return is_shallow(self._tree.root)


def _may_suit_any_project(reference: Reference) -> bool:
    """Many skills are installed from elsewhere, with the files beside them."""
    return reference.source_path.endswith("SKILL.md") or "/skills/" in reference.source_path
