"""Finds a source by the name that an agent gives."""

from __future__ import annotations

from hardwon.core.errors import RefusedError
from hardwon.learn.by_model.fixes import FixesSource
from hardwon.learn.by_model.rules import RulesSource
from hardwon.learn.by_model.source import Source
from hardwon.learn.reviews.github import fetch_reviews
from hardwon.learn.reviews.source import ReviewsSource
from hardwon.store.workspace import Workspace


def open_source(workspace: Workspace, name: str) -> Source:
    if name == "rules":
        return RulesSource(workspace)
    if name == "transcripts":  # People often allow all of a server's tools at once.
        raise RefusedError(
            "Past conversations go to a model only when a person asks for that.",
            "Ask them to run `hardwon learn --transcripts --brief`.",
        )
    if name == "reviews":
        return ReviewsSource(fetch_reviews(workspace.layout).comments)
    return FixesSource(workspace, name)
