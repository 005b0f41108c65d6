"""Drafts a guard from a fix. docs/drafting.md describes the shapes and when it declines."""
