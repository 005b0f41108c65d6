"""Embeds a project's lessons after each change, so that no search has to."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from hardwon.core.errors import HardwonError
from hardwon.search import lookups
from hardwon.search.embedding import embed_missing
from hardwon.search.model_files import embeddings_are_on
from hardwon.server.node import Node
from hardwon.server.pooled.vectors import delete_vectors
from hardwon.server.projects import Project
from hardwon.server.records.change import AFTER_EACH_CHANGE
from hardwon.server.scheduler import Job


def embed(node: Node, project: Project) -> dict[str, Any]:
    copy = node.copy_of(project)
    wanted = set(lookups.digests((workspace := copy.open()).index).values())
    problem = embed_missing(workspace) if wanted else None
    wanted = set(lookups.digests(copy.open().index).values())  # Some may have been deleted meanwhile.
    with node.database.writing() as db:
        delete_vectors(db, project.id, but=wanted)
    if problem:
        raise HardwonError(problem, "Search goes by words until then.")
    return {"embedded": len(wanted)}


JOB = Job(AFTER_EACH_CHANGE, timedelta(hours=1), embed, embeddings_are_on)
