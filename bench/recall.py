"""How often search finds the labelled section: python -m bench.recall REPOSITORY QUERIES

QUERIES has a JSON object on each line: a `query`, and the `path` and `heading` of the section that answers it.
With `--sections` in place of QUERIES, it lists the sections. It works in a clone of the repository.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import sqlite3
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from bench.clone import scratch_clone
from hardwon.core.lesson import Lesson
from hardwon.search.embedding import embed_missing
from hardwon.search.model import Model
from hardwon.search.model_files import model_files
from hardwon.search.ranking import search
from hardwon.store.index.entries import all_entries
from hardwon.store.workspace import Workspace
from hardwon.sync.run import open_workspace


class PlainAverage:
    """The baseline, which shares only the model with `search`.

    It averages SQLite's BM25 (Porter stemmer) and the cosine of one vector a section, each scaled from 0 to 1.
    """

    def __init__(self, lessons: list[Lesson]) -> None:
        self._lessons = list({each.text: each for each in lessons}.values())
        texts = [f"{each.title}\n{each.text}" for each in self._lessons]
        self._db = sqlite3.connect(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize = 'porter unicode61')")
        self._db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(texts))
        self._model = Model(*model_files())
        self._vectors = {str(row): self._model.encode([text]) for row, text in enumerate(texts)}

    def rank(self, query: str) -> list[Lesson]:
        rows = range(len(self._lessons))
        any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        bm25 = dict(self._db.execute("SELECT rowid, -bm25(words) FROM words(?)", (any_word,)))
        cosines = self._model.closeness(query, self._vectors)
        by_words = _scaled([bm25.get(row, 0) for row in rows])
        by_meaning = _scaled([cosines[str(row)][0] for row in rows])
        return [self._lessons[row] for row in sorted(rows, key=lambda row: -by_words[row] - by_meaning[row])]


def _scaled(scores: list[float]) -> list[float]:
    least, most = min(scores), max(scores)
    return [(score - least) / (most - least or 1) for score in scores]


def _answers(lessons: list[Lesson], query: dict[str, str]) -> set[str]:
    """Their texts: identical text in another file is the same answer."""
    label = (query["path"], query["heading"].replace("`", ""))
    found = {each.text for each in lessons if (each.source_path, each.title.replace("`", "")) == label}
    if not found:
        raise SystemExit(f"There is no section {label}. `--sections` lists them.")
    return found


def measure(workspace: Workspace, lessons: list[Lesson], queries: list[dict[str, str]]) -> None:
    def searched(query: str) -> list[Lesson]:
        return [entry.lesson for entry in search(workspace, query).entries]

    def by_words(query: str) -> list[Lesson]:
        with patch.dict(os.environ, HARDWON_EMBEDDINGS="off"):
            return searched(query)

    answers = [_answers(lessons, query) for query in queries]
    if notice := embed_missing(workspace):
        raise SystemExit(notice)
    methods: dict[str, Callable[[str], list[Lesson]]] = {
        "search": searched,
        "plain average": PlainAverage(lessons).rank,
        "search, words alone": by_words,
    }
    print(f"{'':20}{'first':>16}{'top three':>16}")
    for name, method in methods.items():
        first = top_three = 0
        for query, texts in zip(queries, answers, strict=True):
            hits = [each.text in texts for each in method(query["query"])[:3]]
            first += any(hits[:1])
            top_three += any(hits)
        rates = (f"{count}/{len(queries)} ({count / len(queries):.0%})" for count in (first, top_three))
        print(f"{name:20}" + "".join(f"{rate:>16}" for rate in rates))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("queries", type=Path, nargs="?")
    wanted.add_argument("--sections", action="store_true", help="print each section as a line of JSON")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARDWON_HOME"] = os.path.join(scratch, "home")  # Without the user's own lessons.
        workspace = open_workspace(str(scratch_clone(options.repository, Path(scratch))))
        lessons = [entry.lesson for entry in all_entries(workspace.index)]
        if options.sections:
            for each in lessons:
                print(json.dumps({"path": each.source_path, "heading": each.title, "text": each.text}))
            return
        lines = options.queries.read_text("utf-8-sig").splitlines()
        queries = [json.loads(line) for line in lines if line.strip()]
        if not queries:
            raise SystemExit(f"{options.queries} holds no query.")
        measure(workspace, lessons, queries)


if __name__ == "__main__":
    main()
