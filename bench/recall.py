"""How often recall finds the labelled answer: python bench/recall.py CORPUS_DIR [--queries FILE] [--work DIR]

CORPUS_DIR holds queries.jsonl and `make-repo NAME DIR`, which builds a repository. A query has `repo`,
`query` and `kind` (task, keyword or none), and names the section that answers it by `path` and `heading`.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from hardwon.search.embedding import embed_missing
from hardwon.search.prompt import rank_prompt
from hardwon.search.ranking import search
from hardwon.store.index.entries import all_entries, entries_at, without_twins
from hardwon.sync.run import open_workspace


def fused(workspace, query):
    return search(workspace, query).entries


def by_words(workspace, query):
    with patch.dict(os.environ, HARDWON_EMBEDDINGS="off"):
        return search(workspace, query).entries


def prompt(workspace, query):
    index = workspace.index
    return entries_at(index, without_twins(index, rank_prompt(index, query)))


def open_repository(corpus, name, work):
    if not (work / name).exists():
        subprocess.run([corpus / "make-repo", name, work / name], check=True, capture_output=True)
    workspace = open_workspace(str(work / name))
    if notice := embed_missing(workspace):
        raise SystemExit(notice)
    return workspace


def answers(workspace, query):
    """Identical text in another file is the same answer."""
    label = (query["path"], query["heading"].replace("`", ""))
    lessons = [entry.lesson for entry in all_entries(workspace.index)]
    found = [each for each in lessons if (each.source_path, each.title.replace("`", "")) == label]
    if not found:
        raise SystemExit(f"{query['repo']} has no section {label}.")
    return found


def measure(queries, workspaces):
    outcomes = defaultdict(list)
    for query in queries:
        workspace, kind = workspaces[query["repo"]], query["kind"]
        wanted = [] if kind == "none" else answers(workspace, query)
        for name, method in {"search": fused, "search by words": by_words, "prompt": prompt}.items():
            found = method(workspace, query["query"])
            hits = [any(entry.lesson.text == each.text for each in wanted) for entry in found]
            if kind == "none":
                outcomes[name, kind, "silent"].append(not found)
                continue
            if method is prompt:
                outcomes[name, kind, "top three, skills as misses"].append(any(hits[:3]))
                if wanted[0].kind == "skill":  # Never injected.
                    continue
            outcomes[name, kind, "first"].append(any(hits[:1]))
            outcomes[name, kind, "top three"].append(any(hits[:3]))
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--queries", type=Path, help="another file of queries on the same repositories")
    parser.add_argument("--work", type=Path, help="keep the repositories and their embeddings here")
    options = parser.parse_args()
    lines = (options.queries or options.corpus / "queries.jsonl").read_text("utf-8").splitlines()
    queries = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HARDWON_HOME"] = os.path.join(scratch, "home")  # Without the user's own lessons.
        work = (options.work or Path(scratch)).resolve()
        names = {query["repo"] for query in queries}
        workspaces = {name: open_repository(options.corpus.resolve(), name, work) for name in names}
        for (name, kind, what), hits in sorted(measure(queries, workspaces).items()):
            print(f"{name:16} {kind:8} {what:28} {sum(hits):3}/{len(hits):<3} {sum(hits) / len(hits):4.0%}")


if __name__ == "__main__":
    main()
