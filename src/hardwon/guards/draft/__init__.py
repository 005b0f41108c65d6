"""Drafts a guard from a fix. docs/drafting.md describes the shapes and when it declines."""

from hardwon.guards.draft.compare import edits_between
from hardwon.guards.draft.drafter import draft_guards
from hardwon.guards.draft.records import Candidate, Drafted, Edit, Site
from hardwon.guards.draft.site_proof import prove_on_fix

__all__ = ["Candidate", "Drafted", "Edit", "Site", "draft_guards", "edits_between", "prove_on_fix"]
