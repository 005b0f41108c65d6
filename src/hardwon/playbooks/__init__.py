"""Workflows, playbooks and their runs, and the repository profile."""
