"""Finds a source by the name that an agent gives."""

from __future__ import annotations

from hardwon.learn.by_model.fixes import FixesSource
from hardwon.learn.by_model.rules import RulesSource
from hardwon.learn.by_model.source import Source
from hardwon.learn.reviews.github import fetch_reviews
from hardwon.learn.reviews.source import ReviewsSource
from hardwon.learn.transcripts.reading import read_past
from hardwon.learn.transcripts.source import TranscriptsSource
from hardwon.store.workspace import Workspace


def open_source(workspace: Workspace, name: str) -> Source:
    if name == "rules":
        return RulesSource(workspace)
    if name == "transcripts":
        return TranscriptsSource(workspace, read_past(workspace.layout, keep=True))
    if name == "reviews":
        return ReviewsSource(fetch_reviews(workspace.layout).comments)
    return FixesSource(workspace, name)
